package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"
)

// object writes a JSON object whose keys keep their order.
type object struct {
	out   *strings.Builder
	begun bool
}

func (o *object) key(name string) {
	if o.begun {
		o.out.WriteByte(',')
	} else {
		o.out.WriteByte('{')
	}
	o.begun = true
	o.out.WriteString(quote(name) + ":")
}

// raw writes a member, unless it is empty.
func (o *object) raw(name, value string) {
	if value != "" {
		o.key(name)
		o.out.WriteString(value)
	}
}

func (o *object) text(name, value string) {
	if value != "" {
		o.raw(name, quote(value))
	}
}

func (o *object) flag(name string, value bool) {
	if value {
		o.raw(name, "true")
	}
}

func (o *object) schema(name string, s *jsonschema.Schema) {
	if s != nil {
		o.key(name)
		writeSchema(o.out, s)
	}
}

func (o *object) end() {
	if !o.begun {
		o.out.WriteByte('{')
	}
	o.out.WriteByte('}')
}

func quote(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return `"` + s + `"`
	}
	return encode(s)
}

// encode takes strings, raw JSON and lists of them, which cannot fail.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n")
}

// JSON returns a schema as compact text.
func JSON(s *jsonschema.Schema) string {
	var out strings.Builder
	writeSchema(&out, s)
	return out.String()
}

// writeSchema stands in for Schema.MarshalJSON, which drops an empty required,
// puts type and description after the properties, and escapes < and >.
func writeSchema(out *strings.Builder, s *jsonschema.Schema) {
	if s == jsonschema.FalseSchema {
		out.WriteString("false")
		return
	}
	o := object{out: out}
	o.text("$ref", s.Ref)
	o.text("type", s.Type)
	o.text("title", s.Title)
	o.text("description", s.Description)
	writeConstraints(&o, s)
	if s.AnyOf != nil {
		o.key("anyOf")
		for i, branch := range s.AnyOf {
			out.WriteByte("[,"[min(i, 1)])
			writeSchema(out, branch)
		}
		out.WriteByte(']')
	}
	o.schema("items", s.Items)
	if s.Properties != nil {
		o.key("properties")
		properties := object{out: out}
		for name, property := range s.Properties.FromOldest() {
			properties.schema(name, property)
		}
		properties.end()
		o.raw("required", encode(s.Required))
	}
	o.schema("propertyNames", s.PropertyNames)
	o.schema("additionalProperties", s.AdditionalProperties)
	for _, name := range slices.Sorted(maps.Keys(s.Extras)) {
		o.raw(name, encode(s.Extras[name]))
	}
	if s.Definitions != nil {
		o.key("$defs")
		defs := object{out: out}
		for _, name := range slices.Sorted(maps.Keys(s.Definitions)) {
			defs.schema(name, s.Definitions[name])
		}
		defs.end()
	}
	o.end()
}

func writeConstraints(o *object, s *jsonschema.Schema) {
	count := func(name string, n *uint64) {
		if n != nil {
			o.raw(name, strconv.FormatUint(*n, 10))
		}
	}
	if s.Enum != nil {
		o.raw("enum", encode(s.Enum))
	}
	o.raw("minimum", string(s.Minimum))
	o.raw("exclusiveMinimum", string(s.ExclusiveMinimum))
	o.raw("maximum", string(s.Maximum))
	o.raw("exclusiveMaximum", string(s.ExclusiveMaximum))
	o.raw("multipleOf", string(s.MultipleOf))
	count("minLength", s.MinLength)
	count("maxLength", s.MaxLength)
	o.text("pattern", s.Pattern)
	o.text("format", s.Format)
	count("minItems", s.MinItems)
	count("maxItems", s.MaxItems)
	o.flag("uniqueItems", s.UniqueItems)
	count("minProperties", s.MinProperties)
	count("maxProperties", s.MaxProperties)
	if s.Default != nil {
		o.raw("default", encode(s.Default))
	}
	if s.Examples != nil {
		o.raw("examples", encode(s.Examples))
	}
}
