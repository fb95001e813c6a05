package anthropictool_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/anthropictool"
)

// replying returns a client that is answered in memory.
func replying(contentType string, reply func() string) *anthropic.Client {
	respond := func(r *http.Request, _ option.MiddlewareNext) (*http.Response, error) {
		body := io.NopCloser(strings.NewReader(reply()))
		return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {contentType}}, Body: body, Request: r}, nil
	}
	client := anthropic.NewClient(option.WithAPIKey("test"), option.WithMiddleware(respond))
	return &client
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func BenchmarkStream(b *testing.B) {
	pieces := slices.Repeat([]string{piece(0, "text", "text", "The tide is high. ")}, 1000)
	stream := streamOf("end_turn", append([]string{start(0, answer)}, pieces...)...)
	client := replying("text/event-stream", func() string { return stream })
	params := anthropic.MessageNewParams{Model: "m", MaxTokens: 100}
	b.Run("sdk", func(b *testing.B) {
		for b.Loop() {
			var whole anthropic.Message
			for events := client.Messages.NewStreaming(b.Context(), params); events.Next(); {
				must(b, whole.Accumulate(events.Current()))
			}
		}
	})
	b.Run("toolgen", func(b *testing.B) {
		for b.Loop() {
			conversation := anthropictool.Messages(client, &params).(runtime.Streamer)
			_, err := conversation.Stream(b.Context(), runtime.Turn{Tools: loop.Tools}, func(runtime.Event) {})
			must(b, err)
		}
	})
}

func BenchmarkTurns(b *testing.B) {
	for _, turns := range []int{8, 80} {
		sent := 0
		client := replying("application/json", func() string {
			sent++
			if sent%turns == 0 {
				return message("end_turn", answer)
			}
			return message("tool_use", answer, toolUse(fmt.Sprint("id", sent), "tide", bigID))
		})
		b.Run(fmt.Sprint(turns, "/sdk"), func(b *testing.B) {
			tools, err := anthropictool.Tools(loop.Tools)
			must(b, err)
			for b.Loop() {
				params := anthropic.MessageNewParams{Model: "m", MaxTokens: 100, Tools: tools}
				for range turns {
					reply, err := client.Messages.New(b.Context(), params)
					must(b, err)
					results := loop.Tools.CallAll(b.Context(), anthropictool.Calls(reply))
					params.Messages = append(params.Messages, reply.ToParam(), anthropictool.Results(results))
				}
			}
		})
		b.Run(fmt.Sprint(turns, "/toolgen"), func(b *testing.B) {
			for b.Loop() {
				conversation := anthropictool.Messages(client, &anthropic.MessageNewParams{Model: "m", MaxTokens: 100})
				_, err := runtime.Loop{Tools: loop.Tools, MaxTurns: turns}.Run(b.Context(), conversation)
				must(b, err)
			}
		})
	}
}
