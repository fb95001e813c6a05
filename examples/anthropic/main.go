// Anthropic answers a question about orders with the Messages API. It reads ANTHROPIC_API_KEY.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/anthropictool"
)

func main() {
	model := flag.String("model", "", "the model's name")
	if flag.Parse(); *model == "" || flag.NArg() != 1 {
		log.Fatal(`usage: anthropic -model NAME "Where are the orders of c_88213?"`)
	}
	client := anthropic.NewClient()
	params := anthropic.MessageNewParams{
		Model: *model, MaxTokens: 2048,
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(flag.Arg(0)))},
	}
	reply, err := runtime.Loop{Tools: orders.NewShop().Tools()}.Run(context.Background(), anthropictool.Messages(&client, &params))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.Text)
}
