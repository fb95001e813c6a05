package schema

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolgen/toolgen/generator/internal/constraint"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/pattern"
)

// keyword is one constraint or annotation, before a target has kept or moved it.
type keyword struct {
	name string
	// values has one element, but for enum and examples.
	values []string
	// text says that the values are strings. Otherwise they are JSON.
	text bool
}

// jsonValues returns the values as JSON.
func (k keyword) jsonValues() []string {
	values := make([]string, len(k.values))
	for i, value := range k.values {
		values[i] = value
		if k.text {
			values[i] = quote(value)
		}
	}
	return values
}

func (k keyword) json() string {
	if k.name == constraint.Enum || k.name == "examples" {
		return "[" + strings.Join(k.jsonValues(), ",") + "]"
	}
	return k.jsonValues()[0]
}

// keywordsOf lists t's rules. The type's own bounds count where no rule is tighter.
func keywordsOf(t *model.Type) []keyword {
	r := t.Rules
	if r.Enum == nil && r.Minimum == "" && r.ExclusiveMinimum == "" {
		r.Minimum = t.Least
	}
	if r.Enum == nil && r.Maximum == "" && r.ExclusiveMaximum == "" {
		r.Maximum = t.Most
	}
	if t.Kind == model.Array {
		r.MinItems, r.MaxItems = new(int(t.Len)), new(int(t.Len))
	}
	var list []keyword
	for _, check := range constraint.Lower(t.Shape(), r) {
		k := keyword{check.Name, check.Values, check.IsText}
		if k.name == constraint.Enum {
			// The members say the most, so a description gives them first.
			list = slices.Insert(list, 0, k)
		} else {
			list = append(list, k)
		}
	}
	return list
}

// isWordsOnly reports whether JSON Schema has no way to say the rule.
func (k keyword) isWordsOnly() bool {
	row := constraint.Named(k.name)
	return row != nil && row.WordsOnly
}

// respelt returns k as other engines must be given it. A description has a pattern as its author wrote it.
func (k keyword) respelt() keyword {
	if k.name == "pattern" {
		k.values = []string{pattern.Respell(k.values[0])}
	}
	return k
}

func (k keyword) setOn(s *jsonschema.Schema) {
	var list []any
	for _, item := range k.jsonValues() {
		list = append(list, json.RawMessage(item))
	}
	// The library finds a keyword's field by itself, but would round the large numbers of the three that hold any value.
	switch k.name {
	case constraint.Enum:
		s.Enum = list
	case "examples":
		s.Examples = list
	case "default":
		s.Default = list[0]
	default:
		_ = s.UnmarshalJSON([]byte("{" + quote(k.name) + ":" + k.json() + "}")) // the model has checked the value
	}
}

// annotationSentences words the keywords that constrain nothing.
var annotationSentences = map[string]string{"default": "Default: _.", "examples": "For example: _."}

// sentence says in a description what the keyword would have said in the schema.
func (k keyword) sentence() string {
	wording := annotationSentences[k.name]
	if row := constraint.Named(k.name); row != nil {
		wording = row.Sentence
	}
	values, plural := k.values, "s"
	if k.name == constraint.Enum {
		values = k.jsonValues()
	}
	if values[0] == "1" {
		plural = ""
	}
	wording = strings.Replace(wording, "(s)", plural, 1)
	return strings.Replace(wording, "_", strings.Join(values, ", "), 1)
}
