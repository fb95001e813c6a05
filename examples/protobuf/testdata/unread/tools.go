package unread

import (
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"
)

//toolgen:tool
type RemindArgs struct {
	At    *timestamppb.Timestamp `json:"at"`
	Every *durationpb.Duration   `json:"every"`
}
