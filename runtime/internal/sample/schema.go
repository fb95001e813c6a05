// Package sample makes values that fit a JSON Schema, checks values against one, and shrinks them.
package sample

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Schema is a parsed JSON Schema. It is not safe for concurrent use.
type Schema struct {
	root     node
	patterns map[string]*regexp.Regexp
}

// node is one schema's keywords. Nil allows any value.
type node map[string]any

// Parse reads a schema, and puts back the rules that a manifest lists as enforced.
func Parse(schema, enforced json.RawMessage) (*Schema, error) {
	root, err := Decode(schema)
	if err != nil {
		return nil, fmt.Errorf("reading the schema: %w", err)
	}
	s := &Schema{root: asNode(root), patterns: map[string]*regexp.Regexp{}}
	if len(enforced) == 0 {
		return s, nil
	}
	rules, err := Decode(enforced)
	if err != nil {
		return nil, fmt.Errorf("reading the enforced rules: %w", err)
	}
	for pointer, keywords := range asNode(rules) {
		// A refinement may have hidden the place, or narrowed it.
		n := s.at(pointer)
		for name, value := range asNode(keywords) {
			if n != nil && n[name] == nil {
				n[name] = value
			}
		}
	}
	return s, nil
}

// Decode reads JSON, and keeps every digit of its numbers.
func Decode(text []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	return value, err
}

func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it is made of JSON's own types
	return strings.TrimSuffix(text.String(), "\n")
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// at follows a JSON pointer or a local reference. It returns nil if that leads nowhere.
func (s *Schema) at(pointer string) node {
	var here any = map[string]any(s.root)
	for _, step := range strings.Split(pointer, "/")[1:] {
		list, _ := here.([]any)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			here = list[i]
		} else {
			here = asNode(here)[pointerEscapes.Replace(step)]
		}
	}
	return asNode(here)
}

// matches passes any text if Go cannot read the pattern.
func (s *Schema) matches(pattern, text string) bool {
	compiled, known := s.patterns[pattern]
	if !known {
		compiled, _ = regexp.Compile(pattern)
		s.patterns[pattern] = compiled
	}
	return compiled == nil || compiled.MatchString(text)
}

func asNode(value any) node {
	object, _ := value.(map[string]any)
	return object
}

func (n node) text(keyword string) string {
	text, _ := n[keyword].(string)
	return text
}

func (n node) list(keyword string) []any {
	list, _ := n[keyword].([]any)
	return list
}

func (n node) count(keyword string, otherwise int) int {
	number, _ := n[keyword].(json.Number)
	count, err := strconv.Atoi(string(number))
	if err != nil || count < 0 {
		return otherwise
	}
	return count
}

func (n node) types() []any {
	if name := n.text("type"); name != "" {
		return []any{name}
	}
	return n.list("type")
}

func (n node) names() []string { return slices.Sorted(maps.Keys(n)) }

// joined returns n with other's keywords in place of one of its own.
func (n node) joined(replaced string, other node) node {
	both := node{}
	maps.Copy(both, n)
	delete(both, replaced)
	maps.Copy(both, other)
	if n["properties"] != nil {
		both["properties"] = map[string]any(asNode(n["properties"]).joinedProperties(asNode(other["properties"])))
	}
	both["required"] = slices.Concat(n.list("required"), other.list("required"))
	return both
}

func (n node) joinedProperties(other node) node {
	both := node{}
	maps.Copy(both, n)
	for name, property := range other {
		both[name] = map[string]any(asNode(n[name]).joined("", asNode(property)))
	}
	return both
}

// rational returns nil for anything but a number.
func rational(value any) *big.Rat {
	number, _ := value.(json.Number)
	r, _ := new(big.Rat).SetString(string(number))
	return r
}
