package mcptool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

func convert(result runtime.Result, shape resultShape) *mcp.CallToolResult {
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
	case len(part.Data) == 0 && part.URI != "":
		return &mcp.ResourceLink{URI: part.URI, Name: cmp.Or(part.Name, part.URI), MIMEType: part.MediaType}
	case len(part.Data) == 0:
		return &mcp.TextContent{Text: part.Text}
	case strings.HasPrefix(part.MediaType, "image/"):
		return &mcp.ImageContent{MIMEType: part.MediaType, Data: part.Data}
	case strings.HasPrefix(part.MediaType, "audio/"):
		return &mcp.AudioContent{MIMEType: part.MediaType, Data: part.Data}
	}
	return &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{
		URI: cmp.Or(part.URI, "attachment:"+url.PathEscape(cmp.Or(part.Name, "file"))), MIMEType: part.MediaType, Blob: part.Data,
	}}
}
