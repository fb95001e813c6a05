package anthropicv1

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

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/runtime"
)

const refund = `{"order_id":"o_1001","cents":200}`

var done = reply("end_turn", `{"type":"text","text":"Done."}`)

func reply(stop string, blocks ...string) string {
	return fmt.Sprintf(`{"role":"assistant","stop_reason":%q,"content":[%s]}`, stop, strings.Join(blocks, ","))
}

func call(id, name, input string) string {
	return fmt.Sprintf(`{"id":%q,"input":%s,"name":%q,"type":"tool_use"}`, id, input, name)
}

func TestAForcedTurnWithAGoodAndABadCall(t *testing.T) {
	const thinking, blank = `{"signature":"s","thinking":"Hm.","type":"thinking"}`, `{"type":"text","text":" "}`
	good := call("a", "refund_order", refund)
	chat, requests := serve(t, reply("tool_use", thinking, blank, good, call("b", "search_orders", "7")), done)
	chat.Request.ToolChoice.OfAny = &anthropic.ToolChoiceAnyParam{}
	tools := orders.NewShop().Tools()
	answer, err := runtime.Loop{Tools: tools}.Run(t.Context(), chat)
	if err != nil || answer.Text != "Done." {
		t.Fatal(answer, err)
	}
	specs, _ := tools.SpecsFor(runtime.Anthropic)
	expectIn(t, (*requests)[0], `"input_schema":`+string(specs[0].Parameters), `"strict":true`, `"tool_choice":{"type":"any"}`)
	expectIn(t, (*requests)[1], thinking+","+good+","+call("b", "search_orders", "{}"),
		`"tool_use_id":"a","is_error":false`, `\"cents\":4000`, `"tool_use_id":"b","is_error":true`, "invalid_args")
	if strings.Contains((*requests)[1], "tool_choice") {
		t.Error("the second turn is still forced")
	}
}

func TestNoCallRunsUnlessTheModelWaitsForIt(t *testing.T) {
	for _, c := range []struct {
		reason   string
		stop     runtime.Stop
		messages int
	}{
		{"max_tokens", runtime.StopCutOff, 2},
		{"model_context_window_exceeded", runtime.StopCutOff, 2},
		{"refusal", runtime.StopRefusal, 0},
		{"new", runtime.StopOther, 2},
	} {
		chat, _ := serve(t, reply(c.reason, call("a", "refund_order", refund)))
		got, err := runtime.Loop{Tools: orders.NewShop().Tools()}.Run(t.Context(), chat)
		if !errors.Is(err, runtime.ErrNoAnswer) || got.Stop != c.stop || len(chat.Request.Messages) != c.messages {
			t.Fatalf("%s: %v, with the history %v", c.reason, err, chat.Request.Messages)
		}
		expectIn(t, got.Results[0].Text(), "did not run")
	}
}

func TestAPausedTurnGoesOnAndTheLastHasToolsOff(t *testing.T) {
	chat, requests := serve(t, reply("pause_turn", `{"type":"text","text":"Searching."}`), done)
	if _, err := (runtime.Loop{Tools: orders.NewShop().Tools(), MaxTurns: 1}).Run(t.Context(), chat); err != nil {
		t.Fatal(err)
	}
	expectIn(t, (*requests)[1], `"tool_choice":{"type":"none"}`, "Searching.")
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
	client := anthropic.NewClient(option.WithoutEnvironmentDefaults(), option.WithBaseURL(server.URL), option.WithAPIKey("key"))
	return &Chat{Client: &client, Request: anthropic.MessageNewParams{Model: "model", MaxTokens: 100}}, &requests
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
	chat, requests := serve(t, reply("tool_use", call("a", "ask", "{}")), done)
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
