package provider

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

// Usage is what a schema uses of the things that providers limit.
type Usage struct {
	// Depth counts the root and arrays too, since reports differ on whether providers do.
	Depth      int
	Properties int
	EnumValues int
	// Characters is the length of all property names, definition names and enum values.
	Characters int
	// LongEnumCharacters is the same for the largest enum that has more than longEnum values.
	LongEnumCharacters int
	Optionals          int
	Unions             int
}

const longEnum = 250

// EnumsSurelyFit reports, without parsing it, whether a schema is too small for its enums to pass a limit.
func (r *Rules) EnumsSurelyFit(schema []byte) bool {
	return bytes.Count(schema, []byte(",")) < r.Limits.EnumValues && len(schema) < r.Limits.LongEnumCharacters
}

// Measure is one line of a [Usage], set against its limit.
type Measure struct {
	Name        string
	Used, Limit int
	// Fix says how a tool can use less.
	Fix string
}

// Levels names the measure of [Usage.Depth].
const Levels = "levels"

// Against lists the measures that have a limit.
func (u Usage) Against(limits Usage) []Measure {
	all := []Measure{
		{Levels, u.Depth, limits.Depth, "flatten the types"},
		{"properties", u.Properties, limits.Properties, "split the tool"},
		{"enum values", u.EnumValues, limits.EnumValues, "check the largest enum in a Validate method instead"},
		{"characters in names and enums", u.Characters, limits.Characters, "shorten them"},
		{"characters in one long enum", u.LongEnumCharacters, limits.LongEnumCharacters, "check that enum in a Validate method instead"},
		{"optional parameters", u.Optionals, limits.Optionals, "make some required, or split the tool"},
		{"unions", u.Unions, limits.Unions, "split the tool"},
	}
	return slices.DeleteFunc(all, func(m Measure) bool { return m.Limit == 0 })
}

// Plus returns the usage of two schemas side by side.
func (u Usage) Plus(other Usage) Usage {
	return Usage{
		Depth:              max(u.Depth, other.Depth),
		Properties:         u.Properties + other.Properties,
		EnumValues:         u.EnumValues + other.EnumValues,
		Characters:         u.Characters + other.Characters,
		LongEnumCharacters: max(u.LongEnumCharacters, other.LongEnumCharacters),
		Optionals:          u.Optionals + other.Optionals,
		Unions:             u.Unions + other.Unions,
	}
}

// Request measures a request against the limits that its tools share. It takes
// the number of its tools, and the usage of each strict one.
func (r *Rules) Request(tools int, strict []Usage) []Measure {
	if r.MaxTools == 0 {
		return nil
	}
	if !r.PerRequest {
		return []Measure{{Name: "tools", Used: tools, Limit: r.MaxTools}}
	}
	var total Usage
	for _, usage := range strict {
		total = total.Plus(usage)
	}
	count := Measure{Name: "strict tools", Used: len(strict), Limit: r.MaxTools}
	return append([]Measure{count}, total.Against(r.Limits)...)
}

// node is the part of a schema that limits apply to.
type node struct {
	// Type is a name, or a list of names.
	Type                                       any
	Enum                                       []json.RawMessage
	AnyOf                                      []*node
	Items, PropertyNames, AdditionalProperties *node
	Properties                                 map[string]*node
	Required                                   []string
	Defs                                       map[string]*node `json:"$defs"`
}

// Count returns the usage of a JSON Schema.
func Count(schema []byte) (Usage, error) {
	var root node
	err := json.Unmarshal(schema, &root)
	// A schema may be true or false, which uses nothing. Unmarshal reports that as a mismatch, and still reads all the rest.
	if _, isMismatch := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !isMismatch {
		return Usage{}, err
	}
	var u Usage
	u.add(&root, 1)
	return u, nil
}

func (u *Usage) add(n *node, level int) {
	if n == nil {
		return
	}
	if n.Type == "object" || n.Type == "array" {
		u.Depth = max(u.Depth, level)
	}
	if _, hasManyTypes := n.Type.([]any); hasManyTypes || n.AnyOf != nil {
		u.Unions++
	}
	u.addEnum(n.Enum)
	u.Properties += len(n.Properties)
	u.Optionals += len(n.Properties)
	for _, name := range n.Required {
		if n.Properties[name] != nil {
			u.Optionals--
		}
	}
	for _, branch := range n.AnyOf {
		u.add(branch, level)
	}
	for _, child := range []*node{n.Items, n.PropertyNames, n.AdditionalProperties} {
		u.add(child, level+1)
	}
	for _, named := range []map[string]*node{n.Properties, n.Defs} {
		for name, child := range named {
			u.Characters += utf8.RuneCountInString(name)
			u.add(child, level+1)
		}
	}
}

func (u *Usage) addEnum(members []json.RawMessage) {
	characters := 0
	for _, member := range members {
		characters += utf8.RuneCountInString(strings.Trim(string(member), `"`))
	}
	u.EnumValues += len(members)
	u.Characters += characters
	if len(members) > longEnum {
		u.LongEnumCharacters = max(u.LongEnumCharacters, characters)
	}
}
