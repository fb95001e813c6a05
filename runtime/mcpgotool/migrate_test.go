package mcpgotool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func stockServer() *server.MCPServer {
	s := server.NewMCPServer("stock", "1")
	tool := mcp.NewTool("count_stock",
		mcp.WithDescription("Returns how many boxes of a product are in the warehouse."),
		mcp.WithString("sku", mcp.Required(), mcp.Description("The code on the label.")),
	)
	s.AddTool(tool, func(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		sku, err := request.RequireString("sku")
		if err != nil {
			return mcp.NewToolResultError(err.Error()), nil
		}
		return mcp.NewToolResultText("12 boxes of " + sku), nil
	})
	return s
}

// saveList writes the input of toolgen import.
func saveList(s *server.MCPServer) error {
	var list []mcp.Tool
	for _, old := range s.ListTools() {
		list = append(list, old.Tool)
	}
	data, err := json.Marshal(list)
	if err != nil {
		return err
	}
	return os.WriteFile("list.json", data, 0o600)
}

func TestASavedListHasTheSchemas(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, saveList(stockServer()))
	saved, err := os.ReadFile("list.json")
	check(t, err)
	if !strings.Contains(string(saved), `"inputSchema":{"properties":{"sku":`) {
		t.Errorf("saved %s", saved)
	}
}

// The code that toolgen import writes can forward to the handlers that a server already has.
func Example_forwardToOldHandlers() {
	s := stockServer()
	old := s.ListTools()
	forward := func(ctx context.Context, name string, arguments json.RawMessage) (any, error) {
		request := mcp.CallToolRequest{Params: mcp.CallToolParams{Name: name, RawArguments: arguments}}
		if err := json.Unmarshal(arguments, &request.Params.Arguments); err != nil {
			return nil, err
		}
		return old[name].Handler(ctx, request)
	}

	result, err := forward(context.Background(), "count_stock", json.RawMessage(`{"sku":"kettle"}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mcp.GetTextFromContent(result.(*mcp.CallToolResult).Content[0]))
	// Output: 12 boxes of kettle
}
