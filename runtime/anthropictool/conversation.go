package anthropictool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/toolgen/toolgen/runtime"
)

// Messages returns a conversation over the Messages API. It appends to
// params.Messages and changes nothing else; params.Tools are sent too.
func Messages(client *anthropic.Client, params *anthropic.MessageNewParams, options ...Option) runtime.Conversation {
	return &conversation{client: client, params: params, options: options}
}

type conversation struct {
	client  *anthropic.Client
	params  *anthropic.MessageNewParams
	options []Option
	// reply is the model's last message, and history the messages that were sent to get it.
	reply   *anthropic.Message
	history []anthropic.MessageParam
}

var stops = map[anthropic.StopReason]runtime.Stop{
	"end_turn": runtime.StopDone, "stop_sequence": runtime.StopDone,
	"tool_use":   runtime.StopCalls,
	"pause_turn": runtime.StopPaused,
	"refusal":    runtime.StopRefusal,
	"max_tokens": runtime.StopCutOff, "model_context_window_exceeded": runtime.StopCutOff,
	"schema_enforcement_failed": runtime.StopSchemaFailed,
}

func (c *conversation) Next(ctx context.Context, turn runtime.Turn) (runtime.Reply, error) {
	c.reply = nil
	request := *c.params
	tools, err := toolsBeside(spentBy(&request), turn.Tools, c.options)
	if err != nil {
		return runtime.Reply{}, err
	}
	request.Tools = slices.Concat(request.Tools, tools)
	sequential := request.ToolChoice.GetDisableParallelToolUse()
	switch choice := &request.ToolChoice; {
	case len(request.Tools) == 0:
		*choice = anthropic.ToolChoiceUnionParam{}
	case turn.Choice == runtime.ChoiceNone:
		*choice = anthropic.ToolChoiceUnionParam{OfNone: &anthropic.ToolChoiceNoneParam{Type: "none"}}
	case turn.Choice == runtime.ChoiceUnforced && (choice.OfAny != nil || choice.OfTool != nil):
		*choice = anthropic.ToolChoiceUnionParam{OfAuto: &anthropic.ToolChoiceAutoParam{Type: "auto"}}
		if sequential != nil {
			choice.OfAuto.DisableParallelToolUse = param.NewOpt(*sequential)
		}
	}
	message, err := c.client.Messages.New(ctx, request)
	if err != nil {
		return runtime.Reply{}, err
	}
	c.reply, c.history = message, request.Messages
	usage := message.Usage
	reply := runtime.Reply{
		Calls: Calls(message), Stop: runtime.StopOther, Detail: string(message.StopReason),
		Sequential: sequential != nil && *sequential, UsedIDs: usedIDs(request.Messages),
		Usage: runtime.Usage{
			Input:       usage.InputTokens + usage.CacheCreationInputTokens + usage.CacheReadInputTokens,
			CachedInput: usage.CacheReadInputTokens, Output: usage.OutputTokens,
		},
	}
	if stop, ok := stops[message.StopReason]; ok {
		reply.Stop = stop
	}
	for _, block := range message.Content {
		if block.Type == "text" {
			reply.Text += block.Text
		}
	}
	return reply, nil
}

func usedIDs(history []anthropic.MessageParam) []string {
	var ids []string
	for _, message := range history {
		if message.OfUser == nil {
			continue
		}
		for _, block := range message.OfUser.Content {
			if block.OfToolResult != nil {
				ids = append(ids, block.OfToolResult.ToolUseID)
			}
		}
	}
	return ids
}

// Answer echoes each block's own JSON, so that signatures and unknown fields survive.
func (c *conversation) Answer(results []runtime.Result) error {
	if c.reply == nil {
		return errors.New("anthropictool: there is no reply to answer")
	}
	if calls := len(Calls(c.reply)); calls != len(results) {
		return fmt.Errorf("anthropictool: got %d results for %d calls", len(results), calls)
	}
	var blocks []anthropic.ContentBlockParamUnion
	unechoed := results
	for _, block := range c.reply.Content {
		text := json.RawMessage(block.RawJSON())
		if block.Type == "tool_use" {
			var err error
			text, err = mended(text, unechoed[0].Call)
			if err != nil {
				return fmt.Errorf("anthropictool: echoing a call: %w", err)
			}
			unechoed = unechoed[1:]
		}
		// The API refuses a blank text block, and a message with no blocks.
		if block.Type != "text" || strings.TrimSpace(block.Text) != "" {
			blocks = append(blocks, param.Override[anthropic.ContentBlockParamUnion](text))
		}
	}
	history := slices.Clip(c.history)
	if blocks != nil {
		history = append(history, anthropic.NewAssistantMessage(blocks...))
	}
	if len(results) > 0 {
		history = append(history, Results(results))
	}
	c.params.Messages = history
	return nil
}

// mended returns a tool_use block with the id and the arguments of call.
func mended(block json.RawMessage, call runtime.Call) (json.RawMessage, error) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(block, &members); err != nil {
		return nil, err
	}
	members["id"], _ = json.Marshal(call.ID) // a string always encodes
	members["input"] = json.RawMessage(call.Arguments)
	return json.Marshal(members)
}
