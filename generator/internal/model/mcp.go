package model

import (
	"go/types"
	"slices"
	"strings"
)

const (
	sdkPath   = "github.com/modelcontextprotocol/go-sdk/mcp"
	mcpGoPath = "github.com/mark3labs/mcp-go/mcp"

	importFix = "take a struct, or let toolgen import write the structs from the server's tools/list"
)

func isPointerTo(t types.Type, path, name string) bool {
	inner, isPointer := dereference(t)
	return isPointer && isNamed(inner, path, name)
}

// isMCPResult reports whether t is a library's whole answer to a call, which is passed on as it is.
func isMCPResult(t types.Type) bool {
	return isPointerTo(t, sdkPath, "CallToolResult") || isPointerTo(t, mcpGoPath, "CallToolResult")
}

func isMCPRequest(param *types.Var) bool {
	t, _ := dereference(param.Type())
	// The SDK's CallToolRequest is an alias of an instance of ServerRequest.
	return isNamed(t, sdkPath, "ServerRequest") || isNamed(t, mcpGoPath, "CallToolRequest")
}

func hasSDKShape(signature *types.Signature) bool {
	params, results := signature.Params(), signature.Results()
	if params.Len() != 3 || results.Len() != 3 || signature.Variadic() || !isPointerTo(params.At(1).Type(), sdkPath, "ServerRequest") {
		return false
	}
	return isNamed(params.At(0).Type(), "context", "Context") &&
		isPointerTo(results.At(0).Type(), sdkPath, "CallToolResult") && types.Identical(results.At(2).Type(), errorType)
}

// sdkHandler fills in a tool whose handler takes an MCP request.
func (b *builder) sdkHandler(tool *Tool, signature *types.Signature, at site) {
	if !hasSDKShape(signature) {
		tool.Args = b.errorf(at, "a handler that takes an MCP request must be func(context.Context, *mcp.CallToolRequest, Args) "+
			"(*mcp.CallToolResult, Out, error), with the official SDK's types; if it reads its arguments from the request, %s", importFix)
		return
	}
	h, args, out := &tool.Handler, signature.Params().At(2), signature.Results().At(1).Type()
	h.Context, h.ReturnsValue, h.ReturnsError, h.SDK = true, true, true, signature
	if b.leavesMessagesUncopied(tool, []*types.Var{args}) {
		tool.Args = b.loneStruct(tool, args)
	}
	if tool.Args == nil {
		tool.Args = b.errorf(at, "arguments of type %s name no properties; %s", b.spell(args.Type()), importFix)
	}
	if isStream(out) {
		b.errorf(at, streamFault)
	} else if !types.IsInterface(out) {
		tool.DescribeResult = b.result(out, at)
	}
}

func takesMCPRequest(signature *types.Signature) bool {
	return slices.ContainsFunc(slices.Collect(signature.Params().Variables()), isMCPRequest)
}

// statedResult reads result=. The constructor then takes only handlers that return this type, so the output schema holds.
func (b *builder) statedResult(tool *Tool, at site) {
	if tool.Entry != FromStruct {
		b.errorf(at, "result= is for a directive on a struct, since a function states its own result; remove it")
		return
	}
	t := b.localType(tool.Result)
	switch {
	case t == nil:
		b.errorf(at, "result=%s names no type of this package that is not generic; declare one, or an alias", tool.Result)
	case isStream(t):
		b.errorf(at, streamFault)
	default:
		tool.Handler.Result, tool.Handler.ReturnsMessages = t, false
		b.handlerResult(tool, t, at)
	}
}

// localType returns the type that a text such as []*Order names, or nil.
func (b *builder) localType(text string) types.Type {
	name := strings.TrimLeft(text, "[]*")
	_, object := b.source.Types.Scope().LookupParent(name, 0)
	if _, isType := object.(*types.TypeName); !isType || isGeneric(object.Type()) {
		return nil
	}
	t := object.Type()
	for _, mark := range slices.Backward([]byte(strings.TrimSuffix(text, name))) {
		switch mark {
		case '*':
			t = types.NewPointer(t)
		case '[':
			t = types.NewSlice(t)
		}
	}
	return t
}
