package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

func ending(err error) *runtime.Toolset {
	return gauge(func(ctx context.Context) (any, error) {
		runtime.Attach(ctx, "for the screen")
		runtime.EndRun(ctx)
		return "high", err
	})
}

func TestAHandlerAttachesAValueAndEndsTheRun(t *testing.T) {
	log, logger := logged()
	loop := runtime.Loop{Tools: merge(t, ending(nil), newPauser(t).Tools.Named("erase")).With(logger, runtime.Approver(nil))}
	model := runtimetest.NewModel(gaugeAndErase, runtimetest.Say("later"))
	reply, err := loop.Run(t.Context(), model)
	equal(t, fmt.Sprintln(reply.Stop, err, len(model.Results()), reply.Results[0].Attachment), "ended <nil> 2 for the screen\n")
	saved := save(t, model, reply)
	lacks(t, string(saved)+log.String()+reply.Results[0].Text(), "for the screen")
	_, loaded := load(t, saved)
	equal(t, fmt.Sprintln(loaded.Stop, loaded.Results[0].EndsRun, loaded.Results[0].Attachment), "ended true <nil>\n")
	reply, _ = loop.Run(t.Context(), model)
	equal(t, reply.Text, "later")
}

func TestAFailedHandlerDoesNotEndTheRun(t *testing.T) {
	tools := ending(&runtime.Error{Code: runtime.CodeNotFound})
	reply, _ := runtime.Loop{Tools: tools}.Run(t.Context(), gaugeThenAnswer())
	equal(t, reply.Stop, runtime.StopDone)
	equal(t, call(t, tools, "gauge", east).Attachment, "for the screen")
}

func TestAReplayEndsTheRunAndHasNoAttachment(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCharger(t, runtime.Spec{}, func(ctx context.Context) error {
			runtime.Attach(ctx, "receipt")
			runtime.EndRun(ctx)
			return nil
		})
		c.charge()
		again := c.charge()
		equal(t, fmt.Sprint(again.Replayed, again.EndsRun, again.Attachment), "true true <nil>")
	})
}

func TestAPauseComesBeforeTheEnd(t *testing.T) {
	p := newPauser(t)
	p.Tools = merge(t, ending(nil), p.Tools.Named("erase"))
	model, paused := load(t, savedPause(t, p.Loop, gaugeAndErase))
	equal(t, paused.Decide("e", runtime.Allow), nil)
	reply, err := p.Resume(t.Context(), model, paused)
	equal(t, fmt.Sprintln(reply.Stop, err, p.runs.Load()), "ended <nil> 1\n")
}

func TestEndRunEndsOnlyTheInnermostLoop(t *testing.T) {
	outer := gauge(func(ctx context.Context) (any, error) {
		reply, err := runtime.Loop{Tools: ending(nil)}.Delegate(ctx, gaugeThenAnswer())
		equal(t, reply.Stop, runtime.StopEnded)
		return "", err
	})
	reply, _ := runtime.Loop{Tools: outer}.Run(t.Context(), gaugeThenAnswer())
	equal(t, reply.Stop, runtime.StopDone)
}

func TestAnEndedRunHasNoTypedAnswer(t *testing.T) {
	model := runtimetest.NewModel(runtimetest.Call("gauge", east), goodVerdict)
	_, reply, err := fixture.VerdictOutput().Run(t.Context(), runtime.Loop{Tools: ending(nil)}, model)
	equal(t, fmt.Sprintln(reply.Stop, errors.Is(err, runtime.ErrNoAnswer)), "ended true\n")
}

func TestACachedAnswerShowsItsAge(t *testing.T) {
	for want, value := range map[string]any{
		`{"cache_age_seconds":90,"result":[1]}`:          []int{1},
		"high\n[from a cache: this result is 1m30s old]": "high",
		"part\n[from a cache: this result is 1m30s old]": runtime.Part{Text: "part"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var failure error
			tools := gauge(func(ctx context.Context) (any, error) {
				runtime.Attach(ctx, 1)
				runtime.EndRun(ctx)
				return value, failure
			}).With(runtime.FallbackToCache("gauge", time.Hour))
			fresh := call(t, tools.With(runtime.ShowCacheAge()), "gauge", east)
			failure = &runtime.Error{Code: runtime.CodeUnavailable}
			time.Sleep(90 * time.Second)
			equal(t, call(t, tools, "gauge", east).Text(), fresh.Text())
			cached := call(t, tools.With(runtime.ShowCacheAge()), "gauge", east)
			equal(t, cached.Text(), want)
			equal(t, len(cached.Parts), 2*len(fresh.Parts))
			equal(t, fmt.Sprint(cached.EndsRun, cached.Attachment), "false <nil>")
		})
	}
}
