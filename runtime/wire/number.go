package wire

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
)

type (
	signed interface {
		~int | ~int8 | ~int16 | ~int32 | ~int64
	}
	unsigned interface {
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
	}
	integer interface{ signed | unsigned }
	float   interface{ ~float32 | ~float64 }
	number  interface{ integer | float }
)

// Bool decodes true or false.
func Bool[T ~bool](d *Decoder, v *T) {
	switch c := d.peek(); {
	case c == 't':
		d.literal("true")
		*v = true
	case c == 'f':
		d.literal("false")
		*v = false
	default:
		if s, ok := d.unquoted("true or false", func(s string) bool { return s == "true" || s == "false" }); ok {
			*v = s == "true"
		}
	}
}

// Int decodes an integer. Like JSON Schema, it counts 5.0 and 1e2 as integers.
func Int[T integer](d *Decoder, v *T) {
	s, ok := d.numberText("an integer")
	if !ok {
		return
	}
	negative := s[0] == '-'
	magnitude, status := wholeNumber(strings.TrimPrefix(s, "-"))
	n := T(magnitude)
	fits := n >= 0 && uint64(n) == magnitude
	if negative && magnitude != 0 {
		n = -n
		fits = n < 0 && -uint64(n) == magnitude
	}
	switch {
	case d.quoted && (strings.ContainsAny(s, ".eE") || s == "-0"):
		d.fault("must be an integer in plain digits" + d.got(s))
	case status == fractional:
		d.fault("must be an integer" + d.got(s))
	case status == tooLarge || !fits:
		least, most := limits[T]()
		d.fault(fmt.Sprintf("must be an integer from %d to %d%s", least, most, d.got(s)))
	default:
		*v = n
	}
}

func limits[T integer]() (least, most T) {
	for most<<1|1 > most {
		most = most<<1 | 1
	}
	return ^most, most
}

type wholeStatus uint8

const (
	whole wholeStatus = iota
	fractional
	tooLarge
)

// wholeNumber converts a JSON number without a sign, exactly.
func wholeNumber(s string) (uint64, wholeStatus) {
	const safeDigits = 19
	var n uint64
	for i := range len(s) {
		digit := s[i] - '0'
		if digit > 9 || i >= safeDigits {
			return wholeDecimal(s)
		}
		n = n*10 + uint64(digit)
	}
	return n, whole
}

func wholeDecimal(s string) (uint64, wholeStatus) {
	var exponent int64
	if e := strings.IndexAny(s, "eE"); e >= 0 {
		// Out of range, ParseInt returns the nearest limit, which serves as well.
		exponent, _ = strconv.ParseInt(s[e+1:], 10, 48)
		s = s[:e]
	}
	before, after, _ := strings.Cut(s, ".")
	digits := strings.TrimLeft(before+after, "0")
	significant := strings.TrimRight(digits, "0")
	exponent += int64(len(digits) - len(significant) - len(after))
	switch {
	case significant == "":
		return 0, whole
	case exponent < 0:
		return 0, fractional
	case int64(len(significant))+exponent > 20:
		return 0, tooLarge
	}
	n, err := strconv.ParseUint(significant+strings.Repeat("0", int(exponent)), 10, 64)
	if err != nil {
		return 0, tooLarge
	}
	return n, whole
}

// Float decodes a number.
func Float[T float](d *Decoder, v *T) {
	s, ok := d.numberText("a number")
	if !ok {
		return
	}
	size := floatSize[T]()
	if f, ok := shortDecimal(s); ok && size == 64 {
		*v = T(f)
		return
	}
	f, err := strconv.ParseFloat(s, size)
	if err != nil {
		d.overflow(s)
		return
	}
	*v = T(f)
}

func (d *Decoder) overflow(s string) { d.fault("is too large a number" + d.got(s)) }

func floatSize[T float]() int {
	if tiny := math.SmallestNonzeroFloat64; T(tiny) == 0 {
		return 32
	}
	return 64
}

// shortDecimal converts a number whose digits and scale are both exact as
// floats, so that one division rounds correctly.
func shortDecimal(s string) (float64, bool) {
	const exactDigits = 15
	if len(s) > exactDigits {
		return 0, false
	}
	var digits int64
	scale := 1.0
	for i := range len(s) {
		switch c := s[i]; {
		case c-'0' <= 9:
			digits = digits*10 + int64(c-'0')
		case c == '.':
			scale = math.Pow10(len(s) - i - 1)
		case i > 0:
			return 0, false
		}
	}
	if s[0] == '-' {
		scale = -scale
	}
	return float64(digits) / scale, true
}

// Number decodes a number and keeps its digits.
func Number(d *Decoder, v *json.Number) {
	s, ok := d.numberText("a number")
	if !ok {
		return
	}
	if _, err := strconv.ParseFloat(s, 64); err != nil {
		d.overflow(s)
		return
	}
	*v = json.Number(s)
}

// Quoted decodes a number or boolean that travels inside a string.
func Quoted[T any](d *Decoder, v *T, decode func(*Decoder, *T)) {
	if d.peek() != '"' {
		d.mismatch("a string, with the value inside the quotes", true)
		return
	}
	d.quoted = true
	decode(d, v)
	d.quoted = false
}

func (d *Decoder) numberText(want string) (string, bool) {
	if c := d.peek(); c-'0' <= 9 || c == '-' {
		s := d.readNumber()
		return s, !d.stopped
	}
	return d.unquoted(want, func(s string) bool {
		length, ok := numberLength(s)
		return ok && length == len(s)
	})
}

// unquoted reads a number or boolean out of a string, or reports a mismatch.
func (d *Decoder) unquoted(want string, valid func(string) bool) (string, bool) {
	if d.peek() == '"' && (d.quoted || !d.opts.Exact) {
		start := d.pos
		s := d.readString()
		if d.stopped {
			return "", false
		}
		if valid(s) {
			if !d.quoted {
				d.repair("removed the quotes around " + want)
			}
			return s, true
		}
		d.pos = start
	}
	d.mismatch(want, true)
	return "", false
}
