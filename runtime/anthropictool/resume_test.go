package anthropictool_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/anthropictool"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

func TestStreamedPauseResumesInANewConversation(t *testing.T) {
	provider, client, params := serve(t,
		streamOf("tool_use", start(0, thinking), start(1, toolUse("a", "erase", "{}")), arguments(1, `{"customer": "<é>"}`)),
		streamOf("end_turn", start(0, answer)))
	decision, text := runtime.Defer, ""
	erase := fixture.EraseTool(func(_ context.Context, args fixture.EraseArgs) (string, error) { return "erased " + args.Customer, nil })
	loop := runtime.Loop{
		Tools: erase.With(runtime.Approver(func(context.Context, runtime.Request) (runtime.Decision, error) { return decision, nil })),
		OnEvent: func(e runtime.Event) {
			if e.Kind == runtime.EventText {
				text += e.Text
			}
		},
	}
	conversation := anthropictool.Messages(client, params)
	paused, _ := loop.Run(t.Context(), conversation)
	file, err := runtime.Save(conversation, paused)
	if err != nil {
		t.Fatal(err)
	}

	params = &anthropic.MessageNewParams{Model: "m", MaxTokens: 100}
	conversation = anthropictool.Messages(client, params)
	paused, err = runtime.Load(conversation, file)
	if err != nil {
		t.Fatal(err)
	}
	params.Messages = append(params.Messages, anthropic.NewUserMessage(anthropic.NewTextBlock("Thanks.")))
	decision = runtime.Allow
	if _, err := loop.Resume(t.Context(), conversation, paused); err != nil || text != "High." {
		t.Fatalf("%q, %v", text, err)
	}
	provider.Expect("1.messages.1.content.0", thinking)
	provider.Expect("1.messages.2.content.0.content.0.text", `"erased <é>"`)
	provider.Expect("1.messages.3.content.0.text", `"Thanks."`)
}

func TestRunGoesOnAfterAnAwaitedCall(t *testing.T) {
	provider, client, params := serve(t,
		message("tool_use", toolUse("g", "bash", "{}"), toolUse("a", "tide", bigID)), message("end_turn", answer))
	params.Tools = []anthropic.ToolUnionParam{{OfBashTool20250124: &anthropic.ToolBash20250124Param{}}}
	conversation := anthropictool.Messages(client, params)
	reply, err := loop.Run(t.Context(), conversation)
	if !errors.Is(err, runtime.ErrNoAnswer) || reply.Stop != runtime.StopAwaiting {
		t.Fatalf("%+v, %v", reply, err)
	}
	params.Messages = append(params.Messages, anthropic.NewUserMessage(anthropic.NewToolResultBlock("g", "done", false)))
	if _, err := loop.Run(t.Context(), conversation); err != nil {
		t.Fatal(err)
	}
	provider.Expect("1.messages.2.content.0.is_error", "false")
	provider.Expect("1.messages.3.content.0.tool_use_id", `"g"`)
}

func TestTypedAnswerIsRetried(t *testing.T) {
	provider, client, params := serve(t,
		message("end_turn", `{"type":"text","text":"{\"why\":\"calm\"}"}`),
		message("end_turn", `{"type":"text","text":"{\"why\":\"calm\",\"approve\":true}"}`))
	verdict, _, err := fixture.VerdictOutput().Run(t.Context(), loop, anthropictool.Messages(client, params))
	if err != nil || !verdict.Approve || !strings.Contains(provider.Sent("1.messages.2"), "approve") {
		t.Errorf("%+v, %v, after %s", verdict, err, provider.Sent("1.messages.2"))
	}
}
