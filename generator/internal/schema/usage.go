package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/invopop/jsonschema"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// Usage is what a schema uses of the things that providers limit.
type Usage struct {
	// Depth counts the root and arrays too, since reports differ on whether providers do.
	Depth      int
	Properties int
	EnumValues int
	// Characters is the length of all property names, definition names and enum values.
	Characters int
	// LongEnumCharacters is the same for the largest enum that has many values.
	LongEnumCharacters int
	Optionals          int
	Unions             int
}

// Measure is one line of a [Usage], set against its limit.
type Measure struct {
	Name        string
	Used, Limit int
	fix         string
}

// Against lists the measures that have a limit.
func (u Usage) Against(limits Usage) []Measure {
	return slices.DeleteFunc([]Measure{
		{"levels", u.Depth, limits.Depth, "flatten the types"},
		{"properties", u.Properties, limits.Properties, "split the tool"},
		{"enum values", u.EnumValues, limits.EnumValues, "check the largest enum in a Validate method instead"},
		{"characters in names and enums", u.Characters, limits.Characters, "shorten them"},
		{"characters in one long enum", u.LongEnumCharacters, limits.LongEnumCharacters, "check that enum in a Validate method instead"},
		{"optional parameters", u.Optionals, limits.Optionals, "make some required, or split the tool"},
		{"unions", u.Unions, limits.Unions, "split the tool"},
	}, func(m Measure) bool { return m.Limit == 0 })
}

// Plus returns the usage of two schemas side by side.
func (u Usage) Plus(other Usage) Usage {
	return Usage{
		max(u.Depth, other.Depth), u.Properties + other.Properties, u.EnumValues + other.EnumValues, u.Characters + other.Characters,
		max(u.LongEnumCharacters, other.LongEnumCharacters), u.Optionals + other.Optionals, u.Unions + other.Unions,
	}
}

// walk visits each node with its JSON pointer and the number of containers around it.
func walk(s *jsonschema.Schema, pointer string, depth int, visit func(s *jsonschema.Schema, pointer string, depth int)) {
	if s == nil || s == jsonschema.FalseSchema {
		return
	}
	visit(s, pointer, depth)
	for i, branch := range s.AnyOf {
		walk(branch, pointer+"/anyOf/"+strconv.Itoa(i), depth, visit)
	}
	if s.Items != nil {
		walk(s.Items, pointer+"/items", depth+1, visit)
	}
	if s.Properties != nil {
		for name, property := range s.Properties.FromOldest() {
			walk(property, pointer+"/properties/"+PointerEscaper.Replace(name), depth+1, visit)
		}
	}
	if s.PropertyNames != nil {
		walk(s.PropertyNames, pointer+"/propertyNames", depth+1, visit)
	}
	walk(s.AdditionalProperties, pointer+"/additionalProperties", depth+1, visit)
	if s.Definitions != nil {
		for _, name := range slices.Sorted(maps.Keys(s.Definitions)) {
			walk(s.Definitions[name], pointer+"/$defs/"+name, depth+1, visit)
		}
	}
}

// PointerEscaper makes a name one token of a JSON pointer.
var PointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// measure also returns the way to the deepest container.
func measure(root *jsonschema.Schema) (u Usage, deepest string) {
	walk(root, "", 0, func(s *jsonschema.Schema, pointer string, depth int) {
		if (s.Type == "object" || s.Type == "array") && depth+1 > u.Depth {
			u.Depth, deepest = depth+1, pointer
		}
		if s.AnyOf != nil {
			u.Unions++
		}
		if s.Properties != nil {
			u.Properties += s.Properties.Len()
			u.Optionals += s.Properties.Len() - len(s.Required)
			for name := range s.Properties.KeysFromOldest() {
				u.Characters += utf8.RuneCountInString(name)
			}
		}
		for name := range s.Definitions {
			u.Characters += len(name)
		}
		characters := 0
		for _, member := range s.Enum {
			characters += utf8.RuneCountInString(strings.Trim(string(member.(json.RawMessage)), `"`))
		}
		u.EnumValues, u.Characters = u.EnumValues+len(s.Enum), u.Characters+characters
		if len(s.Enum) > longEnum {
			u.LongEnumCharacters = max(u.LongEnumCharacters, characters)
		}
	})
	return u, readablePath(deepest)
}

func readablePath(pointer string) string {
	var path string
	tokens := strings.Split(pointer, "/")
	for i := 1; i < len(tokens); i++ {
		switch tokens[i] {
		case "properties", "$defs":
			i++
			path += "." + tokens[i]
		case "items", "additionalProperties":
			path += "[]"
		}
	}
	return strings.TrimPrefix(path, ".")
}

// countProperties says how many properties a schema would have, without
// expanding it. It stops counting at ceiling.
func countProperties(args *model.Type, ceiling int) int {
	counts := map[*model.Def]int{}
	var inDef func(*model.Def) int
	inUse := func(t *model.Type) int {
		n := 0
		for ; t.Elem != nil; t = t.Elem {
			if t.Kind == model.Map {
				n += 2
			}
		}
		if t.Def != nil && !t.Def.Recursive {
			n += inDef(t.Def)
		}
		return n
	}
	inDef = func(def *model.Def) int {
		if n, ok := counts[def]; ok {
			return n
		}
		n := len(def.Fields) + len(def.Variants)
		for _, use := range def.Uses() {
			if def.Variants != nil {
				n = min(n+inDef(use.Def), ceiling)
			} else {
				n = min(n+inUse(use), ceiling)
			}
		}
		counts[def] = n
		return n
	}
	total := 0
	for i, def := range args.Defs() {
		if i == 0 || def.Recursive {
			total = min(total+inDef(def), ceiling)
		}
	}
	return total
}
