package model

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen/toolgen/annotations"
)

// typeArgument returns what an instance has for the type parameter of that name, or nil.
func typeArgument(t *types.Named, name string) types.Type {
	for i := range t.TypeArgs().Len() {
		if t.Origin().TypeParams().At(i).Obj().Name() == name {
			return t.TypeArgs().At(i)
		}
	}
	return nil
}

// wrapper builds an instance of a generic type that travels as its type argument, which may be left out.
func (b *builder) wrapper(t *types.Named, argument types.Type, at site) *Type {
	isJSON, _ := unmarshaler(t, "UnmarshalJSON")
	lost := b.lostInJSON(argument, &typeutil.Map{})
	if isJSON && lost == nil {
		return &Type{Kind: Custom, Elem: b.typeOf(argument, at), Wraps: true}
	}
	if value, flag := b.valueAndFlag(t); value != nil && types.Identical(value.Type(), argument) {
		return b.flagged(t, value, flag, at)
	}
	if !isJSON {
		return b.errorf(at, "nothing would put a value into %s; give it an UnmarshalJSON method, "+
			"or just two fields: the value, and a bool named Valid or Set", b.spell(t))
	}
	return b.errorf(at, "%s gets its value as JSON, but encoding/json cannot write and read back a %s; in its place, use a pointer to %s",
		b.spell(t), b.spell(lost), b.spell(argument))
}

// flagNames are those of a bool that is true if a value was given.
var flagNames = []string{"valid", "set", "isset", "present", "ispresent", "ok", "defined", "given", "has", "hasvalue"}

// valueAndFlag returns the fields of a struct that has only a value and a flag, or nils.
func (b *builder) valueAndFlag(t types.Type) (value, flag *types.Var) {
	layout, ok := t.Underlying().(*types.Struct)
	if !ok || layout.NumFields() != 2 || !b.canSelect(layout.Field(0)) || !b.canSelect(layout.Field(1)) {
		return nil, nil
	}
	for i, field := range slices.Collect(layout.Fields()) {
		if types.Identical(field.Type(), types.Typ[types.Bool]) && slices.Contains(flagNames, strings.ToLower(field.Name())) {
			return layout.Field(1 - i), field
		}
	}
	return nil, nil
}

func (b *builder) flagged(t types.Type, value, flag *types.Var, at site) *Type {
	return &Type{
		Kind: Embedded, Selector: value.Name(), Flag: flag.Name(), Wraps: true,
		Elem: b.typeOf(value.Type(), at), Validator: b.validatorOf(t, at),
	}
}

// sqlNull returns nil unless t is one of database/sql's nullable types, and the package has asked for their values.
func (b *builder) sqlNull(t types.Type, at site) *Type {
	if !strings.HasPrefix(qualifiedName(t), "database/sql.Null") {
		return nil
	}
	value, flag := b.valueAndFlag(t)
	if value == nil {
		return nil
	}
	if !b.reads("sql") {
		b.note(at, RuleGoForm, "%s is offered as an object with %s and %s; to offer its value, as optional, %s",
			b.spell(t), value.Name(), flag.Name(), b.askToRead("sql"))
		return nil
	}
	return b.flagged(t, value, flag, at)
}

// lostInJSON returns a part of t that encoding/json would not read back as it was, or nil.
func (b *builder) lostInJSON(t types.Type, seen *typeutil.Map) types.Type {
	if seen.At(t) != nil || seen.Len() > deepestType {
		return nil
	}
	seen.Set(t, true)
	writes := hasMethod(t, "MarshalJSON") || hasMethod(t, "MarshalText")
	reads := hasMethod(t, "UnmarshalJSON") || hasMethod(t, "UnmarshalText")
	switch {
	case writes != reads, qualifiedName(t) == "net/url.URL":
		return t
	case reads:
		return nil
	}
	switch layout := t.Underlying().(type) {
	case *types.Interface:
		if !layout.Empty() {
			return t
		}
	case *types.Struct:
		return b.lostInFields(layout, seen)
	case *types.Map:
		if lost := b.lostInJSON(layout.Key(), seen); lost != nil {
			return lost
		}
		return b.lostInJSON(layout.Elem(), seen)
	case interface{ Elem() types.Type }:
		return b.lostInJSON(layout.Elem(), seen)
	}
	return nil
}

func (b *builder) lostInFields(layout *types.Struct, seen *typeutil.Map) types.Type {
	for i, field := range slices.Collect(layout.Fields()) {
		tag := reflect.StructTag(layout.Tag(i)).Get("json")
		if tag == "-" || !field.Exported() && !field.Embedded() {
			continue
		}
		// A wrapper that was left out would be written as null, which it may take for a value.
		if b.isWrapper(field.Type()) && !strings.Contains(tag, ",omitzero") {
			return field.Type()
		}
		if lost := b.lostInJSON(field.Type(), seen); lost != nil {
			return lost
		}
	}
	return nil
}

func (b *builder) isWrapper(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return false
	}
	stated, _, _ := directive[*annotations.Type](b, named.Obj())
	return stated != nil && typeArgument(named, stated.As) != nil
}

func hasMethod(t types.Type, name string) bool {
	function, _ := method(t, name)
	return function != nil
}
