// Package remote uses the tools of examples/mcpserver, as docs/howto/use-mcp.md describes.
package remote

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Connect starts a server's program. Close the session to end it.
func Connect(ctx context.Context, program string) (*mcp.ClientSession, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "agent", Version: "1"}, nil)
	return client.Connect(ctx, &mcp.CommandTransport{Command: exec.CommandContext(ctx, program)}, nil)
}

// SaveList writes the server's tools, from all its pages, to a file.
func SaveList(ctx context.Context, session *mcp.ClientSession, path string) error {
	var list []*mcp.Tool
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return err
		}
		list = append(list, tool)
	}
	data, err := json.MarshalIndent(list, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
