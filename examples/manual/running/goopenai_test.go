package running

import (
	"fmt"
	"os"

	"github.com/sashabaranov/go-openai"

	"github.com/toolgen/toolgen/examples/recipes/goopenai"
	"github.com/toolgen/toolgen/runtime"
)

func Example_goOpenAI() {
	client, model, tools := openai.NewClient(os.Getenv("OPENAI_API_KEY")), os.Getenv("MODEL"), shop.Tools()
	messages := []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleUser, Content: "Save the report."}}
	chat := &goopenai.Chat{Client: client, Request: openai.ChatCompletionRequest{Model: model, Messages: messages}}
	reply, err := runtime.Loop{Tools: tools}.Run(ctx, chat)
	fmt.Println(reply.Text, err)
}
