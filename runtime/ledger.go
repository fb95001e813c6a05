package runtime

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

const recordFormat = 1

type onceState string

// The first release wrote no state: its records are running until they have a result.
const (
	stateFree    onceState = "free" // nothing has taken effect, and anyone may take the key
	stateRunning onceState = "running"
	stateUnknown onceState = "unknown"
	stateDone    onceState = "done"
)

// onceRecord is what a store holds. It is a stored format.
type onceRecord struct {
	Format int       `json:"format"`
	State  onceState `json:"state,omitempty"`
	// Owner makes each record unlike every other, so that a swap cannot mistake one.
	Owner string `json:"owner,omitempty"`
	// Due is when the run should have ended. Nobody waits for it after that.
	Due time.Time `json:"due,omitzero"`
	// MayRetry says that the run passed its key on, so that a repeat is harmless.
	MayRetry bool       `json:"may_retry,omitempty"`
	Result   *rendering `json:"result,omitempty"`
}

func (r onceRecord) overdue() bool { return !time.Now().Before(r.Due) }

func (r onceRecord) isFromFirstRelease() bool { return r.State == "" }

var resultNotKept = rendering{Text: "The tool has already run, but its result could not be kept."}

// entry is a record with the exact bytes that a swap compares.
type entry struct {
	onceRecord
	text []byte
}

func newEntry(r onceRecord) entry {
	r.Format, r.Owner = recordFormat, rand.Text()
	text, _ := json.Marshal(r) // strings, bytes and a time of this era always encode
	return entry{r, text}
}

const (
	// freeRecordLife is how long a free record keeps a delayed write from landing.
	freeRecordLife = 10 * time.Minute
	// A claim is renewed well within its shortest life.
	shortestClaimLife = time.Minute
	renewalInterval   = shortestClaimLife / 3
	storePatience     = 5 * time.Second
)

// ledger is one key of a tool's store.
//
// A store that times out may still carry out the write, at any later time. So
// a call first writes only a free record, which blocks nobody, and swaps that
// for its claim once the store has answered. And a key is freed with a new
// free record, not by deleting it: a delayed claim then finds its place taken.
type ledger struct {
	tool *tool
	key  string
}

// read returns the key's record. If there is none, it leaves a free one for life.
func (l ledger) read(ctx context.Context, life time.Duration) (entry, error) {
	return l.putIfAbsent(ctx, newEntry(onceRecord{State: stateFree}), life)
}

func (l ledger) putIfAbsent(ctx context.Context, e entry, life time.Duration) (_ entry, err error) {
	defer catch(&err)
	text, err := l.tool.config.once.Store.Claim(ctx, l.key, e.text, life)
	if err != nil || text == nil {
		return e, err
	}
	held := entry{text: text}
	if json.Unmarshal(text, &held.onceRecord) != nil || held.Format != recordFormat {
		return held, fmt.Errorf("record %s is damaged, or has a format (%d) that this runtime does not read", l.key, held.Format)
	}
	return held, nil
}

func (l ledger) swap(ctx context.Context, from, to entry) (err error) {
	defer catch(&err)
	return l.tool.config.once.Store.Settle(ctx, l.key, from.text, to.text, l.life(to))
}

func (l ledger) life(e entry) time.Duration {
	ttl := l.tool.config.once.TTL
	switch e.State {
	case stateFree:
		return freeRecordLife
	case stateRunning:
		return max(time.Until(e.Due), 0) + max(ttl, shortestClaimLife)
	default:
		return ttl
	}
}

// take swaps held for claim, and reports whether no other call was quicker.
func (l ledger) take(ctx context.Context, held, claim entry) (bool, error) {
	taken, err := l.swapAndConfirm(ctx, held, claim)
	if err != nil {
		restored := onceRecord{State: stateUnknown, MayRetry: held.MayRetry}
		if held.State == stateFree {
			restored = onceRecord{State: stateFree}
		}
		// The claim may have landed, or may yet. Replacing held first rules out the second.
		l.swapEventually(ctx, newEntry(restored), held, claim)
	}
	return taken, err
}

func (l ledger) swapAndConfirm(ctx context.Context, from, to entry) (bool, error) {
	if err := l.swap(ctx, from, to); err != nil {
		return false, err
	}
	now, err := l.putIfAbsent(ctx, to, l.life(to))
	return err == nil && bytes.Equal(now.text, to.text), err
}

// swapEventually replaces any of from, in the background, and tries again for
// as long as a claim would last. The channel closes after the first try.
func (l ledger) swapEventually(ctx context.Context, to entry, from ...entry) <-chan struct{} {
	const firstPause, longestPause = 20 * time.Millisecond, time.Second
	giveUpAt := time.Now().Add(l.life(from[len(from)-1]))
	var retry func(pause time.Duration)
	retry = func(pause time.Duration) {
		time.AfterFunc(pause, func() {
			if l.swapDetached(ctx, to, from...) != nil && time.Now().Before(giveUpAt) {
				retry(min(2*pause, longestPause))
			}
		})
	}
	tried := make(chan struct{})
	go func() {
		defer close(tried)
		if err := l.swapDetached(ctx, to, from...); err != nil {
			err = fmt.Errorf("key %s: %w", l.key, err)
			l.tool.config.logFault(ctx, "could not record the end of a once-only call; trying again", l.tool.spec.Name, err)
			retry(firstPause)
		}
	}()
	return tried
}

// swapDetached outlives the call's context: a run that ends late must still be recorded.
func (l ledger) swapDetached(ctx context.Context, to entry, from ...entry) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storePatience)
	defer cancel()
	for _, old := range from {
		if err := l.swap(ctx, old, to); err != nil {
			return err
		}
	}
	return nil
}

// keepAlive renews a claim while its handler runs, which may be long past its timeout.
func (l ledger) keepAlive(ctx context.Context, claim entry) (stop func()) {
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		for sleep(running, renewalInterval) {
			// After a failure, the next renewal is still in time.
			_ = l.swapDetached(ctx, claim, claim)
		}
	}()
	return stop
}

// Release frees the key of a once-only call whose outcome is unknown, so that
// the call can run again. It is for an operator who has found that the call
// took no effect. The key is in [Result.Key] and in the log.
//
// It is an error if the call has a result, or is still within its timeout.
func (s *Toolset) Release(ctx context.Context, key string) error {
	for i := range s.all {
		if t := &s.all[i]; t.spec.Once && strings.HasPrefix(key, t.keyPrefix()) {
			return ledger{tool: t, key: key}.release(ctx)
		}
	}
	return fmt.Errorf("toolgen: %q is not the key of a once-only tool of this set", key)
}

func (l ledger) release(ctx context.Context) error {
	held, err := l.read(ctx, time.Millisecond)
	switch {
	case err != nil:
		return fmt.Errorf("toolgen: reading key %s: %w", l.key, err)
	case held.State == stateFree:
		return fmt.Errorf("toolgen: key %s is not held", l.key)
	case held.Result != nil:
		return fmt.Errorf("toolgen: the call of key %s succeeded, so it must not run again", l.key)
	case !held.overdue():
		return fmt.Errorf("toolgen: the call of key %s may run until %s; wait for it", l.key, held.Due.Format(time.RFC3339))
	}
	released, err := l.swapAndConfirm(ctx, held, newEntry(onceRecord{State: stateFree}))
	if err != nil {
		return fmt.Errorf("toolgen: releasing key %s: %w", l.key, err)
	}
	if !released {
		return fmt.Errorf("toolgen: key %s changed while it was being released; look at the call again", l.key)
	}
	return nil
}
