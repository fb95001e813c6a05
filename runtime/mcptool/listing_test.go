package mcptool

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/manifest"
	"github.com/toolgen/toolgen/internal/offer"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/wire"
)

// asReceived returns what a client makes of a listed tool.
func asReceived(t *testing.T, listed any) (received mcp.Tool, text []byte) {
	t.Helper()
	text, err := json.Marshal(listed)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &received); err != nil {
		t.Fatal(err)
	}
	return received, text
}

func TestToolsAreListedAsTheCommandPrintsThem(t *testing.T) {
	for _, tool := range []manifest.Entry{
		{Name: "plain", Description: "Says nothing of itself."},
		{Name: "readonly", ReadOnly: true},
		{Name: "destructive", Destructive: true},
		{Name: "once", Once: true},
		{Name: "shown", Title: "Shown", NotDestructive: true, OpenWorld: new(false), Meta: []byte(`{"a":1}`)},
		{Name: "icon", Icons: []manifest.Icon{{Source: "data:,"}}},
		{Name: "idempotent", Idempotent: true},
		{Name: "object", OutputSchema: []byte(`{"type":"object"}`)},
		{Name: "list", OutputSchema: []byte(`{"type":"array"}`)},
		{Name: "nullable", OutputSchema: []byte(`{"anyOf":[{"type":"object"},{"type":"null"}]}`)},
	} {
		tool.Parameters = []byte(`{"type":"object"}`)
		file, err := manifest.File{Format: manifest.Format, Tools: []manifest.Entry{tool}}.Encode()
		if err != nil {
			t.Fatal(err)
		}
		served, _ := definition(runtime.Generated(string(file), wire.Binding{Name: tool.Name}).Specs()[0])
		got, gotText := asReceived(t, served)
		want, wantText := asReceived(t, offer.MCP(tool))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("the server lists\n%s\nand the command prints\n%s", gotText, wantText)
		}
	}
}
