package generator

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/toolgen/toolgen/internal/manifest"
	"github.com/toolgen/toolgen/internal/provider"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/wire"
)

// sampleTool has a recursive schema that differs for each target.
func sampleTool(e manifest.Entry) manifest.Entry {
	e.Description = "Does <" + e.Name + "> " + e.Version
	e.Forms = map[string]json.RawMessage{}
	for _, target := range provider.Names() {
		e.Forms[target] = fmt.Appendf(nil, `{"type":"object","title":%q,"properties":{"a":{"$ref":"#/$defs/A"}},"$defs":{"A":{}}}`, target)
	}
	e.Parameters = e.Forms[provider.OpenAI]
	return e
}

func runtimeSpecs(t *testing.T, target string, packages [][]manifest.Entry) ([]runtime.Spec, error) {
	t.Helper()
	var sets []*runtime.Toolset
	for _, tools := range packages {
		text, err := manifest.File{Format: manifest.Format, Tools: tools}.Encode()
		if err != nil {
			t.Fatal(err)
		}
		var bindings []wire.Binding
		for _, tool := range tools {
			bindings = append(bindings, wire.Binding{Name: tool.Name + "@" + tool.Version})
		}
		sets = append(sets, runtime.Generated(string(text), bindings...))
	}
	merged, err := runtime.Merge(sets...)
	if err != nil {
		return nil, err
	}
	return merged.SpecsFor(runtime.Target(target))
}

func TestTheCommandOffersWhatTheRuntimeDoes(t *testing.T) {
	first := []manifest.Entry{
		sampleTool(manifest.Entry{Name: "find", Version: "9"}),
		sampleTool(manifest.Entry{Name: "read", Version: "1", Group: "files", Strict: true, ReadOnly: true, Idempotent: true}),
		sampleTool(manifest.Entry{Name: "pay", Version: "1", Once: true, OutputSchema: []byte(`{"type":"array"}`)}),
	}
	later := []manifest.Entry{
		sampleTool(manifest.Entry{Name: "erase", Version: "1", Group: "files", Strict: true, Destructive: true, Serial: true}),
		sampleTool(manifest.Entry{Name: "find", Version: "10", ReadOnly: true}),
	}
	for name, second := range map[string][]manifest.Entry{
		"a higher version, and more of a group": later,
		"the same version twice":                {sampleTool(manifest.Entry{Name: "find", Version: "9.0"})},
		"a tool named as a group":               {sampleTool(manifest.Entry{Name: "files", Version: "1"})},
		"a missing form":                        {{Name: "bare", Version: "1", Parameters: []byte(`{"type":"object"}`)}},
	} {
		result := &Result{packages: []generated{{manifest: manifest.File{Tools: first}}, {manifest: manifest.File{Tools: second}}}}
		for _, target := range provider.Names() {
			const format = "%s %s %q %s %s %v\n"
			offered, err := result.offered(target)
			got := fmt.Sprintln(err)
			for _, e := range offered {
				flags := []bool{e.Strict, e.ReadOnly, e.Destructive, e.Serial, e.Once, e.Idempotent}
				got += fmt.Sprintf(format, e.Name, e.Version, e.Description, e.Parameters, e.OutputSchema, flags)
			}
			specs, err := runtimeSpecs(t, target, [][]manifest.Entry{first, second})
			want := fmt.Sprintln(err)
			for _, s := range specs {
				flags := []bool{s.Strict, s.ReadOnly, s.Destructive, s.Serial, s.Once, s.Idempotent}
				want += fmt.Sprintf(format, s.Name, s.Version, s.Description, s.Parameters, s.OutputSchema, flags)
			}
			if got != want {
				t.Errorf("%s, for %s: got\n%sand the runtime has\n%s", name, target, got, want)
			}
		}
	}
}

func TestEveryProviderHasARequestFormat(t *testing.T) {
	for _, name := range provider.Names() {
		if format, err := wireFormat(name); err != nil || format.form != name {
			t.Errorf("%s: got the form %q, %v", name, format.form, err)
		}
	}
}
