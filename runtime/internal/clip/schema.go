package clip

import (
	"maps"
	"slices"
)

// shortText is the length up to which a string is always kept, so that names and ids stay whole.
const shortText = 200

// shapeKeywords are those of JSON Schema that a value still meets when it has been shortened.
var shapeKeywords = []string{"type", "title", "description", "properties", "required", "additionalProperties", "items", "anyOf"}

// Value shortens decoded JSON so that it still fits its decoded schema: each array and map keeps n items, and each
// long string a start that grows with n. Where the schema asks for more than a shape, the value is left whole.
func Value(value, schema any, n int) any {
	keywords, _ := schema.(map[string]any)
	if !IsShape(keywords) {
		return value
	}
	if variants, ok := keywords["anyOf"].([]any); ok {
		variant := variantFor(value, variants)
		if variant == nil || keywords["properties"] != nil || keywords["required"] != nil || keywords["items"] != nil {
			return value
		}
		return Value(value, variant, n)
	}
	switch value := value.(type) {
	case string:
		return Ellipsis(value, shortText+n)
	case []any:
		items := make([]any, min(n, len(value)))
		for i := range items {
			items[i] = Value(value[i], keywords["items"], n)
		}
		return items
	case map[string]any:
		return object(value, keywords, n)
	}
	return value
}

// IsShape reports whether a schema's own keywords speak only of types and properties.
func IsShape(keywords map[string]any) bool {
	for keyword := range keywords {
		if !slices.Contains(shapeKeywords, keyword) {
			return false
		}
	}
	return true
}

func object(value, keywords map[string]any, n int) map[string]any {
	properties, _ := keywords["properties"].(map[string]any)
	required, _ := keywords["required"].([]any)
	kept, room := map[string]any{}, n
	for _, name := range slices.Sorted(maps.Keys(value)) {
		schema, isDeclared := properties[name]
		if !isDeclared {
			schema = keywords["additionalProperties"]
			room--
		}
		if isDeclared || room >= 0 || slices.Contains(required, any(name)) {
			kept[name] = Value(value[name], schema, n)
		}
	}
	return kept
}

// variantFor returns the one variant that can be the value's, or nil.
func variantFor(value any, variants []any) any {
	var want string
	switch value.(type) {
	case string:
		want = "string"
	case []any:
		want = "array"
	case map[string]any:
		want = "object"
	}
	var found any
	for _, variant := range variants {
		keywords, _ := variant.(map[string]any)
		name, hasOneType := keywords["type"].(string)
		if !hasOneType || name == want && found != nil {
			return nil
		}
		if name == want {
			found = variant
		}
	}
	return found
}
