package runtime

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"
)

// Once is the [Option] that says where the records of once-only calls are
// kept, and for how long. A zero field leaves its setting as it is.
type Once struct {
	// Store is by default in memory, and shared by the whole process.
	Store OnceStore
	// TTL counts from the end of a run. It is 24 hours by default.
	TTL time.Duration
}

var defaultOnce = Once{Store: newMemoryStore(), TTL: 24 * time.Hour}

func (o Once) apply(c *config) {
	if o.Store != nil {
		c.once.Store = o.Store
	}
	override(&c.once.TTL, o.TTL)
}

// OnceStore keeps opaque records under keys. Both methods must be atomic. One
// that returns an error may still have taken effect, or may do so later.
type OnceStore interface {
	// Claim stores record and returns nil, unless key has a record: then it returns that.
	Claim(ctx context.Context, key string, record []byte, ttl time.Duration) ([]byte, error)
	// Settle replaces claim with record, or deletes it if record is nil. It
	// does nothing if key holds something other than claim.
	Settle(ctx context.Context, key string, claim, record []byte, ttl time.Duration) error
}

// once is the stage that lets next run only if no equal call has.
func (t *tool) once(e *execution, next Handler) Handler {
	var keys keyMemo
	return func(ctx context.Context, req Request) (any, error) {
		// A fallback is other code, which has made no promise to pass the key on.
		mayRetry := t.spec.Idempotent && e.standIn == nil
		c := newOnceCall(e, keys.of(ctx, t, req.Args), mayRetry)
		stored, err := c.acquire(ctx)
		if err != nil {
			return nil, err
		}
		e.heldUp.Store(nil)
		if stored != nil {
			keys.forget()
			e.stored.Store(stored)
			e.replayed.Store(true)
			return stored.value(), nil
		}
		value, err := c.run(ctx, req, next)
		if err == nil {
			keys.forget()
		}
		return value, err
	}
}

// onceCall is one try at running a once-only call.
type onceCall struct {
	execution *execution
	ledger    ledger
	formerKey string
	claim     entry
	// afterUnknown says that this run repeats one whose outcome is unknown.
	afterUnknown bool
}

func newOnceCall(e *execution, keys callKeys, mayRetry bool) *onceCall {
	due, _ := e.Deadline()
	e.key.Store(&keys.current)
	return &onceCall{
		execution: e,
		ledger:    ledger{tool: e.tool, key: keys.current},
		formerKey: keys.former,
		claim:     newEntry(onceRecord{State: stateRunning, Due: due.UTC(), MayRetry: mayRetry}),
	}
}

// acquire returns an earlier run's result, or nil once this call may run.
func (c *onceCall) acquire(ctx context.Context) (*rendering, error) {
	const firstPause, longestPause = 2 * time.Millisecond, 200 * time.Millisecond
	giveUp := storeFailure(errors.New("the store did not answer in time"))
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		c.execution.heldUp.Store(giveUp)
		held, key, err := c.lookUp(ctx)
		switch {
		case err != nil:
			return nil, storeFailure(err)
		case held.Result != nil:
			return held.Result, nil
		case held.State == stateFree || c.mayRepeat(held):
			taken, err := c.ledger.take(ctx, held, c.claim)
			if err != nil {
				return nil, storeFailure(err)
			}
			if taken {
				c.afterUnknown = held.State != stateFree
				return nil, nil
			}
		case held.State == stateUnknown:
			return nil, heldAsUnknown(key)
		case held.overdue():
			c.execution.key.Store(&key)
			return nil, stillInProgress(key)
		default:
			giveUp = stillInProgress(key)
			c.execution.heldUp.Store(giveUp)
		}
		if !sleep(ctx, pause) {
			return nil, giveUp
		}
	}
}

// lookUp returns the record that speaks for the call, and its key.
func (c *onceCall) lookUp(ctx context.Context) (entry, string, error) {
	held, err := c.ledger.read(ctx, freeRecordLife)
	if err != nil || held.State != stateFree || c.formerKey == "" {
		return held, c.ledger.key, err
	}
	former, err := ledger{tool: c.ledger.tool, key: c.formerKey}.read(ctx, time.Millisecond)
	if err != nil || former.isFromFirstRelease() {
		return former, c.formerKey, err
	}
	return held, c.ledger.key, nil
}

func (c *onceCall) mayRepeat(held entry) bool {
	return c.claim.MayRetry && held.MayRetry && (held.State == stateUnknown || held.overdue())
}

func (c *onceCall) run(ctx context.Context, req Request, next Handler) (any, error) {
	if c.interrupted(ctx) {
		c.finish(ctx, c.withoutResult(false))
		return nil, notStarted(ctx)
	}
	stopRenewing := c.ledger.keepAlive(ctx, c.claim)
	var end onceRecord
	defer func() {
		stopRenewing()
		if end.State == "" { // the handler panicked
			end = c.withoutResult(c.interrupted(ctx))
		}
		c.finish(ctx, end)
	}()
	value, err := next(context.WithValue(ctx, idempotencyKey{}, c.ledger.key), req)
	if err == nil {
		end = c.withResult(value)
		return value, nil
	}
	end = c.withoutResult(c.interrupted(ctx) || leavesOutcomeUnknown(err))
	if end.State == stateUnknown && !errors.Is(err, ErrOutcomeUnknown) {
		err = fmt.Errorf("%w: %w", ErrOutcomeUnknown, err)
	}
	return nil, err
}

// interrupted looks at ctx too, which middleware may have given less time.
func (c *onceCall) interrupted(ctx context.Context) bool {
	return c.execution.Err() != nil || ctx.Err() != nil
}

func (c *onceCall) withResult(value any) onceRecord {
	out, err := c.ledger.tool.render(value)
	if err != nil {
		out = resultNotKept
	}
	out.EndsRun = c.execution.endsRun.Load()
	return onceRecord{State: stateDone, Result: &out}
}

// withoutResult frees the key only if no run, this one or an earlier, may have taken effect.
func (c *onceCall) withoutResult(unknown bool) onceRecord {
	if unknown || c.afterUnknown {
		return onceRecord{State: stateUnknown, MayRetry: c.claim.MayRetry}
	}
	return onceRecord{State: stateFree}
}

// finish waits a little for the store, so that a repeat finds the record, but
// not so long that a stalled store would cost the call its result.
func (c *onceCall) finish(ctx context.Context, end onceRecord) {
	tool := c.ledger.tool
	if end.State == stateUnknown {
		tool.config.logAttrs(ctx, slog.LevelError, "the outcome of a once-only call is unknown",
			slog.String("tool", tool.spec.Name), slog.String("key", c.ledger.key))
	}
	tried := c.ledger.swapEventually(ctx, newEntry(end), c.claim)
	patience := time.Second
	if left := time.Until(c.claim.Due); left > 0 {
		patience = min(patience, left/2)
	}
	select {
	case <-tried:
	case <-time.After(patience):
	}
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func storeFailure(cause error) *Error {
	const message = "The tool did not run: it must not run twice, and the record of earlier runs cannot be reached. Try again later."
	return &Error{Code: CodeUnavailable, Message: message, Cause: cause, unstarted: true}
}

func stillInProgress(key string) *Error {
	const message = "The same call was started earlier and has not reported back, so it was not run again. " +
		"Its outcome is unknown: check, or ask again later."
	return &Error{Code: CodeInProgress, Message: message, Cause: fmt.Errorf("key %s is held", key), unknown: true}
}

func heldAsUnknown(key string) *Error {
	const message = "The same call ran earlier, so it was not run again. " +
		"Its outcome is unknown: it may have taken effect. Find out whether it did, or tell the user."
	return &Error{Code: CodeOutcomeUnknown, Message: message, Cause: fmt.Errorf("key %s is held", key), unknown: true}
}
