package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/toolgen/toolgen/bench/tenants"
	"github.com/toolgen/toolgen/runtime"
)

// BenchmarkRefine makes three refinements of a set of 20 tools, as a server would for each request.
func BenchmarkRefine(b *testing.B) {
	sets := []*runtime.Toolset{tenants.Tools()}
	for i := range 19 {
		spec := runtime.Spec{Name: fmt.Sprint("other", i), Parameters: []byte(`{"type":"object"}`)}
		sets = append(sets, must(runtime.New(spec, func(context.Context, json.RawMessage) (any, error) { return "", nil })))
	}
	all := must(runtime.Merge(sets...))
	stores := []string{"oslo", "bergen", "tromso", "bodo", "molde"}
	b.ReportAllocs()
	var tools *runtime.Toolset
	for b.Loop() {
		tools = must(all.Refine("order_stock", "tenant", runtime.Refinement{Value: "acme"}))
		tools = must(tools.Refine("order_stock", "lines[].store", runtime.Refinement{Enum: stores}))
		tools = must(tools.Refine("order_stock", "budget", runtime.Refinement{Description: "In cents. 4,000 are left today."}))
	}
	result := tools.Call(b.Context(), runtime.Call{Name: "order_stock", Arguments: `{"lines":[{"sku":"a","store":"oslo","count":1}]}`})
	if result.Text() != "acme" {
		b.Fatal(result.Text())
	}
}
