package runtime_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

func answerOverMCP(t *testing.T, outputSchema string, value any) runtime.MCPResult {
	t.Helper()
	spec := runtime.Spec{Name: "x", Parameters: json.RawMessage(`{"type":"object"}`), OutputSchema: json.RawMessage(outputSchema)}
	tools, err := runtime.New(spec, func(context.Context, json.RawMessage) (any, error) { return value, nil })
	if err != nil {
		t.Fatal(err)
	}
	return spec.MCPResult(tools.Call(t.Context(), runtime.Call{Name: "x", Arguments: "{}"}))
}

func TestMCPResultAgreesWithTheListing(t *testing.T) {
	equal(t, string(answerOverMCP(t, `{"type":"array"}`, []int{1}).StructuredContent), `{"result":[1]}`)
	equal(t, string(answerOverMCP(t, `{"type":"object"}`, map[string]int{"a": 1}).StructuredContent), `{"a":1}`)
	equal(t, string(answerOverMCP(t, "", []int{1}).StructuredContent), "")
	equal(t, answerOverMCP(t, `{"type":"object"}`, (*struct{})(nil)).IsError, true)
	equal(t, answerOverMCP(t, "", strings.Repeat("a", 1<<21)).IsError, false)
}

func TestACutMCPResultSucceedsAndFitsItsSchema(t *testing.T) {
	type row struct {
		ID   int64  `json:"id"`
		Body string `json:"body"`
	}
	const items = `"items":{"type":"object","properties":{"id":{"type":"integer"},"body":{"type":"string"}},"required":["id","body"]}`
	rows := slices.Repeat([]row{{1<<53 + 1, strings.Repeat("é", 1000)}}, 1000)
	answer := answerOverMCP(t, `{"anyOf":[{"type":"array",`+items+`},{"type":"null"}]}`, rows)
	var got struct {
		Result []row
		Notice string `json:"_truncated"`
	}
	if err := json.Unmarshal(answer.StructuredContent, &got); err != nil || len(got.Result) == 0 || len(got.Result) == len(rows) {
		t.Fatalf("got %d rows, %v", len(got.Result), err)
	}
	equal(t, answer.IsError, false)
	equal(t, got.Result[0].ID, rows[0].ID)
	equal(t, strings.HasPrefix(got.Notice, "The tool succeeded."), true)
	equal(t, answer.Content[0].Text, string(answer.StructuredContent))

	// No shorter value fits these schemas, or has room for the notice.
	for schema, value := range map[string]any{
		`{"type":"array","minItems":1000}`:                          rows,
		`{"type":"object","additionalProperties":{"type":"array"}}`: map[string]any{"rows": rows},
	} {
		answer = answerOverMCP(t, schema, value)
		equal(t, answer.IsError && answer.StructuredContent == nil, true)
		equal(t, strings.HasPrefix(answer.Content[0].Text, "The tool succeeded. Do not repeat"), true)
	}
}

func TestMCPListingOfAHandWrittenTool(t *testing.T) {
	spec := runtime.Spec{
		Name: "x", Title: "X", NotDestructive: true, OpenWorld: new(false), Meta: json.RawMessage(`{"a": 1}`),
		Icons:      []runtime.Icon{{Source: "https://example.com/x.png", Theme: "dark"}},
		Parameters: json.RawMessage(`{"type":"object"}`), OutputSchema: json.RawMessage(`{"type":"array"}`),
	}
	equal(t, string(spec.MCP()), `{"name":"x","title":"X","inputSchema":{"type":"object"},`+
		`"outputSchema":{"type":"object","properties":{"result":{"type":"array"}},"required":["result"]},`+
		`"annotations":{"destructiveHint":false,"openWorldHint":false,"readOnlyHint":false,"title":"X"},`+
		`"icons":[{"src":"https://example.com/x.png","theme":"dark"}],"_meta":{"a":1}}`)
	spec.Meta = json.RawMessage(`[]`)
	_, err := runtime.New(spec, func(context.Context, json.RawMessage) (any, error) { return "", nil })
	equal(t, err != nil && strings.Contains(err.Error(), "Meta"), true)
}
