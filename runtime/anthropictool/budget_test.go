package anthropictool

import (
	"testing"

	"github.com/toolgen/toolgen/internal/provider"
)

func TestBudgetsAreTheGenerators(t *testing.T) {
	const nested = `{"type":"object","additionalProperties":false,"required":["list"],"properties":{` +
		`"list":{"type":"array","items":{"type":"object","properties":{"a":{"type":["string","null"]},"b":true}}},` +
		`"either":{"anyOf":[{"type":"object","properties":{"c":{"type":"string"}}},{"$ref":"#/$defs/D"}]}},` +
		`"$defs":{"D":{"type":"object","properties":{"d":{"anyOf":[{"type":"string"},{"type":"null"}]}}}}}`
	for _, schema := range []string{`{"type":"object"}`, nested} {
		usage, err := provider.Count([]byte(schema))
		if err != nil {
			t.Fatal(err)
		}
		measures := provider.Lookup(provider.Anthropic).Request(1, []provider.Usage{usage})
		if len(measures) != len(budgets) {
			t.Fatalf("the adapter has %d budgets, and the generator %+v", len(budgets), measures)
		}
		cost := costOf("tool", 1, []byte(schema))
		for i, budget := range budgets {
			if want := measures[i]; budget.name != want.Name || budget.limit != want.Limit || budget.of(cost) != want.Used {
				t.Errorf("got %d of %d %s, and the generator %+v, for %s", budget.of(cost), budget.limit, budget.name, want, schema)
			}
		}
	}
}
