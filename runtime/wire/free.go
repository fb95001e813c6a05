package wire

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// Any decodes a string that holds JSON, or any plain value but a string.
// Numbers are float64, or json.Number from 2^53 up, where that would round.
// T is an empty interface.
func Any[T any](d *Decoder, v *T) {
	d.free(0, "a string that holds JSON", func() { *v, _ = d.value().(T) })
}

// AnyMap is Any for an object.
func AnyMap[M ~map[string]any](d *Decoder, v *M) {
	d.free('{', "a string that holds a JSON object", func() { *v = d.objectValue() })
}

// AnySlice is Any for an array.
func AnySlice[S ~[]any](d *Decoder, v *S) {
	d.free('[', "a string that holds a JSON array", func() { *v = d.arrayValue() })
}

// Raw is Any, but keeps the JSON as text.
func Raw[T ~[]byte](d *Decoder, v *T) {
	d.free(0, "a string that holds JSON", func() {
		start := d.pos
		if d.value(); !d.stopped {
			*v = T(d.text[start:d.pos])
		}
	})
}

// free calls read at the start of the open value, which begins with bracket unless that is 0.
func (d *Decoder) free(bracket byte, want string, read func()) {
	c := d.peek()
	if c != '"' {
		if bracket != 0 && c != bracket {
			d.mismatch(want, true)
			return
		}
		read()
		return
	}
	inner := strings.Trim(d.readString(), jsonSpace)
	switch {
	case d.stopped:
	case bracket != 0 && !strings.HasPrefix(inner, string(bracket)):
		d.fault("must be " + want + d.got(quote(inner)))
	case !json.Valid([]byte(inner)):
		d.fault("must be " + want + `, with text in quotes of its own, such as "\"text\"", and not nested too deeply` + d.got(quote(inner)))
	default:
		d.enter(inner)
		read()
		d.leave()
	}
}

func (d *Decoder) value() any {
	switch d.peek() {
	case '"':
		return d.readString()
	case '{':
		return d.objectValue()
	case '[':
		return d.arrayValue()
	case 't', 'f':
		var b bool
		Bool(d, &b)
		return b
	case 'n':
		d.literal("null")
		return nil
	}
	s := d.readNumber()
	f, err := strconv.ParseFloat(s, 64)
	switch {
	case err != nil:
		d.overflow(s)
	case math.Abs(f) >= 1<<53:
		return json.Number(s)
	}
	return f
}

func (d *Decoder) arrayValue() []any {
	var items []any
	Slice(d, &items, func(d *Decoder, item *any) { *item = d.value() })
	return items
}

func (d *Decoder) objectValue() map[string]any {
	if d.open('{', mapFrame, "an object") == nil {
		return nil
	}
	members := map[string]any{}
	for {
		key, end, ok := d.nextKey()
		if !ok {
			return members
		}
		d.pos = end
		if _, repeated := members[key]; repeated {
			d.fault("appears more than once; send each key once")
		}
		members[key] = d.value()
	}
}

// RawObject decodes any plain object, as text.
func RawObject(d *Decoder, v *json.RawMessage) {
	if d.peek() != '{' {
		d.mismatch("an object", false)
		return
	}
	Raw(d, v)
}
