package refine

import (
	"encoding/json"
	"slices"
	"strings"
)

// object is a JSON object whose members keep their order and their text. It is
// split by hand, since encoding/json would take most of a refinement's time.
type object []member

type member struct{ name, value string }

// parseObject takes compact, valid JSON. It returns nil for anything but an object.
func parseObject(text string) object {
	if !strings.HasPrefix(text, "{") {
		return nil
	}
	o := make(object, 0, 5)
	for start := 1; start < len(text)-1; {
		nameEnd := stringEnd(text, start)
		end := itemEnd(text, nameEnd)
		o = append(o, member{unquote(text[start:nameEnd]), text[nameEnd+len(":") : end]})
		start = end + 1
	}
	return o
}

// split returns the items of a compact, valid array.
func split(text string) []string {
	var items []string
	for start := 1; start < len(text)-1; {
		end := itemEnd(text, start)
		items = append(items, text[start:end])
		start = end + 1
	}
	return items
}

// itemEnd returns the position of the comma or bracket that ends the item or member which start is in.
func itemEnd(text string, start int) int {
	depth := 0
	for i := start; i < len(text)-1; i++ {
		switch text[i] {
		case '"':
			i = stringEnd(text, i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case ',':
			if depth == 0 {
				return i
			}
		}
	}
	return len(text) - 1
}

// stringEnd returns the position after the string that opens at start.
func stringEnd(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

func (o object) index(name string) int {
	return slices.IndexFunc(o, func(m member) bool { return m.name == name })
}

// get returns a member's JSON, or "".
func (o object) get(name string) string {
	if i := o.index(name); i >= 0 {
		return o[i].value
	}
	return ""
}

// set adds or replaces a member. An empty value removes it.
func (o *object) set(name, value string) {
	switch i := o.index(name); {
	case i >= 0 && value == "":
		*o = slices.Delete(*o, i, i+1)
	case i >= 0:
		(*o)[i].value = value
	case value != "":
		*o = append(*o, member{name, value})
	}
}

func (o object) String() string {
	size := len("{}")
	for _, m := range o {
		size += len(`"":,`) + len(m.name) + len(m.value)
	}
	var text strings.Builder
	text.Grow(size)
	text.WriteByte('{')
	for i, m := range o {
		if i > 0 {
			text.WriteByte(',')
		}
		writeQuoted(&text, m.name)
		text.WriteByte(':')
		text.WriteString(m.value)
	}
	text.WriteByte('}')
	return text.String()
}

func array(items []string) string { return "[" + strings.Join(items, ",") + "]" }

// Quote returns s as a JSON string.
func Quote(s string) string {
	var text strings.Builder
	writeQuoted(&text, s)
	return text.String()
}

func writeQuoted(text *strings.Builder, s string) {
	if isPlain(s) {
		text.WriteByte('"')
		text.WriteString(s)
		text.WriteByte('"')
		return
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	text.WriteString(strings.TrimSuffix(encoded.String(), "\n"))
}

func isPlain(s string) bool {
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

// unquote returns "" for anything but a JSON string.
func unquote(text string) string {
	if len(text) >= 2 && text[0] == '"' && !strings.Contains(text, `\`) {
		return text[1 : len(text)-1]
	}
	var s string
	if text != "" && json.Unmarshal([]byte(text), &s) != nil {
		return ""
	}
	return s
}

func mapped(items []string, f func(string) string) []string {
	converted := make([]string, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}
