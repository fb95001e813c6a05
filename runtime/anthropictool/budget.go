package anthropictool

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/toolgen/toolgen/runtime"
)

// cost is what one strict schema takes of a request's budget.
type cost struct {
	name                     string
	tools, optionals, unions int
}

// budgets and their counting repeat the root module's internal/provider, which an
// adapter cannot import. A test holds the two equal.
var budgets = []struct {
	name  string
	limit int
	of    func(cost) int
}{
	{"strict tools", 20, func(c cost) int { return c.tools }},
	{"optional parameters", 24, func(c cost) int { return c.optionals }},
	{"unions", 16, func(c cost) int { return c.unions }},
}

// costOf takes 1 as tools for a tool, and 0 for an output format.
func costOf(name string, tools int, schema json.RawMessage) cost {
	c := cost{name: name, tools: tools}
	c.add(schema)
	return c
}

func (c *cost) add(schema json.RawMessage) {
	var node struct {
		Type, Items json.RawMessage
		AnyOf       []json.RawMessage
		Properties  map[string]json.RawMessage
		Defs        map[string]json.RawMessage `json:"$defs"`
		Required    []string
	}
	if json.Unmarshal(schema, &node) != nil {
		return // absent, or a boolean schema
	}
	hasManyTypes := strings.HasPrefix(string(node.Type), "[")
	if hasManyTypes || node.AnyOf != nil {
		c.unions++
	}
	for name, property := range node.Properties {
		c.add(property)
		if !slices.Contains(node.Required, name) {
			c.optionals++
		}
	}
	for _, def := range node.Defs {
		c.add(def)
	}
	for _, branch := range node.AnyOf {
		c.add(branch)
	}
	c.add(node.Items)
}

// spentBy returns the cost of the user's own strict tools and output format.
func spentBy(params *anthropic.MessageNewParams) []cost {
	var spent []cost
	for _, tool := range params.Tools {
		if tool := tool.OfTool; tool != nil && tool.Strict.Value {
			schema, _ := json.Marshal(tool.InputSchema) // the request reports one that does not encode
			spent = append(spent, costOf(tool.Name, 1, schema))
		}
	}
	format, _ := json.Marshal(params.OutputConfig.Format.Schema) // as above
	return append(spent, costOf("the output format", 0, format))
}

func checkBudget(spent []cost, specs []runtime.Spec, s settings) error {
	costs := slices.Clone(spent)
	for _, spec := range specs {
		if spec.Strict {
			costs = append(costs, costOf(spec.Name, 1, spec.Parameters))
		}
	}
	var faults []string
	for _, budget := range budgets {
		total := 0
		var users []string
		slices.SortStableFunc(costs, func(a, b cost) int { return budget.of(b) - budget.of(a) })
		for _, c := range costs {
			if n := budget.of(c); n > 0 {
				total += n
				users = append(users, fmt.Sprintf("%s %d", c.name, n))
			}
		}
		if total > budget.limit {
			fault := fmt.Sprintf("%d %s, and Anthropic takes %d (%s)", total, budget.name, budget.limit, strings.Join(users, ", "))
			faults = append(faults, fault)
		}
	}
	if faults == nil {
		return nil
	}
	fix := "offer fewer tools, set strict=false on some, or pass anthropictool.RelaxReadOnly()"
	if s.relaxReadOnly {
		fix = "the read-only tools are relaxed already, so offer fewer tools or set strict=false on some"
	}
	return fmt.Errorf("anthropictool: the request has %s; %s", strings.Join(faults, "; it has "), fix)
}
