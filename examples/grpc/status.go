package grpc

import (
	"context"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/toolgen/toolgen/runtime"
)

// ExplainStatus is middleware that tells the model of the gRPC errors that it can act on.
func ExplainStatus(ctx context.Context, req runtime.Request, next runtime.Handler) (any, error) {
	value, err := next(ctx, req)
	failure, ok := err.(interface{ GRPCStatus() *status.Status })
	if !ok {
		return value, err
	}
	switch s := failure.GRPCStatus(); s.Code() {
	case codes.NotFound:
		return nil, &runtime.Error{Code: runtime.CodeNotFound, Message: s.Message(), Cause: err}
	case codes.InvalidArgument, codes.OutOfRange:
		return nil, &runtime.Error{Code: runtime.CodeInvalidArgs, Message: s.Message(), Cause: err}
	case codes.AlreadyExists, codes.FailedPrecondition:
		return nil, &runtime.Error{Code: "conflict", Message: s.Message(), Cause: err}
	case codes.ResourceExhausted:
		return nil, &runtime.Error{Code: runtime.CodeRateLimited, Message: "The service is over a limit.", Cause: err}
	case codes.Unavailable:
		return nil, &runtime.Error{Code: runtime.CodeUnavailable, Message: "The service is down.", Cause: err}
	}
	return nil, err
}
