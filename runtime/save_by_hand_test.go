package runtime_test

import (
	"context"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

// heldCalls is a Saver whose history has its calls as the model sent them.
type heldCalls struct {
	runtime.Conversation
	calls []runtime.Call
}

func (heldCalls) API() string                     { return "held" }
func (heldCalls) MarshalHistory() ([]byte, error) { return []byte("[]"), nil }
func (heldCalls) UnmarshalHistory([]byte) error   { return nil }
func (h heldCalls) Answered() []runtime.Call      { return h.calls }

func TestAPauseMadeByHandCanBeDecidedOnceSaved(t *testing.T) {
	deferring := runtime.Approver(func(context.Context, runtime.Request) (runtime.Decision, error) { return runtime.Defer, nil })
	tools := fixture.EraseTool(fixture.Constant[fixture.EraseArgs]("erased")).With(deferring)
	conv := heldCalls{calls: []runtime.Call{{ID: "a", Name: "erase", Arguments: "```json\n{\"customer\":\"ann\"}\n```"}}}
	results := tools.CallAll(t.Context(), conv.calls)
	saved, err := runtime.Save(conv, runtime.Reply{Stop: runtime.StopApproval, Calls: conv.calls, Results: results})
	if err != nil {
		t.Fatal(err)
	}
	paused, err := runtime.Load(conv, saved)
	if err != nil {
		t.Fatal(err)
	}
	if err := paused.Decide("a", runtime.Allow); err != nil {
		t.Error(err)
	}
}
