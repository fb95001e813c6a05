package runtime

import "context"

// Attach gives the running call's result a value for the program, such as a
// diff for the screen, as [Result.Attachment]. It is not sent, logged or stored.
// A second value replaces the first. Outside a handler or middleware it does nothing.
func Attach(ctx context.Context, value any) {
	if e := executionIn(ctx); e != nil {
		e.attachment.Store(&value)
	}
}

// EndRun makes the running call, if it succeeds, end its [Loop] with [StopEnded]
// once the turn's other calls have their results. Outside a handler or middleware it does nothing.
func EndRun(ctx context.Context) {
	if e := executionIn(ctx); e != nil {
		e.endsRun.Store(true)
	}
}

func (e *execution) attached() any {
	if value := e.attachment.Load(); value != nil {
		return *value
	}
	return nil
}

// hasEndedRun reports whether this run called EndRun, or the one that it replays did.
func (e *execution) hasEndedRun() bool {
	stored := e.stored.Load()
	return e.endsRun.Load() || stored != nil && stored.EndsRun
}

func endsRun(result Result) bool { return result.EndsRun }
