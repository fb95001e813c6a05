package remote

//go:generate go tool toolgen

//toolgen:package targets=anthropic,gemini

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcptool"
)

//go:embed list.json
var reviewed []byte

// Offer returns the server's tools, if they are still those that were reviewed.
func Offer(ctx context.Context, session *mcp.ClientSession) (*runtime.Toolset, error) {
	changes, err := mcptool.Changes(ctx, session, reviewed)
	if err != nil {
		return nil, err
	}
	if len(changes) > 0 {
		return nil, fmt.Errorf("the server's tools have changed: %q", changes)
	}
	return (&Imported{Forward: mcptool.Forward(session)}).Tools(), nil
}
