package dfa

import (
	"encoding/binary"
	"io"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxLazyCells bounds a lazy automaton's memory. A cell is four bytes: one transition, or one instruction of a state.
const maxLazyCells = 1 << 20

// A state's list of transitions and its entry in the index cost about this many cells.
const stateCells = 32

// alphabet sorts characters into classes that a program cannot tell apart.
type alphabet struct {
	// starts holds the first character of each range, and classes the range's class.
	starts  []rune
	classes []int32
	ascii   [utf8.RuneSelf]int32
	size    int
}

func newAlphabet(prog *syntax.Prog) *alphabet {
	// Newlines and word characters always get ranges of their own, since \b, ^ and $ tell them from the rest.
	starts := []rune{0, '\n', '\n' + 1, '0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1}
	var distinct []*syntax.Inst
	for i := range prog.Inst {
		inst := &prog.Inst[i]
		same := func(other *syntax.Inst) bool { return other.Arg == inst.Arg && slices.Equal(other.Rune, inst.Rune) }
		if len(inst.Rune) > 0 && !slices.ContainsFunc(distinct, same) {
			distinct = append(distinct, inst)
			starts = appendEdges(starts, inst.Rune)
		}
	}
	slices.Sort(starts)
	a := &alphabet{starts: slices.Compact(starts)}
	known := map[string]int32{}
	for _, c := range a.starts {
		signature := []byte{byte(kindOf(c))}
		for i, inst := range distinct {
			if inst.MatchRune(c) {
				signature = binary.AppendUvarint(signature, uint64(i))
			}
		}
		if _, ok := known[string(signature)]; !ok {
			known[string(signature)] = int32(len(known))
		}
		a.classes = append(a.classes, known[string(signature)])
	}
	a.size = len(known)
	for c := range a.ascii {
		a.ascii[c] = a.search(rune(c))
	}
	return a
}

// appendEdges adds the characters at which an instruction starts or stops matching.
// runes is pairs that bound ranges, or one character, which may match in any case.
func appendEdges(starts, runes []rune) []rune {
	if len(runes) > 1 {
		for pair := range slices.Chunk(runes, 2) {
			starts = append(starts, pair[0], pair[1]+1)
		}
		return starts
	}
	for c := unicode.SimpleFold(runes[0]); c != runes[0]; c = unicode.SimpleFold(c) {
		starts = append(starts, c, c+1)
	}
	return append(starts, runes[0], runes[0]+1)
}

func (a *alphabet) search(c rune) int32 {
	i, exact := slices.BinarySearch(a.starts, c)
	if !exact {
		i--
	}
	return a.classes[i]
}

func (a *alphabet) classOf(c rune) int32 {
	if c < utf8.RuneSelf {
		return a.ascii[c]
	}
	return a.search(c)
}

// kindOf returns a character that \b, ^ and $ treat as they do c.
func kindOf(c rune) rune {
	switch {
	case c == '\n':
		return c
	case syntax.IsWordChar(c):
		return 'a'
	}
	return ' '
}

// lazy is an automaton that gains its states as texts reach them. One goroutine uses it at a time.
type lazy struct {
	prog     *syntax.Prog
	alphabet *alphabet
	states   []lazyState
	index    map[string]int32
	cells    int
}

type lazyState struct {
	set []uint32
	// previous is the kind of the last character, or -1 at the text's start.
	previous rune
	// next is the following state for each class. 0 means not yet worked out: nothing leads back to state 0.
	next         []int32
	matchesAtEnd bool
}

func newLazy(prog *syntax.Prog, a *alphabet) *lazy {
	l := &lazy{prog: prog, alphabet: a, index: map[string]int32{}}
	l.state([]uint32{uint32(prog.Start)}, -1)
	return l
}

func (l *lazy) state(set []uint32, previous rune) int32 {
	key := []byte{byte(previous)}
	for _, pc := range set {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	if known, ok := l.index[string(key)]; ok {
		return known
	}
	at := int32(len(l.states))
	l.index[string(key)] = at
	l.cells += stateCells + l.alphabet.size + len(set)
	l.states = append(l.states, lazyState{
		set: slices.Clone(set), previous: previous, next: make([]int32, l.alphabet.size),
		matchesAtEnd: matches(l.prog, closure(l.prog, set, syntax.EmptyOpContext(previous, -1))),
	})
	return at
}

// match reports whether s contains a match. decided is false if s needs more states than there is room for.
func (l *lazy) match(s string) (matched, decided bool) {
	var at int32
	for _, c := range s {
		from, class := &l.states[at], l.alphabet.classOf(c)
		next := from.next
		if next[class] == 0 {
			if l.cells > maxLazyCells {
				return false, false
			}
			live := closure(l.prog, from.set, syntax.EmptyOpContext(from.previous, c))
			next[class] = l.state(advance(l.prog, live, c), kindOf(c))
		}
		at = next[class]
	}
	return l.states[at].matchesAtEnd, true
}

// Meter can end a slow match, whose answer then means nothing.
type Meter interface {
	// Continue is asked before each character.
	Continue() bool
}

type meteredReader struct {
	text  *strings.Reader
	meter Meter
}

func (r meteredReader) ReadRune() (rune, int, error) {
	if !r.meter.Continue() {
		return 0, 0, io.EOF
	}
	return r.text.ReadRune()
}
