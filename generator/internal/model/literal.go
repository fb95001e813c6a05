package model

import (
	"bytes"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/toolgen/toolgen/runtime/wire"
)

// addValues turns a tag's default and examples into JSON, and refuses any that the field would.
func (b *builder) addValues(field *Field, defaults, examples []string, at site) {
	t, form := field.Type, field.Type.Form()
	isList := form.Kind == Slice || form.Kind == Array
	if inner := t.Innermost(); (defaults != nil || examples != nil) && (inner.Kind == Ref || form.Kind == Map) {
		if defaults != nil {
			b.errorf(at, "a default does not apply to %s; give its fields defaults, or fill it in the handler", b.spell(t.Go))
		}
		field.Examples = slices.DeleteFunc(slices.Clone(examples), func(text string) bool { return !json.Valid([]byte(text)) })
		return
	}
	check := func(what, text string, of *Type) string {
		if reasons := refusals(of, text); reasons != nil {
			b.errorf(at, "the %s %s is not valid: it %s; correct it, or change the rule", what, text, reasons[0])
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

func accepts(t *Type, text string) bool { return refusals(t, text) == nil }

// refusals judges JSON with the functions that generated code will call, so the
// two cannot differ. The user's own unmarshalers and hooks are out of its reach.
func refusals(t *Type, text string) []string {
	// A bare null at the root would be read as no arguments.
	_, report := wire.Decode("["+text+"]", wire.Options{Exact: true}, func(d *wire.Decoder) any {
		for range wire.Items(d, new([]struct{})) {
			judge(d, t)
		}
		return nil
	})
	var reasons []string
	if report != nil {
		for _, issue := range report.Issues {
			reasons = append(reasons, issue.Message)
		}
	}
	return reasons
}

// judge returns the value as text, for uniqueItems.
func judge(d *wire.Decoder, t *Type) (value string) {
	r := t.Rules
	switch t.Kind {
	case String:
		judgeString(d, t, &value)
	case Bool, Int, Float:
		if t.Quoted {
			wire.Quoted(d, &value, func(d *wire.Decoder, value *string) { *value = judgeScalar(d, t) })
			return value
		}
		return judgeScalar(d, t)
	case Slice, Array:
		var items []string
		for item := range wire.Items(d, &items) {
			*item = judge(d, t.Elem)
		}
		if t.Kind == Array {
			r.MinItems, r.MaxItems = new(int(t.Len)), new(int(t.Len))
		}
		ifSet(r.MinItems, func(n int) { wire.MinItems(d.Check(), items, n) })
		ifSet(r.MaxItems, func(n int) { wire.MaxItems(d.Check(), items, n) })
		if r.UniqueItems {
			wire.Unique(d.Check(), items)
		}
		return strings.Join(items, "\x00")
	case Known, Free:
		return judgeKnown(d, t)
	case Map, Ref:
		var raw json.RawMessage
		wire.Raw(d, &raw)
		return string(raw)
	default:
		return judge(d, t.Elem)
	}
	return value
}

func ifSet(n *int, check func(int)) {
	if n != nil {
		check(*n)
	}
}

func judgeString(d *wire.Decoder, t *Type, value *string) {
	r, c := t.Rules, d.Check()
	if r.Enum != nil {
		wire.Enum(d, value, r.Enum)
	} else {
		wire.String(d, value)
	}
	ifSet(r.MinLength, func(n int) { wire.MinLength(c, *value, n) })
	ifSet(r.MaxLength, func(n int) { wire.MaxLength(c, *value, n) })
	if r.GoPattern != "" {
		wire.Match(c, *value, &wire.Pattern{Text: r.Pattern, Go: r.GoPattern})
	}
	if r.Format != "" {
		wire.Format(c, *value, r.Format)
	}
}

func judgeScalar(d *wire.Decoder, t *Type) string {
	switch {
	case t.Kind == Bool:
		var v bool
		wire.Bool(d, &v)
		return map[bool]string{true: "true"}[v]
	case t.Kind == Float && floatBits(t.Go) == 32:
		return judgeFloat[float32](d, t)
	case t.Kind == Float:
		return judgeFloat[float64](d, t)
	case t.Least == "0":
		return judgeInt[uint64](d, t)
	}
	return judgeInt[int64](d, t)
}

func judgeInt[T int64 | uint64](d *wire.Decoder, t *Type) string {
	var v T
	wire.Int(d, &v)
	if t.Rules.MultipleOf != "" {
		wire.MultipleOf(d.Check(), v, parseNumber[T](t.Rules.MultipleOf))
	}
	return judgeBounds(d.Check(), t, v, parseNumber[T])
}

func judgeFloat[T float32 | float64](d *wire.Decoder, t *Type) string {
	var v T
	wire.Float(d, &v)
	if t.Rules.MultipleOf != "" {
		wire.DecimalMultipleOf(d.Check(), v, t.Rules.MultipleOf)
	}
	return judgeBounds(d.Check(), t, v, parseNumber[T])
}

// parseNumber takes text that canonicalNumber has made.
func parseNumber[T any](text string) (v T) {
	_ = json.Unmarshal([]byte(text), &v)
	return v
}

func judgeBounds[T ~int64 | uint64 | float32 | float64](c wire.Checker, t *Type, v T, parse func(string) T) string {
	r := t.Rules
	for _, bound := range []struct {
		text  string
		check func(wire.Checker, T, T)
	}{
		{r.Minimum, wire.Min[T]}, {r.Maximum, wire.Max[T]}, {r.ExclusiveMinimum, wire.Above[T]}, {r.ExclusiveMaximum, wire.Below[T]},
		{t.Least, wire.Min[T]}, {t.Most, wire.Max[T]},
	} {
		if bound.text != "" {
			bound.check(c, v, parse(bound.text))
		}
	}
	if r.Enum != nil {
		var members []T
		for _, member := range r.Enum {
			members = append(members, parse(member))
		}
		wire.OneOf(c, v, members...)
	}
	text, _ := json.Marshal(v) // a finite number always encodes
	return string(text)
}

func judgeKnown(d *wire.Decoder, t *Type) string {
	switch t.Decoder {
	case "Duration":
		return judgeBounds(d.Check(), t, decoded(d, wire.Duration), func(text string) time.Duration {
			bound, _ := time.ParseDuration(text) // checkBounds has parsed it
			return bound
		})
	case "Time":
		return decoded(d, wire.Time).UTC().String()
	case "Date":
		return decoded(d, wire.Date).String()
	case "URL":
		return new(decoded[url.URL](d, wire.URL)).String()
	case "Number":
		return string(decoded(d, wire.Number))
	case "Bytes":
		return string(decoded(d, wire.Bytes[[]byte]))
	case "AnyMap":
		members := decoded(d, wire.AnyMap[map[string]any])
		ifSet(t.Rules.MinProperties, func(n int) { wire.MinProperties(d.Check(), members, n) })
		ifSet(t.Rules.MaxProperties, func(n int) { wire.MaxProperties(d.Check(), members, n) })
		text, _ := json.Marshal(members) // it was just decoded
		return string(text)
	case "AnySlice":
		items := decoded(d, wire.AnySlice[[]any])
		ifSet(t.Rules.MinItems, func(n int) { wire.MinItems(d.Check(), items, n) })
		ifSet(t.Rules.MaxItems, func(n int) { wire.MaxItems(d.Check(), items, n) })
		text, _ := json.Marshal(items) // it was just decoded
		return string(text)
	}
	return string(decoded(d, wire.Raw[json.RawMessage]))
}

func decoded[T any](d *wire.Decoder, decode func(*wire.Decoder, *T)) (v T) {
	decode(d, &v)
	return v
}
