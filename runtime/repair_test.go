package runtime_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

func TestRawLineBreaksInStringsAreRepaired(t *testing.T) {
	typed := fixture.GaugeTool(func(_ context.Context, a fixture.GaugeArgs) (string, error) { return a.Why, nil })
	const arguments = "{\n\"why\":\"a \\\"b\\\\\r\n\tc\",\n\"pier\":\"east\"}"
	for _, text := range []string{arguments, "```json\n" + arguments + "\n```"} {
		result := call(t, typed, "gauge", text)
		equal(t, result.Text(), "a \"b\\\r\n\tc")
		contains(t, fmt.Sprint(result.Repairs), "escaped the line breaks")
	}
	contains(t, call(t, typed.With(runtime.Exact()), "gauge", arguments).Text(), "in place of a control character")
	contains(t, call(t, typed, "gauge", "{\"why\":\"a\n\x01\",\"pier\":\"east\"}").Text(), "in place of a control character")
	contains(t, call(t, typed, "gauge", "{\"why\":\"a\nb").Text(), "cut off")

	raw, err := handWritten(t, runtime.Spec{Name: "raw"}).Parse(runtime.Call{Name: "raw", Arguments: arguments})
	equal(t, err, nil)
	equal(t, json.Valid(*raw.(*json.RawMessage)), true)
}
