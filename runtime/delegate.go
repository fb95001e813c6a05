package runtime

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
)

// nesting is what a handler's run knows of a loop inside it.
type nesting struct {
	delegated atomic.Bool
	// paused is the call's answer if the handler ends while its loop is paused.
	paused atomic.Pointer[Error]
}

// innerPause returns what stands in for the result of a handler that ended with err.
func (n *nesting) innerPause(err error) *Error {
	paused := n.paused.Load()
	if paused == nil || err == nil && !n.delegated.Load() {
		return nil // a handler that got the error from Run and succeeded has dealt with the pause
	}
	return paused
}

// pauseError is the error of a run that has paused. Inside a handler it also keeps the outer run from going on unaware.
func pauseError(ctx context.Context, reply *Reply) error {
	e := executionIn(ctx)
	if e == nil {
		return reply.noAnswer()
	}
	err := fmt.Errorf("%w, in a loop inside tool %q; to pause the outer run too, use Loop.Delegate", reply.noAnswer(), e.tool.spec.Name)
	const message = "The tool stopped at a step that needs a person's approval, and cannot wait for it."
	e.paused.Store(&Error{Code: CodeInternal, Message: message, Fatal: true, Cause: err})
	return err
}

func forgetInnerPause(ctx context.Context) {
	if e := executionIn(ctx); e != nil {
		e.paused.Store(nil)
	}
}

// Delegate is Run for a handler that has a loop of its own, on a new
// conversation that can be saved. If that run pauses, the handler must return,
// and the outer run pauses too. When it resumes, the handler is called again
// from the top, and Delegate picks up its run where it stopped. A handler can
// call Delegate only once.
func (l Loop) Delegate(ctx context.Context, conv Conversation) (Reply, error) {
	e := executionIn(ctx)
	if e == nil {
		return Reply{}, errors.New("toolgen: Delegate needs the context of a handler; elsewhere use Run")
	}
	if e.delegated.Swap(true) {
		return Reply{}, errors.New("toolgen: a handler can call Delegate only once")
	}
	reply, err := l.runOrResume(ctx, conv, e.resumed)
	if reply.Stop != StopApproval {
		return reply, err
	}
	saved, err := Save(conv, reply)
	if err != nil {
		e.paused.Store(&Error{Code: CodeInternal, Message: internalMessage, Fatal: true, Cause: err})
		return reply, err
	}
	pending := approvalPending()
	pending.Cause = reply.noAnswer()
	pending.waiting = &waitingCall{Inner: saved, InnerCalls: saveCalls(reply.Pending())}
	e.paused.Store(pending)
	return reply, pending
}

func (l Loop) runOrResume(ctx context.Context, conv Conversation, resumed *resumption) (Reply, error) {
	if resumed == nil || resumed.Inner == nil {
		return l.Run(ctx, conv)
	}
	paused, err := Load(conv, resumed.Inner)
	if err != nil {
		return Reply{}, err
	}
	paused.beginPause()
	paused.pause.Answers = resumed.innerAnswers
	return l.Resume(ctx, conv, paused)
}
