package runtime_test

import (
	"context"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

var eraser = fixture.EraseTool(fixture.Constant[fixture.EraseArgs]("erased"))

func TestADecisionThatMeansNothingDenies(t *testing.T) {
	decision := runtime.Decision(42)
	equal(t, eraser.With(deciding(&decision)).Call(t.Context(), eraseCall).Code(), runtime.CodeDenied)
}

func TestNobodyIsAskedToApproveACanceledCall(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	tools := eraser.With(runtime.Approver(func(context.Context, runtime.Request) (runtime.Decision, error) {
		t.Error("the approver was asked")
		return runtime.Allow, nil
	}))
	equal(t, tools.Call(ctx, eraseCall).Code(), runtime.CodeCanceled)
}

func TestACallCanceledDuringApprovalDidNotRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	tools := eraser.With(runtime.Approver(func(ctx context.Context, _ runtime.Request) (runtime.Decision, error) {
		cancel()
		return runtime.Deny, ctx.Err()
	}))
	contains(t, tools.Call(ctx, eraseCall).Text(), `"canceled"`, "did not run")
}
