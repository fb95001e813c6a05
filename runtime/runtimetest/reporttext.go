package runtimetest

import (
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/runtime/internal/clip"
)

// printable shortens text, and escapes what a terminal would act on or hide.
func printable(text string, limit int) string {
	var out strings.Builder
	for _, r := range clip.Ellipsis(text, limit) {
		if strconv.IsPrint(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// thousands writes a count as 4,000.
func thousands[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}
