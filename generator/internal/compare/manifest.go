package compare

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/schema"
)

// Manifest is a parsed tools_gen.json.
type Manifest struct {
	Format         int
	Targets        []string
	Tools, Outputs []*entry
}

type entry struct {
	Name, Description, Version, Group, Timeout, OnceKey  string
	Strict, ReadOnly, Destructive, Serial, Once, Approve bool
	Idempotent, Secrets                                  bool
	Forms                                                map[string]json.RawMessage
	Tags                                                 []string
	Parameters                                           *node
	OutputSchema                                         json.RawMessage
	Enforced                                             map[string]map[string]json.RawMessage

	// targets are the manifest's, and any other that the entry has a form for.
	targets []string
}

// sameJSON disregards white space, escapes and the order of keys.
func sameJSON(a, b json.RawMessage) bool {
	parse := func(text json.RawMessage) (value any) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		_ = decoder.Decode(&value) // it has been parsed, or is empty
		return value
	}
	return reflect.DeepEqual(parse(a), parse(b))
}

// Parse reads a manifest.
func Parse(text []byte) (*Manifest, error) {
	const notOne = "it is not a tools_gen.json"
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var head struct{ Format *int }
	switch err := json.Unmarshal(text, &head); {
	case len(bytes.TrimSpace(text)) == 0:
		return nil, errors.New(notOne + ": it is empty")
	case bytes.HasPrefix(text, []byte("\xff\xfe")):
		return nil, errors.New("it is UTF-16; save it as UTF-8")
	case !json.Valid(text):
		return nil, fmt.Errorf("%s: %w", notOne, err)
	case err != nil || head.Format == nil || *head.Format < 1:
		return nil, errors.New(notOne + `: it has no "format" number`)
	case *head.Format > schema.Format:
		return nil, fmt.Errorf("it has format %d, and this toolgen reads up to %d; update toolgen", *head.Format, schema.Format)
	}
	m := &Manifest{}
	if err := json.Unmarshal(text, m); err != nil || m.Tools == nil {
		return nil, errors.New(notOne + `: it has no list of "tools" with their schemas`)
	}
	for _, e := range append(m.Tools[:len(m.Tools):len(m.Tools)], m.Outputs...) {
		if e == nil || e.Name == "" || !e.Parameters.restore("", e.Enforced) {
			return nil, errors.New(notOne + ": a tool lacks its name or its schema")
		}
		e.Version = cmp.Or(e.Version, "1")
		e.targets = slices.AppendSeq(slices.Clone(m.Targets), maps.Keys(e.Forms))
		slices.Sort(e.targets)
		e.targets = slices.Compact(e.targets)
	}
	return m, nil
}
