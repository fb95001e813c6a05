package schema

import (
	"github.com/invopop/jsonschema"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// resultSchema describes a handler's result.
func resultSchema(r *model.Result) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: r.Type, Format: r.Format, Description: r.Description}
	switch {
	case r.Type == "":
		// A schema without a type makes some clients drop the tool.
		for _, name := range []string{"object", "array", "string", "number", "boolean", "null"} {
			s.AnyOf = append(s.AnyOf, &jsonschema.Schema{Type: name})
		}
		return s
	case r.Fields != nil:
		s.Properties, s.Required = jsonschema.NewProperties(), []string{}
		for _, field := range r.Fields {
			if s.Properties.Set(field.Name, resultSchema(field.Result)); !field.Optional {
				s.Required = append(s.Required, field.Name)
			}
		}
	case r.Type == "array":
		s.Items = resultSchema(r.Elem)
	case r.Type == "object":
		s.AdditionalProperties = resultSchema(r.Elem)
	}
	if r.Nullable {
		return orNull(s)
	}
	return s
}
