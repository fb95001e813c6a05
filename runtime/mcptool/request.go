package mcptool

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type requestKey struct{}

// Request returns the request that a handler, check or approver is serving, or nil if the call did not come through this package.
//
// Take the caller's token from its Extra.TokenInfo. In a session, the token in ctx itself is that of the session's first request.
func Request(ctx context.Context) *mcp.CallToolRequest {
	request, _ := ctx.Value(requestKey{}).(*mcp.CallToolRequest)
	return request
}
