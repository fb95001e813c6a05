package model

import (
	"cmp"
	"go/types"
	"slices"
)

// Result describes what encoding/json writes for a handler's result. Unlike
// arguments it is never refused: what is not known is left open.
type Result struct {
	// Type is a JSON type, or "" for any value.
	Type        string
	Format      string
	Description string
	Nullable    bool
	Fields      []ResultField
	// Elem is an array's item, or a map's value.
	Elem *Result
}

// ResultField is a property of a result.
type ResultField struct {
	Name     string
	Optional bool
	*Result
}

// Beyond this many values the rest of a result's schema is left open.
const mostResultNodes = 1000

const partType = "github.com/toolgen/toolgen/runtime.Part"

// result returns the way to describe a handler's result, or nil for one that is sent as text or parts.
func (b *builder) result(t types.Type, at site) func() *Result {
	if types.Identical(t, types.Typ[types.String]) || qualifiedName(t) == partType || isMCPResult(t) {
		return nil
	}
	if list, ok := types.Unalias(t).(*types.Slice); ok && qualifiedName(list.Elem()) == partType {
		return nil
	}
	b.checkResult(t, at)
	return func() *Result { return (&resultBuilder{builder: b}).describe(t) }
}

type resultBuilder struct {
	*builder
	nodes int
	// path holds the types that are being described, outermost first.
	path []types.Type
}

func (b *resultBuilder) describe(t types.Type) *Result {
	b.nodes++
	isRecursive := slices.ContainsFunc(b.path, func(outer types.Type) bool { return types.Identical(outer, t) })
	if isRecursive || b.nodes > mostResultNodes {
		return &Result{}
	}
	b.path = append(b.path, t)
	defer func() { b.path = b.path[:len(b.path)-1] }()
	if own := marshaled(t); own != nil {
		return own
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return &Result{Type: basicJSONType(u)}
	case *types.Pointer:
		r := b.describe(u.Elem())
		r.Nullable = true
		return r
	case *types.Slice:
		if basic, ok := u.Elem().Underlying().(*types.Basic); ok && basic.Kind() == types.Byte && marshaled(u.Elem()) == nil {
			return &Result{Type: "string", Description: "Base64.", Nullable: true}
		}
		return &Result{Type: "array", Elem: b.describe(u.Elem()), Nullable: true}
	case *types.Array:
		return &Result{Type: "array", Elem: b.describe(u.Elem())}
	case *types.Map:
		return &Result{Type: "object", Elem: b.describe(u.Elem()), Nullable: true}
	case *types.Struct:
		return b.describeStruct(t)
	}
	return &Result{}
}

// marshaled returns nil for a type that encoding/json writes by its layout.
func marshaled(t types.Type) *Result {
	if known := knownResult(t); known != nil {
		return known
	}
	jsonMarshaler, _ := method(t, "MarshalJSON")
	textMarshaler, _ := method(t, "MarshalText")
	switch {
	case jsonMarshaler != nil || types.IsInterface(t):
		return &Result{}
	case textMarshaler == nil:
		return nil
	}
	// A pointer's method is used only where the value happens to be addressable.
	if _, onPointer := dereference(textMarshaler.Signature().Recv().Type()); onPointer {
		return &Result{}
	}
	return &Result{Type: "string"}
}

func basicJSONType(t *types.Basic) string {
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		return "boolean"
	case info&types.IsInteger != 0:
		return "integer"
	case info&types.IsFloat != 0:
		return "number"
	case info&types.IsString != 0:
		return "string"
	}
	return ""
}

func (b *resultBuilder) describeStruct(t types.Type) *Result {
	r := &Result{Type: "object", Fields: []ResultField{}}
	for _, m := range b.visibleFields(t, true).members {
		goField := m.field()
		field := ResultField{Name: m.name, Result: b.describe(goField.Type())}
		field.Optional = m.tag.Omit || m.isBehindPointer()
		if m.tag.Quoted && slices.Contains([]string{"integer", "number", "boolean"}, field.Type) {
			field.Type = "string"
		}
		comment := describe(b.program.Comment(goField.Pos()).Text, goField.Name())
		field.Description = cmp.Or(m.tag.Rules.Description, comment, field.Description)
		r.Fields = append(r.Fields, field)
	}
	return r
}
