// Package mcptool serves a [runtime.Toolset] with the official MCP Go SDK, over
// any of its transports. The tools' package needs the line //toolgen:package targets=mcp.
//
//	server := mcp.NewServer(&mcp.Implementation{Name: "orders", Version: "1"}, nil)
//	err := mcptool.AddTools(server, tools)
package mcptool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// AddTools adds a set to a server. A serial tool runs while no other call to the set does.
//
// Unless the program sets one with [runtime.WithScope], a call's scope is its
// authenticated user, else its bearer token, else its HTTP session.
func AddTools(server *mcp.Server, tools *runtime.Toolset) error {
	specs, err := tools.SpecsFor(runtime.MCP)
	if err != nil {
		return err
	}
	tools = tools.With(runtime.Serialized(), runtime.MCP)
	for _, spec := range specs {
		tool, shape := definition(spec)
		server.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			if scope := callerScope(request); scope != "" {
				ctx = runtime.WithDefaultScope(ctx, scope)
			}
			ctx = context.WithValue(ctx, requestKey{}, request)
			ctx, stop := withProgress(ctx, request)
			defer stop()
			result := tools.Call(ctx, runtime.Call{Name: spec.Name, Arguments: string(request.Params.Arguments)})
			return convert(result, shape), nil
		})
	}
	return nil
}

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

func convert(result runtime.Result, shape resultShape) *mcp.CallToolResult {
	if native, ok := result.Value.(*mcp.CallToolResult); ok && native != nil {
		return native
	}
	text, data := result.Text(), structured(result)
	// A nil pointer does not fit a schema that promises an object.
	if shape == anObject && result.Err == nil && data == "null" {
		return convert(runtime.Result{Err: &runtime.Error{Code: runtime.CodeNotFound, Message: "The tool found nothing."}}, shape)
	}
	converted := &mcp.CallToolResult{IsError: result.Err != nil, Content: []mcp.Content{}}
	for _, part := range result.Parts {
		converted.Content = append(converted.Content, content(part))
	}
	if result.Parts == nil {
		converted.Content = append(converted.Content, &mcp.TextContent{Text: text})
	}
	if result.Err != nil {
		return converted
	}
	_, isText := result.Value.(string)
	isJSON := result.Parts == nil && !isText && !result.Truncated
	switch {
	case !isJSON:
		// Only an error may lack the structured content that a schema has promised.
		converted.IsError = shape != unstated
	case shape == wrapped:
		converted.StructuredContent = json.RawMessage(`{"result":` + data + `}`)
	case strings.HasPrefix(data, "{"):
		converted.StructuredContent = json.RawMessage(data)
	}
	return converted
}

// structured returns the result's text without a cache's age, which an output schema does not describe.
func structured(result runtime.Result) string {
	raw, isRaw := result.Value.(json.RawMessage)
	var compact bytes.Buffer
	if !result.Fallback || !isRaw || json.Compact(&compact, raw) != nil {
		return result.Text()
	}
	return strings.ToValidUTF8(compact.String(), "\uFFFD")
}

func content(part runtime.Part) mcp.Content {
	switch {
	case len(part.Data) == 0:
		return &mcp.TextContent{Text: part.Text}
	case strings.HasPrefix(part.MediaType, "image/"):
		return &mcp.ImageContent{MIMEType: part.MediaType, Data: part.Data}
	case strings.HasPrefix(part.MediaType, "audio/"):
		return &mcp.AudioContent{MIMEType: part.MediaType, Data: part.Data}
	}
	return &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{
		URI: "attachment:" + url.PathEscape(cmp.Or(part.Name, "file")), MIMEType: part.MediaType, Blob: part.Data,
	}}
}
