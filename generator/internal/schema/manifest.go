package schema

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/provider"
)

// Format is the version of tools_gen.json.
const Format = 1

// Manifest returns the content of tools_gen.json.
func Manifest(pkg *model.Package, tools []*Tool) ([]byte, error) {
	var out strings.Builder
	file := object{out: &out}
	file.raw("format", strconv.Itoa(Format))
	if len(pkg.Targets) > 0 {
		file.raw("targets", encode(pkg.Targets))
	}
	var entries, outputs []string
	for _, t := range tools {
		if t.Entry == model.Output {
			outputs = append(outputs, entry(t, pkg.Targets))
		} else {
			entries = append(entries, entry(t, pkg.Targets))
		}
	}
	file.raw("tools", "["+strings.Join(entries, ",")+"]")
	if outputs != nil {
		file.raw("outputs", "["+strings.Join(outputs, ",")+"]")
	}
	file.end()
	var indented bytes.Buffer
	err := json.Indent(&indented, []byte(out.String()+"\n"), "", "  ")
	return indented.Bytes(), err
}

func entry(t *Tool, targets []string) string {
	var out strings.Builder
	o := object{out: &out}
	o.text("name", t.Name)
	o.raw("description", quote(t.Description))
	o.raw("strict", strconv.FormatBool(t.Strict))
	o.schema("parameters", t.Forms[provider.OpenAI].Schema)
	if t.Version != "1" {
		o.text("version", t.Version)
	}
	if t.Tags != nil {
		o.raw("tags", encode(t.Tags))
	}
	o.text("group", t.Group)
	if t.Timeout != 0 {
		o.text("timeout", t.Timeout.String())
	}
	o.flag("readonly", t.ReadOnly)
	o.flag("destructive", t.Destructive)
	o.flag("serial", t.Serial)
	o.flag("once", t.Once)
	o.text("onceKey", t.OnceKey)
	o.flag("idempotent", t.Idempotent)
	o.flag("approve", t.Approve)
	o.flag("secrets", slices.ContainsFunc(t.Args.Defs(), func(def *model.Def) bool {
		return slices.ContainsFunc(def.Fields, func(f *model.Field) bool { return f.Secret })
	}))
	o.raw("enforced", t.Forms[provider.OpenAI].enforcedJSON())
	if len(targets) > 0 {
		o.key("forms")
		forms := object{out: &out}
		for _, target := range targets {
			forms.schema(target, t.Forms[target].Schema)
		}
		forms.end()
	}
	if t.Result != nil {
		o.schema("outputSchema", resultSchema(t.Result))
	}
	o.end()
	return out.String()
}

// enforcedJSON lists, by JSON pointer, the rules that the schema has only in
// words. Comparing two manifests needs them.
func (f *Form) enforcedJSON() string {
	var out strings.Builder
	all := object{out: &out}
	walk(f.Schema, "", 0, func(s *jsonschema.Schema, pointer string, _ int) {
		rules := object{out: &out}
		for _, k := range f.enforced[s] {
			if k.name == "examples" {
				continue
			}
			if !rules.begun {
				all.key(pointer)
			}
			rules.raw(k.name, k.json())
		}
		if rules.begun {
			rules.end()
		}
	})
	if all.begun {
		all.end()
	}
	return out.String()
}
