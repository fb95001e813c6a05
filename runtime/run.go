package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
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
	resumed *resumption
	nesting

	value any
	out   rendering
	err   error
	// late says that time ran out, or the caller left, before the handler ended.
	late bool
	// stored is the earlier result that the once stage or a cache answered with.
	stored   atomic.Pointer[rendering]
	replayed atomic.Bool
	// attachment and endsRun are set by Attach and EndRun.
	attachment atomic.Pointer[any]
	endsRun    atomic.Bool
	// key is that of the once-only record.
	key atomic.Pointer[string]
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

// executionIn returns the innermost run that ctx belongs to, or nil.
func executionIn(ctx context.Context) *execution {
	e, _ := ctx.Value(executionKey{}).(*execution)
	return e
}

// CallFrom returns the call that a handler or middleware is running.
func CallFrom(ctx context.Context) (Call, bool) {
	e := executionIn(ctx)
	if e == nil {
		return Call{}, false
	}
	return e.call, true
}

// run uses a goroutine of its own, so that it can return while a handler
// ignores its context.
func (a *attempt) run(args any, standIn Handler) Result {
	ctx, t := a.ctx, a.tool
	if ctx.Err() != nil {
		return Result{Err: notStarted(ctx)}
	}
	e := &execution{tool: t, call: a.call, args: args, standIn: standIn, resumed: a.resumed}
	e.Context, e.cancel = context.WithTimeout(ctx, t.timeout())
	go e.execute()
	// The handler's end cancels the context too, so there is one thing to wait for.
	<-e.Done()
	result := e.result(ctx)
	if key := e.key.Load(); key != nil {
		result.Key = *key
	}
	return result
}

func (e *execution) result(caller context.Context) Result {
	stillRunning := e.decided.CompareAndSwap(false, true)
	if stillRunning {
		return Result{Err: e.interrupted(caller, e.Err())}
	}
	if paused := e.innerPause(e.err); paused != nil {
		return Result{Err: paused}
	}
	if e.err == nil {
		return Result{
			Value: e.value, Parts: e.out.Parts, text: e.out.Text, hasText: true,
			Replayed: e.replayed.Load(), Truncated: e.out.Truncated, Attachment: e.attached(), EndsRun: e.hasEndedRun(),
		}
	}
	unknown := errors.Is(e.err, ErrOutcomeUnknown)
	switch {
	case e.late && (unknown || errors.Is(e.err, e.Err())) && asError(e.err).Code == CodeInternal:
		return Result{Err: e.interrupted(caller, e.err)}
	case unknown:
		return Result{Err: wordUnknown(e.err), Attachment: e.attached()}
	}
	return Result{Err: e.err, Attachment: e.attached(), fromHandler: e.heldUp.Load() == nil}
}

func (t *tool) timeout() time.Duration { return cmp.Or(t.spec.Timeout, t.config.limits.Timeout) }

var errGoexit = errors.New("runtime.Goexit was called")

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
		e.out, e.err = e.render()
	}
	unwrapAll(e.err)
}

// render does not cut a stored result a second time, unless middleware has changed it.
func (e *execution) render() (rendering, error) {
	stored := e.stored.Load()
	if stored == nil || !stored.Truncated {
		return e.tool.render(e.value)
	}
	if reflect.DeepEqual(e.value, stored.value()) {
		return *stored, nil
	}
	out, err := e.tool.render(e.value)
	out.Truncated = true
	return out, err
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
	handler = t.failingNatively(handler)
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
	canceled := errors.Is(caller.Err(), context.Canceled)
	switch heldUp := e.heldUp.Load(); {
	case heldUp != nil && canceled && !heldUp.unknown:
		return notStarted(caller)
	case heldUp != nil && !canceled:
		return heldUp
	case canceled:
		return unknownOutcome(CodeCanceled, "The call was canceled while the tool ran.", cause)
	case caller.Err() != nil:
		return unknownOutcome(CodeTimeout, "Time ran out while the tool ran.", cause)
	}
	return unknownOutcome(CodeTimeout, fmt.Sprintf("The tool did not answer within %s.", e.tool.timeout()), cause)
}

func notStarted(ctx context.Context) *Error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return &Error{Code: CodeTimeout, Message: "Time ran out before the tool started. It did not run.", Cause: ctx.Err(), unstarted: true}
	}
	const message = "The call was canceled before the tool started. It did not run."
	return &Error{Code: CodeCanceled, Message: message, Cause: ctx.Err(), unstarted: true}
}
