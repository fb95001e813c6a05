package runtime

// EventKind says what an [Event] reports. Later versions may add kinds.
type EventKind string

// The kinds of event.
const (
	EventText      EventKind = "text"      // Text is a piece of the reply's visible text, never of its reasoning
	EventReasoning EventKind = "reasoning" // Text is a piece of the model's reasoning, or of its summary
	EventCall      EventKind = "call"      // the model has begun a call; Call has its name
	EventArguments EventKind = "arguments" // Text is a piece of a call's arguments
	EventResult    EventKind = "result"    // a call has its Result, and Text is what the model will read
	EventTurnEnd   EventKind = "turn_end"  // Reply is the turn, with its results
)

// Event is something that happens during a run; see [Loop.OnEvent].
type Event struct {
	Kind EventKind
	Text string
	// Turn counts the run's requests from 0, and Index the turn's calls. Together
	// they identify a call, whose ID may be missing until it has its result.
	Turn, Index int
	Call        Call
	Result      *Result
	Reply       *Reply
}
