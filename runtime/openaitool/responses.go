package openaitool

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime"
)

// ResponseTools returns the tools for a Responses request.
func ResponseTools(tools *runtime.Toolset) ([]responses.ToolUnionParam, error) {
	return convertTools(tools, func(spec runtime.Spec, schema map[string]any) responses.ToolUnionParam {
		return responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: spec.Name, Description: optional(spec.Description), Parameters: schema, Strict: param.NewOpt(spec.Strict),
		}}
	})
}

// ResponseFormat returns the Text.Format that asks for a structured output.
func ResponseFormat(output runtime.Format) (responses.ResponseFormatTextConfigUnionParam, error) {
	spec, err := output.SpecFor(runtime.OpenAI)
	if err != nil {
		return responses.ResponseFormatTextConfigUnionParam{}, err
	}
	schema, err := schemaMap(spec)
	return responses.ResponseFormatTextConfigUnionParam{OfJSONSchema: &responses.ResponseFormatTextJSONSchemaConfigParam{
		Name: spec.Name, Description: optional(spec.Description), Schema: schema, Strict: param.NewOpt(spec.Strict),
	}}, err
}

// ResponseCalls returns the calls among a response's Output, or among the items
// of a stream's output_item.done events. Run them only if the response completed.
func ResponseCalls(output []responses.ResponseOutputItemUnion) []runtime.Call {
	var calls []runtime.Call
	for _, item := range output {
		if item.Type == "function_call" {
			call := item.AsFunctionCall()
			calls = append(calls, runtime.Call{ID: call.CallID, Name: call.Name, Arguments: call.Arguments})
		}
	}
	return calls
}

// ResponseResults returns a function_call_output item for each result.
func ResponseResults(results []runtime.Result) []responses.ResponseInputItemUnionParam {
	var items []responses.ResponseInputItemUnionParam
	for _, result := range results {
		// Raw JSON, because the type of CallID differs between the SDK's versions.
		item := object{}
		item.set("type", "function_call_output")
		item.set("call_id", result.Call.ID)
		if len(result.Parts) > 0 {
			item.set("output", responseParts(result.Parts))
		} else {
			item.set("output", result.Text())
		}
		output := param.Override[responses.ResponseInputItemFunctionCallOutputParam](item.raw())
		items = append(items, responses.ResponseInputItemUnionParam{OfFunctionCallOutput: &output})
	}
	return items
}

func responseParts(parts []runtime.Part) []map[string]string {
	var converted []map[string]string
	for _, part := range parts {
		switch {
		case len(part.Data) == 0:
			converted = append(converted, map[string]string{"type": "input_text", "text": part.Text})
		case isImage(part):
			converted = append(converted, map[string]string{"type": "input_image", "image_url": dataURL(part)})
		default:
			name := cmp.Or(part.Name, "file")
			converted = append(converted, map[string]string{"type": "input_file", "filename": name, "file_data": dataURL(part)})
		}
	}
	return converted
}

// Responses returns a conversation over the Responses API. It keeps the history
// in params.Input, as a list, and changes nothing else; params.Tools are sent
// too. With params.Conversation the server keeps the history, and Input holds
// only what has yet to be sent.
func Responses(client *openai.Client, params *responses.ResponseNewParams) runtime.Conversation {
	return &responder{client: client, params: params}
}

type responder struct {
	client *openai.Client
	params *responses.ResponseNewParams
	// reply is the model's last response, and history the input that was sent to get it.
	reply   *responses.Response
	history []responses.ResponseInputItemUnionParam
}

func (r *responder) Next(ctx context.Context, turn runtime.Turn) (runtime.Reply, error) {
	r.reply = nil
	tools, err := ResponseTools(turn.Tools)
	if err != nil {
		return runtime.Reply{}, err
	}
	request := *r.params
	request.Tools = slices.Concat(request.Tools, tools)
	if len(request.Tools) == 0 {
		request.ToolChoice = responses.ResponseNewParamsToolChoiceUnion{}
	} else if choice := toolChoice(request.ToolChoice, turn.Choice); choice != nil {
		request.ToolChoice = param.Override[responses.ResponseNewParamsToolChoiceUnion](choice)
	}
	response, err := r.client.Responses.New(ctx, request)
	if err != nil {
		return runtime.Reply{}, err
	}
	r.reply, r.history = response, request.Input.OfInputItemList
	if text := request.Input.OfString; text.Valid() {
		question := responses.ResponseInputItemParamOfMessage(text.Value, responses.EasyInputMessageRoleUser)
		r.history = []responses.ResponseInputItemUnionParam{question}
	}
	usage := response.Usage
	reply := runtime.Reply{
		Text: response.OutputText(), Calls: ResponseCalls(response.Output),
		Usage:     runtime.Usage{Input: usage.InputTokens, CachedInput: usage.InputTokensDetails.CachedTokens, Output: usage.OutputTokens},
		NotStrict: notStrict(tools, response), Sequential: !request.ParallelToolCalls.Or(true), UsedIDs: idsIn(r.history, "call_id"),
	}
	reply.Stop, reply.Detail = responseStop(response, len(reply.Calls) > 0)
	return reply, nil
}

func responseStop(response *responses.Response, hasCalls bool) (runtime.Stop, string) {
	for _, item := range response.Output {
		for _, content := range item.Content {
			if content.Type == "refusal" {
				return runtime.StopRefusal, content.Refusal
			}
		}
	}
	status, reason := string(response.Status), response.IncompleteDetails.Reason
	switch {
	case reason == "content_filter":
		return runtime.StopRefusal, reason
	case reason == "max_output_tokens":
		return runtime.StopCutOff, reason
	case status != "completed" && status != "":
		return runtime.StopOther, cmp.Or(reason, response.Error.Message, status)
	case hasCalls:
		return runtime.StopCalls, status
	}
	return runtime.StopDone, status
}

// notStrict names the tools that were sent as strict, but that the response lists as not strict.
func notStrict(sent []responses.ToolUnionParam, response *responses.Response) []string {
	var names []string
	for _, used := range response.Tools {
		sentAsStrict := func(tool responses.ToolUnionParam) bool {
			return tool.OfFunction.Name == used.Name && tool.OfFunction.Strict.Value
		}
		if used.JSON.Strict.Valid() && !used.Strict && slices.ContainsFunc(sent, sentAsStrict) {
			names = append(names, used.Name)
		}
	}
	return names
}

func (r *responder) Answer(results []runtime.Result) error {
	var calls []runtime.Call
	if r.reply != nil {
		calls = ResponseCalls(r.reply.Output)
	}
	if err := checkAnswer(r.reply != nil, len(calls), len(results)); err != nil {
		return err
	}
	if !param.IsOmitted(r.params.Conversation) {
		// The server has the calls as they came, so their ids must stay.
		results = slices.Clone(results)
		for i := range results {
			results[i].Call.ID = calls[i].ID
		}
		r.params.Input = responses.ResponseNewParamsInputUnion{OfInputItemList: ResponseResults(results)}
		return nil
	}
	echo, err := echoOutput(r.reply.Output, results)
	if err == nil {
		r.params.Input = responses.ResponseNewParamsInputUnion{OfInputItemList: slices.Concat(r.history, echo, ResponseResults(results))}
	}
	return err
}

func echoOutput(output []responses.ResponseOutputItemUnion, results []runtime.Result) ([]responses.ResponseInputItemUnionParam, error) {
	// The API refuses reasoning that nothing follows, which a cut-off reply may end with.
	for len(output) > 0 && output[len(output)-1].Type == "reasoning" {
		output = output[:len(output)-1]
	}
	var echo []responses.ResponseInputItemUnionParam
	for _, item := range output {
		text := json.RawMessage(item.RawJSON())
		if item.Type == "function_call" {
			var call object
			if err := json.Unmarshal(text, &call); err != nil {
				return nil, fmt.Errorf("openaitool: reading a call: %w", err)
			}
			call.set("call_id", results[0].Call.ID)
			call.set("arguments", results[0].Call.Arguments)
			text = call.raw()
			results = results[1:]
		}
		echo = append(echo, param.Override[responses.ResponseInputItemUnionParam](text))
	}
	return echo, nil
}
