package model

import (
	"encoding"
	"encoding/json"
	"go/types"
	"log/slog"
	"math/big"
	"net"
	"net/netip"
	"slices"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/generator/internal/constraint"
	"github.com/toolgen/toolgen/runtime/wire"
)

const (
	anyHint     = `Any JSON value, written as a string; text needs quotes of its own.`
	addressHint = "An IPv4 or IPv6 address."
)

// Patterns of numbers inside strings.
const (
	IntegerPattern = `^(0|-?[1-9][0-9]*)$`
	NumberPattern  = `^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$`
)

// Parsing a big number takes more than linear time.
const mostDigits = 1000

// KnownType is all that the generator knows about a type that it does not describe by its layout.
type KnownType struct {
	// names are qualified by import path. A type that is recognised by its layout has none.
	names []string
	// kind is Known, Free or Text.
	kind Kind
	// Decoder names the function of package wire that reads the value. Text needs none.
	Decoder string
	// decode calls Decoder now, to judge a default or an example.
	decode func(*wire.Decoder) any
	// parser makes a value of a Text type, to the same end. It is nil if the generator does not import the type.
	parser func() encoding.TextUnmarshaler
	// The value travels as a string with the rules of form, unless isNumber.
	form     annotations.Rules
	isNumber bool
	hint     string
	// A Free type travels as it is, with the JSON type OpenType if it has one, or else in a string, which StringHint explains.
	OpenType, StringHint string
	// Content names what the string must hold, where no keyword says so.
	Content string
	// shape says which keywords apply to the decoded value.
	shape constraint.Shape
	// takesNull says that Decoder reads the string "null" as a value.
	takesNull bool
	// byFormat holds the rows that a tag's format selects instead.
	byFormat map[string]*KnownType
	// result is what encoding/json writes, where the type's methods and layout do not tell.
	result *Result
}

// The rows that are recognised by layout, or selected by a tag or directive.
var (
	knownBytes = &KnownType{
		kind: Known, Decoder: "Bytes", decode: decoding(wire.Bytes[[]byte]),
		hint: "Base64.", Content: "base64", takesNull: true,
	}
	knownAny = &KnownType{
		kind: Free, Decoder: "Any", decode: decoding(wire.Any[any]),
		StringHint: anyHint, Content: "JSON", takesNull: true,
	}
	knownAnySlice = &KnownType{
		kind: Free, Decoder: "AnySlice", decode: decoding(wire.AnySlice[[]any]),
		StringHint: "A JSON array, written as a string.", Content: "a JSON array", shape: constraint.OtherSlice, OpenType: "array",
	}
	knownAnyMap = &KnownType{
		kind: Free, Decoder: "AnyMap", decode: decoding(wire.AnyMap[map[string]any]),
		StringHint: "A JSON object, written as a string.", Content: "a JSON object", shape: constraint.Map, OpenType: "object",
	}
	knownRaw = &KnownType{
		names: []string{"encoding/json.RawMessage", "encoding/json/jsontext.Value"},
		kind:  Free, Decoder: "Raw", decode: decoding(wire.Raw[json.RawMessage]),
		StringHint: anyHint, Content: "JSON", takesNull: true,
	}
	knownDate = &KnownType{kind: Known, Decoder: "Date", decode: decoding(wire.Date), form: annotations.Rules{Format: "date"}}
)

// knownTypes lists the types that are recognised by name.
var knownTypes = []*KnownType{
	knownRaw,
	{
		names: []string{"time.Time"}, kind: Known, Decoder: "Time", decode: decoding(wire.Time),
		form: annotations.Rules{Format: "date-time"}, byFormat: map[string]*KnownType{"date": knownDate},
		result: &Result{Type: "string", Format: "date-time"},
	},
	{
		names: []string{"time.Duration"}, kind: Known, Decoder: "Duration", decode: decoding(wire.Duration),
		form: annotations.Rules{Pattern: wire.DurationPattern}, hint: `A duration such as "90s" or "1h30m".`, shape: constraint.Duration,
		result: &Result{Type: "integer", Description: "Nanoseconds."},
	},
	{
		names: []string{"net/url.URL"}, kind: Known, Decoder: "URL", decode: decoding(wire.URL),
		form: annotations.Rules{Format: "uri"},
	},
	{
		names: []string{"encoding/json.Number"}, kind: Known, Decoder: "Number", decode: decoding(wire.Number),
		isNumber: true, result: &Result{Type: "number"},
	},
	{
		names: []string{"net/netip.Addr"}, kind: Text, parser: parser[netip.Addr],
		form: notEmpty, hint: addressHint,
	},
	{
		names: []string{"net.IP"}, kind: Text, parser: parser[net.IP],
		form: notEmpty, hint: addressHint,
	},
	{
		names: []string{"net/netip.Prefix"}, kind: Text, parser: parser[netip.Prefix],
		form: notEmpty, hint: `A network such as "192.0.2.0/24".`,
	},
	{
		names: []string{"net/netip.AddrPort"}, kind: Text, parser: parser[netip.AddrPort],
		form: notEmpty, hint: `An IP address and port, such as "192.0.2.1:443".`,
	},
	{
		names: []string{"math/big.Int"}, kind: Text, parser: parser[big.Int],
		form: annotations.Rules{Pattern: IntegerPattern, GoPattern: IntegerPattern, MaxLength: new(mostDigits)},
		hint: "An integer, written as a string.",
	},
	{
		names: []string{"log/slog.Level"}, kind: Text, parser: parser[slog.Level],
		form: annotations.Rules{Enum: []string{"DEBUG", "INFO", "WARN", "ERROR"}},
	},
	{
		names: []string{
			"uuid.UUID", "github.com/google/uuid.UUID", "github.com/gofrs/uuid.UUID", "github.com/gofrs/uuid/v5.UUID",
			"github.com/satori/go.uuid.UUID",
		},
		// Each of these parses all that the format allows.
		kind: Text, form: annotations.Rules{Format: "uuid"},
	},
}

func parser[T any, P interface {
	*T
	encoding.TextUnmarshaler
}]() encoding.TextUnmarshaler {
	return P(new(T))
}

// notEmpty is for types whose UnmarshalText reads "" as the zero value.
var notEmpty = annotations.Rules{MinLength: new(1)}

// knownType returns the row that has t's name, or nil.
func knownType(t types.Type) *KnownType {
	name := qualifiedName(t)
	for _, known := range knownTypes {
		if slices.Contains(known.names, name) {
			return known
		}
	}
	return nil
}

// use builds a fresh use of the type.
func (k *KnownType) use() *Type {
	t := &Type{Kind: k.kind, Known: k, Hint: k.StringHint + k.hint}
	switch {
	case k.isNumber:
		t.Elem = &Type{Kind: Float, Go: types.Typ[types.Float64]}
	case k.kind != Free:
		t.Elem = stringForm(k.form)
	}
	return t
}

// knownResult returns nil unless t's row says what encoding/json writes for it.
func knownResult(t types.Type) *Result {
	known := knownType(t)
	if known == nil || known.result == nil {
		return nil
	}
	return new(*known.result)
}

func stringForm(rules annotations.Rules) *Type {
	return &Type{Kind: String, Go: types.Typ[types.String], Rules: rules}
}

// text describes a type of the user's that has UnmarshalText.
func text(rules annotations.Rules) *Type { return &Type{Kind: Text, Elem: stringForm(rules)} }
