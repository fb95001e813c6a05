package costs

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/geminitool"
)

func geminiReply(parts, more string) string {
	return `{"candidates":[{"content":{"role":"model","parts":[` + parts + `]}` + more + `}],"modelVersion":"m"}`
}

func geminiWhole(id string, pieces int) string {
	parts := fmt.Sprintf(`{"text":%q}`, text(pieces))
	if id != "" {
		parts += fmt.Sprintf(`,{"functionCall":{"id":%q,"name":"search_orders","args":%s}}`, id, arguments)
	}
	return geminiReply(parts, `,"finishReason":"STOP"`)
}

func geminiStreamed(id string, pieces int) string {
	return strings.Repeat(data(geminiReply(`{"text":"`+piece+`"}`, "")), pieces-1) + data(geminiWhole(id, 1))
}

func connectGemini(tb testing.TB, url string) clients {
	tb.Helper()
	client, err := genai.NewClient(tb.Context(), &genai.ClientConfig{
		APIKey: "test", Backend: genai.BackendGeminiAPI, HTTPOptions: genai.HTTPOptions{BaseURL: url},
	})
	must(tb, err)
	declared, err := geminitool.Tools(tools)
	must(tb, err)
	bare := func(show func(string)) string {
		history, config := genai.Text(question), &genai.GenerateContentConfig{Tools: declared}
		for {
			content := nextContent(tb, client, history, config, show)
			history = append(history, content)
			results := answerParts(tb, content.Parts)
			if results == nil {
				return content.Parts[0].Text
			}
			history = append(history, genai.NewContentFromParts(results, genai.RoleUser))
		}
	}
	return clients{bare, func() runtime.Conversation {
		return geminitool.GenerateContent(client, "m", new(genai.Text(question)), nil)
	}}
}

func answerParts(tb testing.TB, parts []*genai.Part) []*genai.Part {
	tb.Helper()
	var results []*genai.Part
	for _, part := range parts {
		call := part.FunctionCall
		if call == nil {
			continue
		}
		args, err := json.Marshal(call.Args)
		must(tb, err)
		response := map[string]any{"output": json.RawMessage(search(tb, args))}
		results = append(results, &genai.Part{FunctionResponse: &genai.FunctionResponse{ID: call.ID, Name: call.Name, Response: response}})
	}
	return results
}

// nextContent joins a stream's text itself, since the SDK has no accumulator.
func nextContent(
	tb testing.TB, client *genai.Client, history []*genai.Content, config *genai.GenerateContentConfig, show func(string),
) *genai.Content {
	tb.Helper()
	if show == nil {
		response, err := client.Models.GenerateContent(tb.Context(), "m", history, config)
		must(tb, err)
		return response.Candidates[0].Content
	}
	var whole strings.Builder
	var calls []*genai.Part
	for chunk, err := range client.Models.GenerateContentStream(tb.Context(), "m", history, config) {
		must(tb, err)
		for _, part := range chunk.Candidates[0].Content.Parts {
			show(part.Text)
			whole.WriteString(part.Text)
			if part.FunctionCall != nil {
				calls = append(calls, part)
			}
		}
	}
	return genai.NewContentFromParts(append([]*genai.Part{{Text: whole.String()}}, calls...), genai.RoleModel)
}
