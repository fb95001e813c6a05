package howto

import (
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Guarded serves only the callers whose bearer token verify accepts.
func Guarded(server *mcp.Server, verify auth.TokenVerifier) http.Handler {
	options := &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
	return auth.RequireBearerToken(verify, nil)(handler)
}
