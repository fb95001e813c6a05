package anthropictool_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/anthropictool"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

func next(t *testing.T, conversation runtime.Conversation) runtime.Reply {
	t.Helper()
	reply, err := conversation.Next(t.Context(), runtime.Turn{Tools: loop.Tools})
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func answerWith(t *testing.T, conversation runtime.Conversation, calls []runtime.Call, text string) {
	t.Helper()
	var results []runtime.Result
	for _, call := range calls {
		results = append(results, runtime.Result{Call: call, Parts: []runtime.Part{{Text: text}}})
	}
	if err := conversation.Answer(results); err != nil {
		t.Fatal(err)
	}
}

func saved(t *testing.T, conversation runtime.Conversation) string {
	t.Helper()
	text, err := conversation.(runtime.Saver).MarshalHistory()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func inContainer(reply string) string { return `{"container":{"id":"box"},` + reply[1:] }

func TestSecondAnswerKeepsWhatTheUserAdded(t *testing.T) {
	provider, client, params := serve(t, message("tool_use", toolUse("a", "tide", bigID)), `{"error":"busy"}`, message("end_turn", answer))
	conversation := anthropictool.Messages(client, params).(runtime.Saver)
	calls := next(t, conversation).Calls
	answerWith(t, conversation, calls, "first")
	params.Messages = append(params.Messages[1:], anthropic.NewUserMessage(anthropic.NewTextBlock("later")))
	results := params.Messages[1].OfUser
	results.Content = append(results.Content, anthropic.NewTextBlock("beside"))
	if _, err := conversation.Next(t.Context(), runtime.Turn{Tools: loop.Tools}); !strings.Contains(fmt.Sprint(err), "busy") {
		t.Fatalf("an error with the status 200: %v", err)
	}
	if got := conversation.Answered(); !slices.Equal(got, calls) {
		t.Fatalf("after a failed request: %v", got)
	}
	calls[0].ID = "z"
	answerWith(t, conversation, calls, "second")
	if reply := next(t, conversation); conversation.Answered() != nil || fmt.Sprint(reply.UsedIDs) != "[z]" {
		t.Errorf("after a reply: %v, with the ids %v", conversation.Answered(), reply.UsedIDs)
	}
	provider.Expect("2.messages.0.content.0.id", `"z"`)
	provider.Expect("2.messages.1.content.0.content.0.text", `"second"`)
	provider.Expect("2.messages.1.content.1.text", `"beside"`)
	provider.Expect("2.messages.2.content.0.text", `"later"`)
}

func TestAnswerThatWasCut(t *testing.T) {
	_, client, params := serve(t, message("tool_use", toolUse("a", "tide", bigID)))
	conversation := anthropictool.Messages(client, params).(runtime.Saver)
	calls := next(t, conversation).Calls
	answerWith(t, conversation, calls, "first")
	params.Messages[2] = anthropic.NewUserMessage(anthropic.NewTextBlock("instead"))
	if conversation.Answered() != nil || conversation.Answer([]runtime.Result{{Call: calls[0]}}) == nil {
		t.Error("a result that is gone can be replaced")
	}
}

// stored must load in every later version.
const stored = `{"messages":[{"role":"user","content":"Tide?"},{"role":"user","novel":1,"content":[{"type":"text","text":"Now."}]},` +
	`{"role":"assistant","content":[` + thinking + `,{"type":"tool_use","id":"a","name":"tide","input":` + bigID + `,"novel":1}]},` +
	`{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","is_error":false,"content":[{"type":"text","text":"first"}]}]}],` +
	`"container":"box",` +
	`"answered":{"message":2,"calls":[{"id":"a","name":"tide","arguments":"{\"pier\":\"east\",\"id\":9007199254740993}"}]}}`

func TestSavedHistory(t *testing.T) {
	provider, client, params := serve(t,
		inContainer(message("tool_use", thinking, toolUse("a", "tide", bigID))), message("end_turn"), message("end_turn"))
	params.Messages = []anthropic.MessageParam{
		param.Override[anthropic.MessageParam](json.RawMessage(fixture.At([]byte(stored), "messages.0"))),
		param.Override[anthropic.MessageParam](json.RawMessage(fixture.At([]byte(stored), "messages.1"))),
	}
	original := anthropictool.Messages(client, params)
	calls := next(t, original).Calls
	answerWith(t, original, calls, "first")
	if got := saved(t, original); fixture.Normal(got) != fixture.Normal(stored) {
		t.Errorf("got %s", got)
	}
	loaded := anthropictool.Messages(client, &anthropic.MessageNewParams{Model: "m", MaxTokens: 100}).(runtime.Saver)
	if err := loaded.UnmarshalHistory([]byte(stored)); err != nil || !slices.Equal(loaded.Answered(), calls) {
		t.Fatalf("%v, %v", loaded.Answered(), err)
	}
	if loaded.API() != "anthropic.messages" {
		t.Error(loaded.API())
	}
	for _, conversation := range []runtime.Conversation{original, loaded} {
		answerWith(t, conversation, calls, "second")
		if err := conversation.(runtime.Formatter).Say("More."); err != nil {
			t.Fatal(err)
		}
		if ids := next(t, conversation).UsedIDs; fmt.Sprint(ids) != "[a]" {
			t.Errorf("the used ids are %v", ids)
		}
	}
	provider.Expect("2", provider.Sent("1"))
	provider.Expect("2.container", `"box"`)
	provider.Expect("2.messages.3.content.0.content.0.text", `"second"`)
	provider.Expect("2.messages.4.content.0.text", `"More."`)
}

func TestDamagedHistory(t *testing.T) {
	_, client, params := serve(t)
	conversation := anthropictool.Messages(client, params).(runtime.Saver)
	before := saved(t, conversation)
	damaged := []string{"", "null", "{}", `{"messages":[null]}`, `{"messages":[1]}`, stored[:100]}
	for _, index := range []string{"-1", "1", "3", "9223372036854775807"} {
		damaged = append(damaged, strings.Replace(stored, `"message":2`, `"message":`+index, 1))
	}
	for _, text := range append(damaged, strings.Replace(stored, `"tool_use_id":"a"`, `"tool_use_id":"b"`, 1)) {
		if err := conversation.UnmarshalHistory([]byte(text)); err == nil || saved(t, conversation) != before {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestWhatTheHistoryLeavesOut(t *testing.T) {
	const foreign = `{"type":"tool_use","id":"f","name":"tide","toolset_name":"browser","input":{}}`
	for reply, want := range map[string]string{
		message("end_turn", thinking, answer, thinking, `{"type":"text","text":" "}`): "[" + thinking + "," + answer + "]",
		message("max_tokens", `{"type":"redacted_thinking","data":"x"}`):              "",
		message("refusal", answer, toolUse("a", "tide", bigID)):                       "[" + answer + "]",
		message("max_tokens", answer, foreign):                                        "[" + answer + "]",
	} {
		_, client, params := serve(t, reply)
		conversation := anthropictool.Messages(client, params)
		_, _ = loop.Run(t.Context(), conversation)
		history := []byte(saved(t, conversation))
		if fixture.At(history, "messages.1.content") != want || len(params.Messages) > 2 {
			t.Errorf("%s left %s", reply, history)
		}
	}
}
