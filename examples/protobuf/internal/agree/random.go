package agree

import (
	"math"
	"math/rand/v2"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
)

const deepest = 4

type filler struct{ *rand.Rand }

func pick[T any](f filler, choices ...T) T { return choices[f.IntN(len(choices))] }

func (f filler) fill(m protoreflect.Message, depth int) {
	if known := f.wellKnown(m.Interface()); known != nil {
		proto.Merge(m.Interface(), known)
		return
	}
	fields := m.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		// The example's Validate method wants a weight.
		if field.Name() == "grams" {
			m.Set(field, protoreflect.ValueOfUint32(f.Uint32()|1))
		} else if field.Cardinality() == protoreflect.Required || depth < deepest && f.IntN(2) == 0 {
			f.set(m, field, depth+1)
		}
	}
}

func (f filler) set(m protoreflect.Message, field protoreflect.FieldDescriptor, depth int) {
	switch {
	case field.IsMap():
		entries := m.Mutable(field).Map()
		for range f.IntN(3) {
			entries.Set(f.scalar(field.MapKey()).MapKey(), f.value(field.MapValue(), entries.NewValue(), depth))
		}
	case field.IsList():
		items := m.Mutable(field).List()
		for range f.IntN(3) {
			items.Append(f.value(field, items.NewElement(), depth))
		}
	default:
		m.Set(field, f.value(field, m.NewField(field), depth))
	}
}

func (f filler) value(field protoreflect.FieldDescriptor, blank protoreflect.Value, depth int) protoreflect.Value {
	if field.Message() == nil {
		return f.scalar(field)
	}
	f.fill(blank.Message(), depth)
	return blank
}

func (f filler) scalar(field protoreflect.FieldDescriptor) protoreflect.Value {
	bits := pick(f, 0, 1, 1<<31, 1<<53+1, 1<<63, math.MaxInt64, math.MaxUint64, f.Uint64())
	var value any
	switch field.Kind() {
	case protoreflect.BoolKind:
		value = bits%2 == 0
	case protoreflect.EnumKind:
		members := field.Enum().Values()
		value = members.Get(f.IntN(members.Len())).Number()
	case protoreflect.Int32Kind, protoreflect.Sint32Kind, protoreflect.Sfixed32Kind:
		value = int32(bits)
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		value = uint32(bits)
	case protoreflect.Int64Kind, protoreflect.Sint64Kind, protoreflect.Sfixed64Kind:
		value = int64(bits)
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		value = bits
	case protoreflect.FloatKind:
		value = pick(f, 0, math.MaxFloat32, math.SmallestNonzeroFloat32, float32(f.NormFloat64()))
	case protoreflect.DoubleKind:
		value = pick(f, 0, -math.MaxFloat64, math.SmallestNonzeroFloat64, f.NormFloat64())
	case protoreflect.BytesKind:
		value = pick(f, []byte{}, []byte{0xfb, 0xff}, []byte(f.text()))
	default:
		value = f.text()
	}
	return protoreflect.ValueOf(value)
}

func (f filler) text() string { return pick(f, "", "null", "12", "a \"b\"\n", "<é😀>") }

// wellKnown returns nil for a message that protojson takes with any values in its fields.
func (f filler) wellKnown(kind proto.Message) proto.Message {
	const firstSecond, lastSecond, longest = -62135596800, 253402300799, 315576000000
	nanos := pick(f, 0, 500_000_000, f.Int32N(1e9))
	open := map[string]any{f.text(): f.text(), "list": []any{nil, true, f.NormFloat64(), 1e20}}
	object, _ := structpb.NewStruct(open) // each value is one that it takes
	switch kind.(type) {
	case *timestamppb.Timestamp:
		return &timestamppb.Timestamp{Seconds: pick(f, firstSecond, lastSecond, 0, f.Int64N(lastSecond)), Nanos: nanos}
	case *durationpb.Duration:
		sign := pick[int32](f, 1, -1)
		return &durationpb.Duration{Seconds: int64(sign) * pick(f, 0, longest, f.Int64N(longest)), Nanos: sign * nanos}
	case *fieldmaskpb.FieldMask:
		return &fieldmaskpb.FieldMask{Paths: []string{"ready_at", "parcels.grams", "a1.leg_speeds"}[:f.IntN(4)]}
	case *structpb.Struct:
		return object
	case *structpb.ListValue:
		return object.GetFields()["list"].GetListValue()
	case *structpb.Value:
		// Text is left out, since a string here holds JSON.
		return pick(f, structpb.NewStructValue(object), structpb.NewBoolValue(true), structpb.NewNumberValue(f.NormFloat64()))
	case *anypb.Any:
		packed, _ := anypb.New(durationpb.New(time.Duration(f.Int64()))) // a duration always encodes
		return packed
	}
	return nil
}
