package runtime_test

import (
	"context"
	"errors"
	"fmt"
	goruntime "runtime"
	"testing"
	"testing/synctest"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

func refusingWith(err error) runtime.Check {
	return func(context.Context, runtime.Request) error { return err }
}

func TestChecksRunInOrderBetweenValidationAndApproval(t *testing.T) {
	var steps string
	noting := func(step string) runtime.Check {
		return func(_ context.Context, req runtime.Request) error {
			steps += step
			if req.Args.(*fixture.EraseArgs).Customer == "other" {
				return errors.New("is not your customer")
			}
			return nil
		}
	}
	var record runtime.Record
	tools := newPauser(t).Tools.With(noting("a"), runtime.Check(nil)).With(noting("b"),
		runtime.Approver(func(context.Context, runtime.Request) (runtime.Decision, error) {
			steps += "?"
			return runtime.Allow, nil
		}),
		runtime.Observer(func(ctx context.Context, _ runtime.Call) (context.Context, func(runtime.Record)) {
			return ctx, func(r runtime.Record) { record = r }
		}))
	call(t, tools, "erase", `{"customer":[]}`)
	equal(t, call(t, tools, "erase", `{"customer":"own"}`).Text(), "erased own")
	contains(t, call(t, tools, "erase", `{"customer":"other"}`).Text(), "invalid_args", `[{"path":"","message":"is not your customer"}]`)
	equal(t, fmt.Sprint(steps, record.ShapeFaults, record.ValueFaults), "ab?a0 1")
}

func TestHowACheckFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		for want, check := range map[string]runtime.Check{
			"denied: No; pier: shut": refusingWith(&runtime.Error{
				Code: runtime.CodeDenied, Message: "No.", Issues: []runtime.Issue{{Path: "pier", Message: "shut"}},
			}),
			"internal_error: The tool":     refusingWith((*runtime.Error)(nil)),
			"arguments: panic: bomb":       func(context.Context, runtime.Request) error { panic("bomb") },
			"arguments: runtime.Goexit":    func(context.Context, runtime.Request) error { goruntime.Goexit(); return nil },
			"timeout: Time ran out before": func(context.Context, runtime.Request) error { <-release; return nil },
		} {
			contains(t, fmt.Sprint(call(t, returning("ran", nil).With(quiet, check), "gauge", east).Err), want)
		}
		fatal := refusingWith(&runtime.Error{Code: runtime.CodeDenied, Fatal: true})
		_, err := runtime.Loop{Tools: returning("ran", nil).With(fatal)}.Run(t.Context(), gaugeThenAnswer())
		contains(t, fmt.Sprint(err), "ended the run")
	})
}

func TestAChecksFaultsKeepSecrets(t *testing.T) {
	const text = "hunter2 at misplaced"
	for want, check := range map[string]runtime.Check{
		`"message":"[redacted] at misplaced"`: refusingWith(errors.New(text)),
		`"denied","message":"[redacted] at misplaced"`: refusingWith(&runtime.Error{
			Code: runtime.CodeDenied, Message: text, Issues: []runtime.Issue{{Path: text, Message: text}}, Cause: errors.New(text),
		}),
		"internal_error": func(context.Context, runtime.Request) error { panic("hunter2") },
	} {
		tools, seen := vault()
		result := call(t, tools.With(check, runtime.ExposeErrors()), "unlock", `{"password":"hunter2","slug":"misplaced"}`)
		contains(t, result.Text(), want)
		contains(t, seen.String(), string(result.Code()))
		lacks(t, result.Text()+seen.String(), "hunter2")
		if result.Code() != runtime.CodeInternal {
			lacks(t, seen.String(), "misplaced")
		}
	}
}

func TestResumeChecksAgain(t *testing.T) {
	p := newPauser(t)
	model, paused := pauseOf(t, p.Loop, gaugeAndErase, runtimetest.Say("done"))
	equal(t, paused.Decide("e", runtime.Allow), nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	leaving := runtime.Check(func(ctx context.Context, _ runtime.Request) error { cancel(); return ctx.Err() })
	paused, err := runtime.Loop{Tools: p.Tools.With(leaving)}.Resume(ctx, model, paused)
	equal(t, fmt.Sprint(paused.Stop, errors.Is(err, context.Canceled)), "approvaltrue")
	_, err = runtime.Loop{Tools: p.Tools.With(refusingWith(errors.New("no longer yours")))}.Resume(t.Context(), model, paused)
	equal(t, fmt.Sprint(err, p.runs.Load()), "<nil> 0")
	contains(t, fmt.Sprint(model.Results()), "no longer yours")
}

func TestAFallbackIsCheckedOnlyIfACheckEditedTheArguments(t *testing.T) {
	for pier, want := range map[string]string{"east": "east 1", "west": "west 2"} {
		checks := 0
		tools := returning(nil, &runtime.Error{Code: runtime.CodeUnavailable}).With(
			runtime.Check(func(_ context.Context, req runtime.Request) error {
				checks++
				req.Args.(*fixture.GaugeArgs).Pier = pier
				return nil
			}),
			runtime.Fallback("gauge", func(_ context.Context, req runtime.Request) (any, error) {
				return fmt.Sprint(req.Args.(*fixture.GaugeArgs).Pier, " ", checks), nil
			}))
		equal(t, call(t, tools, "gauge", east).Text(), want)
	}
}
