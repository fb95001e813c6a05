package emit

import (
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
)

// named is a defined type or an alias.
type named interface {
	Obj() *types.TypeName
	TypeArgs() *types.TypeList
}

// canSpell reports whether the generated file can write t.
func (e *emitter) canSpell(t types.Type) bool {
	switch t := t.(type) {
	case nil:
		return true
	case named:
		visible := e.canSee(t.Obj()) && e.canSpellArguments(t)
		alias, isAlias := t.(*types.Alias)
		return visible || isAlias && e.canSpell(alias.Rhs())
	case *types.Basic:
		return t.Kind() != types.Invalid && t.Kind() != types.UnsafePointer
	case *types.Map:
		return e.canSpell(t.Key()) && e.canSpell(t.Elem())
	case *types.Chan:
		return false
	case interface{ Elem() types.Type }:
		return e.canSpell(t.Elem())
	case *types.Interface:
		return t.Empty()
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool {
			return !field.Exported() && field.Pkg() != e.pkg.Types || !e.canSpell(field.Type())
		})
	}
	return false
}

func (e *emitter) canSpellArguments(t named) bool {
	for argument := range t.TypeArgs().Types() {
		if !e.canSpell(argument) {
			return false
		}
	}
	return true
}

func (e *emitter) canSee(object *types.TypeName) bool {
	home := object.Pkg()
	if home == nil || home == e.pkg.Types {
		return true
	}
	path := "/" + home.Path() + "/"
	if i := strings.LastIndex(path, "/internal/"); i >= 0 && (i == 0 || !strings.HasPrefix("/"+e.pkg.Types.Path()+"/", path[:i+1])) {
		return false
	}
	return object.Exported() && !strings.HasPrefix(path, "/vendor/")
}

// spell writes t, or reports that it cannot be written.
func (e *emitter) spell(t types.Type) *jen.Statement {
	if !e.canSpell(t) {
		e.diags.Errorf(e.tool.Pos, "%s: generated code has to name the type %s, and cannot from this package; "+
			"export it, or give it an exported alias",
			e.tool.GoName, types.TypeString(t, (*types.Package).Name))
		return jen.Struct()
	}
	switch t := t.(type) {
	case nil:
		return e.qual("encoding/json", "json", "RawMessage")
	case named:
		return e.spellNamed(t)
	case *types.Basic:
		return e.predeclared(t.Name())
	case *types.Pointer:
		return jen.Op("*").Add(e.spell(t.Elem()))
	case *types.Slice:
		return jen.Index().Add(e.spell(t.Elem()))
	case *types.Array:
		return jen.Index(jen.Id(strconv.FormatInt(t.Len(), 10))).Add(e.spell(t.Elem()))
	case *types.Map:
		return jen.Map(e.spell(t.Key())).Add(e.spell(t.Elem()))
	case *types.Struct:
		return e.spellStruct(t)
	}
	return e.anyType()
}

func (e *emitter) spellNamed(t named) *jen.Statement {
	object := t.Obj()
	if alias, ok := t.(*types.Alias); ok && (!e.canSee(object) || object.Pkg() == nil || !e.canSpellArguments(t)) {
		return e.spell(alias.Rhs())
	}
	if object.Pkg() == nil {
		return e.predeclared(object.Name())
	}
	name := jen.Id(object.Name())
	if home := object.Pkg(); home != e.pkg.Types {
		name = e.qual(home.Path(), home.Name(), object.Name())
	}
	var spelled []jen.Code
	for argument := range t.TypeArgs().Types() {
		spelled = append(spelled, e.spell(argument))
	}
	if spelled != nil {
		name.Types(spelled...)
	}
	return name
}

func (e *emitter) spellStruct(t *types.Struct) *jen.Statement {
	var fields []jen.Code
	for i := range t.NumFields() {
		field := e.spell(t.Field(i).Type())
		if !t.Field(i).Embedded() {
			field = jen.Id(t.Field(i).Name()).Add(field)
		}
		if t.Tag(i) != "" {
			field.Add(stringLiteral(t.Tag(i)))
		}
		fields = append(fields, field)
	}
	return jen.Struct(fields...)
}

// stringLiteral uses back quotes where they spare escapes.
func stringLiteral(s string) jen.Code {
	if strings.ContainsAny(s, `"\`) && strconv.CanBackquote(s) {
		return jen.Id("`" + s + "`")
	}
	return jen.Lit(s)
}
