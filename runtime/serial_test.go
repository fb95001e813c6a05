package runtime_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

// timed returns the tools gauge and migrate, which take a second and say when they began.
func timed(t *testing.T) *runtime.Toolset {
	t.Helper()
	start := time.Now()
	work := func(ctx context.Context) (any, error) {
		began := time.Since(start).Round(time.Second)
		time.Sleep(time.Second)
		return began.String(), ctx.Err()
	}
	return merge(t, gauge(work), fixture.MigrateTool(func(ctx context.Context, _ fixture.MigrateArgs) (any, error) { return work(ctx) }))
}

func TestSerializedKeepsSeparateCallsApart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lock, tools := runtime.Serialized(), timed(t)
		calls := []runtime.Call{gaugeCall, gaugeCall, {Name: "migrate"}, {Name: "migrate"}, gaugeCall}
		began := make([]string, len(calls))
		var running sync.WaitGroup
		for i, call := range calls {
			// A later lock, such as an adapter's, does not replace the program's.
			running.Go(func() { began[i] = tools.With(lock, runtime.Serialized()).Call(t.Context(), call).Text() })
			synctest.Wait()
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		contains(t, tools.With(lock).Call(ctx, calls[2]).Text(), `"timeout"`, "did not run")
		running.Wait()
		equal(t, strings.Join(began, " "), "0s 0s 1s 2s 3s")
	})
}

func TestASerialHandlerMayCallItsOwnSet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var tools *runtime.Toolset
		tools = merge(t, returning("high", nil), fixture.MigrateTool(func(ctx context.Context, _ fixture.MigrateArgs) (string, error) {
			return tools.Call(ctx, runtime.Call{Name: "gauge", Arguments: east}).Text(), nil
		})).With(runtime.Serialized())
		equal(t, call(t, tools, "migrate", "").Text(), "high")
	})
}

func TestAGroupedSerialToolWaitsInABatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tools := merge(t, timed(t), handWritten(t, runtime.Spec{Name: "lock", Group: "admin", Serial: true}))
		start := time.Now()
		var began time.Duration
		tools = tools.With(runtime.Middleware(func(ctx context.Context, req runtime.Request, next runtime.Handler) (any, error) {
			if req.Spec.Name == "lock" {
				began = time.Since(start)
			}
			return next(ctx, req)
		}))
		tools.CallAll(t.Context(), []runtime.Call{{Name: "gauge", Arguments: east}, {Name: "admin", Arguments: `{"request":{"action":"lock","arguments":{}}}`}})
		equal(t, fmt.Sprint(began), "1s")
	})
}

func TestAHandlerOfAnotherSetWaitsForTheLock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		locked := timed(t).With(runtime.Serialized())
		outer := gauge(func(ctx context.Context) (any, error) { return locked.Call(ctx, gaugeCall).Text(), nil })
		go locked.Call(t.Context(), runtime.Call{Name: "migrate"})
		synctest.Wait()
		equal(t, call(t, outer.With(runtime.Serialized()), "gauge", east).Text(), "1s")
	})
}

func TestAContextThatOutlivesItsCallWaitsForTheLock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lock, kept := runtime.Serialized(), make(chan context.Context, 1)
		keeper := gauge(func(ctx context.Context) (any, error) {
			kept <- context.WithoutCancel(ctx)
			return "", nil
		})
		call(t, keeper.With(lock), "gauge", east)
		locked := timed(t).With(lock)
		go locked.Call(t.Context(), runtime.Call{Name: "migrate"})
		synctest.Wait()
		equal(t, locked.Call(<-kept, gaugeCall).Text(), "1s")
	})
}
