package mcptool

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

func convert(result runtime.MCPResult) *mcp.CallToolResult {
	converted := &mcp.CallToolResult{IsError: result.IsError, Content: []mcp.Content{}}
	for _, part := range result.Content {
		converted.Content = append(converted.Content, content(part))
	}
	if result.StructuredContent != nil {
		converted.StructuredContent = result.StructuredContent
	}
	return converted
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
