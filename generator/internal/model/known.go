package model

import (
	"go/types"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/runtime/wire"
)

const anyHint = `Any JSON value, written as a string; text needs quotes of its own.`

// Patterns of numbers inside strings.
const (
	IntegerPattern = `^(0|-?[1-9][0-9]*)$`
	NumberPattern  = `^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$`
)

// Parsing a big number takes more than linear time.
const mostDigits = 1000

// knownType is the table of types from the standard library and the usual UUID packages.
func knownType(t types.Type) *Type {
	switch qualifiedName(t) {
	case "time.Time":
		return known("Time", "", annotations.Rules{Format: "date-time"})
	case "time.Duration":
		return known("Duration", `A duration such as "90s" or "1h30m".`, annotations.Rules{Pattern: wire.DurationPattern})
	case "net/url.URL":
		return known("URL", "", annotations.Rules{Format: "uri"})
	case "encoding/json.Number":
		return &Type{Kind: Known, Decoder: "Number", Elem: &Type{Kind: Float, Go: types.Typ[types.Float64]}}
	case "encoding/json.RawMessage", "encoding/json/jsontext.Value":
		return &Type{Kind: Free, Decoder: "Raw", Hint: anyHint}
	case "net/netip.Addr", "net.IP":
		return text("An IPv4 or IPv6 address.", annotations.Rules{MinLength: new(1)})
	case "net/netip.Prefix":
		return text(`A network such as "192.0.2.0/24".`, annotations.Rules{MinLength: new(1)})
	case "net/netip.AddrPort":
		return text(`An IP address and port, such as "192.0.2.1:443".`, annotations.Rules{MinLength: new(1)})
	case "math/big.Int":
		return text("An integer, written as a string.", annotations.Rules{Pattern: IntegerPattern, GoPattern: IntegerPattern, MaxLength: new(mostDigits)})
	case "log/slog.Level":
		return text("", annotations.Rules{Enum: []string{"DEBUG", "INFO", "WARN", "ERROR"}})
	case "uuid.UUID", "github.com/google/uuid.UUID", "github.com/gofrs/uuid.UUID", "github.com/gofrs/uuid/v5.UUID", "github.com/satori/go.uuid.UUID":
		return text("", annotations.Rules{Format: "uuid"})
	}
	return nil
}

func stringForm(rules annotations.Rules) *Type {
	return &Type{Kind: String, Go: types.Typ[types.String], Rules: rules}
}

func known(decoder, hint string, rules annotations.Rules) *Type {
	return &Type{Kind: Known, Decoder: decoder, Hint: hint, Elem: stringForm(rules)}
}

func text(hint string, rules annotations.Rules) *Type {
	return &Type{Kind: Text, Hint: hint, Elem: stringForm(rules)}
}
