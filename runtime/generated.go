package runtime

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/toolgen/toolgen/internal/provider"
	"github.com/toolgen/toolgen/internal/toolid"
	"github.com/toolgen/toolgen/runtime/wire"
)

const manifestFormat = 1

// definition is what the manifest says of a tool or output.
type definition struct {
	spec        Spec
	forms       map[Target]json.RawMessage
	onceKey     string
	secrets     bool
	handWritten bool
	// wordList is worked out when Relevant first needs it.
	wordList  []string
	wordsOnce sync.Once
}

func (d *definition) specFor(target Target) (Spec, error) {
	spec := d.spec
	switch {
	case provider.Lookup(string(target)) == nil:
		return Spec{}, fmt.Errorf("toolgen: unknown target %q", target)
	case target == OpenAI || d.handWritten:
		return spec, nil
	case d.forms[target] == nil:
		return Spec{}, fmt.Errorf("toolgen: %q has no %s schema; add the line \"//toolgen:package targets=%[2]s\" to its package, or %[2]s to the targets there, and run go generate", spec.Name, target)
	}
	spec.Parameters = d.forms[target]
	return spec, nil
}

type manifestEntry struct {
	Name, Description, Version, Group, Timeout, OnceKey           string
	Parameters, OutputSchema                                      json.RawMessage
	Strict, ReadOnly, Destructive, Serial, Once, Approve, Secrets bool
	Idempotent                                                    bool
	Tags                                                          []string
	Forms                                                         map[Target]json.RawMessage
}

func (e *manifestEntry) definition() (*definition, error) {
	timeout, err := time.ParseDuration(cmp.Or(e.Timeout, "0s"))
	for target, form := range e.Forms {
		e.Forms[target] = compact(form)
	}
	return &definition{
		spec: Spec{
			Name: e.Name, Description: e.Description, Version: cmp.Or(e.Version, toolid.FirstVersion),
			Parameters: compact(e.Parameters), OutputSchema: compact(e.OutputSchema), Strict: e.Strict,
			ReadOnly: e.ReadOnly, Destructive: e.Destructive, Serial: e.Serial, Once: e.Once, Approve: e.Approve,
			Tags: e.Tags, Group: e.Group, Timeout: timeout, Idempotent: e.Idempotent,
		},
		forms: e.Forms, onceKey: e.OnceKey, secrets: e.Secrets,
	}, err
}

// compact takes JSON that is known to be valid, or nothing.
func compact(text json.RawMessage) json.RawMessage {
	var out bytes.Buffer
	if json.Compact(&out, text) != nil {
		return nil
	}
	return out.Bytes()[:out.Len():out.Len()]
}

type manifest struct {
	// tools and outputs are keyed by name, and by name@version.
	tools, outputs map[string]*definition
	err            error
}

// manifests makes Tools cheap enough to call for each request.
var manifests sync.Map

func loadManifest(text string) *manifest {
	if m, ok := manifests.Load(text); ok {
		return m.(*manifest)
	}
	var file struct {
		Format         int
		Tools, Outputs []manifestEntry
	}
	m := &manifest{}
	m.err = json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &file)
	if file.Format > manifestFormat {
		m.err = fmt.Errorf("it has format %d, and this runtime reads up to %d: update the toolgen module", file.Format, manifestFormat)
	}
	m.tools, m.outputs = m.index(file.Tools), m.index(file.Outputs)
	manifests.Store(text, m)
	return m
}

func (m *manifest) index(entries []manifestEntry) map[string]*definition {
	index := map[string]*definition{}
	for _, entry := range entries {
		d, err := entry.definition()
		m.err = cmp.Or(m.err, err)
		index[d.spec.Name], index[d.spec.Name+"@"+d.spec.Version] = d, d
	}
	return index
}

func (m *manifest) find(index map[string]*definition, name string) (*definition, error) {
	switch {
	case m.err != nil:
		return nil, fmt.Errorf("toolgen: cannot use tools_gen.json: %w; run go generate", m.err)
	case index[name] == nil:
		return nil, fmt.Errorf("toolgen: tools_gen.json lacks %q, which tools_gen.go has; run go generate", name)
	}
	return index[name], nil
}

// Generated is for generated code: it joins a manifest to its handlers. If the
// two do not fit, every call fails and [Toolset.SpecsFor] says why.
func Generated(manifestJSON string, bindings ...wire.Binding) *Toolset {
	m := loadManifest(manifestJSON)
	all := make([]tool, len(bindings))
	for i, binding := range bindings {
		d, err := m.find(m.tools, binding.Name)
		if err != nil {
			return &Toolset{broken: err}
		}
		all[i] = tool{d, binding, defaultConfig}
	}
	return newToolset(all, nil, nil)
}
