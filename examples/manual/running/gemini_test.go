package running

import (
	"fmt"
	"log"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/geminitool"
)

func Example_gemini() {
	client, err := genai.NewClient(ctx, nil)
	if err != nil {
		log.Fatal(err)
	}
	loop, model, config := runtime.Loop{Tools: shop.Tools()}, "gemini-flash-latest", &genai.GenerateContentConfig{}
	history := genai.Text("Where is my order?")
	reply, err := loop.Run(ctx, geminitool.GenerateContent(client, model, &history, config))
	fmt.Println(reply.Text, err)
}

func Example_geminiEditTool() {
	client, err := genai.NewClient(ctx, nil)
	if err != nil {
		log.Fatal(err)
	}
	loop, model, config := runtime.Loop{Tools: shop.Tools()}, "gemini-flash-latest", &genai.GenerateContentConfig{}
	history := genai.Text("Save the report.")
	resultSchemas := map[string]any{"save_report": map[string]any{"type": "object"}}
	edits := geminitool.Config{EditTool: func(f *genai.FunctionDeclaration) {
		f.ResponseJsonSchema = resultSchemas[f.Name]
	}}
	reply, err := loop.Run(ctx, edits.GenerateContent(client, model, &history, config))
	fmt.Println(reply.Text, err)
}
