package openaitool_test

import (
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime/openaitool"
)

// The saved conversations stand for what users have stored. Never regenerate them.

func TestFrozenChatResumes(t *testing.T) {
	provider, client := serve(t, chatSaying("Done."))
	provider.ResumeFrozen(openaitool.Chat(client, &openai.ChatCompletionNewParams{Model: "m"}), "chat")
}

func TestFrozenResponsesResume(t *testing.T) {
	const done = `{"type":"message","id":"msg_2","role":"assistant","content":[{"type":"output_text","text":"Done."}]}`
	provider, client := serve(t, response(`"completed"`, done))
	provider.ResumeFrozen(openaitool.Responses(client, &responses.ResponseNewParams{Model: "m"}), "responses")
}
