package costs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitool"
)

func chatWhole(id string, pieces int) string {
	reason, calls := "stop", ""
	if id != "" {
		reason = "tool_calls"
		calls = fmt.Sprintf(`,"tool_calls":[{"id":%q,"type":"function","function":{"name":"search_orders","arguments":%q}}]`, id, arguments)
	}
	return fmt.Sprintf(`{"id":"c","object":"chat.completion","created":1,"model":"m",`+
		`"choices":[{"index":0,"finish_reason":%q,"message":{"role":"assistant","content":%q%s}}]}`, reason, text(pieces), calls)
}

func chatChunk(delta, reason string) string {
	return data(`{"id":"c","object":"chat.completion.chunk","created":1,"model":"m",` +
		`"choices":[{"index":0,"delta":` + delta + `,"finish_reason":` + reason + `}]}`)
}

func chatStreamed(id string, pieces int) string {
	stream := chatChunk(`{"role":"assistant"}`, "null") + strings.Repeat(chatChunk(`{"content":"`+piece+`"}`, "null"), pieces)
	if id == "" {
		return stream + chatChunk("{}", `"stop"`) + data("[DONE]")
	}
	stream += chatChunk(`{"tool_calls":[{"index":0,"id":"`+id+`","type":"function","function":{"name":"search_orders"}}]}`, "null")
	stream += argumentEvents(func(piece string) string {
		return chatChunk(fmt.Sprintf(`{"tool_calls":[{"index":0,"function":{"arguments":%q}}]}`, piece), "null")
	})
	return stream + chatChunk("{}", `"tool_calls"`) + data("[DONE]")
}

func openaiClient(url string) *openai.Client {
	return new(openai.NewClient(option.WithBaseURL(url), option.WithAPIKey("test"), option.WithMaxRetries(0)))
}

func connectChat(tb testing.TB, url string) clients {
	tb.Helper()
	client := openaiClient(url)
	declared, err := openaitool.ChatTools(tools)
	must(tb, err)
	ask := func() *openai.ChatCompletionNewParams {
		return &openai.ChatCompletionNewParams{Model: "m", Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(question)}}
	}
	bare := func(show func(string)) string {
		params := ask()
		params.Tools = declared
		for {
			message := nextChat(tb, client, *params, show)
			params.Messages = append(params.Messages, message.ToParam())
			if len(message.ToolCalls) == 0 {
				return message.Content
			}
			for _, call := range message.ToolCalls {
				params.Messages = append(params.Messages, openai.ToolMessage(search(tb, []byte(call.Function.Arguments)), call.ID))
			}
		}
	}
	return clients{bare, func() runtime.Conversation { return openaitool.Chat(client, ask()) }}
}

func nextChat(
	tb testing.TB, client *openai.Client, params openai.ChatCompletionNewParams, show func(string),
) openai.ChatCompletionMessage {
	tb.Helper()
	if show == nil {
		completion, err := client.Chat.Completions.New(tb.Context(), params)
		must(tb, err)
		return completion.Choices[0].Message
	}
	params.StreamOptions.IncludeUsage = openai.Bool(true)
	stream := client.Chat.Completions.NewStreaming(tb.Context(), params)
	defer func() { _ = stream.Close() }()
	var whole openai.ChatCompletionAccumulator
	for stream.Next() {
		chunk := stream.Current()
		whole.AddChunk(chunk)
		show(chunk.Choices[0].Delta.Content)
	}
	must(tb, stream.Err())
	return whole.Choices[0].Message
}
