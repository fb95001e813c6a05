package load

import (
	"cmp"
	"go/build/constraint"
	"go/version"
	"maps"
	"slices"
	"strings"
)

// Past this many tags, two constraints are taken to overlap.
const mostTags = 12

var (
	notUnix = []string{"windows", "plan9", "js", "wasip1"}
	// impliedSystems maps a system to another whose tag it also satisfies.
	impliedSystems = map[string]string{"android": "linux", "ios": "darwin", "illumos": "solaris"}
)

// canCoexist reports whether some build satisfies both constraints.
func canCoexist(a, b string) bool {
	exprs := []constraint.Expr{parseConstraint(a), parseConstraint(b)}
	exprs = slices.DeleteFunc(exprs, func(e constraint.Expr) bool { return e == nil })
	mentioned := map[string]bool{}
	for _, expr := range exprs {
		// Eval asks about every tag, whatever the answers.
		expr.Eval(func(tag string) bool {
			mentioned[tag] = true
			return true
		})
	}
	tags := slices.Sorted(maps.Keys(mentioned))
	if len(tags) > mostTags {
		return true
	}
	// Each bit of choice sets one tag, so the loop tries every combination.
	for choice := range 1 << len(tags) {
		set := map[string]bool{}
		for i, tag := range tags {
			set[tag] = choice>>i&1 == 1
		}
		fails := func(expr constraint.Expr) bool { return !expr.Eval(func(tag string) bool { return set[tag] }) }
		if !slices.ContainsFunc(exprs, fails) && isPossible(set) {
			return true
		}
	}
	return false
}

// isPossible reports whether one build could have the tags that are true in set, and lack those that are false.
func isPossible(set map[string]bool) bool {
	systems, architectures := map[string]bool{}, 0
	for tag, isSet := range set {
		switch {
		case isSet && tag == "ignore", !isSet && isAlwaysSet(tag):
			return false
		case !isSet:
		case isSystem(tag):
			systems[cmp.Or(impliedSystems[tag], tag)] = true
		case isSystemOrArchitecture(tag):
			architectures++
		}
	}
	unix, mentionsUnix := set["unix"]
	for system := range systems {
		if mentionsUnix && unix == slices.Contains(notUnix, system) {
			return false
		}
	}
	return len(systems) <= 1 && architectures <= 1
}

// isAlwaysSet reports whether a tag is a release that every toolchain able to build generated code includes.
func isAlwaysSet(tag string) bool {
	return strings.HasPrefix(tag, "go1.") && version.Compare(tag, neededLanguage) <= 0
}

// isSystem relies on only a system counting before the architecture in a file's name.
func isSystem(tag string) bool { return len(nameTags("x_"+tag+"_amd64.go")) == 2 }

func isSystemOrArchitecture(tag string) bool { return nameTags("x_"+tag+".go") != nil }
