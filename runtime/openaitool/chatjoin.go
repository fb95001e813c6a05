package openaitool

import (
	"encoding/json"
	"strings"
)

// deepestJoin bounds the cost of nesting. Below it, a value replaces the one before.
const deepestJoin = 8

// joined is an object that a stream sends in pieces. It needs to know no member, so it loses none.
type joined struct {
	members map[string]*joinedValue
	depth   int
}

// joinedValue uses the field for the kind of JSON that its pieces are.
type joinedValue struct {
	text   *strings.Builder
	items  []*joinedValue
	object *joined
	other  json.RawMessage
	depth  int
}

func (j *joined) add(piece object) {
	if j.members == nil {
		j.members = map[string]*joinedValue{}
	}
	for key, value := range piece {
		if j.members[key] == nil {
			j.members[key] = &joinedValue{depth: j.depth}
		}
		j.members[key].add(key, value)
	}
}

func (j *joined) text(key string) string {
	if member := j.members[key]; member != nil && member.text != nil {
		return member.text.String()
	}
	return ""
}

func (j *joined) object() object {
	whole := object{}
	for key, member := range j.members {
		whole[key] = member.raw()
	}
	return whole
}

func (v *joinedValue) add(key string, piece json.RawMessage) {
	if v.depth >= deepestJoin {
		v.other = piece
		return
	}
	switch piece[0] {
	case '"':
		var text string
		_ = json.Unmarshal(piece, &text) // the chunk was valid
		v.addText(key, text)
	case '[':
		v.addItems(key, piece)
	case '{':
		if v.object == nil {
			v.object = &joined{depth: v.depth + 1}
		}
		v.object.add(objectOf(piece))
	default:
		if v.other == nil || string(piece) != "null" {
			v.other = piece
		}
	}
}

func (v *joinedValue) addText(key, text string) {
	if len(v.items) > 0 {
		// Mistral begins its content as a list of parts, and goes on with strings.
		if text != "" {
			v.addItem(key, textPart(text))
		}
		return
	}
	if v.text == nil {
		v.text = &strings.Builder{}
	}
	switch key {
	case "role", "id", "type", "format", "name":
		if v.text.Len() == 0 {
			v.text.WriteString(text)
		}
	case "content", "refusal", "reasoning", "reasoning_content", "reasoning_text", "thinking", "text", "summary",
		"transcript", "arguments", "input":
		v.text.WriteString(text)
	default:
		// An unknown string may be a label or a signature that each piece repeats.
		if v.text.String() != text {
			v.text.WriteString(text)
		}
	}
}

func textPart(text string) json.RawMessage {
	part := object{}
	part.set("type", "text")
	part.set("text", text)
	return part.raw()
}

func (v *joinedValue) addItems(key string, list json.RawMessage) {
	var items []json.RawMessage
	_ = json.Unmarshal(list, &items) // the chunk was valid
	if v.other == nil {
		v.other = json.RawMessage("[]")
	}
	if len(items) > 0 && v.text != nil && v.text.Len() > 0 {
		v.addItem(key, textPart(v.text.String()))
		v.text = nil
	}
	for _, item := range items {
		v.addItem(key, item)
	}
}

func (v *joinedValue) addItem(key string, item json.RawMessage) {
	part := objectOf(item)
	switch part.text("type") {
	case "text", "thinking", "reasoning", "reasoning.text", "reasoning.summary", "summary_text":
		if len(v.items) == 0 || !v.items[len(v.items)-1].goesOnWith(part) {
			v.items = append(v.items, &joinedValue{depth: v.depth})
		}
		v.items[len(v.items)-1].add(key, item)
	default:
		v.items = append(v.items, &joinedValue{other: item})
	}
}

// goesOnWith reports whether part is a piece of the same text. A signature ends the text that it signs.
func (v *joinedValue) goesOnWith(part object) bool {
	if v.object == nil || v.object.text("type") != part.text("type") {
		return false
	}
	for _, key := range []string{"index", "id", "signature"} {
		member := v.object.members[key]
		if member != nil && !isBlank(member.raw()) && !isBlank(part[key]) && string(member.raw()) != string(part[key]) {
			return false
		}
	}
	return v.object.text("signature") == "" || !isBlank(part["signature"])
}

func (v *joinedValue) raw() json.RawMessage {
	var value any = v.other
	switch {
	case len(v.items) > 0:
		var items []json.RawMessage
		for _, item := range v.items {
			items = append(items, item.raw())
		}
		value = items
	case v.object != nil:
		value = v.object.object()
	case v.text != nil:
		value = v.text.String()
	}
	text, _ := json.Marshal(value) // every piece has been decoded
	return text
}
