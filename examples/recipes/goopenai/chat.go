// Package goopenai is a recipe to copy: it lets a [runtime.Loop] talk through sashabaranov/go-openai.
package goopenai

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/sashabaranov/go-openai"

	"github.com/toolgen/toolgen/runtime"
)

// Chat is a [runtime.Conversation] that keeps its history in Request.Messages.
type Chat struct {
	Client  *openai.Client
	Request openai.ChatCompletionRequest

	last     openai.ChatCompletionMessage
	from, to int // where the last reply and its results are in the history
}

// A forced call ends with "stop". The loop takes StopCalls without calls for a final answer.
var stops = map[openai.FinishReason]runtime.Stop{
	"stop": runtime.StopCalls, "tool_calls": runtime.StopCalls, "length": runtime.StopCutOff, "content_filter": runtime.StopRefusal,
}

// Next sends the history with the turn's tools.
func (c *Chat) Next(ctx context.Context, turn runtime.Turn) (runtime.Reply, error) {
	request := c.Request
	request.Tools = nil
	for _, spec := range turn.Tools.Specs() {
		function := openai.FunctionDefinition{Name: spec.Name, Description: spec.Description, Strict: spec.Strict, Parameters: spec.Parameters}
		request.Tools = append(request.Tools, openai.Tool{Type: openai.ToolTypeFunction, Function: &function})
	}
	request.ToolChoice = map[runtime.Choice]any{runtime.ChoiceAsSet: request.ToolChoice, runtime.ChoiceNone: "none"}[turn.Choice]
	response, err := c.Client.CreateChatCompletion(ctx, request)
	if err != nil || len(response.Choices) == 0 {
		return runtime.Reply{}, cmp.Or(err, errors.New("the response has no choices"))
	}
	choice := response.Choices[0]
	c.last, c.from, c.to = choice.Message, len(request.Messages), len(request.Messages)
	reply := runtime.Reply{Text: c.last.Content, Stop: cmp.Or(stops[choice.FinishReason], runtime.StopOther)}
	if c.last.Refusal != "" {
		reply.Stop, reply.Detail = runtime.StopRefusal, c.last.Refusal
	}
	for _, call := range c.last.ToolCalls {
		reply.Calls = append(reply.Calls, runtime.Call{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	return reply, nil
}

// Answer adds the last reply and its results to the history.
func (c *Chat) Answer(results []runtime.Result) error {
	if len(results) == 0 && c.last.Content == "" {
		return nil // the API refuses an empty message
	}
	added := []openai.ChatCompletionMessage{c.last}
	for i, result := range results {
		// The loop has mended the id and the arguments, which could fail every later request.
		c.last.ToolCalls[i].ID, c.last.ToolCalls[i].Function.Arguments = result.Call.ID, result.Call.Arguments
		text := cmp.Or(result.Text(), "(no output)")
		added = append(added, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleTool, ToolCallID: result.Call.ID, Content: text})
	}
	c.Request.Messages = slices.Concat(c.Request.Messages[:c.from], added, c.Request.Messages[c.to:])
	c.to = c.from + len(added)
	return nil
}
