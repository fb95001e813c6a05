package wire

import (
	"encoding"
	"encoding/json"
	"reflect"
	"sync"
)

// These sizes serve to estimate the memory of a decoded value, for Options.MaxBytes.
const (
	// guessedFieldBytes is counted for each field of an object, whose Go type
	// the decoder does not know. It is the size of a string's header.
	guessedFieldBytes = 16
	// Up to measureAbove bytes, guesses are good enough, and cost no reflection.
	measureAbove = 2 << 10

	mapHeaderBytes = 48
	// A Go map starts with groupSlots slots. A value over largestSlot bytes is allocated apart from its slot.
	groupSlots, largestSlot = 8, 128
)

func sizeOf[T any]() int { return int(reflect.TypeFor[T]().Size()) }

// entryBytes estimates what a map grows by for one more entry of this size.
// Past its first slots an entry counts twice, since a map may be half empty.
func entryBytes(entries, size int) int {
	switch {
	case entries == 0:
		return groupSlots*min(size, largestSlot) + size
	case entries < groupSlots && size <= largestSlot:
		return 0
	}
	return 2 * size
}

// measure replaces the guesses made while item was decoded by the size of what
// it points to. That takes reflection, because generated code allocates pointers
// and variants without telling the decoder.
func measure[T any](d *Decoder, item *T, guessedBefore int) {
	if d.used.counted+d.used.guessed > measureAbove && !d.stopped {
		d.used.guessed = guessedBefore
		d.spendBehind(reflect.ValueOf(item).Elem(), 0)
	}
}

// spendBehind counts what v's pointers and interfaces hold. Slices and maps have counted themselves.
func (d *Decoder) spendBehind(v reflect.Value, depth int) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		// A level of JSON decodes to at most an interface and a pointer, so
		// anything deeper is a cycle that a user's unmarshaler has made.
		if v.IsNil() || depth > 2*d.opts.MaxDepth {
			return
		}
		if d.spend(int(v.Elem().Type().Size())) {
			d.spendBehind(v.Elem(), depth+1)
		}
	case reflect.Array:
		for i := range v.Len() {
			d.spendBehind(v.Index(i), depth)
		}
	case reflect.Struct:
		for _, i := range pointingFields(v.Type()) {
			d.spendBehind(v.Field(i), depth)
		}
	default:
	}
}

var pointingFieldsOf sync.Map

// pointingFields lists the fields of a struct through which a decoder may have allocated.
func pointingFields(t reflect.Type) []int {
	if known, ok := pointingFieldsOf.Load(t); ok {
		return known.([]int)
	}
	var indexes []int
	for field := range t.Fields() {
		decoded := (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-"
		if decoded && mayPoint(field.Type) && !unmarshalsItself(t) {
			indexes = append(indexes, field.Index[0])
		}
	}
	pointingFieldsOf.Store(t, indexes)
	return indexes
}

func mayPoint(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Interface:
		return true
	case reflect.Array:
		return mayPoint(t.Elem())
	case reflect.Struct:
		return len(pointingFields(t)) > 0
	default:
		return false
	}
}

func unmarshalsItself(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}
