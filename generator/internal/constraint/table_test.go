package constraint

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/runtime/wire"
)

func rulesOf(t *testing.T, tag string) annotations.Rules {
	t.Helper()
	parsed, problems := annotations.ParseTag(`jsonschema:"` + tag + `"`)
	if len(problems) > 0 {
		t.Fatalf("%s: %v", tag, problems)
	}
	return parsed.Rules
}

func passes(check Check, value any) bool {
	_, report := wire.Decode("1", wire.Options{}, func(d *wire.Decoder) any {
		wire.Int(d, new(int))
		check.Run(d.Check(), value)
		return nil
	})
	return report == nil || len(report.Issues) == 0
}

func TestEveryKeywordIsJudgedOnEveryShapeThatItFits(t *testing.T) {
	// Each sample is a value that meets the rule, and one that does not.
	type sample struct {
		tag       string
		shape     Shape
		good, bad any
	}
	one, two := map[string]any{"a": 1}, map[string]any{"a": 1, "b": 2}
	samples := []sample{
		{"minimum=2s", Duration, 2 * time.Second, time.Second},
		{"exclusiveMinimum=2s", Duration, 3 * time.Second, 2 * time.Second},
		{"maximum=2s", Duration, 2 * time.Second, 3 * time.Second},
		{"exclusiveMaximum=2s", Duration, time.Second, 2 * time.Second},
		{"minLength=2", String, "ab", "é"},
		{"maxLength=1", String, "é", "ab"},
		{"pattern=^a", String, "ab", "ba"},
		{"format=date", String, "2027-01-02", "soon"},
		{"minItems=1", Slice, []any{1}, []any{}},
		{"maxItems=1", Slice, []any{1}, []any{1, 2}},
		{"minProperties=2", Map, two, one},
		{"maxProperties=1", Map, one, two},
		{"uniqueItems", ScalarSlice | ScalarArray, []any{1, 2}, []any{1, 1}},
		{"uniqueItems", OtherSlice | OtherArray, []any{one, two}, []any{one, one}},
	}
	for tag, n := range map[string][2]int{
		"minimum=2": {2, 1}, "exclusiveMinimum=2": {3, 2}, "maximum=2": {2, 3}, "exclusiveMaximum=2": {1, 2},
		"multipleOf=2": {4, 3}, "enum=1,enum=2": {2, 3},
	} {
		samples = append(samples,
			sample{tag, Integer, int64(n[0]), int64(n[1])}, sample{tag, Integer, uint64(n[0]), uint64(n[1])},
			sample{tag, Float, float32(n[0]), float32(n[1])}, sample{tag, Float, float64(n[0]), float64(n[1])})
	}
	tried := map[string]Shape{}
	for _, s := range samples {
		check := Lower(s.shape, rulesOf(t, s.tag))[0]
		tried[check.Name] |= s.shape
		if !passes(check, s.good) || passes(check, s.bad) {
			t.Errorf("%s must take the %T %[2]v and refuse %v", s.tag, s.good, s.bad)
		}
	}
	for _, k := range Keywords {
		for _, call := range k.calls {
			if call.Func != "" && call.on&^tried[k.Name] != 0 {
				t.Errorf("%s lacks a sample for a shape of %s", k.Name, call.Func)
			}
		}
	}
}

// A field of Rules without a row would be parsed and then enforced by nothing.
func TestEveryRuleHasOneRow(t *testing.T) {
	notRules := []string{"Title", "Description", "Default", "Examples", "GoPattern"}
	for field := range reflect.TypeFor[annotations.Rules]().Fields() {
		if slices.Contains(notRules, field.Name) {
			continue
		}
		var rules, copied annotations.Rules
		for _, value := range []any{"1", new(1), true, []string{"1"}} {
			if reflect.TypeOf(value) == field.Type {
				reflect.ValueOf(&rules).Elem().FieldByIndex(field.Index).Set(reflect.ValueOf(value))
			}
		}
		checks := Lower(String, rules)
		if len(checks) != 1 {
			t.Fatalf("%s has %d rows, want 1", field.Name, len(checks))
		}
		checks[0].Copy(&copied, &rules)
		if !reflect.DeepEqual(copied, rules) {
			t.Errorf("%s does not copy %s", checks[0].Name, field.Name)
		}
	}
}
