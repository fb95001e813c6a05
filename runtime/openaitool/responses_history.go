package openaitool

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
)

type inputItem = responses.ResponseInputItemUnionParam

// answeredItem is a call of the last Answer. It is part of the saved format.
type answeredItem struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	// CallID is the id in the history. It is not ID if that was mended and the server keeps the call.
	CallID string `json:"call_id"`
}

func (r *responder) Say(text string) error {
	r.setInput(slices.Concat(inputItems(r.params.Input), []inputItem{userInputItem(text)}))
	return nil
}

func (r *responder) Answer(results []runtime.Result) error {
	turn := r.unanswered
	if turn == nil {
		return r.answerAgain(results)
	}
	calls := turn.own.calls(turn.output)
	if err := checkAnswer(true, len(calls), len(results)); err != nil {
		return err
	}
	var callIDs []string
	for _, call := range calls {
		callIDs = append(callIDs, call.ID)
	}
	answered, outputs := r.resultItems(results, callIDs)
	current := inputItems(r.params.Input)
	addedSince := current[min(len(turn.sent), len(current)):]
	switch {
	case turn.dropped:
		// What was sent has yet to be sent.
	case r.keptByServer():
		r.setInput(slices.Concat(outputs, addedSince))
	default:
		echo, err := turn.echo(answered)
		if err != nil {
			return err
		}
		r.setInput(slices.Concat(turn.sent, echo, outputs, addedSince))
	}
	r.unanswered, r.answered = nil, answered
	return nil
}

func (r *responder) answerAgain(results []runtime.Result) error {
	if err := checkAnswer(r.answered != nil, len(r.answered), len(results)); err != nil {
		return err
	}
	input := slices.Clone(inputItems(r.params.Input))
	callsAt, outputsAt, found := r.findAnswered(input)
	if !found {
		return errors.New("openaitool: the history no longer has the calls to answer")
	}
	var callIDs []string
	for _, call := range r.answered {
		callIDs = append(callIDs, call.CallID)
	}
	answered, outputs := r.resultItems(results, callIDs)
	for i, at := range outputsAt {
		input[at] = outputs[i]
	}
	for i, at := range callsAt {
		call, err := mendedCallItem(inputJSON(input[at]), answered[i])
		if err != nil {
			return err
		}
		input[at] = call
	}
	r.setInput(input)
	r.answered = answered
	return nil
}

func (r *responder) Answered() []runtime.Call {
	if _, _, found := r.findAnswered(inputItems(r.params.Input)); !found {
		return nil
	}
	var calls []runtime.Call
	for _, call := range r.answered {
		calls = append(calls, runtime.Call{ID: call.ID, Name: call.Name, Arguments: call.Arguments})
	}
	return calls
}

// resultItems converts results. callIDs are the ids that their calls have now, which stay if the server keeps the calls.
func (r *responder) resultItems(results []runtime.Result, callIDs []string) ([]answeredItem, []inputItem) {
	results = slices.Clone(results)
	answered := make([]answeredItem, len(results))
	for i, result := range results {
		call := result.Call
		if r.keptByServer() {
			results[i].Call.ID = callIDs[i]
		}
		answered[i] = answeredItem{ID: call.ID, Name: call.Name, Arguments: call.Arguments, CallID: results[i].Call.ID}
	}
	return answered, ResponseResults(results)
}

// findAnswered goes by ids, since the user may have added or removed other items.
func (r *responder) findAnswered(input []inputItem) (callsAt, outputsAt []int, found bool) {
	outputsAt, found = findInputItems(input, "function_call_output", r.answered)
	if found && !r.keptByServer() {
		callsAt, found = findInputItems(input, "function_call", r.answered)
	}
	return callsAt, outputsAt, found
}

func findInputItems(input []inputItem, kind string, calls []answeredItem) (places []int, found bool) {
	places = make([]int, len(calls))
	next := len(calls) - 1
	for at := len(input) - 1; at >= 0 && next >= 0; at-- {
		if inputCallID(&input[at]) == calls[next].CallID && gjson.GetBytes(inputJSON(input[at]), "type").Str == kind {
			places[next] = at
			next--
		}
	}
	return places, next < 0
}

func (t *responseTurn) echo(answered []answeredItem) ([]inputItem, error) {
	output := t.output
	// The API refuses reasoning that nothing follows, which a cut-off reply may end with.
	for len(output) > 0 && output[len(output)-1].kind() == "reasoning" {
		output = output[:len(output)-1]
	}
	var echo []inputItem
	for _, item := range output {
		if !t.own.isOurs(item) {
			echo = append(echo, param.Override[inputItem](json.RawMessage(item.Raw)))
			continue
		}
		call, err := mendedCallItem([]byte(item.Raw), answered[0])
		if err != nil {
			return nil, err
		}
		echo, answered = append(echo, call), answered[1:]
	}
	return echo, nil
}

func mendedCallItem(text json.RawMessage, call answeredItem) (inputItem, error) {
	had := gjson.ParseBytes(text)
	if had.Get("call_id").Str == call.CallID && had.Get("arguments").Str == call.Arguments {
		return param.Override[inputItem](text), nil
	}
	var item object
	if err := json.Unmarshal(text, &item); err != nil {
		return inputItem{}, fmt.Errorf("openaitool: reading a call: %w", err)
	}
	item.set("call_id", call.CallID)
	item.set("arguments", call.Arguments)
	return param.Override[inputItem](item.raw()), nil
}

// input is the user's, as one list if they have appended items to what is still a string.
func (r *responder) input() responses.ResponseNewParamsInputUnion {
	if r.params.Input.OfInputItemList == nil {
		return r.params.Input
	}
	return responses.ResponseNewParamsInputUnion{OfInputItemList: inputItems(r.params.Input)}
}

func (r *responder) setInput(items []inputItem) {
	r.params.Input = responses.ResponseNewParamsInputUnion{OfInputItemList: items}
}

// inputItems returns the input as a list, in whatever form the user gave it.
func inputItems(input responses.ResponseNewParamsInputUnion) []inputItem {
	if _, overridden := input.Overrides(); overridden && input.OfInputItemList == nil {
		text, _ := json.Marshal(input) // the request reports input that does not encode
		input = rawResponseInput(gjson.ParseBytes(text))
	}
	if input.OfString.Valid() {
		return slices.Concat([]inputItem{userInputItem(input.OfString.Value)}, input.OfInputItemList)
	}
	return input.OfInputItemList
}

// rawResponseInput keeps each item as JSON, because the SDK's types drop what they do not know.
func rawResponseInput(input gjson.Result) responses.ResponseNewParamsInputUnion {
	var union responses.ResponseNewParamsInputUnion
	switch {
	case input.Type == gjson.String:
		union.OfString = param.NewOpt(input.Str)
	case input.IsArray():
		union.OfInputItemList = []inputItem{}
		for _, item := range input.Array() {
			union.OfInputItemList = append(union.OfInputItemList, param.Override[inputItem](json.RawMessage(item.Raw)))
		}
	}
	return union
}

func userInputItem(text string) inputItem {
	item := responses.ResponseInputItemParamOfMessage(text, responses.EasyInputMessageRoleUser)
	// Without its type, the SDK cannot read the item back from JSON.
	item.OfMessage.Type = responses.EasyInputMessageTypeMessage
	return item
}

func inputJSON(item inputItem) json.RawMessage {
	text, _ := json.Marshal(item) // the request reports an item that does not encode
	return text
}

func inputCallIDs(input []inputItem) []string {
	var ids []string
	for i := range input {
		if id := inputCallID(&input[i]); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

// inputCallID runs on the whole history at each turn, so it encodes only an item that it cannot read otherwise.
func inputCallID(item *inputItem) string {
	override, overridden := item.Overrides()
	switch {
	case overridden:
	case item.OfFunctionCallOutput != nil:
		override, overridden = item.OfFunctionCallOutput.Overrides()
	case item.OfFunctionCall != nil:
		override, overridden = item.OfFunctionCall.Overrides()
	}
	if overridden {
		text, isJSON := override.(json.RawMessage)
		if !isJSON {
			text = inputJSON(*item)
		}
		return gjson.GetBytes(text, "call_id").Str
	}
	if id := item.GetCallID(); id != nil {
		return *id
	}
	return ""
}
