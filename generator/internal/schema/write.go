package schema

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolgen/toolgen/generator/internal/constraint"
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

func (o *object) schema(name string, s *jsonschema.Schema) {
	if s != nil {
		o.key(name)
		writeSchema(o.out, s)
	}
}

func (o *object) schemas(name string, list []*jsonschema.Schema) {
	if list == nil {
		return
	}
	o.key(name)
	o.out.WriteByte('[')
	for i, s := range list {
		if i > 0 {
			o.out.WriteByte(',')
		}
		writeSchema(o.out, s)
	}
	o.out.WriteByte(']')
}

func (o *object) end() {
	if !o.begun {
		o.out.WriteByte('{')
	}
	o.out.WriteByte('}')
}

// quote returns s as a JSON string. Plain ASCII, the usual case, needs no encoder.
func quote(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return `"` + s + `"`
	}
	return encode(s)
}

// encode cannot fail on what it is given: strings, and numbers and raw JSON that the model has checked.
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

// writeSchema lays out what Schema.MarshalJSON cannot: that drops an empty required, which strict modes
// ask for, puts type and description after the properties, where a model reads them last, and escapes < and >.
func writeSchema(out *strings.Builder, s *jsonschema.Schema) {
	if s == jsonschema.FalseSchema {
		out.WriteString("false")
		return
	}
	o := object{out: out}
	keywords := plainKeywords(s)
	for _, name := range slices.SortedFunc(maps.Keys(keywords), inKeywordOrder) {
		o.raw(name, string(keywords[name]))
	}
	o.schemas("anyOf", s.AnyOf)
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

// plainKeywords has the library spell every keyword of s but those that writeSchema lays out itself.
func plainKeywords(s *jsonschema.Schema) map[string]json.RawMessage {
	// Without its MarshalJSON, the struct is encoded by its tags, and < and > stay as they are.
	type withoutMethods jsonschema.Schema
	plain := withoutMethods(*s)
	plain.AnyOf, plain.Items, plain.Definitions = nil, nil, nil
	plain.Properties, plain.Required, plain.PropertyNames, plain.AdditionalProperties = nil, nil, nil, nil
	var keywords map[string]json.RawMessage
	_ = json.Unmarshal([]byte(encode(&plain)), &keywords) // it has just been encoded
	return keywords
}

// keywordOrder says what a value is, then what it must obey, and last what it might be.
var keywordOrder = func() []string {
	names := []string{"$ref", "type", "title", "description", constraint.Enum}
	for _, k := range constraint.Keywords {
		names = append(names, k.Name)
	}
	return append(names, "default", "examples")
}()

func inKeywordOrder(a, b string) int {
	return cmp.Or(slices.Index(keywordOrder, a)-slices.Index(keywordOrder, b), strings.Compare(a, b))
}
