package schema

import (
	"encoding/json"

	"github.com/invopop/jsonschema"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// outputSchema returns nil unless the handler returns JSON of a known shape.
func outputSchema(t *model.Tool) json.RawMessage {
	if t.DescribeResult == nil {
		return nil
	}
	r := t.DescribeResult()
	if r.Type == "" {
		return nil
	}
	if r.Fields != nil {
		// mcptool reports a nil pointer as "nothing found", so that the schema's root can be the struct.
		r.Nullable = false
	}
	return json.RawMessage(JSON(resultSchema(r)))
}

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
			s.Properties.Set(field.Name, resultSchema(field.Result))
			if !field.Optional {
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
