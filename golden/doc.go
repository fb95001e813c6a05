// Package golden tests toolgen from outside, as a user meets it. Each script in
// testdata pins one behaviour; "go test ./golden -update" rewrites what they pin.
package golden
