package schema

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolgen/toolgen/generator/internal/model"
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
		if values[i] = value; k.text {
			values[i] = quote(value)
		}
	}
	return values
}

func (k keyword) json() string {
	if k.name == "enum" || k.name == "examples" {
		return "[" + strings.Join(k.jsonValues(), ",") + "]"
	}
	return k.jsonValues()[0]
}

// keywordsOf lists t's rules. The type's own bounds count where no rule is tighter.
func keywordsOf(t *model.Type) []keyword {
	var list []keyword
	add := func(name, value string, text bool) {
		if value != "" {
			list = append(list, keyword{name, []string{value}, text})
		}
	}
	count := func(name string, n *int) {
		if n != nil {
			add(name, strconv.Itoa(*n), false)
		}
	}
	r := t.Rules
	if r.Enum != nil {
		list = append(list, keyword{"enum", r.Enum, t.Kind == model.String})
	} else {
		if r.Minimum == "" && r.ExclusiveMinimum == "" {
			r.Minimum = t.Least
		}
		if r.Maximum == "" && r.ExclusiveMaximum == "" {
			r.Maximum = t.Most
		}
	}
	if t.Kind == model.Array {
		r.MinItems, r.MaxItems = new(int(t.Len)), new(int(t.Len))
	}
	isDuration := t.Kind == model.Known
	add("minimum", r.Minimum, isDuration)
	add("exclusiveMinimum", r.ExclusiveMinimum, isDuration)
	add("maximum", r.Maximum, isDuration)
	add("exclusiveMaximum", r.ExclusiveMaximum, isDuration)
	add("multipleOf", r.MultipleOf, false)
	count("minLength", r.MinLength)
	count("maxLength", r.MaxLength)
	add("pattern", r.Pattern, true)
	add("format", r.Format, true)
	count("minItems", r.MinItems)
	count("maxItems", r.MaxItems)
	count("minProperties", r.MinProperties)
	count("maxProperties", r.MaxProperties)
	if r.UniqueItems {
		add("uniqueItems", "true", false)
	}
	return list
}

func (k keyword) setOn(s *jsonschema.Schema) {
	value := k.values[0]
	numbers := map[string]*json.Number{
		"minimum": &s.Minimum, "maximum": &s.Maximum, "multipleOf": &s.MultipleOf,
		"exclusiveMinimum": &s.ExclusiveMinimum, "exclusiveMaximum": &s.ExclusiveMaximum,
	}
	counts := map[string]**uint64{
		"minLength": &s.MinLength, "maxLength": &s.MaxLength, "minItems": &s.MinItems, "maxItems": &s.MaxItems,
		"minProperties": &s.MinProperties, "maxProperties": &s.MaxProperties,
	}
	var list []any
	for _, item := range k.jsonValues() {
		list = append(list, json.RawMessage(item))
	}
	switch {
	case numbers[k.name] != nil:
		*numbers[k.name] = json.Number(value)
	case counts[k.name] != nil:
		n, _ := strconv.ParseUint(value, 10, 64) // keywordsOf has formatted it
		*counts[k.name] = &n
	case k.name == "pattern":
		s.Pattern = value
	case k.name == "format":
		s.Format = value
	case k.name == "uniqueItems":
		s.UniqueItems = true
	case k.name == "enum":
		s.Enum = list
	case k.name == "examples":
		s.Examples = list
	case k.name == "default":
		s.Default = list[0]
	}
}

var wordings = map[string]string{
	"enum": "One of: _.", "default": "Default: _.", "examples": "For example: _.",
	"minimum": "At least _.", "maximum": "At most _.", "exclusiveMinimum": "Greater than _.", "exclusiveMaximum": "Less than _.",
	"multipleOf": "A multiple of _.", "pattern": "Must match `_`.", "format": "Format: _.",
	"minLength": "At least _ character(s).", "maxLength": "At most _ character(s).",
	"minItems": "At least _ item(s).", "maxItems": "At most _ item(s).", "uniqueItems": "No item may repeat.",
	"minProperties": "At least _ key(s).", "maxProperties": "At most _ key(s).",
}

// sentence says in a description what the keyword would have said in the schema.
func (k keyword) sentence() string {
	values, plural := k.values, "s"
	if k.name == "enum" {
		values = k.jsonValues()
	}
	if values[0] == "1" {
		plural = ""
	}
	return strings.Replace(strings.Replace(wordings[k.name], "(s)", plural, 1), "_", strings.Join(values, ", "), 1)
}
