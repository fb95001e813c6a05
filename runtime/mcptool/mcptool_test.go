package mcptool_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
	"github.com/toolgen/toolgen/runtime/mcptool"
)

func connect(t *testing.T, tools *runtime.Toolset) *mcp.ClientSession {
	t.Helper()
	server := mcp.NewServer(&mcp.Implementation{Name: "harbour", Version: "1"}, nil)
	if err := mcptool.AddTools(server, tools); err != nil {
		t.Fatal(err)
	}
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).
		Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: web.URL}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = session.Close()
		web.CloseClientConnections()
		web.Close()
	})
	return session
}

func expect(t *testing.T, value any, want map[string]string) {
	t.Helper()
	text, err := json.Marshal(value)
	for path, want := range want {
		if got := fixture.At(text, path); err != nil || fixture.Normal(got) != fixture.Normal(want) {
			t.Errorf("%s: got %s, want %s (%v)", path, got, want, err)
		}
	}
}

func TestList(t *testing.T) {
	list, err := connect(t, fixture.Harbour{}.Tools()).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, list.Tools, map[string]string{
		"0.name": `"draw_chart"`, "0.annotations.destructiveHint": "true", "0.outputSchema": "",
		"1.outputSchema.required":    `["result"]`,
		"2.annotations.readOnlyHint": "true", "2.inputSchema.required": `["pier"]`, "2.outputSchema.required": `["pier","id"]`,
	})
}

func TestCall(t *testing.T) {
	session := connect(t, fixture.Harbour{}.Tools())
	for call, want := range map[string]map[string]string{
		`tide {"pier":"east","id":7}`:                {"structuredContent": `{"pier":"east","id":7}`, "isError": ""},
		`tide {"pier":"east","id":9007199254740993}`: {"content.0.text": `"{\"pier\":\"east\",\"id\":9007199254740993}"`},
		`tide {"pier":"south"}`:                      {"isError": "true", "structuredContent": ""},
		`tide {"pier":"east","why":"nil"}`:           {"isError": "true"},
		`list_piers null`:                            {"structuredContent": `{"result":["east","west"]}`},
		`draw_chart {}`: {
			"content.1": `{"type":"image","mimeType":"image/png","data":"cG5n"}`, "content.2.resource.blob": `"cGRm"`,
		},
	} {
		name, arguments, _ := strings.Cut(call, " ")
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
		if err != nil {
			t.Fatal(call, err)
		}
		expect(t, result, want)
	}
}

func TestACutResultIsNotStructured(t *testing.T) {
	result, err := connect(t, fixture.Harbour{}.Tools().With(runtime.Limits{ResultBytes: 5})).CallTool(t.Context(), &mcp.CallToolParams{Name: "list_piers"})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, result, map[string]string{"isError": "true", "structuredContent": ""})
}
