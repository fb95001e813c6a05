// Openai answers a question about orders with the Responses API. It reads OPENAI_API_KEY.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitool"
)

func main() {
	model := flag.String("model", "", "the model's name")
	if flag.Parse(); *model == "" || flag.NArg() != 1 {
		log.Fatal(`usage: openai -model NAME "Where are the orders of c_88213?"`)
	}
	client := openai.NewClient()
	params := responses.ResponseNewParams{Model: *model, Input: responses.ResponseNewParamsInputUnion{OfString: openai.String(flag.Arg(0))}}
	reply, err := runtime.Loop{Tools: orders.NewShop().Tools()}.Run(context.Background(), openaitool.Responses(&client, &params))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.Text)
}
