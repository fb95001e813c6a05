package runtime

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/toolgen/toolgen/runtime/wire"
)

// ErrNoAnswer is wrapped by the error of a [Loop] whose model stopped without
// a final answer, or that waits for an approval. Reply.Stop says which.
var ErrNoAnswer = errors.New("toolgen: no final answer")

const defaultMaxTurns = 8

// Loop lets a model call tools until it has an answer.
type Loop struct {
	Tools *Toolset
	// ToolsFor, if set, chooses the tools of each turn, counted from 0. A nil
	// result means Tools. Changing tools costs the provider's prompt cache, and
	// some models refuse their earlier thinking blocks afterwards.
	ToolsFor func(turn int, last []Result) *Toolset
	// MaxTurns is how many requests may call tools; the default is 8. One more
	// request then asks for an answer with tools off.
	MaxTurns int
	// OnEvent, if set, has requests streamed and is told what happens, in
	// order. It is never called concurrently, nor after the run has returned.
	OnEvent func(Event)
}

// Run sends the conversation and answers the model's calls, turn by turn.
// However it returns, each call in the history has exactly one result, so the
// conversation can go on.
func (l Loop) Run(ctx context.Context, conv Conversation) (Reply, error) {
	return l.run(ctx, conv, Reply{})
}

// Resume continues a run that returned paused with [StopApproval], on the same
// conversation. The approver is asked again about the calls that wait; the
// turn's other calls keep their results.
func (l Loop) Resume(ctx context.Context, conv Conversation, paused Reply) (Reply, error) {
	var waiting []int
	var calls []Call
	for i, result := range paused.Results {
		if result.Code() == CodeApprovalPending {
			waiting = append(waiting, i)
			calls = append(calls, paused.Calls[i])
		}
	}
	if paused.Stop != StopApproval || waiting == nil {
		return paused, errors.New("toolgen: no call of this reply waits for approval; use Run")
	}
	// Results is changed in place, so that one pause cannot be resumed twice.
	for i, result := range callAll(ctx, l.tools(paused.Turns-1, paused.earlier), calls, paused.Sequential) {
		paused.Results[waiting[i]] = result
	}
	paused.Stop = StopCalls
	if err := answer(ctx, conv, &paused); err != nil {
		return paused, err
	}
	return l.run(ctx, conv, paused)
}

func (l Loop) tools(turn int, last []Result) *Toolset {
	var chosen *Toolset
	if l.ToolsFor != nil {
		chosen = l.ToolsFor(turn, last)
	}
	return cmp.Or(chosen, l.Tools, &Toolset{})
}

func (l Loop) run(ctx context.Context, conv Conversation, last Reply) (Reply, error) {
	usedIDs := map[string]bool{}
	for {
		turn := Turn{Tools: l.tools(last.Turns, last.Results)}
		switch {
		case last.Turns >= cmp.Or(max(l.MaxTurns, 0), defaultMaxTurns):
			turn.Choice = ChoiceNone
		case last.Turns > 0:
			turn.Choice = ChoiceUnforced
		}
		reply, err := conv.Next(ctx, turn)
		if err != nil {
			return last, err
		}
		logTurn(ctx, turn, reply, last)
		reply.carryOver(last)
		reply.mendIDs(usedIDs)
		if done, err := settleTurn(ctx, conv, turn, &reply); done || err != nil {
			return reply, err
		}
		last = reply
	}
}

// settleTurn reads the stop reason before anything runs.
func settleTurn(ctx context.Context, conv Conversation, turn Turn, reply *Reply) (done bool, err error) {
	final := turn.Choice == ChoiceNone
	if reply.Stop == StopCalls && len(reply.Calls) == 0 {
		reply.Stop = StopDone
	}
	switch {
	case reply.Stop == StopSchemaFailed:
		// Providers ask that such a turn be discarded.
		return true, reply.noAnswer()
	case reply.Stop == StopCalls && !final:
		reply.Results = callAll(ctx, turn.Tools, reply.Calls, reply.Sequential)
		return false, answer(ctx, conv, reply)
	}
	reply.Results = notRun(reply.Calls, reply.Stop)
	if err := conv.Answer(forHistory(reply.Results)); err != nil {
		return true, err
	}
	stop := reply.Stop
	if final && (stop == StopDone || stop == StopCalls || stop == StopPaused) {
		reply.Stop = StopTurnLimit
	}
	switch {
	case stop == StopDone:
		return true, nil
	case stop == StopPaused && !final:
		return false, nil
	}
	return true, reply.noAnswer()
}

func callAll(ctx context.Context, tools *Toolset, calls []Call, sequential bool) []Result {
	if sequential {
		tools = tools.With(Limits{Concurrency: 1})
	}
	return tools.CallAll(ctx, calls)
}

// answer records the results, and returns what keeps the loop from going on.
func answer(ctx context.Context, conv Conversation, reply *Reply) error {
	if err := cmp.Or(conv.Answer(forHistory(reply.Results)), ctx.Err()); err != nil {
		return err
	}
	for _, result := range reply.Results {
		if result.Err != nil && asError(result.Err).Fatal {
			return fmt.Errorf("toolgen: tool %q ended the run: %w", result.Call.Name, result.Err)
		}
	}
	if slices.ContainsFunc(reply.Results, func(r Result) bool { return r.Code() == CodeApprovalPending }) {
		reply.Stop = StopApproval
		return reply.noAnswer()
	}
	return nil
}

func (r *Reply) noAnswer() error {
	if r.Detail != "" && r.Stop != StopApproval {
		return fmt.Errorf("%w: %s (%q)", ErrNoAnswer, r.Stop, r.Detail)
	}
	return fmt.Errorf("%w: %s", ErrNoAnswer, r.Stop)
}

func (r *Reply) carryOver(last Reply) {
	r.Turns, r.earlier = last.Turns+1, last.Results
	r.Usage.Input += last.Usage.Input
	r.Usage.CachedInput += last.Usage.CachedInput
	r.Usage.Output += last.Usage.Output
	r.NotStrict = slices.Compact(slices.Sorted(slices.Values(slices.Concat(last.NotStrict, r.NotStrict))))
}

func (r *Reply) mendIDs(used map[string]bool) {
	// Nine letters and digits is the one form that every known server takes.
	const idLength = 9
	for _, id := range r.UsedIDs {
		used[id] = true
	}
	r.Calls = slices.Clone(r.Calls)
	for i := range r.Calls {
		id := &r.Calls[i].ID
		for *id == "" || used[*id] {
			*id = rand.Text()[:idLength]
		}
		used[*id] = true
	}
}

func notRun(calls []Call, stop Stop) []Result {
	why := "the reply that held it ended with " + string(stop) + "."
	switch stop {
	case StopCutOff:
		why = "the reply was cut off. Send the whole call again, shorter if you can."
	case StopCalls:
		why = "the limit of turns is reached. Answer with what you have."
	}
	var results []Result
	for _, call := range calls {
		results = append(results, Result{Call: call, Err: &Error{Code: CodeCanceled, Message: "The call did not run: " + why}})
	}
	return results
}

// forHistory gives each call arguments that are one JSON object, since
// anything else fails every later request.
func forHistory(results []Result) []Result {
	results = slices.Clone(results)
	for i := range results {
		results[i].Call.Arguments = asObject(results[i].Call.Arguments)
	}
	return results
}

// asObject returns the JSON object in arguments, repaired if need be, or else an empty one.
func asObject(arguments string) string {
	var object json.RawMessage
	_, report := wire.Decode(arguments, wire.Options{MaxDepth: deepestLimit}, func(d *wire.Decoder) any {
		wire.RawObject(d, &object)
		return nil
	})
	if report != nil && len(report.Issues) > 0 {
		return "{}"
	}
	return string(object)
}

func logTurn(ctx context.Context, turn Turn, reply, last Reply) {
	c := turn.Tools.config()
	if len(reply.NotStrict) > 0 && len(last.NotStrict) == 0 {
		c.logAttrs(ctx, slog.LevelWarn, "the provider does not enforce these tools' schemas", slog.Any("tools", reply.NotStrict))
	}
	if c.logger == nil {
		return
	}
	var chosen []string
	for _, call := range reply.Calls {
		chosen = append(chosen, call.Name)
	}
	c.logAttrs(ctx, slog.LevelInfo, "model turn",
		slog.Int("turn", last.Turns), slog.String("stop", string(reply.Stop)),
		slog.Any("offered", turn.Tools.offeredNames()), slog.Any("chosen", chosen),
		slog.Int64("input_tokens", reply.Usage.Input), slog.Int64("output_tokens", reply.Usage.Output))
}
