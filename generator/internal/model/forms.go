package model

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/generator/internal/constraint"
	"github.com/toolgen/toolgen/runtime/wire"
)

// either builds the forms that as= lists. The first byte of a value must tell them apart.
func (b *builder) either(t *types.Named, listed []string, at site) *Type {
	def := &Def{Go: t, Name: TypeName(t), Pos: at.pos}
	taken := map[string]string{}
	for _, as := range listed {
		form := b.statedForm(t, as, true, at)
		if form.Kind == Invalid {
			return form
		}
		inner := form.Form()
		if inner.Kind == Free || inner.Kind == Map || inner.Kind == Either || inner.Kind == Ref && !inner.Def.IsStruct() {
			return b.errorf(at, "%s has more than one JSON form itself, so it cannot be one of several; "+
				"list scalars, lists and structs, or write as=json alone", as)
		}
		if lost := b.lostInForm(form, as); lost != nil {
			return b.errorf(at, lostFormMessage, as, b.spell(lost))
		}
		kind := strings.Replace(JSONType(form), "integer", "number", 1)
		if other := taken[kind]; other != "" {
			return b.errorf(at, "%s and %s are both a JSON %s, so a value could be either; remove one", other, as, kind)
		}
		taken[kind] = as
		def.Forms = append(def.Forms, form)
	}
	return &Type{Kind: Either, Go: t, Def: def}
}

const lostFormMessage = "UnmarshalJSON gets the form %s as encoding/json writes it, which for %s is not what was sent; " +
	"give that type both a marshaler and an unmarshaler, or use a plainer one in the form"

func (b *builder) lostInForm(form *Type, as string) types.Type {
	written := form.Go
	if as == "fields" {
		written = written.Underlying()
	}
	return b.lostInJSON(written, &typeutil.Map{})
}

func jsonTypes(forms []*Type) []string {
	var names []string
	for _, form := range forms {
		names = append(names, JSONType(form))
	}
	return names
}

// constrainForms gives each keyword that fits nothing around t's forms to every form that it fits. It returns the other rules.
func (b *builder) constrainForms(t *Type, rules annotations.Rules, at site) annotations.Rules {
	inner := t.Innermost()
	if inner.Kind != Either {
		return rules
	}
	rest := rules
	for _, form := range inner.Def.Forms {
		var own annotations.Rules
		for _, k := range constraint.Keywords {
			outer, _ := holder(t, k)
			target, _ := holder(form, k)
			if outer == nil && target != nil && k.Name != constraint.Enum {
				k.Copy(&own, &rules)
				k.Copy(&rest, &annotations.Rules{})
			}
		}
		own.Enum = membersOf(form, inner.Def.Forms, rules.Enum)
		rest.Enum = slices.DeleteFunc(slices.Clone(rest.Enum), func(member string) bool { return slices.Contains(own.Enum, member) })
		b.constrain(form, own, at)
	}
	if len(rest.Enum) == 0 {
		rest.Enum = nil
	}
	return rest
}

// membersOf returns the members of an enum that belong to one of the forms. One that a number can hold is not a string's.
func membersOf(form *Type, forms []*Type, listed []string) []string {
	var members []string
	for _, member := range listed {
		holdsNumber := func(t *Type) bool {
			inner := t.Innermost()
			return (inner.Kind == Int || inner.Kind == Float) && canonicalNumber(inner, member) != ""
		}
		if holdsNumber(form) || form.Innermost().Kind == String && !slices.ContainsFunc(forms, holdsNumber) {
			members = append(members, member)
		}
	}
	return members
}

func decodeEither(d *wire.Decoder, t *Type) any {
	names := jsonTypes(t.Def.Forms)
	i := slices.Index(names, d.Form(names...))
	if i < 0 {
		return nil
	}
	return judge(d, t.Def.Forms[i])
}

// anyForm reports whether a field that had just one of t's forms would pass the test.
func (t *Type) anyForm(test func(*Field) bool) bool {
	return slices.ContainsFunc(t.Def.Forms, func(form *Type) bool { return test(&Field{Type: form}) })
}

// reachesDefinition reports whether t, or one of its forms, is a Ref.
func (t *Type) reachesDefinition() bool {
	inner := t.Innermost()
	return inner.Kind == Ref || inner.Kind == Either && slices.ContainsFunc(inner.Def.Forms, (*Type).reachesDefinition)
}
