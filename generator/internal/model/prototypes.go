package model

import (
	"go/types"
	"strings"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/protoform"
	"github.com/toolgen/toolgen/runtime/wire"
)

// Proto says which of protobuf's own forms a type travels in.
type Proto int

// The forms.
const (
	NotProto   Proto = iota
	ProtoInt         // a quoted Int, which may also come as a number
	ProtoEnum        // a Known whose Elem lists the names
	ProtoTime        // a Known with the fields Seconds and Nanos
	ProtoPaths       // a Known with the field Paths
	ProtoJSON        // a Free with an UnmarshalJSON method
	ProtoAny         // a Free that only protojson can resolve
)

const wellKnownPath = "google.golang.org/protobuf/types/known/"

// wellKnown holds the messages that protojson does not write as objects of their fields, but for the wrappers.
var wellKnown = map[string]struct {
	form Proto
	*KnownType
}{
	"timestamppb.Timestamp": {ProtoTime, &KnownType{
		kind: Known, Decoder: "ProtoTimestamp", decode: decodingTime(wire.ProtoTimestamp),
		form: annotations.Rules{Format: "date-time"}, Content: "a time in the years 1 to 9999",
	}},
	"durationpb.Duration": {ProtoTime, &KnownType{
		kind: Known, Decoder: "ProtoDuration", decode: decodingTime(wire.ProtoDuration),
		form: annotations.Rules{Pattern: protoform.DurationPattern}, hint: `Seconds, such as "90s" or "1.5s".`,
		Content: "a duration within 10000 years",
	}},
	"fieldmaskpb.FieldMask": {ProtoPaths, &KnownType{
		kind: Known, Decoder: "ProtoFieldMask", decode: decoding(wire.ProtoFieldMask),
		form: annotations.Rules{Pattern: protoform.FieldMaskPattern}, hint: `Field paths, such as "name,address.city".`,
	}},
	"structpb.Struct":    {ProtoJSON, withoutKeywords(knownAnyMap, "")},
	"structpb.ListValue": {ProtoJSON, withoutKeywords(knownAnySlice, "")},
	"structpb.Value":     {ProtoJSON, withoutKeywords(knownAny, "")},
	"anypb.Any": {ProtoAny, withoutKeywords(knownAnyMap,
		` It has "@type", such as "type.googleapis.com/package.Message", beside that message's fields.`)},
}

// withoutKeywords copies the row of an open value, for a message: no rule of a map or a slice could be checked on that.
func withoutKeywords(open *KnownType, moreHint string) *KnownType {
	row := *open
	row.shape = 0
	row.hint += moreHint
	return &row
}

func decodingTime(decode func(*wire.Decoder, *int64, *int32)) func(*wire.Decoder) any {
	return decoding(func(d *wire.Decoder, seconds *int64) { decode(d, seconds, new(int32)) })
}

// protoType describes an enum or a message of protoc-gen-go's. It returns nil for any other type, and
// for a message in a package that does not read protobuf.
func (b *builder) protoType(t types.Type, at site) *Type {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || !isMessage(named) && !isProtoEnum(named) {
		return nil
	}
	if !b.reads("protobuf") {
		return b.unreadProto(named, at)
	}
	name, isWellKnown := strings.CutPrefix(qualifiedName(named), wellKnownPath)
	switch row, hasRow := wellKnown[name]; {
	case isProtoEnum(named):
		return b.protoEnum(named, at)
	case hasRow:
		built := row.use()
		built.Proto = row.form
		return built
	case isWellKnown && strings.HasPrefix(name, "wrapperspb."):
		value, _, _ := types.LookupFieldOrMethod(named, true, nil, "Value")
		built := &Type{Kind: Embedded, Selector: "Value", Elem: b.typeOf(value.Type(), at)}
		quoteLongIntegers(built)
		return built
	case isOpaque(named):
		return b.errorf(at, "%s has protobuf's opaque API, whose fields generated code cannot set; "+
			"generate it with the hybrid API, as by --go_opt=default_api_level=API_HYBRID, or declare a struct of your own", b.spell(t))
	}
	// An UnmarshalJSON that a plugin has added is passed over, as protojson does.
	return b.structural(t, at)
}

// unreadProto leaves a type to the rules of encoding/json, unless they would refuse it with a fix that edits generated code.
func (b *builder) unreadProto(t *types.Named, at site) *Type {
	decodesItself, _ := unmarshaler(t, "UnmarshalJSON")
	isEmptyField := isMessage(t) && len(b.open) > 0 && !hasExportedField(t)
	if decodesItself || isEmptyField {
		return b.errorf(at, "%s is a protobuf type; to take it as protojson does, %s", b.spell(t), b.askToRead("protobuf"))
	}
	b.suggestProtobuf(at)
	return nil
}

// suggestProtobuf warns once in a package.
func (b *builder) suggestProtobuf(at site) {
	if b.suggestedProtobuf {
		return
	}
	b.suggestedProtobuf = true
	message := at.name + ": protobuf types travel as plain Go values, with enums as any number and times as {seconds, nanos}; " +
		"for the forms of protojson, " + b.askToRead("protobuf")
	b.pkg.Notes = append(b.pkg.Notes, Note{at.pos, RuleUnenforced, message})
}

// isProtoEnum goes by methods. Old generators write only EnumDescriptor, and the hybrid and opaque APIs leave that out.
func isProtoEnum(t *types.Named) bool {
	hasMethods := hasMethod(t, "EnumDescriptor") || hasMethod(t, "Descriptor") && hasMethod(t, "Number")
	return hasMethods && types.Identical(t.Underlying(), types.Typ[types.Int32])
}

// isHybridFile reports whether a file that is not always built is only the hybrid API's, whose twin has the same types.
func (b *builder) isHybridFile(t *types.Named, file string) bool {
	return b.reads("protobuf") && (isMessage(t) || isProtoEnum(t)) && strings.HasSuffix(file, ".pb.go")
}

func (b *builder) protoEnum(t *types.Named, at site) *Type {
	object := t.Obj()
	home := b.program.Package(object.Pkg())
	_, commentsByNumber := b.members(home, t, Int)
	var names []string
	meanings := map[string]string{}
	for _, value := range home.EnumValues(object.Name()) {
		names = append(names, value.Name)
		meanings[value.Name] = commentsByNumber[value.Number]
	}
	if names == nil {
		return b.errorf(at, "%s has no map %s_value to name its members; generate it again with protoc-gen-go", b.spell(t), object.Name())
	}
	row := &KnownType{kind: Known, form: annotations.Rules{Enum: names}}
	built := row.use()
	// The members are read when a value is judged, since a tag may narrow them first.
	row.decode = decoding(func(d *wire.Decoder, name *string) { wire.Enum(d, name, built.Elem.Rules.Enum) })
	built.Proto, built.Elem.Meanings = ProtoEnum, meanings
	built.Doc = describe(b.program.Comment(object.Pos()).Text, object.Name())
	return built
}

// quoteLongIntegers puts the 64-bit integer that t holds, if any, in a string. A map's key stays as it is.
func quoteLongIntegers(t *Type) {
	if value := t.Innermost(); value.Kind == Int && isLongInteger(value.Go) {
		value.Quoted, value.Proto = true, ProtoInt
	}
}

func isLongInteger(t types.Type) bool {
	return types.Identical(t, types.Typ[types.Int64]) || types.Identical(t, types.Typ[types.Uint64])
}
