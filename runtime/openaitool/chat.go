package openaitool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"

	"github.com/toolgen/toolgen/runtime"
)

// Chat returns a conversation over Chat Completions. It appends to
// params.Messages and changes nothing else; params.Tools are sent too.
func Chat(client *openai.Client, params *openai.ChatCompletionNewParams) runtime.Conversation {
	return Config{}.Chat(client, params)
}

// Chat is [Chat] with these settings.
func (c Config) Chat(client *openai.Client, params *openai.ChatCompletionNewParams) runtime.Conversation {
	return &chat{config: c, client: client, params: params}
}

type chat struct {
	config Config
	client *openai.Client
	params *openai.ChatCompletionNewParams
	// reply is the model's last message, and history the messages that were sent to get it.
	reply   *openai.ChatCompletionMessage
	history []openai.ChatCompletionMessageParamUnion
}

func (c *chat) Next(ctx context.Context, turn runtime.Turn) (runtime.Reply, error) {
	c.reply = nil
	tools, err := c.config.chatTools(turn.Tools)
	if err != nil {
		return runtime.Reply{}, err
	}
	request := *c.params
	request.Tools = slices.Concat(request.Tools, tools)
	if len(request.Tools) == 0 {
		// The API refuses these without tools.
		request.ToolChoice, request.ParallelToolCalls = openai.ChatCompletionToolChoiceOptionUnionParam{}, param.Opt[bool]{}
	} else if choice := toolChoice(request.ToolChoice, turn.Choice); choice != nil {
		request.ToolChoice = param.Override[openai.ChatCompletionToolChoiceOptionUnionParam](choice)
	}
	completion, err := c.client.Chat.Completions.New(ctx, request, c.config.Options...)
	if err != nil {
		return runtime.Reply{}, err
	}
	if len(completion.Choices) == 0 {
		return runtime.Reply{}, errors.New("openaitool: the completion has no choices")
	}
	choice, usage := completion.Choices[0], completion.Usage
	c.reply, c.history = &choice.Message, request.Messages
	return runtime.Reply{
		Text: choice.Message.Content, Calls: ChatCalls(choice.Message),
		Stop: chatStop(choice), Detail: cmp.Or(choice.Message.Refusal, choice.FinishReason),
		Usage: runtime.Usage{
			Input: usage.PromptTokens, CachedInput: usage.PromptTokensDetails.CachedTokens, Output: usage.CompletionTokens,
		},
		Sequential: !request.ParallelToolCalls.Or(true), UsedIDs: idsIn(request.Messages, "tool_call_id"),
	}, nil
}

func chatStop(choice openai.ChatCompletionChoice) runtime.Stop {
	switch reason := choice.FinishReason; {
	case choice.Message.Refusal != "" || reason == "content_filter":
		return runtime.StopRefusal
	case reason == "length":
		return runtime.StopCutOff
	case reason != "stop" && reason != "tool_calls" && reason != "":
		return runtime.StopOther
	case len(choice.Message.ToolCalls) > 0:
		// A forced call ends with "stop", and so does every call on some servers.
		return runtime.StopCalls
	}
	return runtime.StopDone
}

// Answer adds the reply and its results to the history. It copies the reply's
// raw JSON, because the SDK's ToParam drops members that other vendors' servers
// want back, such as Gemini's thought signatures.
func (c *chat) Answer(results []runtime.Result) error {
	var calls []object
	message := object{}
	if c.reply != nil {
		if err := json.Unmarshal([]byte(c.reply.RawJSON()), &message); err != nil || message == nil {
			return fmt.Errorf("openaitool: the reply's message is not a JSON object: %q", c.reply.RawJSON())
		}
		_ = json.Unmarshal(message["tool_calls"], &calls) // the count is checked next
	}
	calls = slices.DeleteFunc(calls, func(call object) bool { return call == nil })
	if err := checkAnswer(c.reply != nil, len(calls), len(results)); err != nil {
		return err
	}
	for i, call := range calls {
		call.set("id", results[i].Call.ID)
		if call.text("type") != "custom" {
			function := call.child("function")
			function.set("arguments", results[i].Call.Arguments)
			call.set("type", "function")
			call["function"] = function.raw()
		}
	}
	message.set("role", "assistant")
	message.set("tool_calls", calls)
	if len(calls) == 0 {
		// The API refuses an empty list of calls, and a message with neither calls nor content.
		delete(message, "tool_calls")
		if content := string(message["content"]); content == "" || content == "null" {
			message.set("content", c.reply.Refusal)
		}
	}
	echo := param.Override[openai.ChatCompletionAssistantMessageParam](message.raw())
	c.params.Messages = slices.Concat(c.history, []openai.ChatCompletionMessageParamUnion{{OfAssistant: &echo}}, ChatResults(results))
	return nil
}
