package wire

import (
	"slices"
	"strconv"
	"strings"
)

// Field describes a property of an object.
type Field struct {
	Name string
	// Default is the JSON that is decoded if the property is null or absent.
	Default string
	// Optional lets the property be null or absent.
	Optional bool
	// FreeText says that the string "null" could be meant as a value.
	FreeText bool
	// Secret keeps the value out of reports.
	Secret bool
}

type mark uint8

const (
	absent mark = iota
	null
	given
)

type frameKind uint8

const (
	objectFrame  frameKind = iota // a closed object: at indexes fields
	arrayFrame                    // at counts items
	mapFrame                      // an open object: key is the current one
	refusedFrame                  // stands for a value that was no object
)

// frame is the state of one open container.
type frame struct {
	fields  []Field
	key     string
	variant discriminator
	at      int
	// marks is where this object's entries start in Decoder.marks.
	marks int
	// settled counts the fields that need nothing more at the object's end.
	settled int
	// secretStart is where the secret value that is being read began, or 0.
	secretStart int
	kind        frameKind
	started     bool
	inString    bool
	// substituted says that the current value is not from the call's text.
	substituted bool
	// ended says that the closing brace has been read and defaults remain.
	ended bool
}

// Object starts on an object with these fields. Call Next until it returns false.
func (d *Decoder) Object(fields []Field) {
	f := d.open('{', objectFrame, "an object")
	if f == nil {
		d.frames = append(d.frames, frame{kind: refusedFrame, at: -1, ended: true})
		f = &d.frames[len(d.frames)-1]
	}
	f.fields, f.marks = fields, len(d.marks)
	if d.variant.key != "" {
		f.variant, d.variant = d.variant, discriminator{}
	}
	d.marks = slices.Grow(d.marks, len(fields))[:len(d.marks)+len(fields)]
	clear(d.marks[f.marks:])
}

// Key returns the name of the field that Next found.
func (d *Decoder) Key() string {
	f := &d.frames[len(d.frames)-1]
	return f.fields[f.at].Name
}

// Next advances to the next field that has a value or a default, which the
// caller must then decode. It reports unknown, repeated and missing keys.
func (d *Decoder) Next() bool {
	f := &d.frames[len(d.frames)-1]
	if f.substituted {
		f.substituted = false
		d.leave()
	}
	for !f.ended {
		if f.secretStart != 0 {
			d.endSecret(f)
		}
		if !d.more(f.started, '}') {
			f.ended, f.at = true, -1
			break
		}
		f.started = true
		if d.expectedKey(f) || d.anyKey(f) {
			if d.startValue(f) {
				return true
			}
		}
	}
	if f.settled < len(f.fields) && f.kind == objectFrame && d.nextDefault(f) {
		return true
	}
	d.closedFields, d.closedMarks = f.fields, f.marks
	d.marks = d.marks[:f.marks]
	d.close()
	return false
}

// expectedKey is the fast path: models write keys in the schema's order.
func (d *Decoder) expectedKey(f *frame) bool {
	next := f.at + 1
	if next >= len(f.fields) || d.marks[f.marks+next] != absent || f.variant.key != "" || d.peek() != '"' {
		return false
	}
	name, rest := f.fields[next].Name, d.text[d.pos+1:]
	if len(rest) < len(name)+2 || rest[len(name):len(name)+2] != `":` || rest[:len(name)] != name {
		return false
	}
	d.pos += len(name) + 3
	f.at = next
	return true
}

// anyKey reads a key. It returns false if it has dealt with the value too.
func (d *Decoder) anyKey(f *frame) bool {
	f.at = -1
	key := d.readKey()
	if d.stopped {
		return false
	}
	at := fieldIndex(f.fields, key)
	isVariant := f.variant.key != "" && key == f.variant.key
	switch {
	case isVariant && f.variant.seen, at >= 0 && d.marks[f.marks+at] != absent:
		d.skipHidden()
		d.faultAt(key, "appears more than once; send each key once")
	case isVariant:
		// Variant has judged the value. A field of that name gets it as corrected.
		f.variant.seen = true
		d.skip()
		if at >= 0 && !d.stopped {
			f.at = at
			d.substitute(f, strconv.Quote(f.variant.name))
			return true
		}
	case at < 0:
		d.skipHidden()
		d.unknownKey(key, f.fields)
	default:
		f.at = at
		return true
	}
	return false
}

func fieldIndex(fields []Field, name string) int {
	for i := range fields {
		if fields[i].Name == name {
			return i
		}
	}
	return -1
}

// startValue returns false if the value is a null that stands for "not given".
func (d *Decoder) startValue(f *frame) bool {
	field := &f.fields[f.at]
	if field.Optional && d.consumeNull(field) {
		d.marks[f.marks+f.at] = null
		if field.Default == "" {
			f.settled++
		}
		return false
	}
	if field.Secret && !f.substituted {
		d.peek()
		f.secretStart = d.pos
	}
	d.marks[f.marks+f.at] = given
	f.settled++
	return true
}

func (d *Decoder) consumeNull(field *Field) bool {
	const quotedNull = `"null"`
	switch c := d.peek(); {
	case c == 'n':
		d.literal("null")
		return true
	case c == '"' && !field.FreeText && !d.opts.Exact && strings.HasPrefix(d.text[d.pos:], quotedNull):
		d.pos += len(quotedNull)
		d.repair(`read the string "null" as null`)
		return true
	}
	return false
}

// nextDefault goes through the fields without a value: it reports those that
// are required, and stops at each default.
func (d *Decoder) nextDefault(f *frame) bool {
	for f.at++; f.at < len(f.fields) && !d.stopped; f.at++ {
		switch field := &f.fields[f.at]; {
		case d.marks[f.marks+f.at] == given:
		case !field.Optional:
			d.fault("is required, but missing")
		case field.Default != "":
			d.marks[f.marks+f.at] = given
			d.substitute(f, field.Default)
			return true
		}
	}
	return false
}

func (d *Decoder) substitute(f *frame, text string) {
	f.substituted = true
	d.enter(text)
}

func (d *Decoder) unknownKey(key string, fields []Field) {
	if len(fields) == 0 {
		d.faultAt(key, "unknown key; this object takes none")
		return
	}
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	hint := suggestion(key, names)
	if hint == "" {
		hint = "; the keys are " + quoteList(names)
	}
	d.faultAt(key, "unknown key"+hint)
}
