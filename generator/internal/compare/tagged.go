package compare

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/tagrule"
)

// gainsRule reports whether a list of validate rules asks something that the earlier one did not.
func gainsRule(before, after string) bool {
	wasAlways, wasUnlessZero := tagrule.Split(before)
	always, unlessZero := tagrule.Split(after)
	isNewTo := func(old []string) func(string) bool {
		return func(rule string) bool {
			return !slices.ContainsFunc(old, func(was string) bool { return implies(was, rule) })
		}
	}
	return slices.ContainsFunc(always, isNewTo(wasAlways)) ||
		slices.ContainsFunc(unlessZero, isNewTo(slices.Concat(wasAlways, wasUnlessZero)))
}

// implies reports whether each alternative of one rule is among those of another, or is a tighter bound.
func implies(tight, loose string) bool {
	for alternative := range strings.SplitSeq(tight, "|") {
		if !slices.ContainsFunc(strings.Split(loose, "|"), func(other string) bool { return isWithin(alternative, other) }) {
			return false
		}
	}
	return true
}

func isWithin(tight, loose string) bool {
	name, tightText, _ := strings.Cut(tight, "=")
	looseText, isAlike := strings.CutPrefix(loose, name+"=")
	from, to := number(tightText), number(looseText)
	rule, _ := tagrule.Compile(name+"=0", tagrule.Int) // only a bound has limits
	if !isAlike || from == nil || to == nil || len(rule.Limits) != 1 {
		return tight == loose
	}
	return from.Cmp(to) == 0 || rule.Limits[0].Lower == (from.Cmp(to) > 0)
}
