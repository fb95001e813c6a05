package costs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/anthropictool"
)

func anthropicMessage(reason, blocks string) string {
	return `{"id":"m","type":"message","role":"assistant","model":"m","stop_reason":` + reason + `,"content":[` + blocks + `],` +
		`"usage":{"input_tokens":10,"output_tokens":2}}`
}

func toolUse(id, input string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":%q,"name":"search_orders","input":%s}`, id, input)
}

func textBlock(pieces int) string { return fmt.Sprintf(`{"type":"text","text":%q}`, text(pieces)) }

func anthropicWhole(id string, pieces int) string {
	if id == "" {
		return anthropicMessage(`"end_turn"`, textBlock(pieces))
	}
	return anthropicMessage(`"tool_use"`, textBlock(pieces)+","+toolUse(id, arguments))
}

func anthropicStreamed(id string, pieces int) string {
	stream := typedEvent("message_start", `"message":`+anthropicMessage("null", ""))
	stream += typedEvent("content_block_start", `"index":0,"content_block":`+textBlock(0))
	stream += strings.Repeat(typedEvent("content_block_delta", `"index":0,"delta":{"type":"text_delta","text":"`+piece+`"}`), pieces)
	stream += typedEvent("content_block_stop", `"index":0`)
	reason := "end_turn"
	if id != "" {
		reason = "tool_use"
		stream += typedEvent("content_block_start", `"index":1,"content_block":`+toolUse(id, "{}"))
		stream += argumentEvents(func(piece string) string {
			return typedEvent("content_block_delta", fmt.Sprintf(`"index":1,"delta":{"type":"input_json_delta","partial_json":%q}`, piece))
		})
		stream += typedEvent("content_block_stop", `"index":1`)
	}
	stream += typedEvent("message_delta", `"delta":{"stop_reason":"`+reason+`"},"usage":{"output_tokens":2}`)
	return stream + "event: message_stop\n" + data(`{"type":"message_stop"}`)
}

func connectAnthropic(tb testing.TB, url string) clients {
	tb.Helper()
	client := new(anthropic.NewClient(option.WithBaseURL(url), option.WithAPIKey("test"), option.WithMaxRetries(0)))
	declared, err := anthropictool.Tools(tools)
	must(tb, err)
	ask := func() *anthropic.MessageNewParams {
		messages := []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(question))}
		return &anthropic.MessageNewParams{Model: "m", MaxTokens: 100, Messages: messages}
	}
	bare := func(show func(string)) string {
		params := ask()
		params.Tools = declared
		for {
			message := nextMessage(tb, client, *params, show)
			params.Messages = append(params.Messages, message.ToParam())
			var results []anthropic.ContentBlockParamUnion
			for i := range message.Content {
				if block := &message.Content[i]; block.Type == "tool_use" {
					result := anthropic.NewToolResultBlock(block.ID, search(tb, block.Input), false)
					result.OfToolResult.IsError = anthropic.Bool(false)
					results = append(results, result)
				}
			}
			if results == nil {
				return message.Content[0].Text
			}
			params.Messages = append(params.Messages, anthropic.NewUserMessage(results...))
		}
	}
	return clients{bare, func() runtime.Conversation { return anthropictool.Messages(client, ask()) }}
}

func nextMessage(tb testing.TB, client *anthropic.Client, params anthropic.MessageNewParams, show func(string)) *anthropic.Message {
	tb.Helper()
	if show == nil {
		message, err := client.Messages.New(tb.Context(), params)
		must(tb, err)
		return message
	}
	stream := client.Messages.NewStreaming(tb.Context(), params)
	defer func() { _ = stream.Close() }()
	var whole anthropic.Message
	for stream.Next() {
		event := stream.Current()
		must(tb, whole.Accumulate(event))
		show(event.Delta.Text)
	}
	must(tb, stream.Err())
	return &whole
}
