package wire

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
)

// Checker is a place in the arguments, at which a validator reports faults. It
// passes over a value that was not given or could not be decoded.
type Checker struct {
	d     *Decoder
	field string
	// depth is how many of Decoder.steps follow field.
	depth int
}

// Check returns the place of the value that has just been decoded.
func (d *Decoder) Check() Checker { return Checker{d: d} }

// Field returns the place of a field, in the object that has just been decoded.
func (c Checker) Field(name string) Checker { return Checker{d: c.d, field: name} }

// Index returns the place of an item. It is valid until Index is next called on c.
func (c Checker) Index(i int) Checker { return c.below(step{index: i}) }

func (c Checker) below(s step) Checker {
	c.d.steps = append(c.d.steps[:c.depth], s)
	c.depth++
	return c
}

// Values yields the place and the value of each entry of a map, in a stable order.
func Values[M ~map[K]V, K comparable, V any](c Checker, m M) iter.Seq2[Checker, V] {
	return func(yield func(Checker, V) bool) {
		type entry struct {
			key   string
			value V
		}
		entries := make([]entry, 0, len(m))
		for key, value := range m {
			entries = append(entries, entry{fmt.Sprint(key), value})
		}
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
		for _, e := range entries {
			if !yield(c.below(step{key: e.key, isKey: true}), e.value) {
				return
			}
		}
	}
}

// wasGiven reports whether the field holds a value from the call or a default.
func (c Checker) wasGiven() bool {
	d := c.d
	if d.stopped || c.field == "" {
		return !d.stopped
	}
	// Nothing has been opened since the object closed, so its marks are intact.
	return d.marks[:cap(d.marks)][d.closedMarks+d.closedFields.find(c.field)] == given
}

func (c Checker) path() path {
	p := c.d.path()
	if c.field != "" {
		field := &c.d.closedFields.list[c.d.closedFields.find(c.field)]
		p = append(p, step{key: field.Name, isKey: true, secret: field.Secret})
	}
	return append(p, c.d.steps[:c.depth]...)
}

// judges reports whether the value deserves a verdict: it was given and
// decoded, and has no fault of the unless kind.
func (c Checker) judges(unless faultKind) bool {
	if !c.wasGiven() {
		return false
	}
	if c.d.faultCount() == 0 {
		return true
	}
	prefixes := c.path().prefixes()
	faulted := c.d.found.faulted
	return faulted[prefixes[len(prefixes)-1]]&unless == 0 &&
		!slices.ContainsFunc(prefixes, func(prefix string) bool { return faulted[prefix]&notDecoded != 0 })
}

// fault reports a broken rule. got is left out for a secret.
func (c Checker) fault(rule, got string) {
	if !c.judges(notDecoded) {
		return
	}
	p := c.path()
	if got != "" && p.secretAt() < 0 {
		rule += ", got " + got
	}
	if c.d.record(p, rule, faultWithin) {
		c.d.found.ValueFaults++
	}
}

// Validate calls the value's own method, if nothing else is wrong with the value.
func Validate(c Checker, v interface{ Validate() error }) {
	if !c.judges(faultWithin) {
		return
	}
	err := v.Validate()
	switch {
	case err == nil:
	case c.d.inSecret():
		// The secret has not been read to its end, so it cannot be scrubbed.
		c.fault("is not valid", "")
	default:
		c.fault(c.d.explain(err), "")
	}
}
