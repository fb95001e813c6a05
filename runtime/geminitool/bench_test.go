package geminitool_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/geminitool"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

func serveAlways(b *testing.B, body string) *genai.Client {
	b.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, body)
	}))
	b.Cleanup(server.Close)
	client, err := genai.NewClient(b.Context(), &genai.ClientConfig{
		APIKey: "test", Backend: genai.BackendGeminiAPI, HTTPOptions: genai.HTTPOptions{BaseURL: server.URL},
	})
	if err != nil {
		b.Fatal(err)
	}
	return client
}

func BenchmarkStream(b *testing.B) {
	chunks := slices.Repeat([]string{chunk(`{"text":"twenty bytes of text"}`)}, 2000)
	client, history := serveAlways(b, fixture.Stream(append(chunks, candidate("STOP"))...)), genai.Text("Tide?")
	b.Run("sdk", func(b *testing.B) {
		for b.Loop() {
			var text strings.Builder
			for response, err := range client.Models.GenerateContentStream(b.Context(), "m", history, nil) {
				if err != nil {
					b.Fatal(err)
				}
				text.WriteString(response.Text())
			}
		}
	})
	b.Run("toolgen", func(b *testing.B) {
		conv := geminitool.GenerateContent(client, "m", &history, nil).(runtime.Streamer)
		for b.Loop() {
			if _, err := conv.Stream(b.Context(), runtime.Turn{Tools: loop.Tools}, func(runtime.Event) {}); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkRequestAfter80Turns(b *testing.B) {
	client, history := serveAlways(b, candidate("STOP", signedCall)), genai.Text("Tide?")
	for range 80 {
		call := &genai.Part{FunctionCall: &genai.FunctionCall{ID: "a", Name: "tide", Args: map[string]any{"pier": "east"}}}
		history = append(history, &genai.Content{Role: genai.RoleModel, Parts: []*genai.Part{call}},
			geminitool.Results([]runtime.Result{{Call: runtime.Call{ID: "a", Name: "tide"}, Value: "high"}}))
	}
	tools, err := geminitool.Tools(loop.Tools)
	if err != nil {
		b.Fatal(err)
	}
	b.Run("sdk", func(b *testing.B) {
		for b.Loop() {
			if _, err := client.Models.GenerateContent(b.Context(), "m", history, &genai.GenerateContentConfig{Tools: tools}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("toolgen", func(b *testing.B) {
		conv := geminitool.GenerateContent(client, "m", &history, nil)
		for b.Loop() {
			if _, err := conv.Next(b.Context(), runtime.Turn{Tools: loop.Tools}); err != nil {
				b.Fatal(err)
			}
		}
	})
}
