package geminitool

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
)

// exchange is the model's last reply, and what Answer made of it.
type exchange struct {
	parts []*genai.Part
	// calls are ours among parts: as the model made them, and then as Answer was given them.
	calls []runtime.Call
	// sent is the length of the history that got the reply.
	sent int
	// written is what Answer put in the history: the reply, and then any results.
	written []*genai.Content
}

func (c *conversation) Answer(results []runtime.Result) error {
	last := c.last
	if last == nil {
		return errors.New("geminitool: there is no reply to answer")
	}
	if len(results) != len(last.calls) {
		return fmt.Errorf("geminitool: got %d results for %d calls", len(results), len(last.calls))
	}
	history := *c.history
	at := min(last.sent, len(history))
	if last.written != nil {
		at = last.find(history)
	}
	if at < 0 {
		return errors.New("geminitool: the history no longer holds the answer to replace")
	}
	contents := last.contents(results)
	*c.history = slices.Concat(history[:at], contents, history[at+len(last.written):])
	last.written = contents
	for i, result := range results {
		last.calls[i].ID, last.calls[i].Arguments = result.Call.ID, result.Call.Arguments
	}
	return nil
}

func (c *conversation) Answered() []runtime.Call {
	if c.last == nil || c.last.find(*c.history) < 0 {
		return nil
	}
	return slices.Clone(c.last.calls)
}

// find returns where the written contents are now, or -1. It compares
// pointers, since two turns without ids can be equal in every field.
func (e *exchange) find(history []*genai.Content) int {
	if e.written == nil {
		return -1
	}
	at := slices.Index(history, e.written[0])
	end := at + len(e.written)
	if at < 0 || end > len(history) || !slices.Equal(history[at:end], e.written) {
		return -1
	}
	return at
}

// answers says whether calls to this function are ours to answer.
func (e *exchange) answers(name string) bool {
	return slices.ContainsFunc(e.calls, func(call runtime.Call) bool { return call.Name == name })
}

// contents returns the reply and its results, as the history should have them.
func (e *exchange) contents(results []runtime.Result) []*genai.Content {
	if len(e.parts) == 0 {
		return nil
	}
	// An endpoint that sends no ids matches by position, and may refuse ours.
	usesIDs := slices.ContainsFunc(e.parts, func(part *genai.Part) bool { return part.FunctionCall != nil && part.FunctionCall.ID != "" })
	results = slices.Clone(results)
	echo := &genai.Content{Role: genai.RoleModel, Parts: slices.Clone(e.parts)}
	next := 0
	for i, part := range e.parts {
		if part.FunctionCall == nil || !e.answers(part.FunctionCall.Name) {
			continue
		}
		call := &results[next].Call
		call.Name = part.FunctionCall.Name
		if !usesIDs {
			call.ID = ""
		}
		echo.Parts[i] = withCall(part, *call)
		next++
	}
	if len(results) == 0 {
		return []*genai.Content{echo}
	}
	answer := Results(results)
	if e.written != nil {
		answer.Parts = e.replaceOurs(e.written[1].Parts, answer.Parts)
	}
	return []*genai.Content{echo, answer}
}

// withCall returns a copy, which leaves the SDK's response as it came.
func withCall(part *genai.Part, call runtime.Call) *genai.Part {
	part = new(*part)
	part.FunctionCall = new(*part.FunctionCall)
	part.FunctionCall.ID = call.ID
	var args map[string]any
	if err := json.Unmarshal([]byte(call.Arguments), &args); err == nil {
		part.FunctionCall.Args = args
	}
	return part
}

// replaceOurs keeps the parts that the user has put among the earlier results.
func (e *exchange) replaceOurs(earlier, ours []*genai.Part) []*genai.Part {
	parts := slices.Clone(earlier)
	for i, part := range parts {
		if len(ours) > 0 && part != nil && part.FunctionResponse != nil && e.answers(part.FunctionResponse.Name) {
			parts[i], ours = ours[0], ours[1:]
		}
	}
	return append(parts, ours...)
}
