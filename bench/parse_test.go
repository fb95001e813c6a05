package bench

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bytedance/sonic"
	"github.com/go-playground/validator/v10"
	goccy "github.com/goccy/go-json"
	google "github.com/google/jsonschema-go/jsonschema"
	santhosh "github.com/santhosh-tekuri/jsonschema/v6"
	segmentio "github.com/segmentio/encoding/json"

	"github.com/toolgen/toolgen/bench/workloads"
	"github.com/toolgen/toolgen/runtime"
)

type workload struct {
	name, tool, text string
	// fresh returns an empty argument struct with the validator's tags.
	fresh   func() any
	refused bool
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func file(name string) string { return string(must(os.ReadFile("workloads/" + name + ".json"))) }

// reversed writes every object's keys in the opposite order.
func reversed(d *json.Decoder) string {
	token := must(d.Token())
	var parts []string
	switch token {
	case json.Delim('{'):
		for d.More() {
			parts = append(parts, reversed(d)+":"+reversed(d))
		}
		slices.Reverse(parts)
	case json.Delim('['):
		for d.More() {
			parts = append(parts, reversed(d))
		}
	default:
		return string(must(json.Marshal(token)))
	}
	return token.(json.Delim).String() + strings.Join(parts, ",") + must(d.Token()).(json.Delim).String()
}

func allWorkloads() []workload {
	text, fresh := file("typical"), func() any { return new(typical) }
	foreign := strings.NewReplacer("Quarterly planning review", "四半期計画のレビュー会議", "Harbour Street", "Hafenstraße 🚢", "Attendee", "Участник")
	return []workload{
		{"small", "small", file("small"), func() any { return new(small) }, false},
		{"typical", "typical", text, fresh, false},
		{"large", "large", file("large"), func() any { return new(large) }, false},
		{"reversed", "typical", reversed(json.NewDecoder(strings.NewReader(text))), fresh, false},
		{"non-ascii", "typical", foreign.Replace(text), fresh, false},
		{"refused", "typical", strings.NewReplacer(`"high"`, `"hgih"`, `:90`, `:900`).Replace(text), fresh, true},
	}
}

type contender struct {
	name   string
	checks bool
	parse  func() (any, error)
}

// contenders gives each library its input in the form that it takes, and compiles its schema beforehand.
func contenders(w workload) []contender {
	tools, call, data := workloads.Tools(), runtime.Call{Name: w.tool, Arguments: w.text}, []byte(w.text)
	schema := tools.Named(w.tool).Specs()[0].Parameters
	validate, ticket := validator.New(), regexp.MustCompile(`^[A-Z]{2,5}-[0-9]{1,6}$`)
	must(0, validate.RegisterValidation("ticket", func(field validator.FieldLevel) bool { return ticket.MatchString(field.Field().String()) }))
	plain := func(unmarshal func([]byte, any) error) func() (any, error) {
		return func() (any, error) { v := w.fresh(); return v, unmarshal(data, v) }
	}
	validated := func(decode func() (any, error)) func() (any, error) {
		return func() (any, error) { v, err := decode(); return v, errors.Join(err, validate.Struct(v)) }
	}
	// sonic is fastest on a string, which it need not copy.
	withSonic := func() (any, error) { v := w.fresh(); return v, sonic.UnmarshalString(w.text, v) }
	return []contender{
		{"toolgen", true, func() (any, error) { return tools.Parse(call) }},
		{"json", false, plain(json.Unmarshal)},
		{"sonic", false, withSonic},
		{"goccy", false, plain(goccy.Unmarshal)},
		{"sonic+validator", true, validated(withSonic)},
		{"goccy+validator", true, validated(plain(goccy.Unmarshal))},
		{"santhosh+json", true, withSanthosh(schema, data, plain(json.Unmarshal))},
		{"mcp-sdk", true, asMCPDoes(schema, data, w.fresh)},
	}
}

func withSanthosh(schema, data []byte, decode func() (any, error)) func() (any, error) {
	compiler := santhosh.NewCompiler()
	compiler.AssertFormat()
	must(0, compiler.AddResource("schema.json", must(santhosh.UnmarshalJSON(bytes.NewReader(schema)))))
	compiled := compiler.MustCompile("schema.json")
	return func() (any, error) {
		if err := compiled.Validate(must(santhosh.UnmarshalJSON(bytes.NewReader(data)))); err != nil {
			return nil, err
		}
		return decode()
	}
}

// asMCPDoes takes the steps of the MCP Go SDK's typed handlers, which are not
// exported, with the libraries that it uses: decode into a map, apply defaults,
// validate, encode, and decode into the struct.
func asMCPDoes(schema, data []byte, fresh func() any) func() (any, error) {
	var parsed google.Schema
	must(0, json.Unmarshal(schema, &parsed))
	resolved := must(parsed.Resolve(nil))
	return func() (any, error) {
		var tree map[string]any
		if err := errors.Join(segmentio.Unmarshal(data, &tree), resolved.ApplyDefaults(&tree), resolved.Validate(tree)); err != nil {
			return nil, err
		}
		v := fresh()
		return v, segmentio.Unmarshal(must(json.Marshal(tree)), v)
	}
}

// The comparison is fair only if all decode the same values, and all that check refuse the same call.
func TestContendersAgree(t *testing.T) {
	for _, w := range allWorkloads() {
		want := w.fresh()
		must(0, json.Unmarshal([]byte(w.text), want))
		for _, c := range contenders(w) {
			got, err := c.parse()
			if (err != nil) != (w.refused && c.checks) || err == nil && !reflect.DeepEqual(must(json.Marshal(got)), must(json.Marshal(want))) {
				t.Errorf("%s on %s: %v", c.name, w.name, err)
			}
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for _, w := range allWorkloads() {
		for _, c := range contenders(w) {
			b.Run(w.name+"/"+c.name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					_, _ = c.parse()
				}
				b.ReportMetric(float64(len(w.text)), "input-B")
			})
		}
	}
}

func BenchmarkCall(b *testing.B) {
	tools, call := workloads.Tools(), runtime.Call{Name: "typical", Arguments: file("typical")}
	b.Run("toolgen", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if tools.Call(b.Context(), call).Text() != "ok" {
				b.Fatal("the call failed")
			}
		}
	})
	b.Run("json", func(b *testing.B) {
		data := []byte(call.Arguments)
		for b.Loop() {
			must(0, json.Unmarshal(data, new(typical)))
		}
	})
}

func BenchmarkArgumentBytes(b *testing.B) {
	for _, size := range []struct {
		name  string
		lines int
	}{{"1x", 2_000}, {"10x", 20_000}} {
		tools := workloads.Tools()
		content := strings.Repeat(`\tfmt.Println(\"a line of some forty bytes\")\n`, size.lines)
		call := runtime.Call{Name: "large", Arguments: `{"path":"a","mode":"create","content":"` + content + `"}`}
		b.Run(size.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(tools.Parse(call))
			}
		})
	}
}
