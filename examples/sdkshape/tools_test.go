package sdkshape

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcptool"
)

func connect(t *testing.T, sets ...*runtime.Toolset) *mcp.ClientSession {
	t.Helper()
	server := mcp.NewServer(&mcp.Implementation{Name: "desk"}, nil)
	for _, tools := range sets {
		if err := mcptool.AddTools(server, tools); err != nil {
			t.Fatal(err)
		}
	}
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "guest"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func history(context.Context, HistoryArgs) ([]Entry, error) { return []Entry{{"Ada"}}, nil }

func TestOnlyAKnownResultHasASchema(t *testing.T) {
	listed, err := connect(t, Tools(), DeskTools(nil), HistoryTool(history)).ListTools(t.Context(), nil)
	if err != nil || len(listed.Tools) != 5 {
		t.Fatal(listed, err)
	}
	for _, tool := range listed.Tools {
		if want := tool.Name != "format_name" && tool.Name != "dismiss"; (tool.OutputSchema != nil) != want {
			t.Errorf("%s has the output schema %v", tool.Name, tool.OutputSchema)
		}
	}
}

func TestCalls(t *testing.T) {
	session := connect(t, Tools(), HistoryTool(history))
	for _, test := range []struct {
		tool, arguments, text, structured string
		isError                           bool
	}{
		{"greet", `{"name":"Ada"}`, `{"text":"Hello, Ada"}`, `{"text":"Hello, Ada"}`, false},
		{"format_name", `{"name":"Ada"}`, "ADA", "null", false},
		{"dismiss", `{"name":"Ada"}`, "We are closed, Ada", "null", true},
		{"list_greetings", `{}`, `[{"name":"Ada"}]`, `{"result":[{"name":"Ada"}]}`, false},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: test.tool, Arguments: json.RawMessage(test.arguments)})
		if err != nil {
			t.Fatal(err)
		}
		structured, _ := json.Marshal(result.StructuredContent)
		text := result.Content[0].(*mcp.TextContent).Text
		if text != test.text || string(structured) != test.structured || result.IsError != test.isError {
			t.Errorf("%s: got %s, %s, isError %t", test.tool, text, structured, result.IsError)
		}
	}
}
