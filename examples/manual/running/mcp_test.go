package running

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcptool"
)

func Example_mcpServer() {
	server := mcp.NewServer(&mcp.Implementation{Name: "orders", Version: "1"}, nil)
	err := mcptool.AddTools(server, shop.Tools())
	fmt.Println(err)
	// Output: <nil>
}

func Example_mcpToolsForEachUser() {
	server, tools := mcp.NewServer(&mcp.Implementation{Name: "orders", Version: "1"}, nil), shop.Tools()
	mcptool.Config{}.AddToolsFor(server, func(_ context.Context, request mcp.Request) (*runtime.Toolset, error) {
		extra := request.GetExtra()
		if extra != nil && extra.TokenInfo != nil && slices.Contains(extra.TokenInfo.Scopes, "write") {
			return tools, nil
		}
		return tools.Filter(func(spec runtime.Spec) bool { return spec.ReadOnly }), nil
	})
}

func Example_mcpForward() {
	savedList, err := os.ReadFile("tools.json")
	if err != nil {
		log.Fatal(err)
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "desk", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: exec.CommandContext(ctx, "stores-server")}, nil)
	if err != nil {
		log.Fatal(err)
	}
	tools := (&Imported{Forward: mcptool.Forward(session)}).Tools()
	changes, err := mcptool.Changes(ctx, session, savedList)
	fmt.Println(len(tools.Specs()), changes, err, session.Close())
}
