package openaitool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
	"github.com/toolgen/toolgen/runtime/openaitool"
)

func TestResponsesResumeAStreamedPauseAfterLoad(t *testing.T) {
	for _, kept := range []bool{false, true} {
		// The second call repeats the id of the first.
		first := fixture.Stream(completedEvent(reasoning, functionItem("a", "list_piers", "{}"), functionItem("a", "gauge", `{"pier":"east"}`)))
		provider, client := serve(t, first, fixture.Stream(completedEvent(answer)))
		runs, shown := 0, ""
		spec := runtime.Spec{Name: "gauge", Parameters: []byte(`{"type":"object"}`), Approve: true}
		gauge, _ := runtime.New(spec, func(context.Context, json.RawMessage) (any, error) { runs++; return "high", nil })
		gauge = gauge.With(runtime.Approver(func(context.Context, runtime.Request) (runtime.Decision, error) { return runtime.Defer, nil }))
		tools, _ := runtime.Merge(loop.Tools, gauge)
		streaming := runtime.Loop{Tools: tools, OnEvent: func(e runtime.Event) {
			if e.Kind == runtime.EventText {
				shown += e.Text
			}
		}}
		params, lastResult := askResponses(), "1.input.5"
		if kept {
			params.Conversation.OfString, lastResult = openai.String("conv_1"), "1.input.1"
		}
		conversation := openaitool.Responses(client, params)
		paused, _ := streaming.Run(t.Context(), conversation)
		saved, err := runtime.Save(conversation, paused)
		if err != nil || paused.Stop != runtime.StopApproval {
			t.Fatal(paused, err)
		}
		conversation = openaitool.Responses(client, &responses.ResponseNewParams{Model: "m"})
		paused, err = runtime.Load(conversation, saved)
		if err != nil || paused.Decide(paused.Calls[1].ID, runtime.Allow) != nil {
			t.Fatal(paused, err)
		}
		if _, err := streaming.Resume(t.Context(), conversation, paused); err != nil || runs != 1 || shown != "High." {
			t.Fatal(err, runs, shown)
		}
		provider.Expect(lastResult+".output", `"high"`)
		if id := provider.Sent(lastResult + ".call_id"); (id == `"a"`) != kept {
			t.Errorf("the result has the id %s; the server keeps the call: %v", id, kept)
		}
	}
}

func TestResponsesGoOnAfterWhatWasAwaited(t *testing.T) {
	const request = `{"type":"mcp_approval_request","id":"mcpr_1","name":"drop"}`
	provider, client := serve(t, response(`"completed"`, request, functionItem("a", "tide", bigID)), response(`"completed"`, answer))
	params := askResponses()
	conversation := openaitool.Responses(client, params)
	if reply, err := loop.Run(t.Context(), conversation); !errors.Is(err, runtime.ErrNoAnswer) || reply.Stop != runtime.StopAwaiting {
		t.Fatal(reply, err)
	}
	params.Input.OfInputItemList = append(params.Input.OfInputItemList, responses.ResponseInputItemParamOfMcpApprovalResponse("mcpr_1", true))
	if _, err := loop.Run(t.Context(), conversation); err != nil {
		t.Fatal(err)
	}
	provider.Expect("1.input.1", request)
	provider.Expect("1.input.3.output", fmt.Sprintf("%q", bigID))
	provider.Expect("1.input.4.approval_request_id", `"mcpr_1"`)
}

func TestResponsesTakeItemsAppendedToAString(t *testing.T) {
	provider, client := serve(t, response(`"completed"`, answer))
	params := askResponses()
	params.Input.OfInputItemList = append(params.Input.OfInputItemList, responses.ResponseInputItemParamOfMessage("Hurry.", "user"))
	answerResponse(t, openaitool.Responses(client, params), "")
	provider.Expect("0.input.0.content", `"Tide?"`)
	provider.Expect("0.input.1.content", `"Hurry."`)
}
