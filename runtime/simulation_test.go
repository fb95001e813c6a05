package runtime_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

var simulations = flag.Uint64("simulations", 40, "how many seeds the once-only simulation tries")

// world is a store and a bank that several replicas share. Its clock is synctest's.
type world struct {
	mu      sync.Mutex
	random  *rand.Rand
	faulty  bool
	records map[string]storedRecord
	// charges counts the side effects on each account.
	charges map[string]int
	// inDoubt holds the accounts with a run whose outcome the runtime could not know.
	inDoubt map[string]bool
	// charged holds the ids of the calls that had the side effect.
	charged map[string]bool
}

type storedRecord struct {
	data    []byte
	expires time.Time
	writer  *replica
}

func (w *world) locked(f func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	f()
}

func (w *world) roll(n int) (rolled int) {
	w.locked(func() { rolled = w.random.IntN(n) })
	return rolled
}

// delay is most often short, and sometimes longer than every timeout.
func (w *world) delay() time.Duration {
	longest := []time.Duration{5 * time.Millisecond, 400 * time.Millisecond, 3 * time.Second, 40 * time.Second}[w.roll(4)]
	return time.Duration(w.roll(int(longest/time.Microsecond))) * time.Microsecond
}

func (w *world) live(key string) []byte {
	if r := w.records[key]; time.Now().Before(r.expires) {
		return r.data
	}
	return nil
}

// replica is one process, and its connection to the store.
type replica struct {
	*world
	tools   *runtime.Toolset
	crashed atomic.Bool
}

var errStore = errors.New("the store did not answer")

// send carries out an operation, or loses it, its answer or its place in time.
func (r *replica) send(operation func()) error {
	if r.crashed.Load() {
		return errStore
	}
	apply := func() { r.locked(operation) }
	fault := r.roll(12)
	r.locked(func() {
		if !r.faulty {
			fault = -1
		}
	})
	switch fault {
	case 0:
		return errStore
	case 1:
		apply()
		return errStore
	case 2:
		time.AfterFunc(r.delay(), apply)
		return errStore
	case 3:
		time.Sleep(r.delay())
	case 4:
		defer time.Sleep(r.delay())
	}
	apply()
	return nil
}

func (r *replica) Claim(_ context.Context, key string, record []byte, ttl time.Duration) ([]byte, error) {
	answer := make(chan []byte, 1)
	if err := r.send(func() {
		held := r.live(key)
		if held == nil {
			r.records[key] = storedRecord{record, time.Now().Add(ttl), r}
		}
		answer <- held
	}); err != nil {
		return nil, err
	}
	return <-answer, nil
}

func (r *replica) Settle(_ context.Context, key string, claim, record []byte, ttl time.Duration) error {
	return r.send(func() {
		if held := r.live(key); held == nil || bytes.Equal(held, claim) {
			r.records[key] = storedRecord{record, time.Now().Add(ttl), r}
		}
	})
}

// pay is a handler that ends in each way that one can.
func (r *replica) pay(ctx context.Context, account string) (string, error) {
	if r.crashed.Load() {
		return "", errStore
	}
	call, _ := runtime.CallFrom(ctx)
	way := r.roll(8)
	r.locked(func() {
		if !r.faulty {
			way = -1
		}
	})
	doubt := func() { r.locked(func() { r.inDoubt[account] = true }) }
	if way == 0 || way == 1 || way == 2 {
		return "", &runtime.Error{Code: runtime.CodeUnavailable, Message: "Declined."}
	}
	r.locked(func() {
		r.charges[account]++
		r.charged[call.ID] = true
	})
	switch way {
	case 3:
		if err := waitFor(ctx, r.delay()); err != nil {
			doubt()
			return "", errors.New("the request was interrupted")
		}
	case 4:
		time.Sleep(r.delay())
	case 5:
		doubt()
		return "", fmt.Errorf("connection reset: %w", runtime.ErrOutcomeUnknown)
	}
	return "paid " + account, nil
}

func waitFor(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *world) newReplica() *replica {
	r := &replica{world: w}
	r.tools = fixture.PayTool(func(ctx context.Context, a fixture.PayArgs) (string, error) { return r.pay(ctx, a.Account) }).With(
		quiet, runtime.Limits{Timeout: time.Second}, runtime.Once{Store: r, TTL: time.Hour},
		runtime.Fallback("pay", func(ctx context.Context, req runtime.Request) (any, error) {
			return r.pay(ctx, req.Args.(*fixture.PayArgs).Account)
		}))
	return r
}

func payCall(id, account string) runtime.Call {
	return runtime.Call{ID: id, Name: "pay", Arguments: `{"account":"` + account + `"}`}
}

const simulatedAccounts = 25

// storm makes calls on replicas that crash and are replaced, and returns the results by call id.
func (w *world) storm(ctx context.Context) map[string]runtime.Result {
	replicas := []*replica{w.newReplica(), w.newReplica(), w.newReplica()}
	results := map[string]runtime.Result{}
	var calls sync.WaitGroup
	for i := range 4 * simulatedAccounts {
		time.Sleep(time.Duration(w.roll(300_000)) * time.Microsecond)
		at := w.roll(len(replicas))
		if w.roll(25) == 0 {
			replicas[at].crashed.Store(true)
			replicas[at] = w.newReplica()
		}
		// Repeats follow each other closely, so that they meet in every state.
		r, call := replicas[at], payCall(fmt.Sprint(i), fmt.Sprint((i/4+w.roll(2))%simulatedAccounts))
		ctx, cancel := context.WithCancel(ctx)
		if w.roll(4) == 0 {
			time.AfterFunc(w.delay(), cancel)
		}
		calls.Go(func() {
			defer cancel()
			result := r.tools.Call(ctx, call)
			w.locked(func() { results[call.ID] = result })
		})
	}
	calls.Wait()
	return results
}

func TestOnceUnderFaults(t *testing.T) {
	outcomes := map[string]int{}
	for seed := range *simulations {
		synctest.Test(t, func(t *testing.T) {
			w := &world{
				random: rand.New(rand.NewPCG(seed, 0)), faulty: true, records: map[string]storedRecord{},
				charges: map[string]int{}, inDoubt: map[string]bool{}, charged: map[string]bool{},
			}
			results := w.storm(t.Context())
			w.locked(func() { w.faulty = false })
			time.Sleep(5 * time.Minute) // delayed writes land, and stubborn handlers end
			w.locked(func() {
				for id, result := range results {
					if strings.Contains(result.Text(), "did not run") && w.charged[id] {
						t.Errorf("seed %d: call %s charged, but was told %s", seed, id, result.Text())
					}
				}
			})
			for account := range simulatedAccounts {
				outcome, err := w.judge(t.Context(), fmt.Sprint(account))
				if err != nil {
					t.Errorf("seed %d, account %d: %v", seed, account, err)
				}
				outcomes[outcome]++
			}
		})
	}
	t.Log(outcomes)
	if len(outcomes) != 4 {
		t.Error("the simulation does not reach every outcome")
	}
}

// judge repeats a call once the store is sound.
func (w *world) judge(ctx context.Context, account string) (outcome string, err error) {
	result := w.newReplica().tools.Call(ctx, payCall("last", account))
	w.mu.Lock()
	defer w.mu.Unlock()
	switch charges := w.charges[account]; {
	case charges > 1 || result.Err == nil && charges == 0:
		return "", fmt.Errorf("%d charges: %s", charges, result.Text())
	case result.Replayed:
		return "replayed", nil
	case result.Err == nil:
		return "ran at last", nil
	case result.Code() == runtime.CodeOutcomeUnknown && w.inDoubt[account]:
		return "unknown", nil
	case result.Code() == runtime.CodeInProgress && w.records[result.Key].writer.crashed.Load():
		return "held by a crashed replica", nil
	}
	return "", fmt.Errorf("blocked after %d charges: %s", w.charges[account], result.Text())
}
