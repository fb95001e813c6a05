// Package anthropicv1 is a recipe to copy: it lets a [runtime.Loop] talk through v1 of Anthropic's SDK.
// The tools' package needs the line //toolgen:package targets=anthropic.
package anthropicv1

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/packages/param"

	"github.com/toolgen/toolgen/runtime"
)

// Chat is a [runtime.Conversation] that keeps its history in Request.Messages.
type Chat struct {
	Client  *anthropic.Client
	Request anthropic.MessageNewParams

	last     *anthropic.Message
	from, to int // where the last reply and its results are in the history
}

var stops = map[anthropic.StopReason]runtime.Stop{
	"end_turn": runtime.StopDone, "stop_sequence": runtime.StopDone, "tool_use": runtime.StopCalls, "pause_turn": runtime.StopPaused,
	"max_tokens": runtime.StopCutOff, "model_context_window_exceeded": runtime.StopCutOff, "refusal": runtime.StopRefusal,
}

// Next sends the history with the turn's tools.
func (c *Chat) Next(ctx context.Context, turn runtime.Turn) (runtime.Reply, error) {
	specs, err := turn.Tools.SpecsFor(runtime.Anthropic)
	if err != nil {
		return runtime.Reply{}, err
	}
	request := c.Request
	request.Tools = nil
	for _, spec := range specs {
		tool := anthropic.ToolParam{Name: spec.Name, Description: anthropic.String(spec.Description), Strict: anthropic.Bool(spec.Strict)}
		tool.InputSchema = param.Override[anthropic.ToolInputSchemaParam](spec.Parameters)
		request.Tools = append(request.Tools, anthropic.ToolUnionParam{OfTool: &tool})
	}
	request.ToolChoice = map[runtime.Choice]anthropic.ToolChoiceUnionParam{
		runtime.ChoiceAsSet: request.ToolChoice, runtime.ChoiceNone: {OfNone: &anthropic.ToolChoiceNoneParam{Type: "none"}},
	}[turn.Choice]
	message, err := c.Client.Messages.New(ctx, request)
	if err != nil {
		return runtime.Reply{}, err
	}
	c.last, c.from, c.to = message, len(request.Messages), len(request.Messages)
	reply := runtime.Reply{Stop: cmp.Or(stops[message.StopReason], runtime.StopOther), Target: runtime.Anthropic}
	for _, block := range message.Content {
		reply.Text += block.Text
		if block.Type == "tool_use" {
			reply.Calls = append(reply.Calls, runtime.Call{ID: block.ID, Name: block.Name, Arguments: string(block.Input)})
		}
	}
	return reply, nil
}

// Answer adds the last reply and its results to the history.
func (c *Chat) Answer(results []runtime.Result) error {
	var said, answers []anthropic.ContentBlockParamUnion
	for _, block := range c.last.Content {
		if block.Type == "tool_use" {
			// The loop has mended the id and the arguments, which could fail every later request.
			result := results[len(answers)]
			said = append(said, anthropic.NewToolUseBlock(result.Call.ID, json.RawMessage(result.Call.Arguments), block.Name))
			text := cmp.Or(strings.TrimSpace(result.Text()), "(no output)")
			answers = append(answers, anthropic.NewToolResultBlock(result.Call.ID, text, result.Err != nil))
		} else if block.Type != "text" || strings.TrimSpace(block.Text) != "" {
			said = append(said, block.ToParam())
		}
	}
	// The API refuses an empty message, and asks that a refused turn be left out.
	added := []anthropic.MessageParam{anthropic.NewAssistantMessage(said...), anthropic.NewUserMessage(answers...)}
	added = slices.DeleteFunc(added, func(m anthropic.MessageParam) bool { return len(m.Content) == 0 || c.last.StopReason == "refusal" })
	c.Request.Messages = slices.Concat(c.Request.Messages[:c.from], added, c.Request.Messages[c.to:])
	c.to = c.from + len(added)
	return nil
}
