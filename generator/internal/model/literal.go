package model

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// addValues turns a tag's default and examples into JSON, and refuses any that the field would.
func (b *builder) addValues(field *Field, defaults, examples []string, at site) {
	t, form := field.Type, field.Type.Form()
	isList := form.Kind == Slice || form.Kind == Array
	if (defaults != nil || examples != nil) && (t.reachesDefinition() || form.Kind == Map) {
		if defaults != nil {
			b.errorf(at, "a default does not apply to %s; give its fields defaults, or fill it in the handler", b.spell(t.Go))
		}
		field.Examples = slices.DeleteFunc(slices.Clone(examples), func(text string) bool { return !json.Valid([]byte(text)) })
		return
	}
	check := func(what, text string, of *Type) string {
		if reasons := refusals(of, text); reasons != nil {
			b.errorf(at, "the %s %s is not valid: %s; correct it, or change the rule", what, text, reasons[0])
		}
		return text
	}
	switch {
	case defaults == nil:
	case isList && (len(defaults) > 1 || !strings.HasPrefix(defaults[0], "[")):
		var items []string
		for _, item := range defaults {
			items = append(items, literal(form.Elem, item))
		}
		field.Default = check("default", "["+strings.Join(items, ",")+"]", t)
	case len(defaults) > 1:
		b.errorf(at, "default is given twice; remove one")
	default:
		field.Default = check("default", literal(t, defaults[0]), t)
	}
	for _, example := range examples {
		if isList && !strings.HasPrefix(example, "[") {
			field.Examples = append(field.Examples, "["+check("example", literal(form.Elem, example), form.Elem)+"]")
		} else {
			field.Examples = append(field.Examples, check("example", literal(t, example), t))
		}
	}
}

// literal returns the JSON for a value that a tag gives as bare text.
func literal(t *Type, text string) string {
	form := t.Form()
	if form.Kind == Int || form.Kind == Float {
		if number := canonicalNumber(form, text); number != "" {
			text = number
		}
	}
	var compact bytes.Buffer
	isJSON := json.Compact(&compact, []byte(text)) == nil
	switch {
	case form.Kind == Free && !isJSON:
		return quoteJSON(quoteJSON(text))
	case JSONType(t) == "string" || !isJSON:
		return quoteJSON(text)
	}
	return compact.String()
}

func quoteJSON(s string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(text.String(), "\n")
}
