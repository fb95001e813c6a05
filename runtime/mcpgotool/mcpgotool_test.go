package mcpgotool_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpgotool"
)

const schema = `{"type":"object","properties":{"z":{"type":"integer","maximum":9007199254740993},"a":{"type":"string"}}}`

var withSession = client.WithLegacyProtocolOnly() //nolint:staticcheck // only the older protocol has sessions

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serve(t *testing.T, spec runtime.Spec, handler func(context.Context, json.RawMessage) (any, error)) *server.MCPServer {
	t.Helper()
	spec.Name, spec.Description, spec.Parameters = "work", "Works.", json.RawMessage(schema)
	tools, err := runtime.New(spec, handler)
	check(t, err)
	s := server.NewMCPServer("test", "1")
	check(t, mcpgotool.AddTools(s, tools))
	return s
}

func echo(_ context.Context, args json.RawMessage) (any, error) { return args, nil }

func listen(t *testing.T, s *server.MCPServer, options ...server.StreamableHTTPOption) string {
	t.Helper()
	listener := httptest.NewServer(server.NewStreamableHTTPServer(s, options...))
	t.Cleanup(listener.Close)
	return listener.URL
}

func start(t *testing.T, c *client.Client) *client.Client {
	t.Helper()
	t.Cleanup(func() { _ = c.Close() })
	check(t, c.Start(t.Context()))
	_, err := c.Initialize(t.Context(), mcp.InitializeRequest{})
	check(t, err)
	return c
}

func dial(t *testing.T, url string, options ...client.ClientOption) *client.Client {
	t.Helper()
	connection, err := transport.NewStreamableHTTP(url)
	check(t, err)
	return start(t, client.NewClient(connection, options...))
}

// eachTransport gives the test a function that connects one more client.
func eachTransport(t *testing.T, s *server.MCPServer, test func(t *testing.T, connect func() *client.Client)) {
	t.Helper()
	url := listen(t, s)
	t.Run("http", func(t *testing.T) { test(t, func() *client.Client { return dial(t, url) }) })
	t.Run("http session", func(t *testing.T) {
		test(t, func() *client.Client { return dial(t, url, withSession) })
	})
	t.Run("in process", func(t *testing.T) {
		test(t, func() *client.Client {
			c, err := client.NewInProcessClient(s)
			check(t, err)
			return start(t, c)
		})
	})
}

func request(arguments any) mcp.CallToolRequest {
	return mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "work", Arguments: arguments}}
}

func call(t *testing.T, c *client.Client, arguments string) *mcp.CallToolResult {
	t.Helper()
	result, err := c.CallTool(t.Context(), request(json.RawMessage(arguments)))
	check(t, err)
	return result
}

func expect(t *testing.T, value any, pieces ...string) {
	t.Helper()
	text, err := json.Marshal(value)
	check(t, err)
	for _, piece := range pieces {
		if !strings.Contains(string(text), piece) {
			t.Errorf("%s\nlacks %s", text, piece)
		}
	}
}

func TestListing(t *testing.T) {
	s := serve(t, runtime.Spec{
		Title: "Work", NotDestructive: true, Idempotent: true, OpenWorld: new(false), OutputSchema: json.RawMessage(schema),
		Icons: []runtime.Icon{{Source: "https://example.com/a.png", MIMEType: "image/png", Sizes: []string{"any"}, Theme: "dark"}},
		Meta:  json.RawMessage(`{"id":9007199254740993}`),
	}, echo)
	expect(t, s.HandleMessage(t.Context(), json.RawMessage(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)),
		`"inputSchema":`+schema, `"outputSchema":`+schema, `"title":"Work"`, `"description":"Works."`, `"_meta":{"id":9007199254740993}`,
		`"destructiveHint":false`, `"idempotentHint":true`, `"openWorldHint":false`,
		`"icons":[{"src":"https://example.com/a.png","mimeType":"image/png","sizes":["any"],"theme":"dark"}]`)
}

func TestIntegersStayExact(t *testing.T) {
	const arguments = `{"z":9007199254740993,"a":"x"}`
	eachTransport(t, serve(t, runtime.Spec{}, echo), func(t *testing.T, connect func() *client.Client) {
		t.Helper()
		expect(t, call(t, connect(), arguments), `"structuredContent":`+arguments)
	})
}

func TestRequestBuiltInGo(t *testing.T) {
	handler := serve(t, runtime.Spec{}, echo).GetTool("work").Handler
	for _, test := range []struct {
		arguments any
		want      string
	}{
		{nil, `"structuredContent":{}`},
		{map[string]any{"z": int64(1<<53 + 1)}, `{"z":9007199254740993}`},
		{map[string]any{"z": json.Number("9007199254740993")}, `{"z":9007199254740993}`},
		{map[string]any{"z": float64(1<<53 - 1)}, `{"z":9007199254740991}`},
		{map[string]any{"z": float64(1<<53 + 1)}, "rounded"},
		{map[string]any{"z": []float64{-1 << 53}}, "rounded"},
		{&struct{ Z float32 }{1<<24 + 1}, "rounded"},
		{map[string]any{"z": func() {}}, "cannot be written"},
	} {
		result, err := handler(t.Context(), request(test.arguments))
		check(t, err)
		expect(t, result, test.want)
	}
}

func TestFaultsAreData(t *testing.T) {
	s := serve(t, runtime.Spec{}, func(context.Context, json.RawMessage) (any, error) { return nil, errors.New("down") })
	eachTransport(t, s, func(t *testing.T, connect func() *client.Client) {
		t.Helper()
		expect(t, call(t, connect(), `{}`), `"isError":true`)
		expect(t, call(t, connect(), `[1]`), `"isError":true`, "invalid_")
	})
}

func TestMedia(t *testing.T) {
	s := serve(t, runtime.Spec{}, func(context.Context, json.RawMessage) (any, error) {
		return []runtime.Part{
			{Text: "hello"}, {MediaType: "image/png", Data: []byte("img")}, {MediaType: "audio/wav", Data: []byte("wav")},
			{MediaType: "application/pdf", Name: "a b.pdf", Data: []byte("pdf")}, {URI: "file:///a", Name: "a"},
		}, nil
	})
	eachTransport(t, s, func(t *testing.T, connect func() *client.Client) {
		t.Helper()
		expect(t, call(t, connect(), `{}`), `"text":"hello"`, `"type":"image","data":"aW1n"`, `"type":"audio","data":"d2F2"`,
			`"uri":"attachment:a%20b.pdf"`, `"blob":"cGRm"`, `"type":"resource_link","uri":"file:///a","name":"a"`)
	})
}

func TestOwnResultPassesThroughAndIsReplayed(t *testing.T) {
	var runs atomic.Int32
	s := serve(t, runtime.Spec{Once: true}, func(_ context.Context, args json.RawMessage) (any, error) {
		runs.Add(1)
		result := mcp.NewToolResultImage("own", "aW1n", "image/png")
		result.Meta, result.IsError = mcp.NewMetaFromMap(map[string]any{"k": "v"}), strings.Contains(string(args), "fail")
		return result, nil
	})
	c := dial(t, listen(t, s), withSession)
	pieces := []string{`"k":"v"`, `{"type":"text","text":"own"}`, `"data":"aW1n"`}
	expect(t, call(t, c, `{}`), pieces...)
	expect(t, call(t, c, `{}`), pieces...)
	if runs.Load() != 1 {
		t.Errorf("ran %d times", runs.Load())
	}
	for range 2 {
		expect(t, call(t, c, `{"a":"fail"}`), append(pieces, `"isError":true`)...)
	}
	if runs.Load() != 3 {
		t.Errorf("a failure was replayed: ran %d times", runs.Load())
	}
}

func TestOnceIsScopedToTheSession(t *testing.T) {
	var runs atomic.Int32
	url := listen(t, serve(t, runtime.Spec{Once: true}, func(context.Context, json.RawMessage) (any, error) { return runs.Add(1), nil }))
	first, second := dial(t, url, withSession), dial(t, url, withSession)
	expect(t, call(t, first, `{}`), `"text":"1"`)
	expect(t, call(t, second, `{}`), `"text":"2"`)
	expect(t, call(t, first, `{}`), `"text":"1"`)
}

func TestSerialHoldsAcrossClients(t *testing.T) {
	var running atomic.Int32
	s := serve(t, runtime.Spec{Serial: true}, func(context.Context, json.RawMessage) (any, error) {
		defer running.Add(-1)
		if running.Add(1) > 1 {
			t.Error("two calls ran at once")
		}
		time.Sleep(10 * time.Millisecond)
		return "done", nil
	})
	eachTransport(t, s, func(t *testing.T, connect func() *client.Client) {
		t.Helper()
		var group sync.WaitGroup
		for _, c := range []*client.Client{connect(), connect(), connect()} {
			group.Go(func() {
				if result, err := c.CallTool(t.Context(), request(nil)); err != nil || result.IsError {
					t.Errorf("got %v, %v", result, err)
				}
			})
		}
		group.Wait()
	})
}

func TestProgressAndCancellation(t *testing.T) {
	stopped := make(chan error, 3)
	s := serve(t, runtime.Spec{Timeout: 3 * time.Second}, func(ctx context.Context, _ json.RawMessage) (any, error) {
		runtime.Progress(ctx, 1, 2, "half")
		<-ctx.Done()
		stopped <- ctx.Err()
		return nil, ctx.Err()
	})
	url := listen(t, s)
	for _, c := range []*client.Client{dial(t, url), dial(t, url, withSession)} {
		ctx, cancel := context.WithCancel(t.Context())
		c.OnNotification(func(notification mcp.JSONRPCNotification) {
			expect(t, notification, `"progressToken":"p"`, `"progress":1`, `"total":2`, `"message":"half"`)
			cancel()
		})
		asking := request(nil)
		asking.Params.Meta = &mcp.Meta{ProgressToken: "p"}
		_, _ = c.CallTool(ctx, asking) // what counts is how the handler ends
		if err := <-stopped; !errors.Is(err, context.Canceled) {
			t.Errorf("the handler ended with %v", err)
		}
		cancel()
	}
}

func TestRequest(t *testing.T) {
	s := serve(t, runtime.Spec{}, func(ctx context.Context, _ json.RawMessage) (any, error) {
		return mcpgotool.Request(ctx).GetString("a", ""), nil
	})
	eachTransport(t, s, func(t *testing.T, connect func() *client.Client) {
		t.Helper()
		expect(t, call(t, connect(), `{"a":"seen"}`), `"text":"seen"`)
	})
	if mcpgotool.Request(t.Context()) != nil {
		t.Error("got a request outside a call")
	}
}

func TestCallsWithoutASessionShareAScopeUnlessOneIsSet(t *testing.T) {
	var runs, requests atomic.Int32
	s := serve(t, runtime.Spec{Once: true}, func(context.Context, json.RawMessage) (any, error) { return runs.Add(1), nil })
	url := listen(t, s)
	expect(t, call(t, dial(t, url), `{}`), `"text":"1"`)
	expect(t, call(t, dial(t, url), `{}`), `"text":"1"`)

	url = listen(t, s, server.WithHTTPContextFunc(func(ctx context.Context, _ *http.Request) context.Context {
		return runtime.WithScope(ctx, strconv.Itoa(int(requests.Add(1))))
	}))
	expect(t, call(t, dial(t, url), `{}`), `"text":"2"`)
	expect(t, call(t, dial(t, url), `{}`), `"text":"3"`)
}
