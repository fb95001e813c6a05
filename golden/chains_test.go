package golden

import (
	"fmt"
	"strings"
	"testing"
)

// TestDoublingChainsEnd would not finish if any stage followed each of a chain's 2^40 paths.
func TestDoublingChainsEnd(t *testing.T) {
	t.Parallel()
	const plain, generic = "type T0 struct{ N int }", "type T0[X any] struct{ N X }"
	for name, chain := range map[string]struct{ first, link string }{
		"aliases by value":     {plain, "type T%d = struct{ A, B T%d }"},
		"aliases by pointer":   {plain, "type T%d = struct{ A, B *T%d }"},
		"aliases of instances": {plain, "type T%d = Pair[[]T%d, []T%[2]d]"},
		"instances":            {plain, "type T%d Pair[T%d, T%[2]d]"},
		"generics by value":    {generic, "type T%d[X any] struct{ A, B T%d[X] }"},
		"generic aliases":      {generic, "type T%d[X any] = struct{ A, B []T%d[X] }"},
		"nested generics":      {generic, "type T%d[X any] struct{ A T%d[T%[2]d[X]] }"},
		"growing arguments":    {generic, "type T%d[X any] struct{ A *T%d[Pair[X, X]] }"},
		"distinct instances":   {generic, "type T%d[X any] struct{ A *T%d[[]X]; B *T%[2]d[*X] }"},
	} {
		t.Run(name, func(t *testing.T) {
			var source strings.Builder
			source.WriteString("package app\ntype Pair[A, B any] struct{ A A; B B }\n" + chain.first + "\n")
			for i := range 40 {
				fmt.Fprintf(&source, chain.link+"\n", i+1, i)
			}
			dir, last := t.TempDir(), "T40"
			if chain.first == generic {
				last += "[int]"
			}
			const tool = "package app\n//toolgen:tool nolint=all\nfunc Run(struct{ V %s }) {}\n"
			write(t, dir, map[string]string{"go.mod": userModule(), "types.go": source.String(), "app.go": fmt.Sprintf(tool, "int")})
			shell(t, dir, nil, `"$TOOLGEN"`)
			write(t, dir, map[string]string{"app.go": fmt.Sprintf(tool, last)})
			if out := shell(t, dir, nil, `! "$TOOLGEN" 2>&1`); !strings.Contains(out, "; repeat fewer types") {
				t.Errorf("got %.500s", out)
			}
		})
	}
}
