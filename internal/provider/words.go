package provider

import "cmp"

// EnumSentence stands in a description for an enum that the provider refuses. The members replace the underscore.
const EnumSentence = "One of: _."

// MeaningOf returns the start of the line that explains a member of an enum.
func MeaningOf(member string) string { return "- " + cmp.Or(member, `""`) + ": " }
