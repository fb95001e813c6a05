package model

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/generator/internal/constraint"
	"github.com/toolgen/toolgen/runtime/wire"
)

func accepts(t *Type, text string) bool { return refusals(t, text) == nil }

// refusals judges JSON with the functions that generated code will call, so the
// two cannot differ. The user's own unmarshalers and hooks are out of its reach.
func refusals(t *Type, text string) []string {
	// A bare null at the root would be read as no arguments.
	_, report := wire.Decode("["+text+"]", wire.Options{Exact: true}, func(d *wire.Decoder) any {
		for range wire.Items(d, new([]struct{})) {
			judge(d, t)
		}
		return nil
	})
	var reasons []string
	if report != nil {
		for _, issue := range report.Issues {
			reasons = append(reasons, asClause(issue.Message))
		}
	}
	return reasons
}

// asClause makes a clause of a fault's message. A parser's own error is one already.
func asClause(message string) string {
	if cause, ok := strings.CutPrefix(message, "is not valid: "); ok {
		return cause
	}
	return "it " + message
}

// judge decodes one value and runs t's checks on it.
func judge(d *wire.Decoder, t *Type) any {
	value := decodeValue(d, t)
	if t.Kind == Text || t.Kind == Custom || t.Kind == Free && t.Shape() == 0 {
		return value // their own rules are about a Go value that the judge does not have
	}
	for _, check := range append(t.Checks(), layoutChecks(t)...) {
		check.Run(d.Check(), value)
	}
	return value
}

// layoutChecks stands in for the Go type, since the judge decodes into slices and 64-bit integers.
func layoutChecks(t *Type) []constraint.Check {
	if t.Kind == Array {
		length := new(int(t.Len))
		return constraint.Lower(constraint.Slice, annotations.Rules{MinItems: length, MaxItems: length})
	}
	return constraint.Lower(constraint.Integer, annotations.Rules{Minimum: t.Least, Maximum: t.Most})
}

func decodeValue(d *wire.Decoder, t *Type) any {
	switch t.Kind {
	case String:
		if t.Rules.Enum == nil {
			return decoded(d, wire.String[string])
		}
		var member string
		wire.Enum(d, &member, t.Rules.Enum)
		return member
	case Bool, Int, Float:
		if !t.Quoted {
			return decodeScalar(d, t)
		}
		var value any
		wire.Quoted(d, &value, func(d *wire.Decoder, value *any) { *value = decodeScalar(d, t) })
		return value
	case Slice, Array:
		var items []any
		for item := range wire.Items(d, &items) {
			*item = judge(d, t.Elem)
		}
		return items
	case Known, Free:
		value := t.Known.decode(d)
		if bytes, ok := value.([]byte); ok {
			for _, check := range t.Elem.Checks() {
				check.Run(d.Check(), base64.StdEncoding.EncodeToString(bytes))
			}
		}
		return value
	case Text:
		return decodeText(d, t)
	case Either:
		return decodeEither(d, t)
	case Map:
		return decodeMap(d, t)
	case Ref, Invalid:
		return decoded(d, wire.Raw[json.RawMessage])
	default:
		return judge(d, t.Elem)
	}
}

func decodeText(d *wire.Decoder, t *Type) any {
	// The name decides, since //toolgen:type may restate a known type's form and still leave it its parser.
	known := knownType(t.Go)
	if known == nil || known.parser == nil {
		return judge(d, t.Elem)
	}
	value := known.parser()
	wire.Text(d, value, func(d *wire.Decoder, text *string) { *text, _ = judge(d, t.Elem).(string) })
	return value
}

func decodeMap(d *wire.Decoder, t *Type) map[string]any {
	// A key is kept as it prints, so two spellings of one address count as one key.
	decodeKey := func(d *wire.Decoder, key *string) { *key = fmt.Sprint(judge(d, t.Key)) }
	var members map[string]any
	for value := range wire.Map(d, &members, decodeKey) {
		*value = judge(d, t.Elem)
	}
	return members
}

func decodeScalar(d *wire.Decoder, t *Type) any {
	switch {
	case t.Kind == Bool:
		return decoded(d, wire.Bool[bool])
	case t.Kind == Float && floatBits(t.Go) == 32:
		return decoded(d, wire.Float[float32])
	case t.Kind == Float:
		return decoded(d, wire.Float[float64])
	case t.Least == "0":
		return decoded(d, wire.Int[uint64])
	}
	return decoded(d, wire.Int[int64])
}

func decoded[T any](d *wire.Decoder, decode func(*wire.Decoder, *T)) T {
	var value T
	decode(d, &value)
	return value
}

// decoding lets the decoders of different types stand in one table.
func decoding[T any](decode func(*wire.Decoder, *T)) func(*wire.Decoder) any {
	return func(d *wire.Decoder) any { return decoded(d, decode) }
}
