package runtime

import (
	"cmp"

	"github.com/toolgen/toolgen/runtime/wire"
)

// takesOpenValues reports whether the target is offered the definition's open values as they are, and not inside strings.
func (d *definition) takesOpenValues(target Target) bool {
	if !d.entry.Open {
		return false
	}
	rules := d.rulesOf(cmp.Or(target, OpenAI))
	return rules != nil && rules.TakesOpenValues
}

// decoder returns the function that decodes the tool's arguments, in the form that its calls come in.
func (t *tool) decoder() func(*wire.Decoder) any {
	if !t.takesOpenValues(t.config.target) {
		return t.binding.Decode
	}
	return func(d *wire.Decoder) any {
		d.TakeOpenValues()
		return t.binding.Decode(d)
	}
}

func (o *Output[T]) decodeFor(c *config, d *wire.Decoder, value *T) {
	if o.definition != nil && o.definition.takesOpenValues(c.target) {
		d.TakeOpenValues()
	}
	o.decode(d, value)
}
