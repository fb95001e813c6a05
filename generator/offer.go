package generator

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/provider"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/wire"
)

// ErrUnknownTarget is wrapped by the error for a target that does not exist.
var ErrUnknownTarget = errors.New("unknown target")

// requestFormat is the way in which one API takes its tools.
type requestFormat struct {
	name, form string
	entry      func(runtime.Spec) any
}

type function struct {
	Type        string          `json:"type,omitempty"`
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
	InputSchema json.RawMessage `json:"input_schema,omitempty"`
	JSONSchema  json.RawMessage `json:"parametersJsonSchema,omitempty"`
	Strict      *bool           `json:"strict,omitempty"`
}

var requestFormats = []requestFormat{
	{"openai", provider.OpenAI, func(s runtime.Spec) any {
		return struct {
			Type     string   `json:"type"`
			Function function `json:"function"`
		}{"function", function{Name: s.Name, Description: s.Description, Parameters: s.Parameters, Strict: &s.Strict}}
	}},
	{"openai-responses", provider.OpenAI, func(s runtime.Spec) any {
		return function{Type: "function", Name: s.Name, Description: s.Description, Parameters: s.Parameters, Strict: &s.Strict}
	}},
	{"anthropic", provider.Anthropic, func(s runtime.Spec) any {
		return function{Name: s.Name, Description: s.Description, InputSchema: s.Parameters, Strict: &s.Strict}
	}},
	{"gemini", provider.Gemini, func(s runtime.Spec) any {
		return function{Name: s.Name, Description: s.Description, JSONSchema: s.Parameters}
	}},
	{"mcp", provider.MCP, func(s runtime.Spec) any {
		hints := map[string]bool{"readOnlyHint": s.ReadOnly}
		if s.ReadOnly || s.Destructive {
			hints["destructiveHint"] = s.Destructive
		}
		if s.Once || s.Idempotent {
			hints["idempotentHint"] = true
		}
		return struct {
			Name         string          `json:"name"`
			Description  string          `json:"description,omitempty"`
			InputSchema  json.RawMessage `json:"inputSchema"`
			OutputSchema json.RawMessage `json:"outputSchema,omitempty"`
			Annotations  map[string]bool `json:"annotations"`
		}{s.Name, s.Description, s.Parameters, objectSchema(s.OutputSchema), hints}
	}},
}

// objectSchema wraps a result that is not an object, as mcptool does.
func objectSchema(s json.RawMessage) json.RawMessage {
	if s == nil || bytes.HasPrefix(s, []byte(`{"type":"object"`)) {
		return s
	}
	return json.RawMessage(`{"type":"object","properties":{"result":` + string(s) + `},"required":["result"]}`)
}

func wireFormat(target string) (requestFormat, error) {
	var names []string
	for _, format := range requestFormats {
		if names = append(names, format.name); format.name == cmp.Or(target, provider.OpenAI) {
			return format, nil
		}
	}
	return requestFormat{}, fmt.Errorf("%w %q; use one of %s", ErrUnknownTarget, target, strings.Join(names, ", "))
}

// toolset has no handlers. It lets the runtime say what a model would be offered.
func (g generated) toolset() *runtime.Toolset {
	var bindings []wire.Binding
	for _, t := range g.tools {
		if t.Entry != model.Output {
			bindings = append(bindings, wire.Binding{Name: t.Name + "@" + t.Version})
		}
	}
	return runtime.Generated(string(g.manifest), bindings...)
}

// ToolsArray returns the tools of all the packages as a request's "tools" has
// them. The target is openai (the default), openai-responses, anthropic, gemini or mcp.
func (r *Result) ToolsArray(target string) ([]byte, error) {
	format, err := wireFormat(target)
	if err != nil {
		return nil, err
	}
	var sets []*runtime.Toolset
	for _, g := range r.packages {
		sets = append(sets, g.toolset())
	}
	merged, err := runtime.Merge(sets...)
	if err != nil {
		return nil, err
	}
	specs, err := merged.SpecsFor(runtime.Target(format.form))
	if err != nil {
		return nil, err
	}
	if len(specs) == 0 {
		return nil, errors.New("no tools here; mark a function with //toolgen:tool, or name a struct with -type")
	}
	var entries []any
	for _, spec := range specs {
		entries = append(entries, format.entry(spec))
	}
	if format.form == provider.Gemini {
		entries = []any{map[string]any{"functionDeclarations": entries}}
	}
	return indent(entries)
}

func indent(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}
