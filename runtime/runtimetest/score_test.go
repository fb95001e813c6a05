package runtimetest_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

func scoreOne(
	t *testing.T, tools *runtime.Toolset, task runtimetest.Task, script ...runtimetest.Step,
) (runtimetest.Scorecard, *runtimetest.Model) {
	t.Helper()
	model := runtimetest.NewModel(append(script, runtimetest.Say("Done."))...)
	card, err := runtimetest.Score(t.Context(), tools, []runtimetest.Task{task}, func(string) runtime.Conversation { return model })
	if err != nil {
		t.Fatal(err)
	}
	return card, model
}

func TestScoreComparesDecodedArguments(t *testing.T) {
	const login = `{"logins":[{"user":"ann","password":"12345678"}]}`
	tools := merged(t, todaysTools(t, new(int)), lenient(t, runtime.Spec{Name: "raw"}))
	for _, test := range []struct {
		tool, expected, sent string
		right                bool
	}{
		{"pay", ``, `{"account":"a"}`, true},
		{"pay", `{"amount":1}`, `{"account":"a"}`, true},
		{"pay", `{"amount":2}`, `{"account":"a"}`, false},
		{"pay", `{"amount":20}`, `{"account":"a","amount":"20"}`, true},
		{"pay", `{"account":"b","amount":20}`, `{"account":"a","amount":20}`, false},
		{"gauge", `{"id":9007199254740993}`, `{"pier":"east","id":9007199254740992}`, false},
		{"gauge", `{"why":null}`, `{"pier":"east"}`, true},
		{"gauge", `{"why":null}`, `{"pier":"east","why":"x"}`, false},
		{"connect", `{"logins":[{"user":"ann"}]}`, login, true},
		{"connect", `{"logins":[{"user":"bo"}]}`, login, false},
		{"connect", `{"logins":[]}`, login, false},
		{"send", `{"by":{"type":"van"}}`, `{"by":{"type":"van","from":"a"}}`, true},
		{"send", `{"by":{"type":"boat"}}`, `{"by":{"type":"van","from":"a"}}`, false},
		{"raw", `{"a":{"b":100}}`, `{"a":{"c":1,"b":1e2},"d":1}`, true},
		{"raw", `{"a":100}`, `{"a":"100"}`, false},
		{"raw", `{"a":100}`, `{}`, false},
	} {
		card, _ := scoreOne(t, tools, runtimetest.Task{Tool: test.tool, Arguments: test.expected}, runtimetest.Call(test.tool, test.sent))
		if got := card.Tasks[0]; got.RightArguments != test.right || !got.RightTool || got.Refused != 0 {
			t.Errorf("%+v:\n%v", test, card)
		}
	}
}

func TestScoreCounts(t *testing.T) {
	type steps = []runtimetest.Step
	east, bad := runtimetest.Call("gauge", `{"pier":"east"}`), runtimetest.Call("gauge", `{}`)
	down := func(runtime.Turn, []runtime.Result) (runtime.Reply, error) { return runtime.Reply{}, errors.New("503") }
	cutOff := runtimetest.Reply(runtime.Reply{Stop: runtime.StopCutOff, Calls: []runtime.Call{{Name: "gauge", Arguments: `{"pier":"east"}`}}})
	for name, test := range map[string]struct {
		tool   string
		script steps
		// want is right, wrong and failed; the tool; and calls, unwanted and refused.
		want string
	}{
		"right":            {"gauge", steps{east}, "1 0 0 true 1 0 0"},
		"corrected":        {"gauge", steps{bad, east}, "1 0 0 true 2 0 1"},
		"only refused":     {"gauge", steps{bad}, "0 1 0 true 1 0 1"},
		"repeated":         {"gauge", steps{east, east}, "0 1 0 true 2 1 0"},
		"another tool":     {"pay", steps{east}, "0 1 0 false 1 1 0"},
		"a made-up tool":   {"pay", steps{runtimetest.Call("wire", `{}`)}, "0 1 0 false 1 1 1"},
		"no call":          {"pay", nil, "0 1 0 false 0 0 0"},
		"none expected":    {"", nil, "1 0 0 true 0 0 0"},
		"none, but called": {"", steps{east}, "0 1 0 false 1 1 0"},
		"none, but tried":  {"", steps{runtimetest.Reply(runtime.Reply{Stop: runtime.StopSchemaFailed})}, "0 1 0 false 1 1 1"},
		"failed request":   {"", steps{down}, "0 0 1 false 0 0 0"},
		"cut off":          {"gauge", steps{cutOff}, "0 1 0 true 1 0 1"},
		"an action":        {"unlock", steps{runtimetest.Call("vault", envelope("unlock", `{"password":"p"}`))}, "1 0 0 true 1 0 0"},
	} {
		card, _ := scoreOne(t, todaysTools(t, new(int)), runtimetest.Task{Tool: test.tool}, test.script...)
		s := card.Tasks[0]
		if got := fmt.Sprint(card.Right, card.Wrong, card.Failed, s.RightTool, s.Calls, s.Unwanted, s.Refused); got != test.want {
			t.Errorf("%s: got %s, want %s\n%v", name, got, test.want, card)
		}
	}
}

func TestScoreRunsNothingUnlessAsked(t *testing.T) {
	var runs, hooks int
	tools := todaysTools(t, &runs).With(
		runtime.Approver(func(context.Context, runtime.Request) (runtime.Decision, error) { hooks++; return runtime.Allow, nil }),
		runtime.Check(func(context.Context, runtime.Request) error { hooks++; return nil }))
	erase, pay := runtimetest.Call("erase", `{"customer":"c"}`), runtime.Call{Name: "pay", Arguments: `{"account":"` + rand.Text() + `"}`}
	task := runtimetest.Task{Tool: "erase", Result: "erased"}
	_, model := scoreOne(t, tools, task, erase, runtimetest.Calls(pay), runtimetest.Call("gauge", `{}`))
	got := model.Results()
	if runs+hooks != 0 || got[0].Text() != "erased" || got[1].Text() != `{"ok":true}` || got[2].Code() != runtime.CodeInvalidArgs {
		t.Errorf("%d handlers and %d hooks ran, and the model got %v", runs, hooks, got)
	}
	if model.Turns()[0].Tools != tools {
		t.Error("the model was not offered the tools")
	}
	later := tools.Call(t.Context(), pay)
	if later.Replayed || later.Err != nil {
		t.Errorf("a once-only record was left: %+v", later)
	}
	task.RunHandlers = true
	card, model := scoreOne(t, tools, task, erase)
	if card.Right != 1 || model.Results()[0].Text() != "ran" {
		t.Errorf("got %v, and the model %v", card, model.Results())
	}
}

func TestScoreRefusesATaskBeforeAnyRequest(t *testing.T) {
	for want, task := range map[string]runtimetest.Task{
		`no tool "gage"`:      {Tool: "gage"},
		`no tool "vault"`:     {Tool: "vault"},
		`no parameter "peer"`: {Tool: "gauge", Arguments: `{"peer":"east"}`},
		"Arguments: pier":     {Tool: "gauge", Arguments: `{"pier":"south"}`},
		"Arguments: amount":   {Tool: "pay", Arguments: `{"amount":"many"}`},
		"logins[0].name":      {Tool: "connect", Arguments: `{"logins":[{"name":"ann"}]}`},
		"Arguments: by":       {Tool: "send", Arguments: `{"by":{"type":"bike"}}`},
		"not a JSON object":   {Tool: "gauge", Arguments: `pier=east`},
		"but no Tool":         {Arguments: `{}`},
	} {
		_, err := runtimetest.Score(t.Context(), todaysTools(t, new(int)), []runtimetest.Task{{}, task}, func(string) runtime.Conversation {
			t.Errorf("%s: a conversation was started", want)
			return nil
		})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "task 2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestScorecard(t *testing.T) {
	usage := runtime.Usage{Input: 600, Output: 10}
	call := runtime.Reply{Stop: runtime.StopCalls, Usage: usage, Calls: []runtime.Call{{Name: "gauge", Arguments: `{"pier":"west"}`}}}
	tasks := []runtimetest.Task{
		{Prompt: "West?", Tool: "gauge"}, {Prompt: "East\t?", Tool: "gauge", Arguments: `{"pier":"east"}`}, {Prompt: "Hi"},
	}
	card, err := runtimetest.Score(t.Context(), todaysTools(t, new(int)), tasks, func(prompt string) runtime.Conversation {
		if prompt == "Hi" {
			return runtimetest.NewModel()
		}
		return runtimetest.NewModel(runtimetest.Reply(call), runtimetest.Reply(runtime.Reply{Stop: runtime.StopDone, Usage: usage}))
	})
	const want = `prompt   tool  arguments  calls  unwanted  refused  tokens in  out  result
West?    yes   yes        1      0         0        1,200      20   right
East\t?  yes   no         1      0         0        1,200      20   WRONG; wrong pier
Hi       -     -          0      0         0        0          0    FAILED: runtimetest: the script has no step 1
1 right, 1 wrong, 1 failed; 2,400 tokens in, 40 out`
	if err != nil || card.String() != want {
		t.Errorf("got %v\n%v", err, card)
	}
}
