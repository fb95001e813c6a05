//toolgen:package reads=protobuf,validate targets=mcp nolint=all
package published

import (
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/genproto/googleapis/rpc/status"
	binarylog "google.golang.org/grpc/binarylog/grpc_binarylog_v1"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/apipb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/toolgen/toolgen/examples/protobuf/shippb"
)

//toolgen:tool
func Quota(*errdetails.QuotaFailure) {}

//toolgen:tool
func Status(*status.Status) {}

//toolgen:tool
func Log(*binarylog.GrpcLogEntry) {}

//toolgen:tool
func API(*apipb.Api) {}

//toolgen:tool strict=false
func File(*descriptorpb.FileDescriptorProto) {}

type OwnArgs struct {
	*shippb.Parcel
	Speed shippb.Speed           `json:"speed" jsonschema:"default=SPEED_STANDARD"`
	Fast  []shippb.Speed         `json:"fast,omitempty" jsonschema:"enum=SPEED_EXPRESS"`
	At    *timestamppb.Timestamp `json:"at" validate:"required"`
}

//toolgen:tool
func Own(*OwnArgs) {}
