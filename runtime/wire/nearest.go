package wire

import (
	"slices"
	"strings"
	"unicode"
)

// Nearest returns the names that name may be a slip for, the closest first.
func Nearest(name string, names []string) []string {
	const longestName = 256
	if len(name) > longestName {
		return nil
	}
	typed := letters(name)
	distances := map[string]int{}
	var near []string
	for _, candidate := range names {
		meant := letters(candidate)
		shorter, longer := min(len(typed), len(meant)), max(len(typed), len(meant))
		distance := editDistance(typed, meant)
		contained := shorter >= 3 && (strings.Contains(string(meant), string(typed)) || strings.Contains(string(typed), string(meant)))
		fewEdits := 5*distance <= 2*longer // at most two for every five letters
		if contained || fewEdits {
			near = append(near, candidate)
			distances[candidate] = distance
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return distances[a] - distances[b] })
	return near
}

// letters drops case and separators, so that checkIn is check_in.
func letters(s string) []rune {
	return slices.DeleteFunc([]rune(strings.ToLower(s)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// editDistance counts insertions, deletions, changes and swaps of neighbours.
func editDistance(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range last {
		last[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			change := last[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, last[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, last, row = last, row, older
	}
	return last[len(b)]
}
