package model

import (
	"cmp"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// Oneof is the place of one member of a protobuf oneof.
type Oneof struct {
	// Wrapper is the struct that holds the member.
	Wrapper types.Type
	// Members names all the oneof's properties.
	Members []string
}

// protoFields returns the properties that a field of a message stands for. It reports false for
// any other field, and for one that is left to the rules of encoding/json.
func (b *builder) protoFields(def *Def, m member) ([]*Field, bool) {
	tag := m.rawTag
	isOneof := tag.Get("protobuf_oneof") != ""
	switch reads := b.reads("protobuf"); {
	case !isOneof && (tag.Get("protobuf") == "" || !isMessage(m.holder(def.Go))):
		return nil, false
	case isOneof && !reads:
		b.errorf(m.at, "it is a protobuf oneof; to offer its members, %s", b.askToRead("protobuf"))
		return nil, true
	case !reads:
		b.suggestProtobuf(m.at)
		return nil, false
	case isOneof:
		return b.oneofFields(def, m), true
	}
	field := b.protoField(m)
	field.Path = b.selector(def.Go, m)
	return []*Field{field}, true
}

// holder returns the struct that declares m, which is outer or is embedded in it.
func (m member) holder(outer types.Type) types.Type {
	if len(m.path) == 1 {
		return outer
	}
	inner, _ := dereference(m.path[len(m.path)-2].Type())
	return inner
}

// protoField reads a tag such as protobuf:"varint,1,req,name=count,def=5".
func (b *builder) protoField(m member) *Field {
	options, _, _ := strings.Cut(m.rawTag.Get("protobuf"), ",def=")
	for option := range strings.SplitSeq(options, ",") {
		// For a delimited field, name= is its type's. That names the field only in a proto2 group, where the two differ in case alone.
		name, isName := strings.CutPrefix(option, "name=")
		if isName && (!strings.HasPrefix(options, "group,") || strings.EqualFold(name, m.name)) {
			m.name = name
		}
		m.tag.Required = m.tag.Required || option == "req"
	}
	value, _ := dereference(m.field().Type())
	m.tag.Omit, m.tag.Quoted = true, isLongInteger(value)
	field := b.field(m)
	b.reviewForeign(field, m)
	field.Generated = true
	quoteLongIntegers(field.Type)
	return field
}

// listOfWrappers is what protoc-gen-go adds to the comment of a oneof.
var listOfWrappers = regexp.MustCompile(`(?s)Types that are (valid to be assigned|assignable) to .*`)

// oneofFields makes an optional property of each member.
func (b *builder) oneofFields(def *Def, m member) []*Field {
	var fields []*Field
	var names []string
	for _, wrapper := range oneofWrappers(m.field().Type()) {
		own, _ := b.directFields(wrapper, member{tag: m.tag}, false)
		for _, inner := range own {
			inner.at.name = TypeName(def.Go) + "." + inner.field().Name()
			inner.name = SnakeCase(inner.name) // a member has no json tag to fall back on
			field := b.protoField(inner)
			field.Path, field.Optional = b.selector(def.Go, m), true
			field.Type = &Type{
				Kind: Embedded, Go: m.field().Type(), Selector: inner.field().Name(), Elem: field.Type, Oneof: &Oneof{Wrapper: wrapper},
			}
			fields, names = append(fields, field), append(names, field.Name)
		}
	}
	comment := listOfWrappers.ReplaceAllString(b.program.Comment(m.field().Pos()).Text, "")
	for i, field := range fields {
		field.Type.Oneof.Members = names
		if len(names) > 1 {
			field.Type.Hint = "Give at most one of: " + strings.Join(names, ", ") + "."
		}
		// What is said of the whole oneof is said once.
		if i == 0 {
			field.Type.Hint += " " + describe(comment, m.field().Name())
		}
	}
	return fields
}

// oneofWrappers returns the structs that implement a oneof's interface, in source order.
func oneofWrappers(oneof types.Type) []*types.Named {
	marker, ok := types.Unalias(oneof).(*types.Named)
	if !ok {
		return nil
	}
	var wrappers []*types.Named
	scope := marker.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		named, ok := scope.Lookup(name).Type().(*types.Named)
		if !ok || named.Obj().Name() != name {
			continue
		}
		isMarker := func(function *types.Func) bool { return function.Name() == marker.Obj().Name() }
		if _, isStruct := named.Underlying().(*types.Struct); isStruct && slices.ContainsFunc(slices.Collect(named.Methods()), isMarker) {
			wrappers = append(wrappers, named)
		}
	}
	slices.SortFunc(wrappers, func(a, b *types.Named) int { return cmp.Compare(a.Obj().Pos(), b.Obj().Pos()) })
	return wrappers
}

func isOpaque(message types.Type) bool {
	return anyField(message, func(field *types.Var) bool { return strings.HasPrefix(field.Name(), "xxx_hidden_") })
}

func hasExportedField(message types.Type) bool { return anyField(message, (*types.Var).Exported) }

func anyField(message types.Type, matches func(*types.Var) bool) bool {
	return slices.ContainsFunc(slices.Collect(message.Underlying().(*types.Struct).Fields()), matches)
}
