package wire

import (
	"slices"
	"strconv"
	"strings"
)

const quotedNull = `"null"`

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
	fields  *Fields
	key     string
	variant *discriminator
	// faults is the container's node, as it was when there were faultsSeen faults.
	faults     *faultTree
	faultsSeen int
	at         int
	// marks is where this object's entries start in Decoder.marks.
	marks int
	// settled counts the fields that need nothing more at the object's end.
	settled int
	// secretStart is where the secret value that is being read began, or 0.
	secretStart int
	kind        frameKind
	started     bool
	inString    bool
	// inOrder says that every key so far was the one expected, which settles the fields up to at.
	// The marks of the later ones are not yet cleared.
	inOrder bool
	// substituted says that the current value is not from the call's text.
	substituted bool
	// ended says that the closing brace has been read and defaults remain.
	ended bool
}

// Object starts on an object with these fields. Call Next until it returns false.
func (d *Decoder) Object(fields *Fields) {
	d.used.guessed += guessedFieldBytes * len(fields.list)
	if d.room() < 0 {
		d.tooLarge()
	}
	d.work(1)
	f := d.open('{', objectFrame, "an object")
	if f == nil {
		d.frames = append(d.frames, frame{kind: refusedFrame, at: -1, ended: true})
		f = &d.frames[len(d.frames)-1]
	}
	f.fields, f.marks, f.inOrder = fields, len(d.marks), !f.ended && d.variant == nil
	f.variant, d.variant = d.variant, nil
	d.marks = slices.Grow(d.marks, len(fields.list))[:len(d.marks)+len(fields.list)]
	if !f.inOrder {
		clear(d.marks[f.marks:])
	}
}

// Key returns the name of the field that Next found.
func (d *Decoder) Key() string { return d.field.Name }

// Next advances to the next field that has a value or a default, which the
// caller must then decode. It reports unknown, repeated and missing keys.
func (d *Decoder) Next() bool {
	f := &d.frames[len(d.frames)-1]
	// Models write compact JSON with the keys in the schema's order. While one
	// does, the next key is known, and one comparison finds it.
	for f.inOrder {
		rest, next := d.text[d.pos:], f.at+1
		if next == len(f.fields.list) {
			if rest == "" || rest[0] != '}' {
				break
			}
			d.pos++
			d.closeObject(f)
			return false
		}
		field := &f.fields.list[next]
		length := len(field.lead)
		if length > 16 || len(rest) <= 16 || rest[length] == ' ' ||
			word(rest)&field.masks[0] != field.words[0] || word(rest[8:])&field.masks[1] != field.words[1] {
			length = field.leadLength(rest)
		}
		if length == 0 || field.Secret {
			break
		}
		if value := rest[length:]; field.Optional {
			if field.Default == "" && strings.HasPrefix(value, "null") {
				d.pos, f.at, d.marks[f.marks+next] = d.pos+length+len("null"), next, null
				continue
			}
			if value[0] == 'n' || value[0] <= ' ' || strings.HasPrefix(value, quotedNull) {
				break
			}
		}
		d.pos, f.at, d.marks[f.marks+next], d.field = d.pos+length, next, given, field
		return true
	}
	if f.inOrder {
		f.inOrder, f.started, f.settled = false, f.at >= 0, f.at+1
		clear(d.marks[f.marks+f.settled:])
	}
	return d.nextInAnyOrder(f)
}

func (d *Decoder) closeObject(f *frame) {
	d.closedFields, d.closedMarks = f.fields, f.marks
	d.marks = d.marks[:f.marks]
	d.close()
}

func (d *Decoder) nextInAnyOrder(f *frame) bool {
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
		if d.findField(f) && d.startValue(f) {
			return true
		}
	}
	if f.settled < len(f.fields.list) && f.kind == objectFrame && d.nextDefault(f) {
		return true
	}
	d.closeObject(f)
	return false
}

// findField reads a key. It returns false if it has dealt with the value too.
func (d *Decoder) findField(f *frame) bool {
	likely := f.at + 1
	f.at = -1
	key := d.readKey()
	if d.stopped {
		return false
	}
	at := likely
	if at >= len(f.fields.list) || f.fields.list[at].Name != key {
		at = f.fields.find(key)
	}
	isVariant := f.variant != nil && key == f.variant.key
	switch {
	case isVariant && f.variant.seen, at >= 0 && d.marks[f.marks+at] != absent:
		d.skip()
		d.faultAt(key, repeatedKey)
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
		d.skip()
		d.unknownKey(key, f.fields.names)
	default:
		f.at = at
		return true
	}
	return false
}

// startValue returns false if the value is a null that stands for "not given".
func (d *Decoder) startValue(f *frame) bool {
	field := &f.fields.list[f.at]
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
	d.marks[f.marks+f.at], d.field = given, field
	f.settled++
	return true
}

func (d *Decoder) consumeNull(field *field) bool {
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
	for f.at++; f.at < len(f.fields.list) && !d.stopped; f.at++ {
		switch field := &f.fields.list[f.at]; {
		case d.marks[f.marks+f.at] == given:
		case !field.Optional:
			d.fault("is required, but missing")
		case field.Default != "":
			d.marks[f.marks+f.at], d.field = given, field
			d.substitute(f, field.Default)
			return true
		}
	}
	return false
}

func (d *Decoder) substitute(f *frame, text string) {
	f.substituted = true
	d.enter(text)
	d.spend(len(text))
}

func (d *Decoder) unknownKey(key string, names []string) {
	if len(names) == 0 {
		d.faultAt(key, "unknown key; this object takes none")
		return
	}
	hint := suggestion(key, names)
	if hint == "" {
		hint = "; the keys are " + quoteList(names)
	}
	d.faultAt(key, "unknown key"+hint)
}
