package mcptool

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// native matches a *mcp.CallToolResult, and what the runtime holds in place of one that is stored or has failed.
type native interface {
	json.Marshaler
	NeedsInput() bool
	GetError() error
}

// failure is the cause of a [runtime.Error] that a client gets as this result.
type failure struct{ *mcp.CallToolResult }

func (failure) Error() string   { return "the MCP result is marked as an error" }
func (f failure) Unwrap() error { return f.GetError() }

// respond passes a native result through, and converts any other.
func respond(spec runtime.Spec, result runtime.Result) (*mcp.CallToolResult, error) {
	source := result.Value
	if failed, ok := errors.AsType[*runtime.Error](result.Err); ok {
		source = failed.Cause
	}
	original, isNative := source.(native)
	if !isNative || source == (*mcp.CallToolResult)(nil) {
		return convert(spec.MCPResult(result)), nil
	}
	if protocolError, ok := original.GetError().(*jsonrpc.Error); ok { //nolint:errorlint // the SDK does not unwrap it either
		return nil, protocolError
	}
	answer, err := copyOf(original)
	if err != nil {
		return nil, fmt.Errorf("copying the tool's result: %w", err)
	}
	if wrapsResult(spec) && answer.StructuredContent != nil && !answer.IsError {
		answer.StructuredContent = map[string]any{"result": answer.StructuredContent}
	}
	return answer, nil
}

// copyOf is needed since the SDK writes to a result, which a handler may return more than once.
func copyOf(original native) (*mcp.CallToolResult, error) {
	source, isLive := original.(*mcp.CallToolResult)
	if !isLive {
		var err error
		source, err = decodeExactly(original)
		if err != nil {
			return nil, err
		}
	}
	answer := &mcp.CallToolResult{
		Meta: maps.Clone(source.Meta), Content: source.Content, StructuredContent: source.StructuredContent,
		IsError: source.IsError, InputRequests: source.InputRequests, RequestState: source.RequestState,
	}
	if err := original.GetError(); err != nil && answer.IsError {
		answer.SetError(err) // for the server's middleware
	}
	return answer, nil
}

// decodeExactly keeps the order of structured content and the numbers of _meta, which the SDK's decoder would not.
func decodeExactly(original native) (*mcp.CallToolResult, error) {
	data, err := original.MarshalJSON()
	if err != nil {
		return nil, err
	}
	var result mcp.CallToolResult
	var exact struct {
		StructuredContent json.RawMessage
		Meta              map[string]json.RawMessage `json:"_meta"`
	}
	if err := errors.Join(json.Unmarshal(data, &result), json.Unmarshal(data, &exact)); err != nil {
		return nil, err
	}
	if exact.StructuredContent != nil {
		result.StructuredContent = exact.StructuredContent
	}
	result.Meta = exactMeta(exact.Meta)
	return &result, nil
}
