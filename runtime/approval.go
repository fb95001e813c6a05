package runtime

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
