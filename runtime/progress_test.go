package runtime_test

import (
	"context"
	"fmt"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

func TestProgressComesBeforeItsResultAndNeverAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var seen []string
		loop := runtime.Loop{Tools: gauge(func(ctx context.Context) (any, error) {
			runtime.Progress(ctx, 1, 2, "half")
			runtime.Progress(ctx, math.NaN(), 2, "no number")
			<-ctx.Done()
			time.Sleep(time.Second)
			runtime.Progress(ctx, 2, 2, "late")
			return "", nil
		})}
		loop.OnEvent = func(e runtime.Event) {
			switch {
			case e.Kind == runtime.EventProgress:
				seen = append(seen, fmt.Sprintf("%d.%d %s %v/%v %s", e.Turn, e.Index, e.Call.ID, e.Done, e.Total, e.Text))
			case e.Kind == runtime.EventResult && e.Call.ID == "g":
				seen = append(seen, string(e.Result.Code()))
				time.Sleep(time.Minute)
			}
		}
		calls := runtimetest.Calls(runtime.Call{ID: "x", Name: "none"}, runtime.Call{ID: "g", Name: "gauge", Arguments: east})
		_, err := loop.Run(t.Context(), runtimetest.NewModel(runtimetest.Call("none", "{}"), calls, runtimetest.Say("done")))
		equal(t, fmt.Sprint(seen, err), "[1.1 g 1/2 half timeout] <nil>")
	})
}

func TestAFloodOfProgressIsBoundedAndKeepsItsLast(t *testing.T) {
	const reports = 10_000
	var seen []float64
	handlerEnded := make(chan struct{})
	ctx, stop := runtime.WithProgress(t.Context(), func(done, _ float64, _ string) {
		<-handlerEnded
		seen = append(seen, done)
	})
	gauge(func(ctx context.Context) (any, error) {
		defer close(handlerEnded)
		for i := range reports {
			runtime.Progress(ctx, float64(i+1), reports, "")
		}
		return "", nil
	}).Call(ctx, runtime.Call{Name: "gauge", Arguments: east})
	stop()
	runtime.Progress(ctx, 0, 0, "after stop")
	stop()
	equal(t, fmt.Sprint(len(seen) <= 65, seen[0], seen[len(seen)-1]), "true 1 10000")
}
