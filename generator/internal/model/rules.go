package model

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/toolgen/toolgen/annotations"
)

// keyword ties a name to its place in Rules, and to the kinds that it fits.
type keyword struct {
	name string
	// of returns a *string, **int or *bool.
	of    func(*annotations.Rules) any
	kinds []Kind
}

var (
	numbers  = []Kind{Int, Float}
	keywords = []keyword{
		{"minimum", func(r *annotations.Rules) any { return &r.Minimum }, numbers},
		{"maximum", func(r *annotations.Rules) any { return &r.Maximum }, numbers},
		{"exclusiveMinimum", func(r *annotations.Rules) any { return &r.ExclusiveMinimum }, numbers},
		{"exclusiveMaximum", func(r *annotations.Rules) any { return &r.ExclusiveMaximum }, numbers},
		{"multipleOf", func(r *annotations.Rules) any { return &r.MultipleOf }, numbers},
		{"minLength", func(r *annotations.Rules) any { return &r.MinLength }, []Kind{String}},
		{"maxLength", func(r *annotations.Rules) any { return &r.MaxLength }, []Kind{String}},
		{"pattern", func(r *annotations.Rules) any { return &r.Pattern }, []Kind{String}},
		{"format", func(r *annotations.Rules) any { return &r.Format }, []Kind{String}},
		{"minItems", func(r *annotations.Rules) any { return &r.MinItems }, []Kind{Slice}},
		{"maxItems", func(r *annotations.Rules) any { return &r.MaxItems }, []Kind{Slice}},
		{"uniqueItems", func(r *annotations.Rules) any { return &r.UniqueItems }, []Kind{Slice, Array}},
		{"minProperties", func(r *annotations.Rules) any { return &r.MinProperties }, []Kind{Map}},
		{"maxProperties", func(r *annotations.Rules) any { return &r.MaxProperties }, []Kind{Map}},
	}
)

// constrain gives each keyword to the outermost part of t that it fits, and then checks each part.
func (b *builder) constrain(t *Type, rules annotations.Rules, at site) {
	if value := innermostKnown(t); value != nil && value.Decoder == "Time" && rules.Format == "date" {
		value.Decoder, value.Elem.Rules.Format = "Date", "date"
	}
	for _, k := range keywords {
		given := reflect.ValueOf(k.of(&rules)).Elem()
		if given.IsZero() {
			continue
		}
		target, fixed := holder(t, k)
		if target == nil {
			b.errorf(at, "%s does not apply to %s; %s", k.name, b.spell(t.Go), alternative(k.name, t))
			continue
		}
		switch place := reflect.ValueOf(k.of(&target.Rules)).Elem(); {
		case reflect.DeepEqual(place.Interface(), given.Interface()):
		case fixed || !place.IsZero():
			b.errorf(at, "%s cannot be changed on %s, whose form is fixed; remove it, and check the rule in a Validate method", k.name, b.spell(t.Go))
		default:
			place.Set(given)
			if k.name == "pattern" {
				target.Rules.GoPattern = rules.GoPattern
			}
		}
	}
	errorsBefore := b.diags.Errors
	for part := t; part != nil; part = part.Elem {
		b.checkBounds(part, at)
	}
	if b.diags.Errors == errorsBefore {
		b.restrict(t, rules.Enum, at)
	}
}

func innermostKnown(t *Type) *Type {
	for t != nil && t.Kind != Known {
		t = t.Elem
	}
	return t
}

// holder returns the part of t that takes a keyword. It is fixed if it only describes what a decoder does.
func holder(t *Type, k keyword) (target *Type, fixed bool) {
	for ; t != nil; t = t.Elem {
		isBound := slices.Equal(k.kinds, numbers) && k.name != "multipleOf"
		switch {
		case slices.Contains(k.kinds, t.Kind),
			t.Decoder == "Duration" && isBound,
			t.Decoder == "AnySlice" && k.kinds[0] == Slice,
			t.Decoder == "AnyMap" && k.kinds[0] == Map:
			return t, fixed
		}
		fixed = fixed || t.Kind == Known
	}
	return nil, false
}

func alternative(name string, t *Type) string {
	bound := map[string]int{"min": 0, "max": 1}
	names := map[Kind][2]string{
		String: {"minLength", "maxLength"}, Slice: {"minItems", "maxItems"}, Map: {"minProperties", "maxProperties"},
		Int: {"minimum", "maximum"}, Float: {"minimum", "maximum"},
	}
	if side, ok := bound[name[:3]]; ok && names[t.Value().Kind][side] != "" {
		return "remove it, or use " + names[t.Value().Kind][side]
	}
	return "remove it, or check the rule in a Validate method"
}

// restrict applies a tag's enum, which may narrow a type's own, and checks the members against the other rules.
func (b *builder) restrict(t *Type, listed []string, at site) {
	target := t.Innermost()
	if listed != nil && (innermostKnown(t) != nil || !slices.Contains([]Kind{String, Int, Float}, target.Kind)) {
		b.errorf(at, "enum does not apply to %s; remove it, or check the rule in a Validate method", b.spell(t.Go))
		return
	}
	plain := *target
	plain.Quoted = false
	var members []string
	for _, member := range listed {
		if target.Kind != String {
			member = cmp.Or(canonicalNumber(target, member), member)
		}
		if reasons := refusals(&plain, literal(&plain, member)); reasons != nil {
			b.errorf(at, "the enum member %q could never be sent: it %s; remove it, or change the rule", member, reasons[0])
		} else if !slices.Contains(members, member) {
			members = append(members, member)
		}
	}
	if listed != nil {
		target.Rules.Enum = members
	} else if target.Rules.Enum != nil && !slices.ContainsFunc(target.Rules.Enum, func(m string) bool { return accepts(&plain, literal(&plain, m)) }) {
		b.errorf(at, "no constant of %s meets these rules; remove the rules", b.spell(target.Go))
	}
}
