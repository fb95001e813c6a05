package runtime

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/toolgen/toolgen/runtime/internal/canon"
)

// Once is the [Option] that says where the records of once-only calls are
// kept, and for how long. A zero field leaves its setting as it is.
type Once struct {
	// Store is by default in memory, and shared by the whole process.
	Store OnceStore
	// TTL is 24 hours by default.
	TTL time.Duration
}

var defaultOnce = Once{Store: newMemoryStore(), TTL: 24 * time.Hour}

func (o Once) apply(c *config) {
	if o.Store != nil {
		c.once.Store = o.Store
	}
	override(&c.once.TTL, o.TTL)
}

// OnceStore keeps opaque records under keys. Both methods must be atomic.
type OnceStore interface {
	// Claim stores record and returns nil, unless key has a record: then it returns that.
	Claim(ctx context.Context, key string, record []byte, ttl time.Duration) ([]byte, error)
	// Settle replaces claim with record, or deletes it if record is nil. It
	// does nothing if key holds something other than claim.
	Settle(ctx context.Context, key string, claim, record []byte, ttl time.Duration) error
}

type scopeKey struct{}

// WithScope names the conversation or customer whose calls ctx carries.
// Once-only records and cached results are shared within a scope and never
// across two. Calls without a scope all share one.
func WithScope(ctx context.Context, scope string) context.Context {
	return context.WithValue(ctx, scopeKey{}, scope)
}

// callKey is part of the stored format.
func (t *tool) callKey(ctx context.Context, args any) string {
	scope, _ := ctx.Value(scopeKey{}).(string)
	digest := canon.Sum([]any{scope, canon.Sum(args)})
	return t.spec.Name + ":" + t.spec.Version + ":" + hex.EncodeToString(digest[:])
}

const recordFormat = 1

// onceRecord is a claim until it has a result.
type onceRecord struct {
	Format int    `json:"format"`
	Owner  string `json:"owner,omitempty"`
	// Due is when the run should have ended. Nobody waits for it after that.
	Due    time.Time  `json:"due,omitzero"`
	Result *rendering `json:"result,omitempty"`
}

func (r onceRecord) encode() []byte {
	r.Format = recordFormat
	text, _ := json.Marshal(r) // strings, bytes and a time of this era always encode
	return text
}

func (t *tool) once(e *execution, next Handler) Handler {
	return func(ctx context.Context, req Request) (any, error) {
		identity := req.Args
		if key := canon.Field(req.Args, t.onceKey); key != nil {
			identity = key
		}
		due, _ := e.Deadline()
		c := onceCall{t, e, t.callKey(ctx, identity), onceRecord{Owner: rand.Text(), Due: due.UTC()}.encode()}
		stored, err := c.acquire(ctx)
		if err != nil {
			return nil, err
		}
		if e.heldUp.Store(nil); stored != nil {
			e.replayed.Store(stored)
			return stored.value(), nil
		}
		return c.run(ctx, req, next)
	}
}

type onceCall struct {
	*tool
	execution *execution
	key       string
	claim     []byte
}

// acquire returns an earlier run's result, or nil once this call may run.
func (c onceCall) acquire(ctx context.Context) (*rendering, error) {
	const firstPause, longestPause = 2 * time.Millisecond, 200 * time.Millisecond
	c.execution.heldUp.Store(storeFailure(errors.New("the store did not answer in time")))
	inProgress := &Error{Code: CodeInProgress, Message: "The same call was started earlier and has not reported back, so it was not run again. " +
		"Its outcome is unknown: check, or ask again later."}
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		held, err := c.config.once.Store.Claim(ctx, c.key, c.claim, c.config.once.TTL)
		if err != nil {
			// The claim may have arrived although its answer did not.
			go c.settle(ctx, nil)
			return nil, storeFailure(err)
		}
		if held == nil || bytes.Equal(held, c.claim) {
			return nil, nil
		}
		var record onceRecord
		if err := json.Unmarshal(held, &record); err != nil || record.Format != recordFormat {
			return nil, storeFailure(fmt.Errorf("record %s is damaged, or has a format (%d) that this runtime does not read", c.key, record.Format))
		}
		if record.Result != nil {
			return record.Result, nil
		}
		c.execution.heldUp.Store(inProgress)
		if !time.Now().Before(record.Due) || !sleep(ctx, pause) {
			return nil, inProgress
		}
	}
}

func storeFailure(cause error) *Error {
	return &Error{Code: CodeUnavailable, Cause: cause, Message: "The tool did not run: it must not run twice, and the record of earlier runs cannot be reached. Try again later."}
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func (c onceCall) run(ctx context.Context, req Request, next Handler) (any, error) {
	var record []byte // nil, after a failure or a panic, frees the key
	defer func() { c.settle(ctx, record) }()
	if c.execution.Err() != nil {
		return nil, notStarted(c.execution)
	}
	value, err := next(ctx, req)
	if err != nil {
		return nil, err
	}
	out, err := render(value, &c.config.limits)
	if err != nil {
		out = rendering{Text: "The tool has already run, but its result could not be kept."}
	}
	record = onceRecord{Result: &out}.encode()
	return value, nil
}

// settle outlives the call's context: a run that ends late must still be recorded.
func (c onceCall) settle(ctx context.Context, record []byte) {
	const patience = 5 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	err := func() (err error) {
		defer catch(&err)
		return c.config.once.Store.Settle(ctx, c.key, c.claim, record, c.config.once.TTL)
	}()
	if err != nil {
		c.config.logFault(ctx, "could not record the end of a once-only call", c.spec.Name, err)
	}
}
