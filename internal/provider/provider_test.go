package provider

import "testing"

func TestWordBoundariesLeaveTheSchema(t *testing.T) {
	for pattern, want := range map[string]bool{
		`^ab$`:    true,
		`^a\\b$`:  true, // A backslash, then a letter.
		`^a\b$`:   false,
		`^a\Bb$`:  false,
		`^a\\\b$`: false,
	} {
		for _, target := range []string{OpenAI, Anthropic} {
			if got := Lookup(target).Keeps("pattern", []string{pattern}); got != want {
				t.Errorf("%s keeps %s: got %t, want %t", target, pattern, got, want)
			}
		}
	}
}
