package mcptool_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcptool"
)

const statefulProtocol, statelessProtocol = "2025-11-25", "2026-07-28"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func toolOf(spec runtime.Spec, handler func(context.Context, json.RawMessage) (any, error)) *runtime.Toolset {
	spec.Parameters = json.RawMessage(`{"type":"object","properties":{"id":{"type":"integer"},"pin":{"type":"string"}}}`)
	return must(runtime.New(spec, handler))
}

func echo(_ context.Context, args json.RawMessage) (any, error) { return string(args), nil }

func newServer() *mcp.Server {
	return mcp.NewServer(&mcp.Implementation{Name: "till", Version: "1"}, &mcp.ServerOptions{PageSize: 2})
}

func serverOf(t *testing.T, config mcptool.Config, tools *runtime.Toolset) *mcp.Server {
	t.Helper()
	server := newServer()
	if err := config.AddTools(server, tools); err != nil {
		t.Fatal(err)
	}
	return server
}

type visitor struct {
	protocol string
	token    http.RoundTripper
	options  mcp.ClientOptions
}

func (v visitor) visit(t *testing.T, server *mcp.Server) *mcp.ClientSession {
	t.Helper()
	options := &mcp.StreamableHTTPOptions{Stateless: v.protocol != statefulProtocol, PropagateRequestCancellation: true}
	var handler http.Handler = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
	if v.token != nil {
		handler = auth.RequireBearerToken(verify, nil)(handler)
	}
	web := httptest.NewServer(handler)
	transport := &mcp.StreamableClientTransport{Endpoint: web.URL, HTTPClient: &http.Client{Transport: v.token}}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &v.options)
	session := must(client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: v.protocol}))
	t.Cleanup(func() {
		_ = session.Close()
		web.CloseClientConnections()
		web.Close()
	})
	return session
}

func call(t *testing.T, session *mcp.ClientSession, name, arguments string) *mcp.CallToolResult {
	t.Helper()
	return must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)}))
}

func textOf(result *mcp.CallToolResult) string { return result.Content[0].(*mcp.TextContent).Text }

func TestANativeResultPassesWholeAndIsReplayed(t *testing.T) {
	var runs atomic.Int32
	tools := toolOf(runtime.Spec{Name: "report", Once: true}, func(context.Context, json.RawMessage) (any, error) {
		return &mcp.CallToolResult{
			IsError: runs.Add(1) == 1, Meta: mcp.Meta{"trace": "a"}, StructuredContent: map[string]int64{"id": 1<<53 + 1},
			Content: []mcp.Content{
				&mcp.TextContent{Text: "Report"}, &mcp.ResourceLink{URI: "file:///a", Name: "a", Title: "A"},
				&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "file:///b", Text: "b"}},
			},
		}, nil
	})
	session := visitor{protocol: statefulProtocol}.visit(t, serverOf(t, mcptool.Config{}, tools))
	for _, isError := range []string{"true", "", ""} {
		result := call(t, session, "report", `{}`)
		expect(t, result, map[string]string{
			"isError": isError, "_meta.trace": `"a"`, "content.1.title": `"A"`, "content.2.resource": `{"uri":"file:///b","text":"b"}`,
		})
		if got := string(must(json.Marshal(result.StructuredContent))); got != `{"id":9007199254740993}` {
			t.Error(got)
		}
	}
	if runs.Load() != 2 {
		t.Errorf("%d runs, want one failure and one success", runs.Load())
	}
}

func TestAModelReadsANativeResultAsTextAndMedia(t *testing.T) {
	returning := func(result *mcp.CallToolResult) *runtime.Toolset {
		return toolOf(runtime.Spec{Name: "a"}, func(context.Context, json.RawMessage) (any, error) { return result, nil })
	}
	a := runtime.Call{Name: "a", Arguments: "{}"}
	content := []mcp.Content{&mcp.TextContent{Text: "Hi"}, &mcp.ImageContent{MIMEType: "image/png", Data: []byte("png")}}
	got := returning(&mcp.CallToolResult{Content: content}).Call(t.Context(), a)
	if got.Text() != "Hi\n[image/png, 3 bytes]" || string(got.Parts[1].Data) != "png" {
		t.Errorf("%+v", got)
	}
	failing := returning(&mcp.CallToolResult{Content: content[:1], IsError: true})
	if got := failing.Call(t.Context(), a).Text(); got != `{"error":"tool_error","message":"Hi"}` {
		t.Error(got)
	}
	standIn := func(context.Context, runtime.Request) (any, error) { return "spare", nil }
	if got := failing.With(runtime.Fallback("a", standIn, runtime.CodeToolError)).Call(t.Context(), a).Text(); got != "spare" {
		t.Error(got)
	}
	if got := returning(nil).Call(t.Context(), a).Text(); got != "" {
		t.Error(got)
	}
}

func TestAPartCanBeALink(t *testing.T) {
	tools := toolOf(runtime.Spec{Name: "a"}, func(context.Context, json.RawMessage) (any, error) {
		return runtime.Part{URI: "file:///log", Name: "log"}, nil
	})
	expect(t, call(t, connect(t, tools), "a", `{}`), map[string]string{"content.0.type": `"resource_link"`, "content.0.uri": `"file:///log"`})
	if got := tools.Call(t.Context(), runtime.Call{Name: "a", Arguments: "{}"}).Text(); got != "[link: log file:///log]" {
		t.Error(got)
	}
}

func TestAdaptAnswersAsTheSDKDoes(t *testing.T) {
	type out struct {
		N int `json:"n"`
	}
	hello := []mcp.Content{&mcp.TextContent{Text: "Hello"}}
	for i, c := range []struct {
		result *mcp.CallToolResult
		out    *out
		err    error
	}{
		{out: &out{1}}, {}, {result: &mcp.CallToolResult{}, out: &out{2}}, {result: &mcp.CallToolResult{Content: hello}, out: &out{3}},
		{result: &mcp.CallToolResult{Content: hello, IsError: true}, out: &out{4}},
		{err: errors.New("no such row")}, {err: &jsonrpc.Error{Code: 7, Message: "refused"}},
	} {
		handler := func(_ context.Context, request *mcp.CallToolRequest, _ json.RawMessage) (*mcp.CallToolResult, *out, error) {
			if string(request.Params.Arguments) != "{}" {
				t.Errorf("the request has %s", request.Params.Arguments)
			}
			return c.result, c.out, c.err
		}
		tools := toolOf(runtime.Spec{Name: "ours"}, mcptool.Adapt(handler))
		if got := tools.Call(t.Context(), runtime.Call{Name: "ours", Arguments: "{}"}); got.Code() == runtime.CodeInternal {
			t.Errorf("case %d outside MCP: %v", i, got.Err)
		}
		server := serverOf(t, mcptool.Config{}, tools)
		mcp.AddTool(server, &mcp.Tool{Name: "theirs", InputSchema: map[string]any{"type": "object"}}, handler)
		session := visitor{}.visit(t, server)
		answer := func(name string) string {
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name})
			if err != nil {
				return err.Error()
			}
			return string(must(json.Marshal(result)))
		}
		if ours, theirs := answer("ours"), answer("theirs"); ours != theirs {
			t.Errorf("case %d:\n got %s\nwant %s", i, ours, theirs)
		}
	}
}

type changingToken struct{ atomic.Value }

func (c *changingToken) RoundTrip(request *http.Request) (*http.Response, error) {
	return c.Load().(authorization).RoundTrip(request)
}

func TestRequestHasTheCurrentToken(t *testing.T) {
	tools := toolOf(runtime.Spec{Name: "who"}, func(ctx context.Context, _ json.RawMessage) (any, error) {
		return mcptool.Request(ctx).Extra.Header.Get("Authorization"), nil
	})
	var token changingToken
	token.Store(authorization("Bearer strong@ann"))
	session := visitor{protocol: statefulProtocol, token: &token}.visit(t, serverOf(t, mcptool.Config{}, tools))
	token.Store(authorization("Bearer weak@ann"))
	if got := textOf(call(t, session, "who", `{}`)); got != "Bearer weak@ann" || mcptool.Request(t.Context()) != nil {
		t.Error(got)
	}
}

func TestIgnoreKeys(t *testing.T) {
	config := mcptool.Config{IgnoreKeys: []string{"callId", "id"}}
	session := visitor{}.visit(t, serverOf(t, config, toolOf(runtime.Spec{Name: "echo"}, echo)))
	for sent, want := range map[string]string{
		`{"callId":"a"}`: `{}`,
		`{"callId":[1],"id":9007199254740993,"call\u0049d":2,"b":{"callId":1.0}}`: `{"id":9007199254740993,"b":{"callId":1.0}}`,
		`{"callid":1.500,"callId":null}`:                                          `{"callid":1.500}`,
	} {
		if got := textOf(call(t, session, "echo", sent)); got != want {
			t.Errorf("%s became %s", sent, got)
		}
	}
}

func TestCancellationReachesTheHandler(t *testing.T) {
	for _, protocol := range []string{statefulProtocol, statelessProtocol} {
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan error, 1)
		tools := toolOf(runtime.Spec{Name: "wait"}, func(ctx context.Context, _ json.RawMessage) (any, error) {
			cancel()
			<-ctx.Done()
			ended <- ctx.Err()
			return nil, ctx.Err()
		})
		_, _ = visitor{protocol: protocol}.visit(t, serverOf(t, mcptool.Config{}, tools)).CallTool(ctx, &mcp.CallToolParams{Name: "wait"})
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Error(protocol, err)
		}
	}
}

func TestEachUserHasTheirOwnTools(t *testing.T) {
	sets := map[string]*runtime.Toolset{
		"ann": toolOf(runtime.Spec{Name: "erase", Approve: true}, echo), "bob": toolOf(runtime.Spec{Name: "read"}, echo),
	}
	server := serverOf(t, mcptool.Config{}, must(runtime.Merge(toolOf(runtime.Spec{Name: "a"}, echo), toolOf(runtime.Spec{Name: "z"}, echo))))
	mcptool.Config{}.AddToolsFor(server, func(_ context.Context, request mcp.Request) (*runtime.Toolset, error) {
		return sets[request.GetExtra().TokenInfo.UserID], nil
	})
	for _, protocol := range []string{statefulProtocol, statelessProtocol} {
		for user, want := range map[string]string{"ann": "erase a z", "bob": "read a z", "eve": "a z"} {
			v := visitor{protocol, authorization("Bearer t@" + user), answering("accept", new([]string))}
			session := v.visit(t, server)
			var listed, ran []string
			for tool, err := range session.Tools(t.Context(), nil) {
				listed = append(listed, must(tool, err).Name)
			}
			for _, name := range []string{"erase", "read", "a", "toolgen.dispatch", "z"} {
				if result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name}); err == nil && !result.IsError {
					ran = append(ran, name)
				}
			}
			if strings.Join(listed, " ") != want || strings.Join(ran, " ") != want {
				t.Errorf("%s on %s: listed %v and ran %v", user, protocol, listed, ran)
			}
			if protocol == statelessProtocol {
				expect(t, must(session.ListTools(t.Context(), nil)), map[string]string{"cacheScope": `"private"`, "ttlMs": "0"})
			}
		}
	}
}

func TestAdaptedOutputFitsAWrappedSchema(t *testing.T) {
	for _, result := range []*mcp.CallToolResult{nil, {Content: []mcp.Content{&mcp.TextContent{Text: "Found"}}}} {
		handler := func(context.Context, *mcp.CallToolRequest, json.RawMessage) (*mcp.CallToolResult, []int, error) {
			return result, []int{1}, nil
		}
		tools := toolOf(runtime.Spec{Name: "a", OutputSchema: json.RawMessage(`{"type":"array"}`)}, mcptool.Adapt(handler))
		expect(t, call(t, connect(t, tools), "a", `{}`), map[string]string{"structuredContent": `{"result":[1]}`})
	}
}
