package runtime_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

// charger is the once-only tool "charge", whose calls have a scope of their own.
type charger struct {
	ctx   context.Context
	tools *runtime.Toolset
	// runs counts the handler's, and spareRuns its fallback's.
	runs, spareRuns atomic.Int32
}

func newCharger(t *testing.T, spec runtime.Spec, handler func(context.Context) error) *charger {
	t.Helper()
	c := &charger{ctx: runtime.WithScope(t.Context(), rand.Text())}
	spec.Name, spec.Once, spec.Timeout, spec.Parameters = "charge", true, 300*time.Millisecond, []byte(`{"type":"object"}`)
	tools, err := runtime.New(spec, func(ctx context.Context, _ json.RawMessage) (any, error) {
		c.runs.Add(1)
		return "charged", handler(ctx)
	})
	if err != nil {
		t.Fatal(err)
	}
	c.tools = tools.With(quiet, runtime.Fallback("charge", func(context.Context, runtime.Request) (any, error) {
		c.spareRuns.Add(1)
		return "charged elsewhere", nil
	}))
	return c
}

func (c *charger) charge() runtime.Result {
	result := c.tools.Call(c.ctx, runtime.Call{Name: "charge"})
	synctest.Wait()
	return result
}

func slowBank(ctx context.Context) error {
	<-ctx.Done()
	return &url.Error{Op: "Post", Err: ctx.Err()}
}

func failing(err error) func(context.Context) error {
	return func(context.Context) error { return err }
}

func TestAnUnknownOutcomeKeepsItsKey(t *testing.T) {
	marked := fmt.Errorf("private reset: %w", runtime.ErrOutcomeUnknown)
	for name, test := range map[string]struct {
		handler func(context.Context) error
		code    runtime.Code
	}{
		"the tool's timeout":       {slowBank, runtime.CodeTimeout},
		"an opaque error after it": {func(ctx context.Context) error { <-ctx.Done(); return errors.New("private") }, runtime.CodeTimeout},
		"a panic after it":         {func(ctx context.Context) error { <-ctx.Done(); panic("private") }, runtime.CodeTimeout},
		"its own deadline":         {failing(fmt.Errorf("private: %w", context.DeadlineExceeded)), runtime.CodeTimeout},
		"its own cancellation":     {failing(context.Canceled), runtime.CodeOutcomeUnknown},
		"a hidden network timeout": {failing(&url.Error{Err: fmt.Errorf("private: %w", os.ErrDeadlineExceeded)}), runtime.CodeTimeout},
		"a joined timeout":         {failing(errors.Join(errors.New("private"), os.ErrDeadlineExceeded)), runtime.CodeTimeout},
		"a gRPC deadline":          {failing(errors.New("rpc error: code = DeadlineExceeded desc = private")), runtime.CodeTimeout},
		"the code timeout":         {failing(&runtime.Error{Code: runtime.CodeTimeout}), runtime.CodeTimeout},
		"a marked error":           {failing(marked), runtime.CodeOutcomeUnknown},
		"a marked *Error":          {failing(&runtime.Error{Code: runtime.CodeUnavailable, Cause: marked}), runtime.CodeUnavailable},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c := newCharger(t, runtime.Spec{}, test.handler)
				for _, code := range []runtime.Code{test.code, runtime.CodeOutcomeUnknown, runtime.CodeOutcomeUnknown} {
					result := c.charge()
					equal(t, result.Code(), code)
					equal(t, errors.Is(result.Err, runtime.ErrOutcomeUnknown), true)
					contains(t, result.Text(), "outcome is unknown")
					lacks(t, result.Text(), "private")
					time.Sleep(time.Hour)
				}
				equal(t, c.runs.Load(), 1)
				equal(t, c.spareRuns.Load(), 0)
			})
		})
	}
}

func TestACanceledRunKeepsItsKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCharger(t, runtime.Spec{}, slowBank)
		ctx, cancel := context.WithCancel(c.ctx)
		time.AfterFunc(time.Millisecond, cancel)
		equal(t, c.tools.Call(ctx, runtime.Call{Name: "charge"}).Code(), runtime.CodeCanceled)
		equal(t, c.charge().Code(), runtime.CodeOutcomeUnknown)
		equal(t, c.runs.Load(), 1)
	})
}

func TestAPlainFailureFallsBackOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCharger(t, runtime.Spec{}, failing(&runtime.Error{Code: runtime.CodeUnavailable}))
		equal(t, c.charge().Fallback, true)
		equal(t, c.charge().Replayed, true)
		equal(t, c.runs.Load()+c.spareRuns.Load(), 2)
	})
}

func TestAFallbacksUnknownOutcomeStands(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCharger(t, runtime.Spec{Idempotent: true}, failing(&runtime.Error{Code: "closed"}))
		c.tools = c.tools.With(runtime.Fallback("charge", func(ctx context.Context, _ runtime.Request) (any, error) {
			return nil, slowBank(ctx)
		}, "closed"))
		contains(t, c.charge().Text(), "outcome is unknown")
		// The fallback has not promised to pass the key on.
		equal(t, c.charge().Code(), runtime.CodeOutcomeUnknown)
		equal(t, c.runs.Load(), 1)
	})
}

func TestAnIdempotentToolRetriesWithTheSameKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		keys := make(chan string, 3)
		steps := []func(context.Context) error{slowBank, failing(&runtime.Error{Code: runtime.CodeUnavailable}), failing(nil)}
		c := newCharger(t, runtime.Spec{Idempotent: true}, func(ctx context.Context) error {
			key, _ := runtime.IdempotencyKey(ctx)
			keys <- key
			return steps[len(keys)-1](ctx)
		})
		first := c.charge()
		// The second run fails, but the first may still have charged.
		contains(t, c.charge().Text(), `"unavailable"`, "outcome is unknown")
		equal(t, c.charge().Text(), "charged")
		equal(t, c.charge().Replayed, true)
		equal(t, c.spareRuns.Load(), 0)
		contains(t, first.Key, "charge:1:")
		for range 3 {
			equal(t, <-keys, first.Key)
		}
	})
}

func TestOnlyAOnceOnlyHandlerHasAKey(t *testing.T) {
	inner := gauge(func(ctx context.Context) (any, error) { return fmt.Sprint(runtime.IdempotencyKey(ctx)), nil })
	outer := fixture.PayTool(func(ctx context.Context, _ fixture.PayArgs) (string, error) {
		return inner.Call(ctx, runtime.Call{Name: "gauge", Arguments: east}).Text(), nil
	})
	equal(t, outer.Call(runtime.WithScope(t.Context(), rand.Text()), runtime.Call{Name: "pay", Arguments: payAnn}).Text(), "false")
}

func TestRelease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var slow atomic.Bool
		slow.Store(true)
		c := newCharger(t, runtime.Spec{}, func(ctx context.Context) error {
			if slow.Load() {
				return slowBank(ctx)
			}
			return nil
		})
		log, option := logged()
		c.tools = c.tools.With(option)
		key := c.charge().Key
		contains(t, log.String(), `"key":"`+key+`"`)
		contains(t, fmt.Sprint(c.tools.Release(t.Context(), "pay:1:00")), "not the key of a once-only tool")
		contains(t, fmt.Sprint(c.tools.Release(t.Context(), key+"0")), "is not held")
		equal(t, c.tools.Release(t.Context(), key), nil)

		go c.tools.Call(c.ctx, runtime.Call{Name: "charge"})
		synctest.Wait()
		contains(t, fmt.Sprint(c.tools.Release(t.Context(), key)), "may run until")
		time.Sleep(time.Second)
		equal(t, c.tools.Release(t.Context(), key), nil)

		slow.Store(false)
		equal(t, c.charge().Text(), "charged")
		contains(t, fmt.Sprint(c.tools.Release(t.Context(), key)), "succeeded")
		equal(t, c.runs.Load(), 3)
	})
}

func TestAClaimOutlivesItsRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCharger(t, runtime.Spec{}, func(context.Context) error { time.Sleep(time.Hour); return nil })
		c.tools = c.tools.With(runtime.Once{TTL: time.Second})
		equal(t, c.charge().Code(), runtime.CodeTimeout)
		for range 5 {
			time.Sleep(11 * time.Minute)
			equal(t, c.charge().Code(), runtime.CodeInProgress)
		}
		time.Sleep(time.Hour)
		equal(t, c.runs.Load(), 1)
	})
}

func TestMiddlewareThatRetriesKeepsTheKey(t *testing.T) {
	runs := 0
	tools := fixture.PayTool(func(_ context.Context, a fixture.PayArgs) (string, error) {
		runs++
		a.Labels["seen"] = "yes"
		return "", context.DeadlineExceeded
	}).With(quiet, runtime.Middleware(func(ctx context.Context, req runtime.Request, next runtime.Handler) (any, error) {
		_, _ = next(ctx, req)
		return next(ctx, req)
	}))
	result := tools.Call(runtime.WithScope(t.Context(), rand.Text()), runtime.Call{Name: "pay", Arguments: `{"account":"a","labels":{}}`})
	equal(t, result.Code(), runtime.CodeOutcomeUnknown)
	equal(t, runs, 1)
}
