package dfa

import (
	"math/rand/v2"
	"regexp"
	"testing"
)

func TestAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var expr func(depth int) string
	expr = func(depth int) string {
		if depth == 0 {
			return pick("a", "b", "[ab]", "[^a]", ".", "^", "$", "", `\d`, "é", `\b`, "[Aa]")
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
				text += pick("a", "a", "b", "A", "1", "\n", "é")
			}
			if m.Match(text) != re.MatchString(text) {
				t.Fatalf("%s on %q: got %v", re, text, m.Match(text))
			}
		}
	}
	if tables < 300 {
		t.Errorf("only %d expressions had a table", tables)
	}
}
