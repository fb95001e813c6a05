package goopenai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sashabaranov/go-openai"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/runtime"
)

const refund = `{"order_id":"o_1001","cents":200}`

var done = reply("stop", `"content":"Done."`)

func reply(finish, members string) string {
	return fmt.Sprintf(`{"choices":[{"finish_reason":%q,"message":{"role":"assistant",%s}}]}`, finish, members)
}

func calls(list ...string) string { return `"tool_calls":[` + strings.Join(list, ",") + `]` }

func call(id, name, arguments string) string {
	return fmt.Sprintf(`{"id":%q,"type":"function","function":{"name":%q,"arguments":%q}}`, id, name, arguments)
}

func TestAForcedTurnWithAGoodAndABadCall(t *testing.T) {
	chat, requests := serve(t, reply("stop", calls(call("a", "refund_order", refund), call("b", "search_orders", `{"cust`))), done)
	chat.Request.ToolChoice = "required"
	tools := orders.NewShop().Tools()
	answer, err := runtime.Loop{Tools: tools}.Run(t.Context(), chat)
	if err != nil || answer.Text != "Done." {
		t.Fatal(answer, err)
	}
	expectIn(t, (*requests)[0], `"strict":true,"parameters":`+string(tools.Specs()[0].Parameters), `"tool_choice":"required"`)
	expectIn(t, (*requests)[1], call("a", "refund_order", refund), call("b", "search_orders", "{}"),
		`\"cents\":4000}","tool_call_id":"a"`, "invalid_args")
	if strings.Contains((*requests)[1], "tool_choice") {
		t.Error("the second turn is still forced")
	}
}

func TestNoCallRunsUnlessTheModelWaitsForIt(t *testing.T) {
	refunding := calls(call("a", "refund_order", refund))
	for _, c := range []struct {
		reply    string
		stop     runtime.Stop
		messages int
	}{
		{reply("length", refunding), runtime.StopCutOff, 2},
		{reply("content_filter", refunding), runtime.StopRefusal, 2},
		{reply("new", refunding), runtime.StopOther, 2},
		{reply("stop", `"refusal":"No."`), runtime.StopRefusal, 0},
	} {
		chat, _ := serve(t, c.reply)
		got, err := runtime.Loop{Tools: orders.NewShop().Tools()}.Run(t.Context(), chat)
		if !errors.Is(err, runtime.ErrNoAnswer) || got.Stop != c.stop || len(chat.Request.Messages) != c.messages {
			t.Fatalf("%s: %v, with the history %v", c.reply, err, chat.Request.Messages)
		}
		if c.messages > 0 {
			expectIn(t, chat.Request.Messages[1].Content, "did not run")
		}
	}
}

func TestTheLastTurnHasToolsOff(t *testing.T) {
	chat, requests := serve(t, reply("tool_calls", calls(call("a", "other", "{}"))), done)
	if _, err := (runtime.Loop{Tools: orders.NewShop().Tools(), MaxTurns: 1}).Run(t.Context(), chat); err != nil {
		t.Fatal(err)
	}
	expectIn(t, (*requests)[1], `"tool_choice":"none"`, "unknown_tool")
}

func TestAResponseWithoutChoicesIsAnError(t *testing.T) {
	chat, _ := serve(t, `{}`)
	_, err := runtime.Loop{}.Run(t.Context(), chat)
	expectIn(t, fmt.Sprint(err), "no choices")
}

// serve answers each request with the next reply, and keeps the requests.
func serve(t *testing.T, replies ...string) (*Chat, *[]string) {
	t.Helper()
	var requests []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests = append(requests, string(body))
		if len(requests) > len(replies) {
			http.Error(w, "the script has ended", http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, replies[len(requests)-1])
	}))
	t.Cleanup(server.Close)
	config := openai.DefaultConfig("key")
	config.BaseURL = server.URL
	return &Chat{Client: openai.NewClientWithConfig(config), Request: openai.ChatCompletionRequest{Model: "model"}}, &requests
}

func expectIn(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%s\nlacks %s", text, want)
		}
	}
}

func TestASecondAnswerReplacesTheFirst(t *testing.T) {
	chat, requests := serve(t, reply("tool_calls", calls(call("a", "ask", "{}"))), done)
	spec := runtime.Spec{Name: "ask", Approve: true, Parameters: json.RawMessage(`{"type":"object"}`)}
	tools, err := runtime.New(spec, func(context.Context, json.RawMessage) (any, error) { return "", nil })
	if err != nil {
		t.Fatal(err)
	}
	deferring := runtime.Approver(func(context.Context, runtime.Request) (runtime.Decision, error) { return runtime.Defer, nil })
	loop := runtime.Loop{Tools: tools.With(deferring)}
	paused, _ := loop.Run(t.Context(), chat)
	if err := paused.Decide("a", runtime.Allow); err != nil {
		t.Fatal(err)
	}
	if _, err := loop.Resume(t.Context(), chat, paused); err != nil || len(chat.Request.Messages) != 3 {
		t.Fatalf("%v, with the history %v", err, chat.Request.Messages)
	}
	expectIn(t, (*requests)[1], "(no output)")
}
