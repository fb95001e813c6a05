package openaitool

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// streamedCalls assembles tool calls. Servers leave out, repeat and reuse both
// the index and the id, so neither says alone which call a piece belongs to.
type streamedCalls struct {
	owners        toolOwners
	emit          func(runtime.Event)
	list          []*streamedCall
	byIndex, byID map[string]*streamedCall
	// The first placed calls of the list have been given to their owners, and ours of them to the toolset.
	placed, ours int
}

type streamedCall struct {
	id, name  string
	arguments streamedArguments
	// members and function hold all else.
	members, function joined
	// position is the call's index in the message, and place that in Reply.Calls, once inReply is set.
	position, place    int
	inReply, announced bool
	emitted            int
	// namedAgain says that the name came again after the arguments, which may head another call.
	namedAgain bool
}

// callPiece is one item of a delta's tool_calls.
type callPiece struct {
	runtime.Call
	index string
}

func newStreamedCalls(owners toolOwners, emit func(runtime.Event)) *streamedCalls {
	return &streamedCalls{owners: owners, emit: emit, byIndex: map[string]*streamedCall{}, byID: map[string]*streamedCall{}}
}

func (s *streamedCalls) add(items []object) {
	for _, item := range items {
		function := item.child("function")
		piece := callPiece{index: textOrJSON(item, "index")}
		piece.ID, piece.Name, piece.Arguments = textOrJSON(item, "id"), function.text("name"), textOrJSON(function, "arguments")
		call := s.continuedBy(piece, item["custom"] != nil)
		if call != nil && call.namedAgain && piece.Name == "" && call.isFollowedBy(piece) {
			piece.Name, call = call.name, nil
		}
		if call == nil && piece.Call == (runtime.Call{}) && item["custom"] == nil {
			continue
		}
		if call == nil {
			call = &streamedCall{position: len(s.list)}
			s.list = append(s.list, call)
		}
		s.byIndex[piece.index], s.byID[piece.ID] = call, call
		call.id = cmp.Or(call.id, piece.ID)
		call.namedAgain = piece.Name != "" && piece.Arguments == "" && call.arguments.closed()
		call.addName(piece.Name)
		call.arguments.add(piece.Arguments)
		for _, key := range []string{"index", "id", "function"} {
			delete(item, key)
		}
		delete(function, "name")
		delete(function, "arguments")
		call.members.add(item)
		call.function.add(function)

		// A name that no tool has may be only the start of one.
		_, known := s.owners[call.name]
		if known || call.name != "" && piece.Arguments != "" {
			s.report(call, call.arguments.certain())
		}
	}
}

// continuedBy returns the call that a piece belongs to, or nil if it begins one.
func (s *streamedCalls) continuedBy(piece callPiece, custom bool) *streamedCall {
	if len(s.list) == 0 {
		return nil
	}
	latest := s.list[len(s.list)-1]
	call := latest
	if piece.index != "" {
		call = s.byIndex[piece.index]
	}
	if same := s.byID[piece.ID]; piece.ID != "" && same != nil && (call == nil || call.id != piece.ID) {
		repeats := piece.Name == same.name && same.arguments.repeatedBy(piece.Arguments)
		if piece.Name == "" || repeats || piece.index == "" {
			call = same
		}
	}
	newID := call != nil && piece.ID != "" && call.id != "" && piece.ID != call.id
	switch {
	case call == nil && piece.ID == "" && piece.Name == "" && !custom && latest.name != "" && !latest.arguments.closed():
		// Some servers count pieces, not calls.
		return latest
	case call == nil, custom && newID:
		return nil
	case piece.Name == "" && newID && call.arguments.closed() && piece.Arguments != "":
		return nil
	case piece.Name == "" || call.name == "":
		return call
	case piece.Name != call.name:
		_, known := s.owners[call.name]
		if newID || known || call.arguments.text.Len() > 0 {
			return nil
		}
		return call
	case newID && !call.arguments.closed() && (call.arguments.text.Len() > 0 || piece.Arguments != ""):
		// Some servers make up an id for each piece.
		return call
	case newID, call.arguments.closed() && call.isFollowedBy(piece):
		return nil
	}
	return call
}

// isFollowedBy reports whether a piece that has a finished call's name begins another call.
func (c *streamedCall) isFollowedBy(piece callPiece) bool {
	if !strings.HasPrefix(strings.TrimSpace(piece.Arguments), "{") {
		return false
	}
	if piece.ID == "" && piece.index == "" {
		return true
	}
	heldThePlace := c.arguments.text.String() == "{}" && piece.ID != ""
	return !heldThePlace && piece.Arguments != "{}" && !c.arguments.repeatedBy(piece.Arguments)
}

// addName takes a name that is repeated, or that comes in pieces.
func (c *streamedCall) addName(piece string) {
	if strings.HasPrefix(piece, c.name) {
		c.name = piece
	} else {
		c.name += piece
	}
}

// report emits what is new of a call, if it is the toolset's.
func (s *streamedCalls) report(call *streamedCall, arguments string) {
	if !call.announced {
		for ; s.placed <= call.position; s.placed++ {
			if next := s.list[s.placed]; s.owners.ours(next.object("")) {
				next.place, next.inReply = s.ours, true
				s.ours++
			}
		}
		call.announced = true
		if call.inReply {
			s.emit(runtime.Event{Kind: runtime.EventCall, Index: call.place, Call: runtime.Call{ID: call.id, Name: call.name}})
		}
	}
	if call.inReply && len(arguments) > call.emitted {
		s.emit(runtime.Event{Kind: runtime.EventArguments, Index: call.place, Text: arguments[call.emitted:]})
		call.emitted = len(arguments)
	}
}

// whole reports whether no call's arguments can have been cut short.
func (s *streamedCalls) whole() bool {
	return !slices.ContainsFunc(s.list, func(call *streamedCall) bool { return !json.Valid([]byte(call.arguments.final())) })
}

func (s *streamedCalls) finish() []object {
	var calls []object
	for _, call := range s.list {
		arguments := call.arguments.final()
		s.report(call, arguments)
		calls = append(calls, call.object(arguments))
	}
	return calls
}

func (c *streamedCall) object(arguments string) object {
	call := c.members.object()
	call.set("id", c.id)
	if call.text("type") != "custom" {
		function := c.function.object()
		function.set("name", c.name)
		function.set("arguments", arguments)
		call.set("type", "function")
		call["function"] = function.raw()
	}
	return call
}
