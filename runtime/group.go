package runtime

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/toolid"
	"github.com/toolgen/toolgen/runtime/wire"
)

// group offers several tools as one, called with
// {"request":{"action":NAME,"arguments":{…}}}. The union sits one level down
// because no provider takes anyOf at the root. It is built here rather than by
// the generator so that it follows Filter, Merge and Pin.
type group struct {
	members []*tool
	actions []string
	secrets bool
}

func groupsOf(tools []*tool) map[string]*group {
	var groups map[string]*group
	for _, t := range tools {
		name := t.spec.Group
		if name == "" {
			continue
		}
		if groups == nil {
			groups = map[string]*group{}
		}
		if groups[name] == nil {
			groups[name] = &group{}
		}
		g := groups[name]
		g.members, g.actions, g.secrets = append(g.members, t), append(g.actions, t.spec.Name), g.secrets || t.secrets
	}
	return groups
}

var (
	envelopeFields = wire.NewFields([]wire.Field{{Name: "request"}})
	requestFields  = wire.NewFields([]wire.Field{{Name: "arguments"}})
)

func (g *group) parse(p *parsed, c *config, text string, how decoding) {
	// The action is not known until its part of the text has been read.
	for _, t := range g.members {
		how.timeout = max(how.timeout, t.timeout())
	}
	c.parse(p, text, how, func(d *wire.Decoder) (args any) {
		for d.Object(envelopeFields); d.Next(); {
			if i := slices.Index(g.actions, d.Variant("action", g.actions)); i >= 0 {
				p.tool = g.members[i]
				for d.Object(requestFields); d.Next(); {
					args = p.tool.binding.Decode(d)
				}
			}
		}
		return args
	})
}

func (g *group) specFor(target Target) (Spec, error) {
	offered := Spec{
		Name:        g.members[0].spec.Group,
		Description: "Runs one of these actions: " + strings.Join(g.actions, ", ") + ".",
		Version:     toolid.FirstVersion, Strict: true, ReadOnly: true, Idempotent: true,
	}
	var variants []string
	defs := map[string]json.RawMessage{}
	for _, t := range g.members {
		spec, err := t.specFor(target)
		if err != nil {
			return Spec{}, err
		}
		offered.Strict, offered.ReadOnly = offered.Strict && spec.Strict, offered.ReadOnly && spec.ReadOnly
		offered.Destructive, offered.Serial = offered.Destructive || spec.Destructive, offered.Serial || spec.Serial
		offered.Idempotent = offered.Idempotent && spec.Idempotent
		arguments, err := hoistDefs(spec, defs)
		if err != nil {
			return Spec{}, fmt.Errorf("toolgen: the schema of %q: %w", spec.Name, err)
		}
		description, _ := marshal(spec.Description) // a string always encodes
		variants = append(variants, fmt.Sprintf(
			`{"type":"object","description":%s,"properties":{"action":{"type":"string","enum":[%q]},"arguments":%s},"required":["action","arguments"],"additionalProperties":false}`,
			description, spec.Name, arguments))
	}
	schema := `{"type":"object","properties":{"request":{"anyOf":[` + strings.Join(variants, ",") + `]}},"required":["request"],"additionalProperties":false`
	if len(defs) > 0 {
		text, _ := marshal(defs) // each was just decoded
		schema += `,"$defs":` + text
	}
	offered.Parameters = json.RawMessage(schema + "}")
	return offered, nil
}

// hoistDefs moves a schema's definitions to defs, under names that start with
// the tool's, and returns the rest.
func hoistDefs(spec Spec, defs map[string]json.RawMessage) (string, error) {
	// In compact JSON this cannot occur inside a string, where quotes are escaped.
	const ref = `"$ref":"#/$defs/`
	if !bytes.Contains(spec.Parameters, []byte(ref)) {
		return string(spec.Parameters), nil
	}
	prefix := spec.Name + "."
	var keywords, own map[string]json.RawMessage
	if err := json.Unmarshal(bytes.ReplaceAll(spec.Parameters, []byte(ref), []byte(ref+prefix)), &keywords); err != nil {
		return "", err
	}
	if err := json.Unmarshal(keywords["$defs"], &own); err != nil {
		return "", err
	}
	for name, def := range own {
		defs[prefix+name] = def
	}
	delete(keywords, "$defs")
	return marshal(keywords)
}
