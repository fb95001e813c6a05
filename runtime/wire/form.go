package wire

import (
	"slices"
	"strings"
)

// Form returns which of several JSON types the next value has. The caller then decodes it as that
// one. Nothing is repaired into another form, so "80" is a string or a fault, and never a number.
// After a fault Form consumes the value and returns "".
func (d *Decoder) Form(jsonTypes ...string) string {
	found := typeStartingWith(d.peek())
	if found == "number" && !slices.Contains(jsonTypes, found) {
		found = "integer"
	}
	if slices.Contains(jsonTypes, found) {
		return found
	}
	wanted := make([]string, len(jsonTypes))
	for i, name := range jsonTypes {
		wanted[i] = "a " + name
		if name == "integer" || name == "array" || name == "object" {
			wanted[i] = "an " + name
		}
	}
	d.mismatch(strings.Join(wanted, " or "), true)
	return ""
}

func typeStartingWith(c byte) string {
	switch {
	case c == '"':
		return "string"
	case c == '[':
		return "array"
	case c == '{':
		return "object"
	case c == 't' || c == 'f':
		return "boolean"
	case c == '-' || isDigit(c):
		return "number"
	}
	return ""
}
