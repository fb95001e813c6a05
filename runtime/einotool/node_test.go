package einotool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/einotool"
)

// setUp returns what a chat model's WithTools takes, and the node that runs its calls.
func setUp(ctx context.Context, tools *runtime.Toolset) ([]*schema.ToolInfo, *compose.ToolsNode, error) {
	config, err := einotool.Config(tools)
	if err != nil {
		return nil, nil, err
	}
	var infos []*schema.ToolInfo
	for _, tool := range config.Tools {
		info, err := tool.Info(ctx)
		if err != nil {
			return nil, nil, err
		}
		infos = append(infos, info)
	}
	node, err := compose.NewToolNode(ctx, config)
	return infos, node, err
}

// A chat model needs each tool's description, and a graph needs the node.
func Example_modelAndNode() {
	ctx := context.Background()
	spec := runtime.Spec{Name: "get_time", Description: "Returns the time.", Parameters: json.RawMessage(`{"type":"object"}`)}
	tools, err := runtime.New(spec, func(context.Context, json.RawMessage) (any, error) { return "noon", nil })
	if err != nil {
		log.Fatal(err)
	}
	infos, node, err := setUp(ctx, tools)
	if err != nil {
		log.Fatal(err)
	}
	call := schema.ToolCall{ID: "1", Function: schema.FunctionCall{Name: infos[0].Name, Arguments: "{}"}}
	messages, err := node.Invoke(ctx, schema.AssistantMessage("", []schema.ToolCall{call}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(messages[0].Content)
	// Output: noon
}
