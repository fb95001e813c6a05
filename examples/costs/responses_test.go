package costs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitool"
)

func messageItem(id string, pieces int) string {
	return fmt.Sprintf(`{"type":"message","id":"msg_%s","role":"assistant","status":"completed",`+
		`"content":[{"type":"output_text","text":%q,"annotations":[]}]}`, id, text(pieces))
}

func callItem(id, arguments string) string {
	return fmt.Sprintf(`{"type":"function_call","id":"fc_%s","call_id":%[1]q,"name":"search_orders","arguments":%q}`, id, arguments)
}

func responsesWhole(id string, pieces int) string {
	output := messageItem(id, pieces)
	if id != "" {
		output += "," + callItem(id, arguments)
	}
	return `{"id":"r","object":"response","model":"m","status":"completed","output":[` + output + `]}`
}

func responsesStreamed(id string, pieces int) string {
	delta := fmt.Sprintf(`"output_index":0,"content_index":0,"item_id":"msg_%s","delta":%q`, id, piece)
	stream := typedEvent("response.output_item.added", `"output_index":0,"item":`+messageItem(id, 0))
	stream += strings.Repeat(typedEvent("response.output_text.delta", delta), pieces)
	stream += typedEvent("response.output_item.done", `"output_index":0,"item":`+messageItem(id, pieces))
	if id != "" {
		stream += typedEvent("response.output_item.added", `"output_index":1,"item":`+callItem(id, ""))
		stream += argumentEvents(func(piece string) string {
			return typedEvent("response.function_call_arguments.delta", fmt.Sprintf(`"output_index":1,"item_id":"fc_%s","delta":%q`, id, piece))
		})
		stream += typedEvent("response.output_item.done", `"output_index":1,"item":`+callItem(id, arguments))
	}
	return stream + typedEvent("response.completed", `"response":`+responsesWhole(id, pieces))
}

func connectResponses(tb testing.TB, url string) clients {
	tb.Helper()
	client := openaiClient(url)
	declared, err := openaitool.ResponseTools(tools)
	must(tb, err)
	ask := func() *responses.ResponseNewParams {
		input := responses.ResponseInputParam{responses.ResponseInputItemParamOfMessage(question, responses.EasyInputMessageRoleUser)}
		return &responses.ResponseNewParams{Model: "m", Input: responses.ResponseNewParamsInputUnion{OfInputItemList: input}}
	}
	bare := func(show func(string)) string {
		params := ask()
		params.Tools = declared
		for {
			response := nextResponse(tb, client, *params, show)
			items, called := answerItems(tb, response.Output)
			params.Input.OfInputItemList = append(params.Input.OfInputItemList, items...)
			if !called {
				return response.OutputText()
			}
		}
	}
	return clients{bare, func() runtime.Conversation { return openaitool.Responses(client, ask()) }}
}

func answerItems(tb testing.TB, output []responses.ResponseOutputItemUnion) (items responses.ResponseInputParam, called bool) {
	tb.Helper()
	for _, item := range output {
		if item.Type == "message" {
			items = append(items, responses.ResponseInputItemUnionParam{OfOutputMessage: new(item.AsMessage().ToParam())})
			continue
		}
		call := item.AsFunctionCall()
		result := responses.ResponseInputItemFunctionCallOutputParam{CallID: openai.String(call.CallID)}
		result.Output.OfString = openai.String(search(tb, []byte(call.Arguments)))
		items = append(items, responses.ResponseInputItemUnionParam{OfFunctionCall: new(call.ToParam())})
		items = append(items, responses.ResponseInputItemUnionParam{OfFunctionCallOutput: &result})
		called = true
	}
	return items, called
}

// nextResponse needs no accumulator, since a stream's last event holds the whole response.
func nextResponse(tb testing.TB, client *openai.Client, params responses.ResponseNewParams, show func(string)) *responses.Response {
	tb.Helper()
	if show == nil {
		response, err := client.Responses.New(tb.Context(), params)
		must(tb, err)
		return response
	}
	stream := client.Responses.NewStreaming(tb.Context(), params)
	defer func() { _ = stream.Close() }()
	var whole responses.Response
	for stream.Next() {
		event := stream.Current()
		switch event.Type {
		case "response.output_text.delta":
			show(event.Delta)
		case "response.completed":
			whole = event.Response
		}
	}
	must(tb, stream.Err())
	return &whole
}
