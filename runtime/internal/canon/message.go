package canon

import "reflect"

// isMessageCache finds the fields that protobuf fills in when a message is first inspected or marshaled.
// They are zero after decoding, and no part of the value.
func isMessageCache(holder reflect.Type, field reflect.StructField) bool {
	if field.Name != "state" && field.Name != "sizeCache" {
		return false
	}
	state, _ := holder.FieldByName("state")
	return state.Type != nil && state.Type.PkgPath() == "google.golang.org/protobuf/internal/impl"
}
