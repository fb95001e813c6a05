package mcptool

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// dispatcher is an unlisted tool that stands for every chosen one. Calls
// go through it so that the SDK treats them as it does those of its own tools.
const dispatcher = "toolgen.dispatch"

type chosenHandlerKey struct{}

// AddToolsFor serves the set that choose returns for each request to list or call tools, such
// as that of the user in request.GetExtra().TokenInfo. A nil set is empty, and the client reads an error's text.
// Lists are marked as private and not to be cached. A serial tool runs while no call to any of the sets does.
//
// Call it before you add receiving middleware, which would not see the chosen tools otherwise.
func (c Config) AddToolsFor(server *mcp.Server, choose func(context.Context, mcp.Request) (*runtime.Toolset, error)) {
	chooser := &chooser{config: c, choose: choose, serialized: runtime.Serialized()}
	server.AddTool(&mcp.Tool{Name: dispatcher, InputSchema: json.RawMessage(`{"type":"object"}`)}, dispatch)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			switch request := request.(type) {
			case *mcp.ListToolsRequest:
				return chooser.list(ctx, method, request, next)
			case *mcp.CallToolRequest:
				return chooser.call(ctx, method, request, next)
			}
			return next(ctx, method, request)
		}
	})
}

func dispatch(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	handler, isChosen := ctx.Value(chosenHandlerKey{}).(mcp.ToolHandler)
	if !isChosen {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown tool %q", dispatcher)}
	}
	return handler(ctx, request)
}

type chooser struct {
	config     Config
	choose     func(context.Context, mcp.Request) (*runtime.Toolset, error)
	serialized runtime.Option
}

func (c *chooser) toolsFor(ctx context.Context, request mcp.Request) (*runtime.Toolset, []runtime.Spec, error) {
	tools, err := c.choose(ctx, request)
	if err != nil || tools == nil {
		return nil, nil, err
	}
	specs, err := tools.SpecsFor(runtime.MCP)
	return tools, specs, err
}

// list puts the chosen tools on the first page. They hide the server's own of the same names.
func (c *chooser) list(ctx context.Context, method string, request *mcp.ListToolsRequest, next mcp.MethodHandler) (mcp.Result, error) {
	_, specs, err := c.toolsFor(ctx, request)
	if err != nil {
		return nil, err
	}
	result, err := next(ctx, method, request)
	own, isList := result.(*mcp.ListToolsResult)
	if err != nil || !isList {
		return result, err
	}
	page := *own
	page.Cacheable = mcp.Cacheable{CacheScope: "private"}
	page.Tools = []*mcp.Tool{}
	hidden := map[string]bool{dispatcher: true}
	for _, spec := range specs {
		hidden[spec.Name] = true
		if request.Params == nil || request.Params.Cursor == "" {
			tool, err := definition(spec)
			if err != nil {
				return nil, err
			}
			page.Tools = append(page.Tools, tool)
		}
	}
	for _, tool := range own.Tools {
		if !hidden[tool.Name] {
			page.Tools = append(page.Tools, tool)
		}
	}
	return &page, nil
}

func (c *chooser) call(ctx context.Context, method string, request *mcp.CallToolRequest, next mcp.MethodHandler) (mcp.Result, error) {
	tools, specs, err := c.toolsFor(ctx, request)
	if err != nil {
		return nil, err
	}
	name := request.Params.Name
	i := slices.IndexFunc(specs, func(spec runtime.Spec) bool { return spec.Name == name })
	if i < 0 {
		return next(ctx, method, request)
	}
	handler := c.config.handler(tools.With(c.serialized, runtime.MCP), specs[i])
	var chosen mcp.ToolHandler = func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return handler(ctx, renamed(request, name))
	}
	return next(context.WithValue(ctx, chosenHandlerKey{}, chosen), method, renamed(request, dispatcher))
}

func renamed(original *mcp.CallToolRequest, name string) *mcp.CallToolRequest {
	request, params := *original, *original.Params
	params.Name = name
	request.Params = &params
	return &request
}
