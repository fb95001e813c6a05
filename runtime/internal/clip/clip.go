// Package clip shortens text without splitting a character.
package clip

import "unicode/utf8"

// Bytes returns the longest start of s that has at most limit bytes.
func Bytes(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	limit = max(limit, 0)
	for back := 1; back < utf8.UTFMax && limit > 0 && !utf8.RuneStart(s[limit]); back++ {
		limit--
	}
	return s[:limit]
}

// Ellipsis is Bytes, with a mark after text that was cut.
func Ellipsis(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return Bytes(s, limit) + "…"
}
