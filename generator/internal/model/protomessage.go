package model

import "go/types"

// isMessage reports whether t, or what it points to, is a struct that protoc-gen-go wrote.
// A struct that only embeds one is not.
func isMessage(t types.Type) bool {
	inner, _ := dereference(t)
	function, from := method(inner, "ProtoMessage")
	_, isStruct := inner.Underlying().(*types.Struct)
	return isStruct && function != nil && from < 0
}

// isReadMessage reports whether t is a message that travels as protojson has it.
func (b *builder) isReadMessage(t types.Type) bool { return b.reads("protobuf") && isMessage(t) }
