package compare

import (
	"cmp"
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (c *comparison) constraints(path string, was, is *node, wasInteger bool) {
	report := func(name, before, after string, breaks bool) {
		if before != after {
			c.add(path, kindOf(breaks), "%s: %s → %s", name, cmp.Or(before, "none"), cmp.Or(after, "none"))
		}
	}
	for _, side := range []struct {
		sign  int64
		names []string
	}{
		{+1, []string{"minimum", "exclusiveMinimum"}}, {-1, []string{"maximum", "exclusiveMaximum"}},
		{+1, []string{"minLength"}}, {-1, []string{"maxLength"}},
		// A map's size has one name in the strict form, and another in the ordinary one.
		{+1, []string{"minItems", "minProperties"}}, {-1, []string{"maxItems", "maxProperties"}},
	} {
		before, after := boundOf(was, side.names, side.sign, wasInteger), boundOf(is, side.names, side.sign, wasInteger)
		report(side.names[0], before.text, after.text, after.tighterThan(before))
	}
	before, after := was.text("multipleOf"), is.text("multipleOf")
	if wasInteger && before == "" && after != "" {
		report("multipleOf", before, after, !divides(after, "1"))
	} else {
		report("multipleOf", before, after, after != "" && !divides(after, before))
	}
	// Whether one pattern takes all that another does is not worked out.
	for _, name := range []string{"pattern", "format", "uniqueItems"} {
		report(name, was.text(name), is.text(name), is.text(name) != "")
	}
	before, after = was.text("content"), is.text("content")
	report("content", before, after, after != "" && (after != "JSON" || !strings.Contains(before, "JSON")) || strings.Contains(before, "JSON") && after == "")
	report("default", compact(was.keywords["default"]), compact(is.keywords["default"]), false)
	c.enum(path, members(was), members(is))
}

// bound is a limit, with its sign such that a greater value is tighter.
type bound struct {
	text      string
	value     *big.Rat
	exclusive bool
}

func boundOf(n *node, names []string, sign int64, isInteger bool) bound {
	var tightest bound
	for _, name := range names {
		b := bound{text: n.text(name), value: number(n.text(name)), exclusive: strings.HasPrefix(name, "exclusive")}
		isCount := !strings.HasSuffix(name, "imum")
		if b.value == nil || isCount && sign > 0 && b.value.Sign() == 0 {
			continue
		}
		b.value.Mul(b.value, big.NewRat(sign, 1))
		if b.exclusive {
			b.text += " (exclusive)"
		}
		if b.exclusive && isInteger && b.value.IsInt() {
			b.value, b.exclusive = b.value.Add(b.value, big.NewRat(1, 1)), false
		}
		if b.tighterThan(tightest) {
			tightest = b
		}
	}
	return tightest
}

func (b bound) tighterThan(other bound) bool {
	if b.value == nil || other.value == nil {
		return b.value != nil
	}
	order := b.value.Cmp(other.value)
	return order > 0 || order == 0 && b.exclusive && !other.exclusive
}

// number reads a number or a duration, and returns nil for anything else.
func number(text string) *big.Rat {
	if d, err := time.ParseDuration(text); err == nil {
		return big.NewRat(int64(d), 1)
	}
	// ParseFloat refuses a huge exponent without expanding it.
	if f, err := strconv.ParseFloat(text, 64); err != nil {
		return nil
	} else if f == 0 {
		return new(big.Rat)
	}
	value, _ := new(big.Rat).SetString(text)
	return value
}

func divides(step, of string) bool {
	divisor, value := number(step), number(of)
	return divisor != nil && value != nil && divisor.Sign() != 0 && value.Quo(value, divisor).IsInt()
}

func members(n *node) []string {
	var raw []json.RawMessage
	if json.Unmarshal(n.keywords["enum"], &raw) != nil {
		return nil
	}
	var texts []string
	for _, member := range raw {
		texts = append(texts, string(member))
	}
	return texts
}

func (c *comparison) enum(path string, before, after []string) {
	missingFrom := func(list, members []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(members), func(m string) bool { return slices.Contains(list, m) }), ", ")
	}
	switch {
	case before == nil && after != nil:
		c.add(path, Breaking, "now limited to %s", strings.Join(after, ", "))
	case before != nil && after == nil:
		c.add(path, Compatible, "no longer an enum")
	default:
		if lost := missingFrom(after, before); lost != "" {
			c.add(path, Breaking, "enum lost %s", lost)
		}
		if gained := missingFrom(before, after); gained != "" {
			c.add(path, Compatible, "enum gained %s", gained)
		}
	}
}
