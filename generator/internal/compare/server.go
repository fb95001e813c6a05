package compare

import (
	"regexp"
	"slices"
)

// branchName is how a change's path names a variant or a form, which the path of a server field does not.
var branchName = regexp.MustCompile(`\([^()]*\)`)

// serverFields reports each path that the program must newly supply, or can no longer. It
// takes the place of what the schemas show of the same change: a field removed or added.
func (c *comparison) serverFields() {
	report := func(paths, others []string, ifMoved, otherwise string) {
		for _, path := range paths {
			if slices.Contains(others, path) {
				continue
			}
			count := len(c.changes)
			c.changes = slices.DeleteFunc(c.changes, func(change Change) bool {
				return change.Path == path || branchName.ReplaceAllString(change.Path, "") == path
			})
			if len(c.changes) < count {
				c.add(path, Breaking, "%s", ifMoved)
			} else {
				c.add(path, Breaking, "%s", otherwise)
			}
		}
	}
	report(c.after.Server, c.before.Server, "now a server field", "server field added")
	report(c.before.Server, c.after.Server, "no longer a server field", "server field removed")
}
