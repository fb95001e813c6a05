package runtime_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

func TestAnOpenValueIsReadInTheFormThatWasOffered(t *testing.T) {
	const start = `"tenant":"t1","depot":"north","open":`
	for target, want := range map[runtime.Target]string{
		runtime.OpenAI: `"open":123`, runtime.Anthropic: `"open":123`, runtime.Gemini: `"open":"123"`, runtime.MCP: `"open":"123"`,
	} {
		tools := stock(t).With(target)
		isOpen := want == `"open":"123"`
		contains(t, move(t, tools, start+`"123"`), want)
		contains(t, move(t, tools, start+`{"a":["1"]}`), `"open":{"a":["1"]}`)
		equal(t, schemaAt(t, tools, target, 0, "properties.open") == `{"description":"Any JSON value."}`, isOpen)
		specs, _ := tools.SpecsFor(target)
		equal(t, specs[0].Strict, target != runtime.Gemini)
	}
	hidden := refined(t, stock(t), "move", "open", change{Value: `"filled"`}).With(runtime.MCP)
	contains(t, move(t, hidden, `"tenant":"t1","depot":"north"`), `"open":"filled"`)
}

func TestTheLoopReadsCallsAndAnswersInTheReplysForm(t *testing.T) {
	arguments := fmt.Sprintf(`{"ref":"%p","tenant":"t1","depot":"north","open":"hello"}`, t)
	model := runtimetest.NewModel(
		runtimetest.Reply(runtime.Reply{Stop: runtime.StopCalls, Target: runtime.Gemini, Calls: []runtime.Call{{Name: "move", Arguments: arguments}}}),
		runtimetest.Say(`{"open":"true"}`))
	draft, _, err := fixture.DraftOutput().Run(t.Context(), runtime.Loop{Tools: stock(t)}, model)
	equal(t, err, nil)
	contains(t, model.Results()[0].Text(), `"open":"hello"`)
	equal[any](t, draft.Open, "true")
}

func TestJSONInsideAStringIsBoundedAndShownOnlyWhole(t *testing.T) {
	deep := strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000)
	text := move(t, stock(t), `"tenant":"t1","depot":"north","open":"`+deep+`"`)
	contains(t, text, "not nested too deeply")
	equal(t, len(text) < 4096, true)

	partial := stock(t).Partial("move")
	equal(t, partial.Add(`{"open":"[1]`).(*fixture.MoveArgs).Open, nil)
	equal(t, fmt.Sprintf("%#v", partial.Add(`"`).(*fixture.MoveArgs).Open), "[]interface {}{1}")
}
