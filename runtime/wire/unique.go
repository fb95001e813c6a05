package wire

import (
	"encoding/json"
	"fmt"
	"hash/maphash"
	"math"
	"reflect"
	"strings"
	"time"
)

// Unique checks uniqueItems on strings, numbers or booleans.
func Unique[S ~[]T, T comparable](c Checker, v S) {
	if len(v) > 1 && c.wasGiven() {
		uniqueBy(c, len(v), func(i int) T { return v[i] })
	}
}

// UniqueValues checks uniqueItems on other items, by their decoded values.
func UniqueValues[S ~[]T, T any](c Checker, v S) {
	if len(v) < 2 || !c.wasGiven() {
		return
	}
	if c.d.hasher == nil {
		c.d.hasher = &hasher{d: c.d, lists: map[listID]hashedList{}, visiting: map[listID]bool{}}
	}
	h, list := c.d.hasher, reflect.ValueOf(v)
	costBefore, whole, hashed := h.cost, listMark, 0
	uniqueBy(c, len(v), func(i int) hash {
		item := h.value(list.Index(i))
		whole = whole.with(item)
		hashed++
		return item
	})
	// Remember the list's hash for any list around it, unless a fault left some items out.
	if hashed == len(v) && h.cost-costBefore >= minRememberedCost {
		h.lists[idOf(list)] = hashedList{list, whole}
	}
}

func uniqueBy[K comparable](c Checker, length int, key func(int) K) {
	first := map[K]int{}
	for i := 0; i < length && !c.d.stopped; i++ {
		c.d.work(1)
		// An item with faults is not what was sent, so it repeats nothing.
		if c.d.faultCount() > 0 && !c.Index(i).judges(notDecoded|holdsUndecoded) {
			continue
		}
		k := key(i)
		if j, repeated := first[k]; repeated {
			c.fault(fmt.Sprintf("must not repeat an item, but [%d] repeats [%d]", i, j), "")
			return
		}
		first[k] = i
	}
}

// hash stands for a value. It is wide enough, and seeded, so that two values
// do not share one by chance or by design.
type hash [2]uint64

var (
	hashSeeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

	// Each kind of value starts from its own hash, so that [] and {} differ.
	nilMark    = hash{0, 1}
	listMark   = hash{0, 2}
	mapMark    = hash{0, 3}
	numberMark = hash{0, 4}
	textMark   = hash{0, 5}
)

func hashOf[T comparable](v T) hash {
	return hash{maphash.Comparable(hashSeeds[0], v), maphash.Comparable(hashSeeds[1], v)}
}

func (h hash) with(next hash) hash { return hashOf([2]hash{h, next}) }

// plus joins hashes whose order does not matter.
func (h hash) plus(other hash) hash { return hash{h[0] + other[0], h[1] + other[1]} }

// Cheaper lists are quicker to hash again than to remember.
const minRememberedCost = 16

// hasher remembers the lists that it has checked, so that the lists around them do not read them again.
type hasher struct {
	d     *Decoder
	lists map[listID]hashedList
	// visiting cuts cycles, which an unmarshaler may have made.
	visiting map[listID]bool
	cost     int
}

// listID identifies a run of values in memory. A pointer is a run of one.
type listID struct {
	address uintptr
	length  int
	of      reflect.Type
}

func idOf(list reflect.Value) listID { return listID{list.Pointer(), list.Len(), list.Type().Elem()} }

type hashedList struct {
	// list is held so that the collector cannot give its address, which is in its listID, to another.
	list reflect.Value
	hash hash
}

func (h *hasher) value(v reflect.Value) hash {
	h.cost++
	h.d.work(1)
	switch {
	case v.CanInt():
		return hash{uint64(v.Int())}
	case v.CanUint():
		return hash{v.Uint()}
	case v.CanFloat():
		// Adding zero turns -0 into 0.
		return hash{math.Float64bits(v.Float() + 0)}
	}
	switch v.Kind() {
	case reflect.Bool:
		return hashOf(v.Bool())
	case reflect.String:
		h.cost += v.Len() / bytesPerStep
		if v.Type() == reflect.TypeFor[json.Number]() && v.Len() > 0 {
			return numberHash(v.String())
		}
		return hashOf(v.String())
	case reflect.Array:
		return h.list(v)
	case reflect.Struct:
		return h.fields(v)
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map:
		if !v.IsNil() {
			return h.referenced(v)
		}
	default:
	}
	return nilMark
}

func (h *hasher) referenced(v reflect.Value) hash {
	switch v.Kind() {
	case reflect.Interface:
		// The type tells 1 from "1", and one variant from another with the same fields.
		return hashOf(v.Elem().Type()).with(h.value(v.Elem()))
	case reflect.Pointer:
		id := listID{v.Pointer(), 1, v.Type()}
		if h.visiting[id] {
			return nilMark
		}
		h.visiting[id] = true
		defer delete(h.visiting, id)
		return listMark.with(h.value(v.Elem()))
	case reflect.Map:
		sum := mapMark
		for entries := v.MapRange(); entries.Next(); {
			sum = sum.plus(h.value(entries.Key()).with(h.value(entries.Value())))
		}
		return sum
	default:
		if v.Type() == reflect.TypeFor[json.RawMessage]() {
			h.cost += v.Len()
			raw := Decoder{source: source{text: string(v.Bytes())}, opts: Options{MaxDepth: h.d.opts.MaxDepth}}
			return raw.jsonHash()
		}
		return h.list(v)
	}
}

func (h *hasher) list(v reflect.Value) hash {
	if v.Kind() == reflect.Array && v.CanAddr() {
		v = v.Slice(0, v.Len())
	}
	if v.Kind() == reflect.Slice && v.Len() > 1 {
		if known, ok := h.lists[idOf(v)]; ok {
			return known.hash
		}
	}
	sum := listMark
	for i := range v.Len() {
		sum = sum.with(h.value(v.Index(i)))
	}
	return sum
}

func (h *hasher) fields(v reflect.Value) hash {
	if v.Type() == reflect.TypeFor[time.Time]() && v.CanInterface() {
		instant := v.Interface().(time.Time)
		return hash{uint64(instant.Unix()), uint64(instant.Nanosecond())}
	}
	sum := mapMark
	for i := range v.NumField() {
		sum = sum.with(h.value(v.Field(i)))
	}
	return sum
}

func numberHash(text string) hash {
	n := parseDecimal(text)
	negative := n.digits != "" && strings.HasPrefix(text, "-")
	return numberMark.with(hashOf(n)).with(hashOf(negative))
}

// jsonHash reads one value, whatever its spacing, escapes and order of keys.
func (d *Decoder) jsonHash() hash {
	switch d.peek() {
	case '"':
		return textMark.with(hashOf(d.readString()))
	case '[':
		sum := listMark
		d.open('[', arrayFrame, "an array")
		for !d.stopped && d.nextItem() {
			sum = sum.with(d.jsonHash())
		}
		return sum
	case '{':
		sum := mapMark
		for key := range d.members() {
			sum = sum.plus(hashOf(key).with(d.jsonHash()))
		}
		return sum
	case 't', 'f', 'n':
		start := d.pos
		d.skip()
		return hashOf(d.text[start:d.pos])
	}
	return numberHash(d.readNumber())
}
