package mcptool

import (
	"context"
	"math"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// withProgress passes a handler's progress on, if the client has asked for it.
func withProgress(ctx context.Context, request *mcp.CallToolRequest) (_ context.Context, stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return ctx, func() {}
	}
	last := math.Inf(-1)
	return runtime.WithProgress(ctx, func(done, total float64, message string) {
		// The protocol requires progress to rise with each notification.
		if done <= last {
			return
		}
		last = done
		params := &mcp.ProgressNotificationParams{ProgressToken: token, Progress: done, Total: total, Message: message}
		_ = request.Session.NotifyProgress(ctx, params) // the call goes on without it
	})
}
