// Package dfa matches text against a regular expression with one table lookup
// per character, whatever the expression's size.
//
// It is here for speed alone. In BenchmarkMatch it is about 10 times as fast as
// package regexp for a usual pattern on a short string, and several hundred
// times as fast for the counted repeat [a-z]{1,200}@ on 10 kB of text, where
// regexp's time grows with the count as well as with the text.
//
// A match that needs more states than the tables have room for is left to package regexp.
package dfa

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	maxStates       = 128
	maxInstructions = 256
)

// Matcher reports what its regexp's MatchString would.
type Matcher struct {
	re *regexp.Regexp
	// states is the table for ASCII text. It is nil if the expression is too
	// large, or tests for the edge of a line or a word.
	states []state
	// lazies holds automata that are built as they run, for other texts and expressions.
	lazies sync.Pool
}

type state struct {
	next [utf8.RuneSelf]uint8
	// matchesAtEnd says that the text matches if it ends here.
	matchesAtEnd bool
}

// New builds the table for re, if it can.
func New(re *regexp.Regexp) *Matcher {
	m := &Matcher{re: re}
	// Neither step can fail, since regexp has taken both.
	parsed, _ := syntax.Parse(re.String(), syntax.Perl)
	prog, _ := syntax.Compile(parsed.Simplify())
	if suitable(prog) {
		m.states = build(prog)
	}
	classes := sync.OnceValue(func() *alphabet { return newAlphabet(prog) })
	m.lazies.New = func() any { return newLazy(prog, classes()) }
	return m
}

// Match reports whether s contains a match.
func (m *Matcher) Match(s string) bool { return m.MatchMetered(s, nil) }

// MatchMetered is Match with a way to give up. The meter, which may be nil, is
// asked only if the match falls to package regexp.
func (m *Matcher) MatchMetered(s string, meter Meter) bool {
	if m.states == nil {
		return m.matchLazily(s, meter)
	}
	var at uint8
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return m.matchLazily(s, meter)
		}
		at = m.states[at].next[s[i]]
	}
	return m.states[at].matchesAtEnd
}

func (m *Matcher) matchLazily(s string, meter Meter) bool {
	automaton := m.lazies.Get().(*lazy)
	matched, decided := automaton.match(s)
	m.lazies.Put(automaton)
	switch {
	case decided:
		return matched
	case meter == nil:
		return m.re.MatchString(s)
	}
	return m.re.MatchReader(meteredReader{strings.NewReader(s), meter})
}

func matches(prog *syntax.Prog, live []uint32) bool {
	return slices.ContainsFunc(live, func(pc uint32) bool { return prog.Inst[pc].Op == syntax.InstMatch })
}

func suitable(prog *syntax.Prog) bool {
	return len(prog.Inst) <= maxInstructions && !slices.ContainsFunc(prog.Inst, func(inst syntax.Inst) bool {
		return inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&^(syntax.EmptyBeginText|syntax.EmptyEndText) != 0
	})
}

// build makes a state for each set of instructions that some text can reach (the
// subset construction), or returns nil if those are too many. State 0 is for the
// start of the text and is never entered again, so ^ matches only there.
func build(prog *syntax.Prog) []state {
	sets := [][]uint32{{uint32(prog.Start)}}
	known := map[string]uint8{}
	var states []state
	for len(states) < len(sets) {
		set := sets[len(states)]
		var context syntax.EmptyOp
		if len(states) == 0 {
			context = syntax.EmptyBeginText
		}
		live := closure(prog, set, context)
		s := state{matchesAtEnd: matches(prog, closure(prog, set, context|syntax.EmptyEndText))}
		for c := range s.next {
			next := advance(prog, live, rune(c))
			key := fmt.Sprint(next)
			if _, ok := known[key]; !ok {
				if len(sets) == maxStates {
					return nil
				}
				known[key] = uint8(len(sets))
				sets = append(sets, next)
			}
			s.next[c] = known[key]
		}
		states = append(states, s)
	}
	return states
}

// advance returns the instructions that follow c. A match may start anywhere,
// and one that has been found stays found.
func advance(prog *syntax.Prog, live []uint32, c rune) []uint32 {
	next := []uint32{uint32(prog.Start)}
	for _, pc := range live {
		inst := &prog.Inst[pc]
		if inst.Op == syntax.InstMatch {
			return []uint32{pc}
		}
		if inst.MatchRune(c) {
			next = append(next, inst.Out)
		}
	}
	slices.Sort(next)
	return slices.Compact(next)
}

// closure returns the instructions that consume or match, reached without input.
func closure(prog *syntax.Prog, set []uint32, context syntax.EmptyOp) []uint32 {
	var live []uint32
	seen := make([]bool, len(prog.Inst))
	for todo := slices.Clone(set); len(todo) > 0; {
		pc := todo[0]
		todo = todo[1:]
		if seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &prog.Inst[pc]; inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			todo = append(todo, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				todo = append(todo, inst.Out)
			}
		case syntax.InstFail:
		default:
			live = append(live, pc)
		}
	}
	return live
}
