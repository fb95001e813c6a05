package geminitool_test

import (
	"context"
	"testing"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/geminitool"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

func TestStreamedPauseResumesInANewConversation(t *testing.T) {
	const erase = `{"functionCall":{"name":"erase","args":{"customer":"c_1"}},"thoughtSignature":"c2ln"}`
	provider, client := serve(t, fixture.Stream(candidate("STOP", erase)),
		fixture.Stream(chunk(`{"text":"It is "}`), candidate("STOP", `{"text":"gone."}`)))
	deferAll := runtime.Approver(func(context.Context, runtime.Request) (runtime.Decision, error) { return runtime.Defer, nil })
	shown := ""
	pausing := runtime.Loop{Tools: fixture.EraseTool(fixture.Constant[fixture.EraseArgs]("erased")).With(deferAll)}
	pausing.OnEvent = func(e runtime.Event) {
		if e.Kind == runtime.EventText {
			shown += e.Text
		}
	}
	history := genai.Text("Erase c_1.")
	conv := geminitool.GenerateContent(client, "m", &history, nil)
	paused, err := pausing.Run(t.Context(), conv)
	if paused.Stop != runtime.StopApproval {
		t.Fatalf("%+v, %v", paused, err)
	}
	saved, err := runtime.Save(conv, paused)
	if err != nil {
		t.Fatal(err)
	}

	var loaded []*genai.Content
	conv = geminitool.GenerateContent(client, "m", &loaded, nil)
	if paused, err = runtime.Load(conv, saved); err != nil {
		t.Fatal(err)
	}
	loaded = append(loaded, genai.Text("Quickly.")...)
	if err := paused.Decide(paused.Pending()[0].ID, runtime.Allow); err != nil {
		t.Fatal(err)
	}
	if _, err := pausing.Resume(t.Context(), conv, paused); err != nil || shown != "It is gone." {
		t.Fatalf("%q, %v", shown, err)
	}
	provider.Expect("1.contents.1.parts", "["+erase+"]")
	provider.Expect("1.contents.2.parts", `[{"functionResponse":{"name":"erase","response":{"output":"erased"}}}]`)
	provider.Expect("1.contents.3.parts.0.text", `"Quickly."`)
}

func TestOlderModelGivesATypedAnswerWhenAskedAgain(t *testing.T) {
	provider, client := serve(t, candidate("STOP", signedCall), candidate("STOP", `{"text":"I approve."}`),
		candidate("STOP", `{"text":"{\"why\":\"calm\",\"approve\":true}"}`))
	history := genai.Text("Sail?")
	conv := geminitool.GenerateContent(client, "gemini-2.5-flash", &history, nil)
	verdict, _, err := fixture.VerdictOutput().Run(t.Context(), loop, conv)
	if err != nil || verdict != (fixture.Verdict{Why: "calm", Approve: true}) {
		t.Fatalf("%+v, %v", verdict, err)
	}
	provider.Expect("1.generationConfig.responseMimeType", "")
	provider.Expect("2.generationConfig.responseMimeType", `"application/json"`)
	provider.Expect("2.tools", "")
	provider.Expect("2.contents.4.role", `"user"`)
}
