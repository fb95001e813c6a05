package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
)

// execution is one run of a handler, and the context that it sees.
type execution struct {
	context.Context
	call    Call
	result  Result
	timeout time.Duration
	// replayed is the stored result that the once stage answered with.
	replayed atomic.Pointer[rendering]
	// heldUp is the answer to give if time runs out before the once stage lets the handler start.
	heldUp atomic.Pointer[Error]
	// decided is set by whichever comes first: the handler's end, or the caller's leaving.
	decided atomic.Bool
	done    chan struct{}
}

type executionKey struct{}

func (e *execution) Value(key any) any {
	if key == (executionKey{}) {
		return e
	}
	return e.Context.Value(key)
}

// CallFrom returns the call that a handler or middleware is running.
func CallFrom(ctx context.Context) (Call, bool) {
	e, ok := ctx.Value(executionKey{}).(*execution)
	if !ok {
		return Call{}, false
	}
	return e.call, true
}

// run uses a goroutine of its own, so that it can return while a handler
// ignores its context.
func (t *tool) run(ctx context.Context, req Request, handler Handler) Result {
	if ctx.Err() != nil {
		return Result{Err: notStarted(ctx)}
	}
	e := &execution{call: req.Call, timeout: cmp.Or(t.spec.Timeout, t.config.limits.Timeout), done: make(chan struct{})}
	timed, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	e.Context = timed
	go e.execute(t, &req, handler)
	select {
	case <-e.done:
	case <-timed.Done():
		if e.decided.CompareAndSwap(false, true) {
			return Result{Err: e.interrupted(ctx, timed.Err())}
		}
		<-e.done
	}
	if err := e.result.Err; err != nil && timed.Err() != nil && errors.Is(err, timed.Err()) && asError(err).Code == CodeInternal {
		return Result{Err: e.interrupted(ctx, err)}
	}
	return e.result
}

var errGoexit = errors.New("the handler called runtime.Goexit")

func (e *execution) execute(t *tool, req *Request, handler Handler) {
	defer func() {
		if !e.decided.CompareAndSwap(false, true) && e.result.Err != nil && !errors.Is(e.result.Err, e.Err()) {
			t.config.logFault(e, "tool failed after its call had ended", t.spec.Name, e.result.Err)
		}
		close(e.done)
	}()
	e.result.Err = errGoexit
	defer catch(&e.result.Err)
	value, err := t.wrap(e, handler)(e, *req)
	if err != nil {
		e.result.Err = err
		return
	}
	out, err := render(value, t.config.limits)
	e.result = Result{Value: value, Parts: out.Parts, Truncated: out.Truncated, Err: err, text: out.Text, hasText: true}
	if stored := e.replayed.Load(); stored != nil {
		e.result.Replayed, e.result.Truncated = true, out.Truncated || stored.Truncated
	}
}

func (t *tool) wrap(e *execution, handler Handler) Handler {
	if t.spec.Once {
		handler = t.once(e, handler)
	}
	for _, m := range slices.Backward(t.config.middleware) {
		next := handler
		handler = func(ctx context.Context, req Request) (any, error) { return m(ctx, req, next) }
	}
	return handler
}

func (e *execution) interrupted(caller context.Context, cause error) *Error {
	const unknown = " Its outcome is unknown: it may have taken effect, or may yet. Check before you repeat it."
	switch err, heldUp := caller.Err(), e.heldUp.Load(); {
	case heldUp != nil && !errors.Is(err, context.Canceled):
		return heldUp
	case errors.Is(err, context.Canceled):
		return &Error{Code: CodeCanceled, Message: "The call was canceled while the tool ran." + unknown, Cause: cause}
	case err != nil:
		return &Error{Code: CodeTimeout, Message: "Time ran out while the tool ran." + unknown, Cause: cause}
	}
	return &Error{Code: CodeTimeout, Message: fmt.Sprintf("The tool did not answer within %s.%s", e.timeout, unknown), Cause: cause}
}

func notStarted(ctx context.Context) *Error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return &Error{Code: CodeTimeout, Message: "Time ran out before the tool started. It did not run.", Cause: ctx.Err()}
	}
	return &Error{Code: CodeCanceled, Message: "The call was canceled before the tool started. It did not run.", Cause: ctx.Err()}
}
