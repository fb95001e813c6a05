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
	cancel context.CancelFunc
	tool   *tool
	call   Call
	args   any
	// standIn is a fallback's handler, or nil for the tool's own.
	standIn Handler

	value any
	out   rendering
	err   error
	// late says that time ran out, or the caller left, before the handler ended.
	late bool
	// replayed is the stored result that the once stage answered with.
	replayed atomic.Pointer[rendering]
	// heldUp is the answer to give if time runs out before the once stage lets the handler start.
	heldUp atomic.Pointer[Error]
	// decided is set by whichever comes first: the handler's end, or the caller's giving up.
	decided atomic.Bool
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
func (t *tool) run(ctx context.Context, call Call, args any, standIn Handler) Result {
	if ctx.Err() != nil {
		return Result{Err: notStarted(ctx)}
	}
	e := &execution{tool: t, call: call, args: args, standIn: standIn}
	e.Context, e.cancel = context.WithTimeout(ctx, t.timeout())
	go e.execute()
	// The handler's end cancels the context too, so there is one thing to wait for.
	<-e.Done()
	switch {
	case e.decided.CompareAndSwap(false, true):
		return Result{Err: e.interrupted(ctx, e.Err())}
	case e.err == nil:
		stored := e.replayed.Load()
		return Result{
			Value: e.value, Parts: e.out.Parts, text: e.out.Text, hasText: true,
			Replayed: stored != nil, Truncated: e.out.Truncated || stored != nil && stored.Truncated,
		}
	case e.late && errors.Is(e.err, e.Err()) && asError(e.err).Code == CodeInternal:
		return Result{Err: e.interrupted(ctx, e.err)}
	}
	return Result{Err: e.err}
}

func (t *tool) timeout() time.Duration { return cmp.Or(t.spec.Timeout, t.config.limits.Timeout) }

var errGoexit = errors.New("the handler called runtime.Goexit")

func (e *execution) execute() {
	e.err = errGoexit
	defer e.finish()
	defer catch(&e.err)
	t := e.tool
	if t.spec.Once || len(t.config.middleware) > 0 || len(t.config.fallbacks) > 0 {
		e.value, e.err = e.throughStages()
	} else {
		e.value, e.err = t.binding.Call(e, e.args)
	}
	if e.err == nil {
		e.out, e.err = render(e.value, &t.config.limits)
	}
	unwrapAll(e.err)
}

func (e *execution) finish() {
	defer e.cancel()
	e.late = e.Err() != nil
	if !e.decided.CompareAndSwap(false, true) && e.err != nil && !errors.Is(e.err, e.Err()) {
		e.tool.config.logFault(e, "tool failed after its call had ended", e.tool.spec.Name, e.err)
	}
}

func (e *execution) throughStages() (any, error) {
	t, handler := e.tool, e.standIn
	if handler == nil {
		handler = t.handleAndRemember
	}
	if t.spec.Once {
		handler = t.once(e, handler)
	}
	for _, m := range slices.Backward(t.config.middleware) {
		next := handler
		handler = func(ctx context.Context, req Request) (any, error) { return m(ctx, req, next) }
	}
	return handler(e, Request{Call: e.call, Spec: t.spec, Args: e.args})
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
	return &Error{Code: CodeTimeout, Message: fmt.Sprintf("The tool did not answer within %s.%s", e.tool.timeout(), unknown), Cause: cause}
}

func notStarted(ctx context.Context) *Error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return &Error{Code: CodeTimeout, Message: "Time ran out before the tool started. It did not run.", Cause: ctx.Err()}
	}
	return &Error{Code: CodeCanceled, Message: "The call was canceled before the tool started. It did not run.", Cause: ctx.Err()}
}
