package geminitool

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
)

// GenerateContent returns a conversation over generateContent. It appends to
// *history. config may be nil and is not changed; its Tools are sent too.
func GenerateContent(
	client *genai.Client, model string, history *[]*genai.Content, config *genai.GenerateContentConfig,
) runtime.Conversation {
	if config == nil {
		config = &genai.GenerateContentConfig{}
	}
	return &conversation{client: client, model: model, history: history, config: config}
}

type conversation struct {
	client  *genai.Client
	model   string
	history *[]*genai.Content
	config  *genai.GenerateContentConfig
	// reply is the model's last content, and sent the history that was sent to get it.
	reply *genai.Content
	sent  []*genai.Content
}

func (c *conversation) Next(ctx context.Context, turn runtime.Turn) (runtime.Reply, error) {
	c.reply = nil
	tools, err := Tools(turn.Tools)
	if err != nil {
		return runtime.Reply{}, err
	}
	config := *c.config
	config.Tools = slices.Concat(config.Tools, tools)
	config.ToolConfig = toolConfig(config.ToolConfig, turn.Choice)
	if len(config.Tools) == 0 {
		config.ToolConfig = nil
	}
	response, err := c.client.Models.GenerateContent(ctx, c.model, *c.history, &config)
	if err != nil {
		return runtime.Reply{}, err
	}
	c.reply, c.sent = &genai.Content{}, *c.history
	reply := runtime.Reply{Stop: runtime.StopOther, Detail: "no candidates", UsedIDs: usedIDs(c.sent)}
	if u := response.UsageMetadata; u != nil {
		reply.Usage = runtime.Usage{
			Input:       int64(u.PromptTokenCount) + int64(u.ToolUsePromptTokenCount),
			CachedInput: int64(u.CachedContentTokenCount), Output: int64(u.CandidatesTokenCount) + int64(u.ThoughtsTokenCount),
		}
	}
	if len(response.Candidates) == 0 || response.Candidates[0] == nil {
		if feedback := response.PromptFeedback; feedback != nil && feedback.BlockReason != "" {
			reply.Stop, reply.Detail = runtime.StopRefusal, string(feedback.BlockReason)
		}
		return reply, nil
	}
	candidate := response.Candidates[0]
	if candidate.Content != nil {
		c.reply = candidate.Content
	}
	for _, part := range c.reply.Parts {
		if part != nil && !part.Thought {
			reply.Text += part.Text
		}
	}
	reply.Calls, reply.Detail = Calls(c.reply), string(candidate.FinishReason)
	reply.Stop = stop(candidate.FinishReason, len(reply.Calls) > 0)
	return reply, nil
}

func toolConfig(users *genai.ToolConfig, choice runtime.Choice) *genai.ToolConfig {
	var config genai.ToolConfig
	if users != nil {
		config = *users
	}
	calling := config.FunctionCallingConfig
	switch {
	case choice == runtime.ChoiceNone:
		config.FunctionCallingConfig = &genai.FunctionCallingConfig{Mode: genai.FunctionCallingConfigModeNone}
	case choice == runtime.ChoiceAsSet || calling == nil || calling.Mode != genai.FunctionCallingConfigModeAny:
		return users
	case len(calling.AllowedFunctionNames) > 1:
		// A list of several names limits which tools may be called, and must outlast the forcing.
		// Mode AUTO takes no list, but VALIDATED does. A single name only forces that tool, so it is dropped below.
		config.FunctionCallingConfig = &genai.FunctionCallingConfig{
			Mode: genai.FunctionCallingConfigModeValidated, AllowedFunctionNames: calling.AllowedFunctionNames,
		}
	default:
		config.FunctionCallingConfig = &genai.FunctionCallingConfig{Mode: genai.FunctionCallingConfigModeAuto}
	}
	return &config
}

// stop converts a finish reason. It needs hasCalls because Gemini ends with STOP whether or not it calls a tool.
func stop(reason genai.FinishReason, hasCalls bool) runtime.Stop {
	switch string(reason) {
	case "STOP":
		if hasCalls {
			return runtime.StopCalls
		}
		return runtime.StopDone
	case "MAX_TOKENS":
		return runtime.StopCutOff
	case "MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE", "UNEXPECTED_TOOL_CALL":
		return runtime.StopSchemaFailed
	case "SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR",
		"IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION":
		return runtime.StopRefusal
	}
	return runtime.StopOther
}

func usedIDs(history []*genai.Content) []string {
	var ids []string
	for _, content := range history {
		for _, call := range Calls(content) {
			ids = append(ids, call.ID)
		}
	}
	return ids
}

func (c *conversation) Answer(results []runtime.Result) error {
	if c.reply == nil {
		return errors.New("geminitool: there is no reply to answer")
	}
	calls := Calls(c.reply)
	if len(calls) != len(results) {
		return fmt.Errorf("geminitool: got %d results for %d calls", len(results), len(calls))
	}
	// An endpoint that sends no ids matches by position, and may refuse ours.
	usesIDs := slices.ContainsFunc(calls, func(call runtime.Call) bool { return call.ID != "" })
	results = slices.Clone(results)
	echo, next := &genai.Content{Role: genai.RoleModel}, 0
	for _, part := range c.reply.Parts {
		// The API refuses an empty part, which is what the SDK makes of empty text.
		if part == nil || reflect.ValueOf(*part).IsZero() {
			continue
		}
		if part.FunctionCall != nil {
			if !usesIDs {
				results[next].Call.ID = ""
			}
			// The id is set on a copy, which leaves the SDK's response as it came.
			part = new(*part)
			part.FunctionCall = new(*part.FunctionCall)
			part.FunctionCall.ID = results[next].Call.ID
			next++
		}
		echo.Parts = append(echo.Parts, part)
	}
	history := slices.Clip(c.sent)
	if echo.Parts != nil {
		history = append(history, echo)
	}
	if len(results) > 0 {
		history = append(history, Results(results))
	}
	*c.history = history
	return nil
}
