// Plainhttp is an agent with no SDK and no adapter, for any server that speaks
// Chat Completions. It reads OPENAI_BASE_URL and OPENAI_API_KEY.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/runtime"
)

type object = map[string]any

func main() {
	model := flag.String("model", "", "the model's name")
	if flag.Parse(); *model == "" || flag.NArg() != 1 || os.Getenv("OPENAI_BASE_URL") == "" {
		log.Fatal(`usage: OPENAI_BASE_URL=URL plainhttp -model NAME "Where are the orders of c_88213?"`)
	}
	answer, err := ask(context.Background(), orders.NewShop().Tools(), *model, flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer)
}

func ask(ctx context.Context, tools *runtime.Toolset, model, question string) (string, error) {
	var offered []object
	for _, spec := range tools.Specs() {
		// Parameters is raw JSON, so the properties keep their order.
		offered = append(offered, object{"type": "function", "function": object{
			"name": spec.Name, "description": spec.Description, "parameters": spec.Parameters, "strict": spec.Strict,
		}})
	}
	messages := []any{object{"role": "user", "content": question}}
	for range 8 {
		raw, err := complete(ctx, object{"model": model, "messages": messages, "tools": offered})
		if err != nil {
			return "", err
		}
		var message struct {
			Content   string
			ToolCalls []struct {
				ID       string
				Function struct{ Name, Arguments string }
			} `json:"tool_calls"`
		}
		if err := json.Unmarshal(raw, &message); err != nil || len(message.ToolCalls) == 0 {
			return message.Content, err
		}
		messages = append(messages, raw)
		for _, call := range message.ToolCalls {
			result := tools.Call(ctx, runtime.Call{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
			messages = append(messages, object{"role": "tool", "tool_call_id": call.ID, "content": result.Text()})
		}
	}
	return "", errors.New("the model is still calling tools")
}

// complete returns the model's message, if it ended in a way that lets its calls run.
func complete(ctx context.Context, request object) (json.RawMessage, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, os.Getenv("OPENAI_BASE_URL")+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set("Authorization", "Bearer "+os.Getenv("OPENAI_API_KEY"))
	response, err := http.DefaultClient.Do(post)
	if err != nil {
		return nil, err
	}
	body, err = io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	var completion struct {
		Choices []struct {
			Message      json.RawMessage
			FinishReason string `json:"finish_reason"`
		}
	}
	if json.Unmarshal(body, &completion) != nil || len(completion.Choices) == 0 {
		return nil, fmt.Errorf("%s: %q", response.Status, body)
	}
	if reason := completion.Choices[0].FinishReason; reason != "stop" && reason != "tool_calls" {
		return nil, fmt.Errorf("the model stopped with %q", reason)
	}
	return completion.Choices[0].Message, nil
}
