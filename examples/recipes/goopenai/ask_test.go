package goopenai

import (
	"testing"

	"github.com/sashabaranov/go-openai"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/runtime"
)

func TestAQuestionIsSentAndItsHistoryKept(t *testing.T) {
	scripted, requests := serve(t, reply("tool_calls", calls(call("a", "search_orders", `{"customer_id":"c_4410"}`))), done)
	ctx, client, model, tools := t.Context(), scripted.Client, "model", orders.NewShop().Tools()

	question := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: "Where are the orders of c_4410?"}
	chat := &Chat{Client: client, Request: openai.ChatCompletionRequest{Model: model, Messages: []openai.ChatCompletionMessage{question}}}
	answer, err := runtime.Loop{Tools: tools}.Run(ctx, chat)
	if err != nil || answer.Text != "Done." || len(chat.Request.Messages) != 4 {
		t.Fatal(answer, err, chat.Request.Messages)
	}
	expectIn(t, (*requests)[1], question.Content, "o_1003")
}
