package anthropictool

import (
	"encoding/json"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/toolgen/toolgen/runtime"
)

const noCall = -1

// streamedBlock is a content block as far as it has come.
type streamedBlock struct {
	emit      func(runtime.Event)
	blockType string
	call      int // its index in Reply.Calls, or noCall

	members object
	// texts holds the string members that have been extended.
	texts     map[string]*strings.Builder
	input     strings.Builder
	citations []json.RawMessage
	stopped   bool
}

func newStreamedBlock(start *anthropic.ContentBlockUnion, emit func(runtime.Event)) *streamedBlock {
	b := &streamedBlock{
		emit: emit, blockType: start.Type, call: noCall,
		members: objectOf([]byte(start.RawJSON())), texts: map[string]*strings.Builder{},
	}
	for _, citation := range start.Citations {
		b.citations = append(b.citations, json.RawMessage(citation.RawJSON()))
	}
	b.show("text", start.Text)
	b.show("thinking", start.Thinking)
	return b
}

func (b *streamedBlock) extend(event *anthropic.MessageStreamEventUnion) {
	delta := &event.Delta
	switch delta.Type {
	case "text_delta":
		b.extendText("text", delta.Text)
	case "thinking_delta":
		b.extendText("thinking", delta.Thinking)
	case "input_json_delta":
		b.input.WriteString(delta.PartialJSON)
		b.showArguments(delta.PartialJSON)
	case "citations_delta":
		b.citations = append(b.citations, json.RawMessage(delta.Citation.RawJSON()))
	default:
		b.extendAny(objectOf([]byte(event.JSON.Delta.Raw())))
	}
}

// extendAny takes a piece of another kind, such as a signature or a compaction: strings grow, and other values replace.
func (b *streamedBlock) extendAny(delta object) {
	delete(delta, "type")
	for name, value := range delta {
		switch {
		case value[0] == '"':
			b.extendText(name, delta.text(name))
		case string(value) != "null":
			b.members[name] = value
		}
	}
}

func (b *streamedBlock) extendText(member, piece string) {
	text := b.texts[member]
	if text == nil {
		text = &strings.Builder{}
		text.WriteString(b.members.text(member))
		b.texts[member] = text
	}
	text.WriteString(piece)
	b.show(member, piece)
}

func (b *streamedBlock) show(member, piece string) {
	switch {
	case piece == "" || member != b.blockType:
	case member == "text":
		b.emit(runtime.Event{Kind: runtime.EventText, Text: piece})
	case member == "thinking":
		b.emit(runtime.Event{Kind: runtime.EventReasoning, Text: piece})
	}
}

func (b *streamedBlock) showArguments(piece string) {
	if b.call != noCall && piece != "" {
		b.emit(runtime.Event{Kind: runtime.EventArguments, Index: b.call, Text: piece})
	}
}

// stop shows arguments that came whole. Until now, pieces could have replaced them.
func (b *streamedBlock) stop() {
	if !b.stopped && b.input.Len() == 0 {
		b.showArguments(b.arguments())
	}
	b.stopped = true
}

func (b *streamedBlock) arguments() string {
	if b.input.Len() == 0 {
		return string(b.members["input"])
	}
	return b.input.String()
}

func (b *streamedBlock) whole() object {
	for member, text := range b.texts {
		b.members[member] = quoted(text.String())
	}
	if input := []byte(b.input.String()); json.Valid(input) {
		b.members["input"] = input
	}
	if b.citations != nil {
		b.members["citations"], _ = json.Marshal(b.citations) // they were decoded from JSON
	}
	return b.members
}
