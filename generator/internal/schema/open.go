package schema

import (
	"encoding/json"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// anyValue describes a value with no schema. A schema with no keyword at all would be written as true, which some clients refuse.
const anyValue = "Any JSON value."

// isOpen reports whether the target takes t as it is, where a strict schema needs a string that holds its JSON.
func (f *form) isOpen(t *model.Type) bool { return t.Kind == model.Free && f.target.TakesOpenValues }

func (f *form) openShape(t *model.Type) *jsonschema.Schema {
	f.hasOpenValues = true
	if t.Known.OpenType == "array" {
		return &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{Description: anyValue}}
	}
	return &jsonschema.Schema{Type: t.Known.OpenType}
}

// openHint is t's hint without the advice on strings.
func openHint(t *model.Type) string {
	hint := strings.TrimPrefix(t.Hint, t.Known.StringHint)
	if t.Known.OpenType == "" {
		return anyValue + hint
	}
	return hint
}

// unwrapped returns a default or an example of t, which the model keeps in the strict form, with its open values as they are.
func unwrapped(t *model.Type, text string) string {
	switch form := t.Form(); form.Kind {
	case model.Free:
		var inner string
		if json.Unmarshal([]byte(text), &inner) == nil && json.Valid([]byte(inner)) {
			return inner
		}
	case model.Slice, model.Array:
		var items []json.RawMessage
		if form.Innermost().Kind == model.Free && json.Unmarshal([]byte(text), &items) == nil {
			var converted []string
			for _, item := range items {
				converted = append(converted, unwrapped(form.Elem, string(item)))
			}
			return "[" + strings.Join(converted, ",") + "]"
		}
	default:
	}
	return text
}

// written returns defaults or examples of t as the target takes them.
func (f *form) written(t *model.Type, values ...string) []string {
	if !f.target.TakesOpenValues {
		return values
	}
	var converted []string
	for _, value := range values {
		converted = append(converted, unwrapped(t, value))
	}
	return converted
}
