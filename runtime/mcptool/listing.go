package mcptool

import (
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// definition returns a tool's listing in the SDK's type.
func definition(spec runtime.Spec) (*mcp.Tool, error) {
	// The SDK's open fields would lose the order of keys, and large numbers.
	var listed struct {
		mcp.Tool
		InputSchema  json.RawMessage            `json:"inputSchema"`
		OutputSchema json.RawMessage            `json:"outputSchema"`
		Meta         map[string]json.RawMessage `json:"_meta"`
	}
	if err := json.Unmarshal(spec.MCP(), &listed); err != nil {
		return nil, fmt.Errorf("toolgen: listing tool %q: %w", spec.Name, err)
	}
	tool := &listed.Tool
	tool.InputSchema, tool.Meta = listed.InputSchema, exactMeta(listed.Meta)
	if listed.OutputSchema != nil {
		tool.OutputSchema = listed.OutputSchema
	}
	return tool, nil
}

func exactMeta(members map[string]json.RawMessage) mcp.Meta {
	meta := mcp.Meta{}
	for key, value := range members {
		meta[key] = value
	}
	return meta
}

// wrapsResult reports whether the listing promises the tool's output under the property "result".
func wrapsResult(spec runtime.Spec) bool {
	var root struct{ Type any }
	return json.Unmarshal(spec.OutputSchema, &root) == nil && root.Type != "object"
}
