package mcpgotool

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// native matches a *mcp.CallToolResult, and what the runtime holds in place of one that is stored or has failed.
type native interface {
	json.Marshaler
	NeedsInput() bool
}

// respond passes a handler's own result through, and converts any other.
func respond(spec runtime.Spec, result runtime.Result) (*mcp.CallToolResult, error) {
	source := result.Value
	if failed, ok := errors.AsType[*runtime.Error](result.Err); ok {
		source = failed.Cause
	}
	switch own := source.(type) {
	case *mcp.CallToolResult:
		if own != nil {
			return new(*own), nil // the server may write to it
		}
	case native:
		return decode(own)
	}
	return convert(spec.MCPResult(result)), nil
}

// decode keeps the numbers of _meta, which the library's decoder would round.
func decode(own native) (*mcp.CallToolResult, error) {
	data, err := own.MarshalJSON()
	if err != nil {
		return nil, fmt.Errorf("encoding the tool's result: %w", err)
	}
	var result mcp.CallToolResult
	var exact struct {
		Meta map[string]any `json:"_meta"`
	}
	if err := errors.Join(json.Unmarshal(data, &result), unmarshalExactly(data, &exact)); err != nil {
		return nil, fmt.Errorf("decoding the tool's result: %w", err)
	}
	if exact.Meta != nil {
		result.Meta = mcp.NewMetaFromMap(exact.Meta)
	}
	return &result, nil
}

func unmarshalExactly(data []byte, target any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(target)
}

func convert(answer runtime.MCPResult) *mcp.CallToolResult {
	converted := &mcp.CallToolResult{IsError: answer.IsError}
	for _, part := range answer.Content {
		converted.Content = append(converted.Content, content(part))
	}
	if answer.StructuredContent != nil {
		converted.StructuredContent = answer.StructuredContent
	}
	return converted
}

func content(part runtime.Part) mcp.Content {
	data := base64.StdEncoding.EncodeToString(part.Data)
	switch {
	case data == "" && part.URI != "":
		return mcp.NewResourceLink(part.URI, cmp.Or(part.Name, part.URI), "", part.MediaType)
	case data == "":
		return mcp.NewTextContent(part.Text)
	case strings.HasPrefix(part.MediaType, "image/"):
		return mcp.NewImageContent(data, part.MediaType)
	case strings.HasPrefix(part.MediaType, "audio/"):
		return mcp.NewAudioContent(data, part.MediaType)
	}
	uri := cmp.Or(part.URI, "attachment:"+url.PathEscape(cmp.Or(part.Name, "file")))
	return mcp.NewEmbeddedResource(mcp.BlobResourceContents{URI: uri, MIMEType: part.MediaType, Blob: data})
}
