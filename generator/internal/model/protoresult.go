package model

import (
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// handlerResult is result, but for the messages that protojson writes. Those have no output schema.
func (b *builder) handlerResult(tool *Tool, t types.Type, at site) {
	if !b.reads("protobuf") {
		tool.DescribeResult = b.result(t, at)
		return
	}
	item := innermostItem(t)
	if _, isPointer := dereference(item); isPointer && isMessage(item) {
		tool.Handler.ReturnsMessages = b.fitsProtojson(item, at)
		return
	}
	if held := b.heldMessage(item, new(typeutil.Map)); held != nil {
		b.errorf(at, "its result holds the message %s where protojson cannot write it; return a pointer to the message, "+
			"a slice or map of such pointers, or a map[string]any", b.spell(held))
		return
	}
	tool.Handler.ReturnsMessages = types.IsInterface(item)
	tool.DescribeResult = b.result(t, at)
}

func (b *builder) fitsProtojson(message types.Type, at site) bool {
	inner, _ := dereference(message)
	function, _ := method(inner, "ProtoReflect")
	if function == nil {
		b.note(at, RuleResult, "in its result, %s is older than protojson, and goes in its Go form; generate it again with protoc-gen-go",
			b.spell(inner))
	}
	return function != nil
}

// innermostItem looks through the slices, arrays and maps that wire.SendMessages does.
func innermostItem(t types.Type) types.Type {
	for range deepestType {
		if marshaled(t) != nil {
			return t
		}
		switch u := t.Underlying().(type) {
		case *types.Slice:
			t = u.Elem()
		case *types.Array:
			t = u.Elem()
		case *types.Map:
			t = u.Elem()
		default:
			return t
		}
	}
	return t
}

// heldMessage returns a message that encoding/json would come to in t, or nil.
func (b *builder) heldMessage(t types.Type, seen *typeutil.Map) types.Type {
	if isMessage(t) {
		inner, _ := dereference(t)
		return inner
	}
	if seen.At(t) != nil || seen.Len() > mostResultNodes || marshaled(t) != nil {
		return nil
	}
	seen.Set(t, true)
	switch u := t.Underlying().(type) {
	case interface{ Elem() types.Type }:
		return b.heldMessage(u.Elem(), seen)
	case *types.Struct:
		found := b.visibleFields(t, true)
		for _, m := range append(found.embedded, found.members...) {
			if held := b.heldMessage(m.field().Type(), seen); held != nil {
				return held
			}
		}
	}
	return nil
}
