package offer

import (
	"encoding/json"

	"github.com/toolgen/toolgen/internal/manifest"
)

// MCPTool is an item of MCP's tools/list. The module mcptool cannot import
// this package, so it builds the same by itself, and its tests compare the two.
type MCPTool struct {
	Name         string          `json:"name"`
	Description  string          `json:"description,omitempty"`
	InputSchema  json.RawMessage `json:"inputSchema"`
	OutputSchema json.RawMessage `json:"outputSchema,omitempty"`
	Annotations  map[string]bool `json:"annotations"`
}

// MCP returns the listing of one of the tools that [For] has returned.
func MCP(tool manifest.Entry) MCPTool {
	hints := map[string]bool{"readOnlyHint": tool.ReadOnly}
	// Clients assume the worst of a tool that says neither.
	if tool.ReadOnly || tool.Destructive {
		hints["destructiveHint"] = tool.Destructive
	}
	if tool.Once || tool.Idempotent {
		hints["idempotentHint"] = true
	}
	return MCPTool{
		Name: tool.Name, Description: tool.Description, Annotations: hints,
		InputSchema: tool.Parameters, OutputSchema: asObject(tool.OutputSchema),
	}
}

// asObject describes any result but an object as {"result":…}, since most clients take only objects.
func asObject(schema json.RawMessage) json.RawMessage {
	var root struct{ Type any }
	if json.Unmarshal(schema, &root) != nil {
		return nil
	}
	if root.Type == "object" {
		return schema
	}
	return json.RawMessage(`{"type":"object","properties":{"result":` + string(schema) + `},"required":["result"]}`)
}
