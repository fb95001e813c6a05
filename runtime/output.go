package runtime

import "github.com/toolgen/toolgen/runtime/wire"

// Output is the schema and parser of a structured response, as generated for
// a struct marked //toolgen:output.
type Output[T any] struct {
	definition *definition
	broken     error
	decode     func(*wire.Decoder, *T)
}

// Format is an [Output] of any type. Adapters take one.
type Format interface {
	SpecFor(Target) (Spec, error)
}

// GeneratedOutput is for generated code: it joins a manifest to a decoder.
func GeneratedOutput[T any](manifestJSON, name string, decode func(*wire.Decoder, *T)) *Output[T] {
	m := loadManifest(manifestJSON)
	d, err := m.find(m.outputs, name)
	return &Output[T]{d, err, decode}
}

// SpecFor returns the name, the description and, in Parameters, the schema.
func (o *Output[T]) SpecFor(target Target) (Spec, error) {
	if o.broken != nil {
		return Spec{}, o.broken
	}
	return o.definition.specFor(target)
}

// Parse decodes and validates a model's response. Its error is an [*Error].
// Of the options, [Exact], [Limits] and a [Target] apply.
func (o *Output[T]) Parse(text string, options ...Option) (T, error) {
	return o.parse(defaultConfig.with(options), text, decoding{})
}

func (o *Output[T]) parse(c *config, text string, how decoding) (T, error) {
	var value, zero T
	if o.definition != nil && len(o.definition.unsupplied) > 0 {
		return zero, internalError(o.definition.unsuppliedError())
	}
	var p parsed
	c.parse(&p, text, &how, func(d *wire.Decoder) any {
		o.decodeFor(c, d, &value)
		return nil
	})
	if p.err != nil {
		e := asError(p.err)
		if e.Code == CodeInvalidArgs {
			e.Message = "The response does not fit its schema. Correct it and answer again."
		}
		return zero, e
	}
	return value, nil
}
