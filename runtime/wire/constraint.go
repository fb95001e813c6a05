package wire

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/toolgen/toolgen/runtime/internal/canon"
	"github.com/toolgen/toolgen/runtime/internal/dfa"
	"github.com/toolgen/toolgen/runtime/internal/formats"
)

// Min checks minimum.
func Min[T number](c Checker, v, bound T) {
	if v < bound {
		outOfBounds(c, "must be at least ", v, bound)
	}
}

// Max checks maximum.
func Max[T number](c Checker, v, bound T) {
	if v > bound {
		outOfBounds(c, "must be at most ", v, bound)
	}
}

// Above checks exclusiveMinimum.
func Above[T number](c Checker, v, bound T) {
	if v <= bound {
		outOfBounds(c, "must be greater than ", v, bound)
	}
}

// Below checks exclusiveMaximum.
func Below[T number](c Checker, v, bound T) {
	if v >= bound {
		outOfBounds(c, "must be less than ", v, bound)
	}
}

// MultipleOf checks multipleOf on an integer.
func MultipleOf[T integer](c Checker, v, step T) {
	if v%step != 0 {
		outOfBounds(c, "must be a multiple of ", v, step)
	}
}

func outOfBounds[T number](c Checker, rule string, v, bound T) {
	if c.wasGiven() {
		c.fault(rule+formatNumber(bound), formatNumber(v))
	}
}

// formatNumber writes a number as the model would, whatever String method its type has.
func formatNumber[T number](v T) string {
	if duration, ok := any(v).(time.Duration); ok {
		return duration.String()
	}
	one, tiny := T(1), 1e-60
	switch {
	case one/2 == 0:
		return fmt.Sprintf("%d", any(v))
	case T(tiny) == 0:
		return formatFloat(float64(v), 32)
	}
	return formatFloat(float64(v), 64)
}

func formatFloat(f float64, size int) string {
	if plain := strconv.FormatFloat(f, 'f', -1, size); len(plain) <= 21 {
		return plain
	}
	return strconv.FormatFloat(f, 'g', -1, size)
}

// DecimalMultipleOf checks multipleOf on a float, in exact decimal arithmetic:
// 0.3 is a multiple of 0.1.
func DecimalMultipleOf[T float](c Checker, v T, step string) {
	text := formatNumber(v)
	value, _ := new(big.Rat).SetString(text)
	divisor, _ := new(big.Rat).SetString(step)
	if !value.Quo(value, divisor).IsInt() {
		c.fault("must be a multiple of "+step, text)
	}
}

// OneOf checks an enum of numbers.
func OneOf[T number](c Checker, v T, members ...T) {
	if slices.Contains(members, v) || !c.wasGiven() {
		return
	}
	texts := make([]string, len(members))
	for i, member := range members {
		texts[i] = formatNumber(member)
	}
	c.fault("must be one of "+strings.ReplaceAll(quoteList(texts), `"`, ""), formatNumber(v))
}

// MinLength checks minLength, in code points.
func MinLength[T ~string](c Checker, v T, bound int) {
	if len(v) < bound*utf8.UTFMax {
		c.count(utf8.RuneCountInString(string(v)), bound, atLeast, "character")
	}
}

// MaxLength checks maxLength, in code points.
func MaxLength[T ~string](c Checker, v T, bound int) {
	if len(v) > bound {
		c.count(utf8.RuneCountInString(string(v)), bound, atMost, "character")
	}
}

// MinItems checks minItems.
func MinItems[S ~[]T, T any](c Checker, v S, bound int) {
	if len(v) < bound {
		c.count(len(v), bound, atLeast, "item")
	}
}

// MaxItems checks maxItems.
func MaxItems[S ~[]T, T any](c Checker, v S, bound int) {
	if len(v) > bound {
		c.count(len(v), bound, atMost, "item")
	}
}

// MinProperties checks minProperties.
func MinProperties[M ~map[K]V, K comparable, V any](c Checker, v M, bound int) {
	// Entries with faults are missing from v.
	if len(v) < bound && c.judges(faultWithin) {
		c.count(len(v), bound, atLeast, "key")
	}
}

// MaxProperties checks maxProperties.
func MaxProperties[M ~map[K]V, K comparable, V any](c Checker, v M, bound int) {
	c.count(len(v), bound, atMost, "key")
}

type side string

const (
	atLeast side = "at least"
	atMost  side = "at most"
)

func (c Checker) count(n, bound int, s side, noun string) {
	if (s == atLeast && n < bound || s == atMost && n > bound) && c.wasGiven() {
		c.fault("must have "+string(s)+" "+plural(bound, noun), strconv.Itoa(n))
	}
}

// Unique checks uniqueItems on strings, numbers or booleans.
func Unique[S ~[]T, T comparable](c Checker, v S) {
	uniqueBy(c, v, func(item *T) T { return *item })
}

// UniqueValues checks uniqueItems on other items, by their decoded values.
func UniqueValues[S ~[]T, T any](c Checker, v S) {
	uniqueBy(c, v, func(item *T) canon.Digest { return canon.Sum(item) })
}

func uniqueBy[T any, K comparable](c Checker, items []T, key func(*T) K) {
	if len(items) < 2 || !c.wasGiven() {
		return
	}
	first := map[K]int{}
	for i := range items {
		// An item with faults is not what was sent, so it repeats nothing.
		if c.d.faultCount() > 0 && !c.Index(i).judges(notDecoded|holdsUndecoded) {
			continue
		}
		k := key(&items[i])
		if j, repeated := first[k]; repeated {
			c.fault(fmt.Sprintf("must not repeat an item, but [%d] repeats [%d]", i, j), "")
			return
		}
		first[k] = i
	}
}

// Format checks format.
func Format[T ~string](c Checker, v T, name string) {
	if format := formats.Named[name]; !format.Valid(string(v)) && c.wasGiven() {
		c.fault("must be "+format.Want, quote(string(v)))
	}
}

// Pattern is a regular expression, compiled on first use.
type Pattern struct {
	// Text is the expression as the schema has it.
	Text string
	// Go is the same in Go's syntax, if that differs.
	Go string

	once    sync.Once
	matcher *dfa.Matcher
}

func (p *Pattern) matches(s string) bool {
	p.once.Do(func() {
		expr := p.Text
		if p.Go != "" {
			expr = p.Go
		}
		p.matcher = dfa.New(regexp.MustCompile(expr))
	})
	return p.matcher.Match(s)
}

// Match checks pattern.
func Match[T ~string](c Checker, v T, pattern *Pattern) {
	if !pattern.matches(string(v)) && c.wasGiven() {
		c.fault("must match the pattern "+pattern.Text, quote(string(v)))
	}
}
