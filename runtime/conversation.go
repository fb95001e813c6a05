package runtime

import "context"

// Conversation is one provider's API over the user's own request. The adapters
// have one each.
type Conversation interface {
	// Next sends the history and returns the model's reply. It does not change the history.
	Next(context.Context, Turn) (Reply, error)
	// Answer adds the last reply to the history, whole, and then one result for
	// each of its calls. Where a result's Call has another ID or other
	// Arguments than the reply had, the history gets the result's. A second
	// Answer to the same reply replaces the first.
	Answer([]Result) error
}

// Turn is what a [Loop] asks of one request.
type Turn struct {
	Tools  *Toolset
	Choice Choice
}

// Choice says what becomes of the tool choice in the user's request.
type Choice int

const (
	// ChoiceAsSet leaves it as it is.
	ChoiceAsSet Choice = iota
	// ChoiceUnforced lets the model answer without a tool, if it was made to call one.
	ChoiceUnforced
	// ChoiceNone forbids calls. The tools are still sent, since the history refers to them.
	ChoiceNone
)

// Stop says why a model, or a loop, stopped.
type Stop string

// Reasons that a [Conversation] gives.
const (
	StopDone         Stop = "done"          // a final answer
	StopCalls        Stop = "calls"         // the model waits for results
	StopPaused       Stop = "paused"        // the provider wants the history sent again
	StopRefusal      Stop = "refusal"       // the model or a filter refused
	StopCutOff       Stop = "cut_off"       // the reply ran out of tokens
	StopSchemaFailed Stop = "schema_failed" // the provider could not produce a valid call
	StopOther        Stop = "other"         // see Reply.Detail
)

// Reasons that only a [Loop] gives.
const (
	StopTurnLimit Stop = "turn_limit" // the answer was asked for with tools off
	StopApproval  Stop = "approval"   // a call waits for a person; see Loop.Resume
)

// Usage counts tokens. Input includes CachedInput, and Output includes reasoning.
type Usage struct {
	Input, CachedInput, Output int64
}

// Reply is a model's turn. The one that a [Loop] returns is the last, with
// Usage, NotStrict and Turns covering the whole run.
type Reply struct {
	Text  string
	Calls []Call
	Stop  Stop
	// Detail is the provider's own word for Stop, or its explanation.
	Detail string
	Usage  Usage
	// NotStrict names tools that were sent as strict and that the provider says it did not enforce.
	NotStrict []string
	// Sequential says that the user's request turned parallel calls off.
	Sequential bool
	// UsedIDs holds the call ids already in the history.
	UsedIDs []string

	// Results answers Calls. It is set by the loop.
	Results []Result
	// Turns counts requests. It is set by the loop.
	Turns int

	// earlier is what Loop.ToolsFor saw when it chose this turn's tools.
	earlier []Result
}
