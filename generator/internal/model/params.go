package model

import (
	"cmp"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/generator/internal/load"
)

// parameters decides what the model sends for a handler's parameters, those after its context.
func (b *builder) parameters(tool *Tool, params []*types.Var, d load.Directive) {
	h := &tool.Handler
	if h.Variadic && b.isOption(params[len(params)-1].Type().(*types.Slice).Elem()) {
		params, h.Variadic, h.Options = params[:len(params)-1], false, true
	}
	if !b.leavesMessagesUncopied(tool, params) {
		tool.Args = &Type{Kind: Invalid}
		return
	}
	if len(params) == 1 && !h.Variadic {
		tool.Args = b.loneStruct(tool, params[0])
	}
	if tool.Args == nil && len(params) > 0 {
		tool.Args = b.gather(tool, params, b.paramDirectives(tool, params, d.Params))
		return
	}
	for _, param := range d.Params {
		at := site{param.Pos, b.source.Types, tool.GoName}
		if tool.Args == nil {
			b.errorf(at, "it has no parameter for the model to give; remove this directive")
		} else if tool.Args.Kind != Invalid {
			b.errorf(at, "its arguments are the fields of %s; remove this directive, and tag the field", b.spell(tool.Args.Go))
		}
	}
}

func (b *builder) leavesMessagesUncopied(tool *Tool, params []*types.Var) bool {
	for _, param := range params {
		if _, isPointer := dereference(param.Type()); !isPointer && b.isReadMessage(param.Type()) {
			at := site{paramPos(tool, param), b.source.Types, tool.GoName}
			b.errorf(at, "a protobuf message must not be copied; take *%s", b.spell(param.Type()))
			return false
		}
	}
	return true
}

// isOption reports whether t is for the program to supply, as grpc.CallOption and func(*Options) are.
func (b *builder) isOption(t types.Type) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		union, _, _ := directive[*annotations.Union](b, named.Obj())
		if union != nil || b.hasStatedForm(named) {
			return false
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Signature, *types.Chan:
		return true
	case *types.Interface:
		return !u.Empty()
	}
	return false
}

func (b *builder) hasStatedForm(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return false
	}
	form, _, _ := directive[*annotations.Type](b, named.Obj())
	return form != nil
}

// loneStruct returns nil unless a handler's only parameter travels as an object with fields, and so is the arguments.
func (b *builder) loneStruct(tool *Tool, param *types.Var) *Type {
	t, isPointer := dereference(param.Type())
	if !isPointer {
		t = param.Type()
	}
	if _, isStruct := t.Underlying().(*types.Struct); !isStruct && !b.hasStatedForm(t) {
		return nil
	}
	errorsBefore := b.diags.Errors
	args := b.typeOf(t, site{paramPos(tool, param), b.source.Types, tool.GoName})
	switch {
	case isObject(args):
		tool.Handler.PointerArgs, tool.Handler.TakesMessage = isPointer, b.isReadMessage(t)
		return args
	case b.diags.Errors > errorsBefore:
		return &Type{Kind: Invalid}
	}
	return nil
}

// paramPos blames the directive for a method that is declared in code which the user may not own.
func paramPos(tool *Tool, param *types.Var) token.Pos {
	if tool.For != "" {
		return tool.Pos
	}
	return param.Pos()
}

func isUnnamed(param *types.Var) bool { return param.Name() == "" || param.Name() == "_" }

// paramLabel is what //toolgen:param calls the parameter.
func paramLabel(params []*types.Var, i int) string {
	if isUnnamed(params[i]) {
		return strconv.Itoa(i + 1)
	}
	return params[i].Name()
}

// paramDirectives returns the directives by the index of their parameter.
func (b *builder) paramDirectives(tool *Tool, params []*types.Var, directives []load.Directive) map[int]load.Directive {
	var labels []string
	for i := range params {
		labels = append(labels, paramLabel(params, i))
	}
	found := map[int]load.Directive{}
	for _, d := range directives {
		at, of := site{d.Pos, b.source.Types, tool.GoName}, d.Value.(*annotations.Param).Of
		i := slices.Index(labels, of)
		switch _, repeated := found[i]; {
		case of == "": // reported by the parser
		case i < 0:
			b.errorf(at, "it has no parameter %s for the model to give; name one of %q", of, labels)
		case repeated:
			b.errorf(at, "%s has another //toolgen:param; join them", of)
		default:
			found[i] = d
		}
	}
	return found
}

// gather makes up a struct with a field for each parameter, which the generated file then declares.
func (b *builder) gather(tool *Tool, params []*types.Var, directives map[int]load.Directive) *Type {
	var members []member
	var fields []*types.Var
	var tags []string
	for i, param := range params {
		m := member{at: site{paramPos(tool, param), b.source.Types, tool.GoName + "." + paramLabel(params, i)}}
		if d, ok := directives[i]; ok {
			m.tag, m.at.pos = d.Value.(*annotations.Param).Tag, d.Pos
		}
		m.name = cmp.Or(m.tag.Name, SnakeCase(param.Name()))
		m.tag.Omit = tool.Handler.Variadic && i == len(params)-1
		// A request such as *wrapperspb.StringValue is a pointer, but cannot be left out.
		isRequest := len(params) == 1 && b.isReadMessage(param.Type())
		m.tag.Required = m.tag.Required || isRequest && !m.tag.Optional && m.tag.Rules.Default == nil
		if !b.fitsAProperty(m, params, i, members) {
			continue
		}
		field := types.NewField(m.at.pos, b.source.Types, fieldName(m.name, fields), param.Type(), false)
		m.path = []*types.Var{field}
		members, fields, tags = append(members, m), append(fields, field), append(tags, `json:"`+m.name+`"`)
	}
	if len(members) < len(params) {
		return &Type{Kind: Invalid}
	}
	// The struct has no position, or it would take the handler's comment as its own.
	object := types.NewTypeName(token.NoPos, b.source.Types, b.reserveStructName(tool), nil)
	gathered := types.NewNamed(object, types.NewStruct(fields, tags), nil)
	args := b.ref(gathered, site{tool.Pos, b.source.Types, tool.GoName}, func(def *Def) {
		def.Pos, def.Doc = tool.Pos, ""
		for i, m := range members {
			field := b.field(m)
			field.Path, field.Param = []Step{{Name: m.field().Name()}}, paramLabel(params, i)
			def.Fields = append(def.Fields, field)
		}
	})
	args.Go, tool.Handler.Gathered = gathered, gathered
	return args
}

func (b *builder) fitsAProperty(m member, params []*types.Var, i int, earlier []member) bool {
	t := params[i].Type()
	switch {
	case isNamed(t, "context", "Context"):
		b.errorf(m.at, "a context is not for the model to give; make it the first parameter")
	case isStream(t):
		b.errorf(m.at, streamFault)
	case b.isOption(t):
		b.errorf(m.at, "a model cannot send %s; keep it in a receiver's field, or annotate a function that supplies it", b.spell(t))
	case m.name == "":
		b.errorf(m.at, "the parameter of type %s has no name for its property; name it, or add //toolgen:param %s name=NAME",
			b.spell(t), paramLabel(params, i))
	case slices.ContainsFunc(earlier, func(other member) bool { return other.name == m.name }):
		b.errorf(m.at, "another parameter has the property name %q; add name= to //toolgen:param %s", m.name, paramLabel(params, i))
	default:
		return true
	}
	return false
}

func fieldName(property string, earlier []*types.Var) string {
	var want string
	for _, word := range Words(property) {
		if slices.Contains([]string{"id", "url", "uri", "ip"}, word) {
			word = strings.ToUpper(word)
		}
		want += Capitalize(word)
	}
	if !token.IsExported(want) || !token.IsIdentifier(want) {
		want = "Param"
	}
	return numbered(want, func(name string) bool {
		return slices.ContainsFunc(earlier, func(field *types.Var) bool { return field.Name() == name })
	})
}

func numbered(want string, isTaken func(string) bool) string {
	name := want
	for i := 2; isTaken(name); i++ {
		name = want + strconv.Itoa(i)
	}
	return name
}

// reserveStructName returns a name such as getUserArgs, and keeps other generated names from taking it.
func (b *builder) reserveStructName(tool *Tool) string {
	var want string
	for i, word := range Words(cmp.Or(tool.Name, tool.GoName) + "_args") {
		if i > 0 {
			word = Capitalize(word)
		}
		want += word
	}
	if !token.IsIdentifier(want) {
		want = "toolArgs"
	}
	generated := generatedFunctions(b.source.Directives)
	name := numbered(want, func(name string) bool {
		return b.pkg.Declared[name].IsValid() || b.pkg.Imported[name].IsValid() || name == b.pkg.Func || slices.Contains(generated, name)
	})
	// The original is the loader's record of the user's own names.
	b.pkg.Declared = maps.Clone(b.pkg.Declared)
	b.pkg.Declared[name] = tool.Pos
	return name
}
