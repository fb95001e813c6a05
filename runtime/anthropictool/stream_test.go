package anthropictool_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/anthropictool"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

const (
	messageStart = `{"type":"message_start","message":{"role":"assistant","content":[],"stop_reason":null,` +
		`"usage":{"input_tokens":6,"cache_read_input_tokens":4,"output_tokens":1}}}`
	messageStop = `{"type":"message_stop"}`
)

func start(index int, block string) string {
	return fmt.Sprintf(`{"type":"content_block_start","index":%d,"content_block":%s}`, index, block)
}

func piece(index int, kind, member, text string) string {
	return fmt.Sprintf(`{"type":"content_block_delta","index":%d,"delta":{"type":"%s_delta",%q:%q}}`, index, kind, member, text)
}

func arguments(index int, text string) string {
	return piece(index, "input_json", "partial_json", text)
}

func streamOf(reason string, events ...string) string {
	end := `{"type":"message_delta","delta":{"stop_reason":"` + reason + `"},"usage":{"input_tokens":0,"output_tokens":2}}`
	return fixture.Stream(slices.Concat([]string{messageStart}, events, []string{end, messageStop})...)
}

func streamed(t *testing.T, conversation runtime.Conversation) (reply runtime.Reply, events []string, err error) {
	t.Helper()
	reply, err = conversation.(runtime.Streamer).Stream(t.Context(), runtime.Turn{Tools: loop.Tools}, func(e runtime.Event) {
		events = append(events, fmt.Sprint(e.Kind, " ", e.Index, " ", e.Call.ID, e.Call.Name, e.Text))
	})
	return reply, events, err
}

func TestStreamGivesTheSameReplyAndHistory(t *testing.T) {
	const search = `{"type":"server_tool_use","id":"s","name":"web_search","input":%s}`
	whole := message("tool_use",
		`{"type":"thinking","thinking":"Hm, <tide>.","signature":"c2ln"}`, `{"type":"novel","summary":"ab"}`,
		fmt.Sprintf(search, `{"q":1}`),
		`{"type":"text","text":"I look.","citations":[{"type":"novel","n":1}]}`,
		toolUse("a", "tide", bigID), toolUse("b", "list_piers", "{}"), toolUse("c", "tide", `{"pier":"west"}`))
	stream := streamOf("tool_use",
		start(0, `{"type":"thinking","thinking":""}`), piece(0, "thinking", "thinking", "Hm, <tide>."),
		piece(0, "signature", "signature", "c2ln"), `{"type":"ping"}`, `{"type":"novel_event"}`,
		start(1, `{"type":"novel","summary":null}`), piece(1, "novel", "summary", "a"), piece(1, "novel", "summary", "b"),
		start(1, fmt.Sprintf(search, "{}")), arguments(1, `{"q":1}`),
		start(5, `{"type":"text","text":"I "}`), piece(5, "text", "text", "look."),
		`{"type":"content_block_delta","index":5,"delta":{"type":"citations_delta","citation":{"type":"novel","n":1}}}`,
		start(6, toolUse("a", "tide", "{}")), arguments(6, bigID[:9]),
		start(7, toolUse("b", "list_piers", "{}")), arguments(7, ""), arguments(6, bigID[9:]), `{"type":"content_block_stop","index":7}`,
		start(8, toolUse("c", "tide", `{"pier":"west"}`)))

	_, client, params := serve(t, whole)
	plain := anthropictool.Messages(client, params)
	want, wantErr := plain.Next(t.Context(), runtime.Turn{Tools: loop.Tools})
	_, client, params = serve(t, stream)
	streaming := anthropictool.Messages(client, params)
	got, events, err := streamed(t, streaming)
	if err != nil || wantErr != nil {
		t.Fatal(err, wantErr)
	}
	if raw := got.Raw.(*anthropic.Message).RawJSON(); fixture.Normal(raw) != fixture.Normal(whole) {
		t.Errorf("the raw reply is %s", raw)
	}
	got.Raw, want.Raw = nil, nil
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	wantEvents := []string{
		"reasoning 0 Hm, <tide>.", "text 0 I ", "text 0 look.", "call 0 atide", "arguments 0 " + bigID[:9], "call 1 blist_piers",
		"arguments 0 " + bigID[9:], "arguments 1 {}", "call 2 ctide", `arguments 2 {"pier":"west"}`,
	}
	if !slices.Equal(events, wantEvents) {
		t.Errorf("got %q\nwant %q", events, wantEvents)
	}
	answerWith(t, plain, want.Calls, "ok")
	answerWith(t, streaming, got.Calls, "ok")
	if a, b := saved(t, streaming), saved(t, plain); fixture.Normal(a) != fixture.Normal(b) {
		t.Errorf("got %s\nwant %s", a, b)
	}
}

func TestStreamWithAllInItsFirstEvent(t *testing.T) {
	first := `{"type":"message_start","message":` + message("tool_use", answer, toolUse("a", "tide", bigID)) + `}`
	_, client, params := serve(t, fixture.Stream(first, messageStop))
	reply, events, err := streamed(t, anthropictool.Messages(client, params))
	want := []string{"text 0 High.", "call 0 atide", "arguments 0 " + bigID}
	if err != nil || reply.Stop != runtime.StopCalls || !slices.Equal(events, want) {
		t.Errorf("%+v, %q, %v", reply, events, err)
	}
}

func TestMalformedArgumentsAreNotAnEmptyObject(t *testing.T) {
	_, client, params := serve(t, streamOf("tool_use", start(0, toolUse("a", "list_piers", "{}")), arguments(0, `{"only":"ea`)))
	reply, _, err := streamed(t, anthropictool.Messages(client, params))
	if err != nil || reply.Calls[0].Arguments != `{"only":"ea` {
		t.Errorf("%+v, %v", reply, err)
	}
}

func TestBrokenStreams(t *testing.T) {
	call := start(0, toolUse("a", "tide", bigID))
	for want, stream := range map[string]string{
		"before message_stop": fixture.Stream(messageStart, call, `{"type":"message_delta","delta":{"stop_reason":"tool_use"}}`),
		"Overloaded":          fixture.Stream(messageStart, call, `{"type":"error","error":{"message":"Overloaded"}}`, messageStop),
		"Busy":                "event: message\ndata: {\"type\":\"error\",\"error\":{\"message\":\"Busy\"}}\n\n",
		"has not begun":       streamOf("tool_use", call, arguments(-1, "{}")),
		"second message":      streamOf("tool_use", call, messageStart),
		"JSON":                fixture.Stream(messageStart, call) + "event: message_stop\ndata: {\n\n",
	} {
		_, client, params := serve(t, stream)
		conversation := anthropictool.Messages(client, params)
		reply, _, err := streamed(t, conversation)
		if !strings.Contains(fmt.Sprint(err), want) || reply.Calls != nil || conversation.Answer(nil) == nil || len(params.Messages) != 1 {
			t.Errorf("%s: %+v, %v", want, reply, err)
		}
	}
}

func TestStreamsWhereTheSDKInsists(t *testing.T) {
	provider, client, params := serve(t, message("end_turn", answer), streamOf("end_turn", start(0, answer)))
	for _, params.MaxTokens = range []int64{21333, 21334} {
		if reply, err := loop.Run(t.Context(), anthropictool.Messages(client, params)); err != nil || reply.Text != "High." {
			t.Errorf("%+v, %v", reply, err)
		}
	}
	provider.Expect("0.stream", "")
	provider.Expect("1.stream", "true")
}
