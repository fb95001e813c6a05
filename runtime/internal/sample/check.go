package sample

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/toolgen/toolgen/runtime/internal/formats"
)

// Misfit is one way in which a value breaks a schema.
type Misfit struct{ Path, Keyword string }

func (m *Misfit) String() string { return fmt.Sprintf("%s fails %q", m.Path, m.Keyword) }

// Check returns a misfit of a value from [Decode], or nil. It passes over keywords that it does not know.
func (s *Schema) Check(value any) *Misfit { return s.check(map[string]any(s.root), value, "$", 0) }

// check counts in hops the references followed at this path, since a schema may be no more than a cycle of them.
func (s *Schema) check(schema, value any, path string, hops int) *Misfit {
	const mostHops = 16
	if schema == false || hops > mostHops {
		return &Misfit{path, "false"}
	}
	n := asNode(schema)
	if keyword := s.brokenKeyword(n, value); keyword != "" {
		return &Misfit{path, keyword}
	}
	return cmp.Or(s.checkApplied(n, value, path, hops), s.checkInside(n, value, path))
}

func (s *Schema) checkApplied(n node, value any, path string, hops int) *Misfit {
	fits := func(schema any) bool { return s.check(schema, value, path, hops) == nil }
	all := slices.Clone(n.list("allOf"))
	if ref := n.text("$ref"); ref != "" {
		all = append(all, map[string]any(s.at(ref)))
		hops++
	}
	if n["if"] != nil && fits(n["if"]) {
		all = append(all, n["then"])
	} else if n["if"] != nil {
		all = append(all, n["else"])
	}
	for _, schema := range all {
		if misfit := s.check(schema, value, path, hops); misfit != nil {
			return misfit
		}
	}
	switch {
	case n["anyOf"] != nil && !slices.ContainsFunc(n.list("anyOf"), fits):
		return &Misfit{path, "anyOf"}
	case n["oneOf"] != nil && len(filter(n.list("oneOf"), fits)) != 1:
		return &Misfit{path, "oneOf"}
	case n["not"] != nil && fits(n["not"]):
		return &Misfit{path, "not"}
	}
	return nil
}

func (s *Schema) checkInside(n node, value any, path string) *Misfit {
	list, _ := value.([]any)
	for i, item := range list {
		if misfit := s.check(n.item(i), item, fmt.Sprintf("%s[%d]", path, i), 0); misfit != nil {
			return misfit
		}
	}
	object, isObject := value.(map[string]any)
	for _, required := range n.list("required") {
		name, _ := required.(string)
		if _, has := object[name]; isObject && !has {
			return &Misfit{path + "." + name, "required"}
		}
	}
	for _, name := range node(object).names() {
		schema, listed := asNode(n["properties"])[name]
		if !listed && n["patternProperties"] == nil {
			schema = n["additionalProperties"]
		}
		inside := path + "." + name
		if !listed && schema == false {
			return &Misfit{inside, "additionalProperties"}
		}
		if misfit := cmp.Or(s.check(n["propertyNames"], name, inside, 0), s.check(schema, object[name], inside, 0)); misfit != nil {
			return misfit
		}
	}
	return nil
}

func (n node) item(i int) any {
	if prefix := n.list("prefixItems"); i < len(prefix) {
		return prefix[i]
	}
	return n["items"]
}

// brokenKeyword looks only at the value itself, not at what it holds.
func (s *Schema) brokenKeyword(n node, value any) string {
	isValue := func(other any) bool { return equal(value, other) }
	constant, hasConstant := n["const"]
	switch {
	case n.types() != nil && !slices.ContainsFunc(n.types(), func(name any) bool { return hasType(value, name) }):
		return "type"
	case n["enum"] != nil && !slices.ContainsFunc(n.list("enum"), isValue):
		return "enum"
	case hasConstant && !isValue(constant):
		return "const"
	}
	switch value := value.(type) {
	case json.Number:
		return n.brokenBound(value)
	case string:
		if format, known := formats.Named[n.text("format")]; known && !format.Valid(value) {
			return "format"
		}
		if !s.matches(n.text("pattern"), value) {
			return "pattern"
		}
		return n.brokenSize("Length", utf8.RuneCountInString(value))
	case []any:
		if n["uniqueItems"] == true && len(distinct(value)) < len(value) {
			return "uniqueItems"
		}
		return n.brokenSize("Items", len(value))
	case map[string]any:
		return n.brokenSize("Properties", len(value))
	}
	return ""
}

func (n node) brokenSize(unit string, size int) string {
	switch {
	case size < n.count("min"+unit, 0):
		return "min" + unit
	case size > n.count("max"+unit, math.MaxInt):
		return "max" + unit
	}
	return ""
}

func (n node) brokenBound(number json.Number) string {
	r := rational(number)
	if r == nil {
		return ""
	}
	for _, b := range bounds {
		limit := rational(n[b.keyword])
		if limit != nil && (r.Cmp(limit) == -b.inward || b.exclusive && r.Cmp(limit) == 0) {
			return b.keyword
		}
	}
	if step := rational(n["multipleOf"]); step != nil && step.Sign() > 0 && !r.Quo(r, step).IsInt() {
		return "multipleOf"
	}
	return ""
}

func hasType(value, name any) bool {
	switch value.(type) {
	case json.Number:
		r := rational(value)
		return name == "number" || name == "integer" && r != nil && r.IsInt()
	case string:
		return name == "string"
	case bool:
		return name == "boolean"
	case []any:
		return name == "array"
	case map[string]any:
		return name == "object"
	}
	return name == "null"
}

func equal(a, b any) bool {
	switch a := a.(type) {
	case json.Number:
		x, y := rational(a), rational(b)
		return x != nil && y != nil && x.Cmp(y) == 0
	case []any:
		other, ok := b.([]any)
		return ok && slices.EqualFunc(a, other, equal)
	case map[string]any:
		other, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, other, equal)
	}
	return a == b
}

func filter(values []any, keep func(any) bool) []any {
	return slices.DeleteFunc(slices.Clone(values), func(value any) bool { return !keep(value) })
}

func distinct(values []any) []any {
	seen := map[string]bool{}
	return filter(values, func(value any) bool {
		text := encode(value)
		isNew := !seen[text]
		seen[text] = true
		return isNew
	})
}
