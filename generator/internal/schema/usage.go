package schema

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolgen/toolgen/generator/internal/model"
)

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

// deepestPath returns the way to the most deeply nested object or array.
func deepestPath(root *jsonschema.Schema) string {
	deepest, most := "", 0
	walk(root, "", 0, func(s *jsonschema.Schema, pointer string, depth int) {
		if (s.Type == "object" || s.Type == "array") && depth > most {
			deepest, most = pointer, depth
		}
	})
	return readablePath(deepest)
}

// readablePath turns /properties/lines/items/properties/qty into lines[].qty.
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
				n += 2 // as pairs, it has "key" and "value"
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
		n := len(def.Offered()) + len(def.Variants)
		for _, use := range def.OfferedUses() {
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
	for i, def := range args.OfferedDefs() {
		// The others are written out where they are used, and counted there.
		if isRoot := i == 0; isRoot || def.Recursive {
			total = min(total+inDef(def), ceiling)
		}
	}
	return total
}
