// Gemini answers a question about orders with generateContent. It reads GEMINI_API_KEY.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/geminitool"
)

func main() {
	model := flag.String("model", "", "the model's name")
	if flag.Parse(); *model == "" || flag.NArg() != 1 {
		log.Fatal(`usage: gemini -model NAME "Where are the orders of c_88213?"`)
	}
	ctx := context.Background()
	client, err := genai.NewClient(ctx, nil)
	if err != nil {
		log.Fatal(err)
	}
	history := genai.Text(flag.Arg(0))
	reply, err := runtime.Loop{Tools: orders.NewShop().Tools()}.Run(ctx, geminitool.GenerateContent(client, *model, &history, nil))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.Text)
}
