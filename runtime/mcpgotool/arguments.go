package mcpgotool

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// exactArguments returns the arguments as the client wrote them. A request that was built in Go has only values.
func exactArguments(request mcp.CallToolRequest) (string, *runtime.Error) {
	params := request.Params
	if len(params.RawArguments) > 0 || params.Arguments == nil {
		return string(params.RawArguments), nil
	}
	text, err := json.Marshal(params.Arguments)
	if err != nil {
		return "", &runtime.Error{Code: runtime.CodeInvalidArgs, Message: "The arguments cannot be written as JSON.", Cause: err}
	}
	if mayBeRounded(reflect.ValueOf(params.Arguments)) {
		const message = "A large number came as a float, so it may have been rounded. Send it as an integer, a json.Number or in RawArguments."
		return "", &runtime.Error{Code: runtime.CodeInvalidArgs, Message: message}
	}
	return string(text), nil
}

// mayBeRounded reports whether a value holds a float that stands for more than one integer.
// It visits only what json.Marshal has, and so meets no cycle.
func mayBeRounded(value reflect.Value) bool {
	if !value.IsValid() || value.Type().Implements(reflect.TypeFor[json.Marshaler]()) {
		return false
	}
	var inner []reflect.Value
	switch value.Kind() {
	case reflect.Float32:
		return math.Abs(value.Float()) >= 1<<24
	case reflect.Float64:
		return math.Abs(value.Float()) >= 1<<53
	case reflect.Interface, reflect.Pointer:
		return mayBeRounded(value.Elem())
	case reflect.Map, reflect.Slice, reflect.Array:
		for _, element := range value.Seq2() {
			inner = append(inner, element)
		}
	case reflect.Struct:
		for field, element := range value.Fields() {
			if (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-" {
				inner = append(inner, element)
			}
		}
	}
	return slices.ContainsFunc(inner, mayBeRounded)
}
