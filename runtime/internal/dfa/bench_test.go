package dfa

import (
	"regexp"
	"strings"
	"testing"
)

// BenchmarkMatch gives the ratios in the package's comment.
func BenchmarkMatch(b *testing.B) {
	for _, test := range []struct{ name, expr, text string }{
		{"short", `^[A-Z]{2}-[0-9]{3,6}$`, "AB-12345"},
		{"repeat", `[a-z]{1,200}@`, strings.Repeat("ab", 5_000) + "@"},
	} {
		re := regexp.MustCompile(test.expr)
		run := func(name string, match func(string) bool) {
			b.Run(test.name+"/"+name, func(b *testing.B) {
				// The first match builds the states, which later ones reuse.
				if !match(test.text) {
					b.Fatal("no match")
				}
				for b.Loop() {
					match(test.text)
				}
			})
		}
		run("dfa", New(re).Match)
		run("regexp", re.MatchString)
	}
}
