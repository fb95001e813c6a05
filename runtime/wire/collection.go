package wire

import (
	"fmt"
	"iter"
)

// Most lists in a call are short, and one allocation then serves.
const firstCapacity = 4

// Slice decodes an array, each item with decode.
func Slice[S ~[]T, T any](d *Decoder, v *S, decode func(*Decoder, *T)) {
	if d.open('[', arrayFrame, "an array") == nil {
		return
	}
	items := S{}
	for d.nextItem() {
		if cap(items) == 0 {
			items = make(S, 0, firstCapacity)
		}
		var zero T
		items = append(items, zero)
		decode(d, &items[len(items)-1])
	}
	*v = items
}

// Items is Slice as a loop, whose body decodes an item and does not break.
func Items[S ~[]T, T any](d *Decoder, v *S) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		Slice(d, v, func(_ *Decoder, item *T) { yield(item) })
	}
}

// Array is Items for an array that has exactly len(v) items.
func Array[T any](d *Decoder, v []T) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		if d.open('[', arrayFrame, "an array") == nil {
			return
		}
		count := 0
		for ; d.nextItem(); count++ {
			if count < len(v) {
				yield(&v[count])
			} else {
				d.skipHidden()
			}
		}
		if count != len(v) {
			d.fault(fmt.Sprintf("must have exactly %s, got %d", plural(len(v), "item"), count))
		}
	}
}

// nextItem advances in the open array, and closes it at its end.
func (d *Decoder) nextItem() bool {
	f := &d.frames[len(d.frames)-1]
	if !d.more(f.at >= 0, ']') {
		d.close()
		return false
	}
	f.at++
	return true
}

// nextKey advances in the open map, and closes it at its end. It reads the key
// but stays before it.
func (d *Decoder) nextKey() (key string, end int, ok bool) {
	f := &d.frames[len(d.frames)-1]
	if d.more(f.at >= 0, '}') {
		d.peek()
		start := d.pos
		if key = d.readKey(); !d.stopped {
			f.key, f.at = key, 0
			end, d.pos = d.pos, start
			return key, end, true
		}
	}
	d.close()
	return "", 0, false
}

var entryFields = NewFields([]Field{{Name: "key"}, {Name: "value"}})

// Map decodes an array of {key, value} objects, or a plain object. The loop's
// body decodes a value and does not break.
func Map[M ~map[K]V, K comparable, V any](d *Decoder, v *M, decodeKey func(*Decoder, *K)) iter.Seq[*V] {
	return func(yield func(*V) bool) {
		r := mapReader[K, V]{d: d, entries: map[K]V{}, decodeKey: decodeKey, decodeValue: yield}
		if d.upcomingBracket() == '{' {
			r.readObject()
		} else {
			r.readPairs()
		}
		*v = r.entries
	}
}

// upcomingBracket returns the first byte of the next value, looking inside a string.
func (d *Decoder) upcomingBracket() byte {
	if c := d.peek(); c != '"' {
		return c
	}
	start := d.pos
	d.enter(d.readString())
	c := d.peek()
	d.leave()
	if !d.stopped {
		d.pos = start
	}
	return c
}

type mapReader[K comparable, V any] struct {
	d           *Decoder
	entries     map[K]V
	decodeKey   func(*Decoder, *K)
	decodeValue func(*V) bool
}

const wantMap = `an array of {"key", "value"} objects`

func (r *mapReader[K, V]) readPairs() {
	d := r.d
	if d.open('[', arrayFrame, wantMap) == nil {
		return
	}
	for d.nextItem() {
		var key K
		var value V
		faults := d.faultCount()
		for d.Object(entryFields); d.Next(); {
			if d.Key() == "key" {
				r.decodeKey(d, &key)
			} else {
				r.decodeValue(&value)
			}
		}
		r.add(key, value, faults)
	}
}

func (r *mapReader[K, V]) readObject() {
	d := r.d
	if d.open('{', mapFrame, wantMap) == nil {
		return
	}
	for {
		_, end, ok := d.nextKey()
		if !ok {
			return
		}
		var key K
		var value V
		faults := d.faultCount()
		Quoted(d, &key, r.decodeKey)
		if !d.stopped {
			d.pos = end
		}
		r.decodeValue(&value)
		r.add(key, value, faults)
	}
}

// add leaves out an entry that had faults, so that no validator judges half a value.
func (r *mapReader[K, V]) add(key K, value V, faultsBefore int) {
	if r.d.faultCount() != faultsBefore {
		return
	}
	if _, repeated := r.entries[key]; repeated {
		r.d.fault("repeats an earlier key; send each key once")
		return
	}
	r.entries[key] = value
}
