package howto

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/examples/sdkshape"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcptool"
)

func byHand(ctx context.Context, name, arguments string) (string, error) {
	switch name {
	case "order_stock":
		var args StockArgs
		if err := json.Unmarshal([]byte(arguments), &args); err != nil {
			return "", err
		}
		return OrderStock(ctx, args)
	default:
		return "", fmt.Errorf("no tool is called %q", name)
	}
}

func TestInvopopStatesALimitThatOnlyToolgenEnforces(t *testing.T) {
	ctx, name, arguments := t.Context(), "order_stock", `{"sku":"kettle","boxes":400}`
	schema := (&jsonschema.Reflector{DoNotReference: true}).Reflect(StockArgs{})
	if boxes := schema.Properties.Value("boxes"); boxes.Maximum != "40" {
		t.Errorf("the maximum is %q", boxes.Maximum)
	}
	if text, err := byHand(ctx, name, arguments); err != nil || text != "Ordered 400 boxes of kettle" {
		t.Errorf("before: %q, %v", text, err)
	}

	tools := Tools()
	specs := tools.Specs() // each has a Name, a Description, Parameters and Strict
	result := tools.Call(ctx, runtime.Call{Name: name, Arguments: arguments})
	if len(specs) != 3 || !strings.Contains(result.Text(), "must be at most 40, got 400") {
		t.Errorf("after: %d tools, %s", len(specs), result.Text())
	}
}

func TestValidateTagsAreEnforced(t *testing.T) {
	got := Tools().Call(t.Context(), runtime.Call{Name: "subscribe", Arguments: `{"email":"ada","age":17}`}).Text()
	if !strings.Contains(got, `"path":"email"`) || !strings.Contains(got, "must be at least 18, got 17") {
		t.Error(got)
	}
}

func TestCountStockAnswersAsOnMCPGo(t *testing.T) {
	got := Tools().Call(t.Context(), runtime.Call{Name: "count_stock", Arguments: `{"sku":"kettle"}`}).Text()
	if got != "12 boxes of kettle" {
		t.Error(got)
	}
}

func TestAHandlerOfTheSDKAnswersAsBefore(t *testing.T) {
	before := func(server *mcp.Server) error {
		mcp.AddTool(server, &mcp.Tool{Name: "greet", Description: "Returns a greeting for a person."}, sdkshape.Greet)
		return nil
	}
	after := func(server *mcp.Server) error {
		return mcptool.AddTools(server, sdkshape.Tools())
	}
	for _, add := range []func(*mcp.Server) error{before, after} {
		server := mcp.NewServer(&mcp.Implementation{Name: "desk"}, nil)
		if err := add(server); err != nil {
			t.Fatal(err)
		}
		near, far := mcp.NewInMemoryTransports()
		if _, err := server.Connect(t.Context(), far, nil); err != nil {
			t.Fatal(err)
		}
		result, err := connect(t, near).CallTool(t.Context(), &mcp.CallToolParams{Name: "greet", Arguments: json.RawMessage(`{"name":"Ada"}`)})
		if err != nil || result.Content[0].(*mcp.TextContent).Text != `{"text":"Hello, Ada"}` {
			t.Error(result, err)
		}
	}
}
