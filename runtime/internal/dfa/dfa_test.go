package dfa

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var expr func(depth int) string
	expr = func(depth int) string {
		if depth == 0 {
			return pick("a", "b", "[ab]", "[^a]", ".", "^", "$", "", `\d`, "é", `\b`, "[Aa]", `\B`, `\pL`, "(?i:é)", "(?i:k)", "(?m:^)", "(?m:$)")
		}
		left, right := expr(depth-1), expr(depth-1)
		return pick(left+right, left+right, "("+left+"|"+right+")", "(?:"+left+")"+pick("*", "+", "?", "{1,3}"))
	}
	tables := 0
	for range 500 {
		re := regexp.MustCompile(expr(random.IntN(4)))
		m := New(re)
		if m.states != nil {
			tables++
		}
		for range 50 {
			text := ""
			for range random.IntN(6) {
				text += pick("a", "a", "b", "A", "1", "\n", "é", "É", "\u212a", " ", "名", "\xff")
			}
			if m.Match(text) != re.MatchString(text) {
				t.Fatalf("%s on %q: got %v", re, text, m.Match(text))
			}
		}
	}
	if tables < 200 {
		t.Errorf("only %d expressions had a table", tables)
	}
}

type countdown int

func (c *countdown) Continue() bool {
	*c--
	return *c >= 0
}

func TestOnlyAnExpressionWithTooManyStatesIsMetered(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var letters strings.Builder
	for range 50_000 {
		letters.WriteByte("ab"[random.IntN(2)])
	}
	text := letters.String() + strings.Repeat("a", 30) + "@"
	var none countdown
	if !New(regexp.MustCompile(`[a-z]{1,200}@`)).MatchMetered(text, &none) || none != 0 {
		t.Error("a counted repeat was left to package regexp")
	}
	m := New(regexp.MustCompile(`a[ab]{20}@`))
	if !m.Match(text) || m.Match(letters.String()) {
		t.Error("a full automaton changed the answer")
	}
	few := countdown(100)
	if m.MatchMetered(text, &few) || few < -5 {
		t.Errorf("the meter did not end the match: %d", few)
	}
}
