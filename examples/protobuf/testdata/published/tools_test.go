package published

import (
	"testing"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/genproto/googleapis/rpc/status"
	binarylog "google.golang.org/grpc/binarylog/grpc_binarylog_v1"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/apipb"

	"github.com/toolgen/toolgen/examples/protobuf/internal/agree"
	"github.com/toolgen/toolgen/examples/protobuf/shippb"
	"github.com/toolgen/toolgen/runtime"
)

func TestRandomMessages(t *testing.T) {
	agree.WithProtojson(t, Tools(), "quota", &errdetails.QuotaFailure{})
	agree.WithProtojson(t, Tools(), "status", &status.Status{})
	agree.WithProtojson(t, Tools(), "log", &binarylog.GrpcLogEntry{})
	agree.WithProtojson(t, Tools(), "api", &apipb.Api{})
	agree.WithProtojson(t, Tools(), "file", &descriptorpb.FileDescriptorProto{})
}

func TestMessagesInAStruct(t *testing.T) {
	const at = `"at":"1970-01-01T00:01:00Z"`
	parsed, err := Tools().Parse(runtime.Call{Name: "own", Arguments: `{"grams":3,"fast":["SPEED_EXPRESS"],` + at + `}`})
	if err != nil {
		t.Fatal(err)
	}
	args := parsed.(*OwnArgs)
	if args.Grams != 3 || args.Speed != shippb.Speed_SPEED_STANDARD || args.Fast[0] != shippb.Speed_SPEED_EXPRESS || args.At.Seconds != 60 {
		t.Errorf("got %+v", args)
	}
	for _, bad := range []string{`{"grams":3}`, `{"grams":0,` + at + `}`, `{"grams":3,"fast":["SPEED_STANDARD"],` + at + `}`} {
		if _, err := Tools().Parse(runtime.Call{Name: "own", Arguments: bad}); err == nil {
			t.Errorf("%s was taken", bad)
		}
	}
}
