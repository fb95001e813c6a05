package runtime_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// hookedStore holds the records of one test, and lets it interfere.
type hookedStore struct {
	mu      sync.Mutex
	records map[string]storedValue
	// beforeSettle may fail a Settle, or change the records first.
	beforeSettle func() error
}

type storedValue struct {
	text    []byte
	expires time.Time
}

func newHookedStore() *hookedStore {
	return &hookedStore{records: map[string]storedValue{}, beforeSettle: func() error { return nil }}
}

func (s *hookedStore) live(key string) []byte {
	if held := s.records[key]; time.Now().Before(held.expires) {
		return held.text
	}
	return nil
}

func (s *hookedStore) Claim(_ context.Context, key string, record []byte, ttl time.Duration) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.live(key)
	if held == nil {
		s.records[key] = storedValue{record, time.Now().Add(ttl)}
	}
	return held, nil
}

func (s *hookedStore) Settle(_ context.Context, key string, claim, record []byte, ttl time.Duration) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.beforeSettle(); err != nil {
		return err
	}
	if held := s.live(key); held == nil || bytes.Equal(held, claim) {
		s.records[key] = storedValue{record, time.Now().Add(ttl)}
	}
	return nil
}

// onNextSettle has f run before the next Settle only.
func (s *hookedStore) onNextSettle(f func() error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.beforeSettle = func() error {
		s.beforeSettle = func() error { return nil }
		return f()
	}
}

func TestAToolThatIsNoLongerIdempotentDoesNotRetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		before, after := newCharger(t, runtime.Spec{Idempotent: true}, slowBank), newCharger(t, runtime.Spec{}, failing(nil))
		after.ctx = before.ctx
		before.charge()
		equal(t, after.charge().Code(), runtime.CodeOutcomeUnknown)
		equal(t, after.runs.Load(), 0)
	})
}

func TestAnIdempotentToolTakesOverFromARunThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hung := newCharger(t, runtime.Spec{Idempotent: true}, func(context.Context) error { time.Sleep(time.Minute); return nil })
		healthy := newCharger(t, runtime.Spec{Idempotent: true}, failing(nil))
		healthy.ctx = hung.ctx
		equal(t, hung.charge().Code(), runtime.CodeTimeout)
		equal(t, healthy.charge().Text(), "charged")
		equal(t, healthy.runs.Load(), 1)
		time.Sleep(time.Hour)
	})
}

func TestARunThatMiddlewareCutsShortKeepsItsKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCharger(t, runtime.Spec{}, func(ctx context.Context) error {
			<-ctx.Done()
			return errors.New("connection closed")
		})
		c.tools = c.tools.With(runtime.Middleware(func(ctx context.Context, req runtime.Request, next runtime.Handler) (any, error) {
			ctx, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
			defer cancel()
			return next(ctx, req)
		}))
		c.charge()
		equal(t, c.charge().Code(), runtime.CodeOutcomeUnknown)
		equal(t, c.runs.Load(), 1)
	})
}

func TestAClaimLastsForTheTimeoutWithoutRenewal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, p := newHookedStore(), newPayer(t)
		options := []runtime.Option{runtime.Once{Store: store, TTL: time.Second}, runtime.Limits{Timeout: time.Hour}}
		p.during = func() error { time.Sleep(10 * time.Minute); return nil }
		go p.pay(payAnn, options...)
		synctest.Wait()
		store.mu.Lock()
		store.beforeSettle = func() error { return errors.New("the store is read-only") }
		store.mu.Unlock()
		time.Sleep(5*time.Minute + time.Second) // between two attempts to renew
		store.onNextSettle(func() error { return nil })
		equal(t, p.pay(payAnn, options...).Replayed, true)
		equal(t, p.runs.Load(), 1)
	})
}

func TestARetryThatTheStoreFailsLeavesTheOutcomeUnknown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, c := newHookedStore(), newCharger(t, runtime.Spec{Idempotent: true}, slowBank)
		c.tools = c.tools.With(runtime.Once{Store: store})
		c.charge()
		store.onNextSettle(func() error { return errors.New("connection reset") })
		c.tools = c.tools.With(runtime.Middleware(func(ctx context.Context, req runtime.Request, next runtime.Handler) (any, error) {
			_, err := next(ctx, req)
			return fmt.Sprint(err), nil // no error, so no fallback
		}))
		contains(t, c.charge().Text(), "did not run")

		strict := newCharger(t, runtime.Spec{}, failing(nil))
		strict.ctx, strict.tools = c.ctx, strict.tools.With(runtime.Once{Store: store})
		equal(t, strict.charge().Code(), runtime.CodeOutcomeUnknown)
	})
}

func TestReleaseSaysSoIfTheRunEndsMeanwhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, c := newHookedStore(), newCharger(t, runtime.Spec{}, slowBank)
		c.tools = c.tools.With(runtime.Once{Store: store})
		key := c.charge().Key
		store.onNextSettle(func() error {
			store.records[key] = storedValue{[]byte(`{"format":1,"result":{"text":"charged late"}}`), time.Now().Add(time.Hour)}
			return nil
		})
		contains(t, fmt.Sprint(c.tools.Release(t.Context(), key)), "changed while")
		equal(t, c.charge().Text(), "charged late")
	})
}

func TestACallCanceledWhileItWaitsForTheStoreDidNotRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPayer(t)
		ctx, cancel := context.WithCancel(p.ctx)
		p.ctx = ctx
		time.AfterFunc(time.Second, cancel)
		stalled := storeFunc(func(string) ([]byte, error) {
			time.Sleep(time.Minute)
			return nil, errors.New("no answer")
		})
		result := p.pay(payAnn, runtime.Once{Store: stalled})
		contains(t, result.Text(), `"canceled"`, "did not run")
		equal(t, errors.Is(result.Err, runtime.ErrOutcomeUnknown), false)
		time.Sleep(time.Hour)
	})
}
