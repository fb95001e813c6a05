package emit

import (
	"go/types"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// protoDecoder returns the function that decodes one of protobuf's own forms, and declares it the first time.
func (e *emitter) protoDecoder(t *model.Type) jen.Code {
	if t.Proto == model.ProtoInt {
		return e.wire("ProtoInt")
	}
	named := types.Unalias(t.Go).(*types.Named)
	content := "decoder of " + named.String()
	if t.Proto == model.ProtoEnum {
		content += strings.Join(t.Elem.Rules.Enum, " ") // a tag may have narrowed it
	}
	if e.tables[content] == "" {
		e.tables[content] = e.names.global("decode" + joinedName(named))
		body := e.protoBody(t, named)
		e.pending = append(e.pending, jen.Func().Id(e.tables[content]).Add(e.decoderParams(e.spell(t.Go))).Block(body...))
	}
	return jen.Id(e.tables[content])
}

// joinedName drops the underscores from the name of a nested type, such as Parcel_Handling.
func joinedName(t *types.Named) string { return strings.ReplaceAll(t.Obj().Name(), "_", "") }

func (e *emitter) protoBody(t *model.Type, named *types.Named) []jen.Code {
	v := pointerVar(e.names.local("v"))
	switch t.Proto {
	case model.ProtoEnum:
		return e.protoEnumBody(t, named, v)
	case model.ProtoTime:
		return []jen.Code{e.wire(t.Known.Decoder).Call(e.d(), v.field("Seconds").address(), v.field("Nanos").address())}
	case model.ProtoPaths:
		return []jen.Code{e.wire(t.Known.Decoder).Call(e.d(), v.field("Paths").address())}
	case model.ProtoAny:
		target := jen.Parens(jen.Op("*").Id(e.anyUnmarshaler(named))).Call(v.address())
		return []jen.Code{e.wire("Custom").Call(e.d(), target, e.openDecoder(t))}
	default:
		return []jen.Code{e.wire("Custom").Call(e.d(), v.address(), e.openDecoder(t))}
	}
}

func (e *emitter) protoEnumBody(t *model.Type, named *types.Named, v place) []jen.Code {
	object, name := named.Obj(), jen.Id(e.names.local("name"))
	numbers := jen.Id(object.Name() + "_value")
	if home := object.Pkg(); home != e.pkg.Types {
		numbers = e.qual(home.Path(), home.Name(), object.Name()+"_value")
	}
	return []jen.Code{
		jen.Var().Add(name).Add(e.predeclared("string")),
		e.wire("Enum").Call(e.d(), jen.Op("&").Add(name), e.stringTable(unexported(joinedName(named))+"Values", t.Elem.Rules.Enum)),
		v.value().Op("=").Add(e.spell(t.Go)).Call(numbers.Index(name)),
	}
}

// openDecoder instantiates the function of wire that reads a Struct, a ListValue or a Value as plain JSON.
func (e *emitter) openDecoder(t *model.Type) jen.Code {
	form := e.anyType()
	switch t.Known.Decoder {
	case "AnyMap":
		form = jen.Map(e.predeclared("string")).Add(form)
	case "AnySlice":
		form = jen.Index().Add(form)
	}
	return e.wire(t.Known.Decoder).Types(form)
}

// anyUnmarshaler declares a type that gives an Any the UnmarshalJSON method that it lacks.
func (e *emitter) anyUnmarshaler(message types.Type) string {
	name, v, text := e.names.global("anyMessage"), e.names.local("v"), e.names.local("text")
	unmarshal := e.qual("google.golang.org/protobuf/encoding/protojson", "protojson", "Unmarshal")
	e.pending = append(e.pending,
		jen.Type().Id(name).Add(e.spell(message)),
		jen.Func().Params(jen.Id(v).Op("*").Id(name)).Id("UnmarshalJSON").
			Params(jen.Id(text).Index().Add(e.predeclared("byte"))).Add(e.predeclared("error")).
			Block(jen.Return(unmarshal.Call(jen.Id(text), jen.Parens(jen.Op("*").Add(e.spell(message))).Call(jen.Id(v))))))
	return name
}

// readOneof sets the oneof at p to the member t, and reads its value.
func (e *emitter) readOneof(t *model.Type, p place, s scope) []jen.Code {
	member := pointerVar(e.names.local("member"))
	members := e.stringTable(unexported(s.hint)+"Members", t.Oneof.Members)
	set := jen.Add(member.expr).Op(":=").Add(e.wire("ProtoOneof")).Types(e.spell(t.Oneof.Wrapper)).Call(e.d(), p.address(), members)
	return append([]jen.Code{set}, e.decode(t.Elem, member.field(t.Selector), s)...)
}

// oneofChecks checks the member t, if that is the one which the oneof at p holds.
func (e *emitter) oneofChecks(t *model.Type, c jen.Code, p place, s scope) []jen.Code {
	member := pointerVar(e.names.local("member"))
	body := e.checks(t.Elem, c, member.field(t.Selector), s)
	if body == nil {
		return nil
	}
	ok := jen.Id(e.names.local("ok"))
	held := jen.List(member.expr, ok).Op(":=").Add(p.value()).Assert(jen.Op("*").Add(e.spell(t.Oneof.Wrapper)))
	return []jen.Code{jen.If(held, ok).Block(body...)}
}
