package openaitool_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
	"github.com/toolgen/toolgen/runtime/openaitool"
)

// cannedResponses answers each request in memory.
type cannedResponses func() (contentType, body string)

func (c cannedResponses) Do(request *http.Request) (*http.Response, error) {
	contentType, body := c()
	header := http.Header{"Content-Type": {contentType}}
	return &http.Response{StatusCode: http.StatusOK, Header: header, Body: io.NopCloser(strings.NewReader(body)), Request: request}, nil
}

func (c cannedResponses) client() *openai.Client {
	return new(openai.NewClient(option.WithHTTPClient(c), option.WithAPIKey("test")))
}

func BenchmarkResponsesStream(b *testing.B) {
	const pieces, piece = 5000, "twenty bytes of text"
	whole := strings.Replace(answer, "High.", strings.Repeat(piece, pieces), 1)
	body := strings.Repeat(fixture.Stream(deltaEvent("output_text", 0, "m_1", piece)), pieces) +
		fixture.Stream(itemEvent("done", 0, whole), completedEvent(whole))
	body = strings.ReplaceAll(body, `,"error":null`, "")
	client := cannedResponses(func() (string, string) { return "text/event-stream", body }).client()
	b.Run("sdk", func(b *testing.B) {
		for b.Loop() {
			events := 0
			for stream := client.Responses.NewStreaming(b.Context(), *askResponses()); stream.Next(); {
				events++
			}
			if events != pieces+2 {
				b.Fatal(events)
			}
		}
	})
	b.Run("toolgen", func(b *testing.B) {
		for b.Loop() {
			conversation := openaitool.Responses(client, askResponses()).(runtime.Streamer)
			if _, err := conversation.Stream(b.Context(), runtime.Turn{Tools: loop.Tools}, func(runtime.Event) {}); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkResponsesLoop(b *testing.B) {
	for _, turns := range []int{8, 80} {
		sent := 0
		client := cannedResponses(func() (string, string) {
			sent++
			if sent%turns == 0 {
				return "application/json", response(`"completed"`, answer)
			}
			return "application/json", response(`"completed"`, functionItem(fmt.Sprint(sent), "tide", bigID))
		}).client()
		b.Run(fmt.Sprint(turns, "/sdk"), func(b *testing.B) {
			for b.Loop() {
				bareResponsesLoop(b, client, turns)
			}
		})
		b.Run(fmt.Sprint(turns, "/toolgen"), func(b *testing.B) {
			long := runtime.Loop{Tools: loop.Tools, MaxTurns: turns}
			for b.Loop() {
				if _, err := long.Run(b.Context(), openaitool.Responses(client, askResponses())); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func bareResponsesLoop(b *testing.B, client *openai.Client, turns int) {
	b.Helper()
	params := responses.ResponseNewParams{Model: "m"}
	params.Tools, _ = openaitool.ResponseTools(loop.Tools)
	input := &params.Input.OfInputItemList
	for range turns {
		reply, err := client.Responses.New(b.Context(), params)
		if err != nil {
			b.Fatal(err)
		}
		for _, call := range openaitool.ResponseCalls(reply.Output) {
			*input = append(*input, responses.ResponseInputItemParamOfFunctionCall(call.Arguments, call.ID, call.Name))
			*input = append(*input, openaitool.ResponseResults([]runtime.Result{loop.Tools.Call(b.Context(), call)})...)
		}
	}
}
