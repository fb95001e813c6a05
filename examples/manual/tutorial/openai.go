package main

import (
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitool"
)

func openAIModel(name, question string) runtime.Conversation {
	client := openai.NewClient() // Reads OPENAI_API_KEY.
	params := responses.ResponseNewParams{Model: name}
	params.Input.OfString = openai.String(question)
	return openaitool.Responses(&client, &params)
}
