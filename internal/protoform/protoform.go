// Package protoform holds the text forms of protobuf's well-known types, which schemas state and decoders enforce.
package protoform

const fieldPath = `[A-Za-z_][A-Za-z0-9_]*`

// The patterns of a Duration and of a FieldMask.
const (
	DurationPattern  = `^-?(0|[1-9][0-9]{0,11})(\.[0-9]{1,9})?s$`
	FieldMaskPattern = `^(` + fieldPath + `([.,]` + fieldPath + `)*)?$`
)
