// Package toolid says what a tool's name and version look like, and how versions are ordered.
package toolid

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// ID is what decides whether a tool is offered, and under which name.
type ID struct{ Name, Version, Group string }

// OfferedName is the name that a model sees.
func (id ID) OfferedName() string { return cmp.Or(id.Group, id.Name) }

// FirstVersion is the version of a tool that states none.
const FirstVersion = "1"

var (
	// Name matches the name of a tool, a group or an output.
	Name = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	// Version matches dotted numbers, each small enough for an int.
	Version = regexp.MustCompile(`^[0-9]{1,9}(\.[0-9]{1,9})*$`)
)

// CompareVersions orders dotted numbers. A missing part is 0, so 2 equals 2.0.
func CompareVersions(a, b string) int {
	for a != "" || b != "" {
		var x, y int
		x, a = cutNumber(a)
		y, b = cutNumber(b)
		if x != y {
			return cmp.Compare(x, y)
		}
	}
	return 0
}

func cutNumber(version string) (first int, rest string) {
	digits, rest, _ := strings.Cut(version, ".")
	first, _ = strconv.Atoi(digits) // 0 for a missing part
	return first, rest
}
