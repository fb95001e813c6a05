package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

var (
	gaugeCall = runtime.Call{Name: "gauge", Arguments: east}
	eraseCall = runtime.Call{Name: "erase", Arguments: `{"customer":"c"}`}
)

// deciding returns an approver that answers with whatever decision then holds.
func deciding(decision *runtime.Decision) runtime.Approver {
	return func(context.Context, runtime.Request) (runtime.Decision, error) { return *decision, nil }
}

func TestLoopRunsCallsOneByOneOnlyIfTheRequestSaysSo(t *testing.T) {
	for sequential, secondBegan := range map[bool]string{false: "0s", true: "1s"} {
		synctest.Test(t, func(t *testing.T) {
			reply := runtime.Reply{Stop: runtime.StopCalls, Calls: []runtime.Call{gaugeCall, gaugeCall}, Sequential: sequential}
			model := runtimetest.NewModel(runtimetest.Reply(reply), runtimetest.Say("done"))
			_, err := runtime.Loop{Tools: timed(t)}.Run(t.Context(), model)
			equal(t, err, nil)
			equal(t, model.Results()[1].Text(), secondBegan)
		})
	}
}

func TestResumedCallsStaySequential(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, decision := time.Now(), runtime.Defer
		erase := fixture.EraseTool(func(context.Context, fixture.EraseArgs) (string, error) {
			time.Sleep(time.Second)
			return time.Since(start).String(), nil
		})
		reply := runtime.Reply{Stop: runtime.StopCalls, Calls: []runtime.Call{eraseCall, eraseCall}, Sequential: true}
		model := runtimetest.NewModel(runtimetest.Reply(reply), runtimetest.Say("done"))
		loop := runtime.Loop{Tools: erase.With(deciding(&decision))}
		paused, _ := loop.Run(t.Context(), model)
		decision = runtime.Allow
		_, err := loop.Resume(t.Context(), model, paused)
		equal(t, err, nil)
		equal(t, model.Results()[1].Text(), "2s")
	})
}

func TestResumeChoosesTheToolsOfThePausedTurn(t *testing.T) {
	decision := runtime.Defer
	tools := merge(t, returning("high", nil), fixture.EraseTool(fixture.Constant[fixture.EraseArgs]("erased"))).With(deciding(&decision))
	var asked []string
	loop := runtime.Loop{ToolsFor: func(turn int, last []runtime.Result) *runtime.Toolset {
		seen := fmt.Sprint(turn)
		for _, result := range last {
			seen += " " + result.Text()
		}
		asked = append(asked, seen)
		return tools
	}}
	model := runtimetest.NewModel(runtimetest.Calls(gaugeCall), runtimetest.Calls(eraseCall), runtimetest.Say("done"))
	paused, _ := loop.Run(t.Context(), model)
	decision = runtime.Allow
	_, err := loop.Resume(t.Context(), model, paused)
	equal(t, err, nil)
	equal(t, strings.Join(asked, ", "), "0, 1 high, 1 high, 2 erased")
}

func TestARunThatEndedFatallyCannotBeResumed(t *testing.T) {
	decision, fatal := runtime.Defer, &runtime.Error{Code: "revoked", Fatal: true}
	erase := fixture.EraseTool(func(context.Context, fixture.EraseArgs) (string, error) {
		t.Error("the waiting call ran")
		return "", nil
	})
	loop := runtime.Loop{Tools: merge(t, returning(nil, fatal), erase).With(deciding(&decision))}
	model := runtimetest.NewModel(runtimetest.Calls(gaugeCall, eraseCall))
	ended, err := loop.Run(t.Context(), model)
	equal(t, errors.Is(err, fatal), true)
	decision = runtime.Allow
	_, err = loop.Resume(t.Context(), model, ended)
	contains(t, fmt.Sprint(err), "no call of this reply waits")
}

func TestAReplyThatAnnouncesCallsAndHasNoneIsTheAnswer(t *testing.T) {
	model := runtimetest.NewModel(runtimetest.Reply(runtime.Reply{Stop: runtime.StopCalls, Text: "high"}))
	reply, err := runtime.Loop{}.Run(t.Context(), model)
	equal(t, err, nil)
	equal(t, reply.Stop, runtime.StopDone)
}

func TestEndlessPausesEndAtTheTurnLimit(t *testing.T) {
	pauses := slices.Repeat([]runtimetest.Step{runtimetest.Reply(runtime.Reply{Stop: runtime.StopPaused})}, 20)
	for maxTurns, requests := range map[int]int{2: 3, 0: 9, -1: 9} {
		reply, err := runtime.Loop{MaxTurns: maxTurns}.Run(t.Context(), runtimetest.NewModel(pauses...))
		equal(t, errors.Is(err, runtime.ErrNoAnswer), true)
		equal(t, reply.Stop, runtime.StopTurnLimit)
		equal(t, reply.Turns, requests)
	}
}

func TestLoopWarnsOnceOfSchemasThatAreNotEnforced(t *testing.T) {
	log, option := logged()
	lax := runtimetest.Reply(runtime.Reply{Stop: runtime.StopPaused, NotStrict: []string{"gauge"}})
	_, err := runtime.Loop{Tools: returning("high", nil).With(option)}.Run(t.Context(), runtimetest.NewModel(lax, lax, runtimetest.Say("done")))
	equal(t, err, nil)
	equal(t, strings.Count(log.String(), "does not enforce"), 1)
}
