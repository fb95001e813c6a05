package mcptool

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// resultShape says what a tool's output schema promises.
type resultShape int

const (
	unstated resultShape = iota
	anObject
	// wrapped is any other value, as {"result":…}: most clients take only objects.
	wrapped
)

// definition repeats the root module's internal/offer, which an adapter cannot import. A test holds the two equal.
func definition(spec runtime.Spec) (*mcp.Tool, resultShape) {
	tool := &mcp.Tool{
		Name: spec.Name, Description: spec.Description, InputSchema: spec.Parameters,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: spec.ReadOnly, IdempotentHint: spec.Once || spec.Idempotent},
	}
	// Clients assume the worst of a tool that says neither.
	if spec.ReadOnly || spec.Destructive {
		tool.Annotations.DestructiveHint = &spec.Destructive
	}
	var root struct{ Type any }
	if err := json.Unmarshal(spec.OutputSchema, &root); err != nil {
		return tool, unstated
	}
	if root.Type == "object" {
		tool.OutputSchema = spec.OutputSchema
		return tool, anObject
	}
	tool.OutputSchema = json.RawMessage(`{"type":"object","properties":{"result":` + string(spec.OutputSchema) + `},"required":["result"]}`)
	return tool, wrapped
}
