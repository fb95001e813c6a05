package mcptool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcptool"
)

func survey(t *testing.T, handler func(context.Context, json.RawMessage) (any, error)) *runtime.Toolset {
	t.Helper()
	object := []byte(`{"type":"object"}`)
	tools, err := runtime.New(runtime.Spec{Name: "survey", Parameters: object, OutputSchema: object}, handler)
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

func TestProgressReachesAClientThatAsks(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "harbour", Version: "1"}, nil)
	err := mcptool.AddTools(server, survey(t, func(ctx context.Context, _ json.RawMessage) (any, error) {
		for _, done := range []float64{1, 1, 0, 2} {
			runtime.Progress(ctx, done, 2, "sounding")
		}
		runtime.Attach(ctx, "for the screen")
		return struct{}{}, nil
	}))
	if err != nil {
		t.Fatal(err)
	}
	seen := make(chan string, 8)
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
			seen <- fmt.Sprintf("%v %v/%v %s", r.Params.ProgressToken, r.Params.Progress, r.Params.Total, r.Params.Message)
		},
	})
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := client.Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	for _, meta := range []mcp.Meta{nil, {"progressToken": "p"}} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Meta: meta, Name: "survey"})
		if err != nil {
			t.Fatal(err)
		}
		expect(t, result, map[string]string{"content": `[{"type":"text","text":"{}"}]`, "structuredContent": "{}"})
	}
	for _, want := range []string{"p 1/2 sounding", "p 2/2 sounding"} {
		select {
		case got := <-seen:
			if got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		case <-time.After(time.Minute):
			t.Fatalf("%q did not come", want)
		}
	}
}

func TestACachesAgeStaysOutOfStructuredContent(t *testing.T) {
	var down atomic.Bool
	session := connect(t, survey(t, func(context.Context, json.RawMessage) (any, error) {
		if down.Swap(true) {
			return nil, &runtime.Error{Code: runtime.CodeUnavailable}
		}
		return map[string]int{"depth": 7}, nil
	}).With(runtime.FallbackToCache("survey", time.Hour), runtime.ShowCacheAge()))
	for _, wantAge := range []bool{false, true} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "survey"})
		if err != nil {
			t.Fatal(err)
		}
		expect(t, result, map[string]string{"structuredContent": `{"depth":7}`, "isError": ""})
		var read map[string]any
		text := result.Content[0].(*mcp.TextContent).Text
		err = json.Unmarshal([]byte(text), &read)
		if _, hasAge := read["cache_age_seconds"]; err != nil || hasAge != wantAge {
			t.Errorf("the model reads %s", text)
		}
	}
}
