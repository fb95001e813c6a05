package runtime

import (
	"context"

	"github.com/toolgen/toolgen/runtime/internal/canon"
)

// Decision is an approver's answer.
type Decision int

const (
	// Deny refuses the call.
	Deny Decision = iota
	// Allow lets the call run.
	Allow
	// Defer leaves the decision to a person. The call does not run and its
	// result has CodeApprovalPending; make it again once they have decided.
	Defer
)

// Approver is the [Option] that decides whether a call to an approve tool may
// run. Without one, such calls are denied. The tool's timeout does not apply
// to it. To tell the model why not, return an [*Error].
type Approver func(context.Context, Request) (Decision, error)

func (a Approver) apply(c *config) { c.approver = a }

func (a *attempt) approve() error {
	c, req := a.tool.config, Request{Call: a.call, Spec: a.tool.spec, Args: a.args}
	if len(c.fallbacks) == 0 {
		return c.approve(a.ctx, req)
	}
	before := canon.Sum(a.args)
	err := c.approve(a.ctx, req)
	a.editedByApprover = canon.Sum(a.args) != before
	return err
}

func (c *config) approve(ctx context.Context, req Request) error {
	if c.approver == nil {
		return &Error{Code: CodeDenied, Message: "This tool needs approval, and nobody is set up to give it. It did not run."}
	}
	var decision Decision
	err := isolated(func() (err error) {
		decision, err = c.approver(ctx, req)
		return err
	})
	switch {
	case ctx.Err() != nil:
		return notStarted(ctx)
	case err != nil:
		return err
	case decision == Allow:
		return nil
	case decision == Defer:
		return &Error{Code: CodeApprovalPending, Message: "The call waits for a person's approval and has not run."}
	}
	return &Error{Code: CodeDenied, Message: "The call was not approved and did not run. Do not repeat it."}
}
