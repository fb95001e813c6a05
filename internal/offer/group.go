package offer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/manifest"
	"github.com/toolgen/toolgen/internal/provider"
	"github.com/toolgen/toolgen/internal/toolid"
)

// A group is called with {"request":{"action":NAME,"arguments":{…}}}. The union
// of its members sits one level down because no provider takes anyOf at the root.
const (
	RequestKey   = "request"
	ActionKey    = "action"
	ArgumentsKey = "arguments"
)

const (
	// envelopeFormat takes the variants, and then any further keywords.
	envelopeFormat = `{"type":"object","properties":{"` + RequestKey + `":{"anyOf":[%s]}},` +
		`"required":["` + RequestKey + `"],"additionalProperties":false%s}`
	// variantFormat takes a member's description, name and schema.
	variantFormat = `{"type":"object","description":%s,` +
		`"properties":{"` + ActionKey + `":{"type":"string","enum":[%q]},"` + ArgumentsKey + `":%s},` +
		`"required":["` + ActionKey + `","` + ArgumentsKey + `"],"additionalProperties":false}`
)

// Group returns the one tool that stands for a group's members, whose Parameters must all be in one target's form.
func Group(members []manifest.Entry) (manifest.Entry, error) {
	group := manifest.Entry{Name: members[0].Group, Version: toolid.FirstVersion, Strict: true, ReadOnly: true, Idempotent: true}
	var actions []string
	for _, member := range members {
		actions = append(actions, member.Name)
		// A promise holds if every member makes it, and a warning if any does.
		group.Strict = group.Strict && member.Strict
		group.ReadOnly = group.ReadOnly && member.ReadOnly
		group.Idempotent = group.Idempotent && member.Idempotent
		group.Destructive = group.Destructive || member.Destructive
		group.Serial = group.Serial || member.Serial
	}
	group.NotDestructive, group.OpenWorld = onlyAdds(members), openWorld(members)
	group.Description = "Runs one of these actions: " + strings.Join(actions, ", ") + "."
	var err error
	group.Parameters, err = envelope(members)
	return group, err
}

// onlyAdds reports whether some member says that it is not destructive, and the rest say so too or only read.
func onlyAdds(members []manifest.Entry) bool {
	said := false
	for _, member := range members {
		if !member.NotDestructive && !member.ReadOnly {
			return false
		}
		said = said || member.NotDestructive
	}
	return said
}

// openWorld is true if any member says so, false if all say not, and else nil.
func openWorld(members []manifest.Entry) *bool {
	hint := new(false)
	for _, member := range members {
		if member.OpenWorld == nil {
			hint = nil
		} else if *member.OpenWorld {
			return new(true)
		}
	}
	return hint
}

func envelope(members []manifest.Entry) (json.RawMessage, error) {
	var variants []string
	defs := map[string]json.RawMessage{}
	for _, member := range members {
		arguments, err := hoistDefs(member, defs)
		if err != nil {
			return nil, fmt.Errorf("toolgen: the schema of %q: %w", member.Name, err)
		}
		variants = append(variants, fmt.Sprintf(variantFormat, encode(member.Description), member.Name, arguments))
	}
	further := ""
	if len(defs) > 0 {
		further = `,"$defs":` + encode(defs)
	}
	return fmt.Appendf(nil, envelopeFormat, strings.Join(variants, ","), further), nil
}

// hoistDefs moves a member's definitions to defs, under names that start with
// the member's, and returns the rest of its schema.
func hoistDefs(member manifest.Entry, defs map[string]json.RawMessage) (string, error) {
	// In compact JSON this cannot occur inside a string, where quotes are escaped.
	const ref = `"$ref":"#/$defs/`
	if !bytes.Contains(member.Parameters, []byte(ref)) {
		return string(member.Parameters), nil
	}
	prefix := member.Name + "."
	renamed := bytes.ReplaceAll(member.Parameters, []byte(ref), []byte(ref+prefix))
	var keywords, own map[string]json.RawMessage
	if err := json.Unmarshal(renamed, &keywords); err != nil {
		return "", err
	}
	if err := json.Unmarshal(keywords["$defs"], &own); err != nil {
		return "", err
	}
	for name, def := range own {
		defs[prefix+name] = def
	}
	delete(keywords, "$defs")
	return encode(keywords), nil
}

// encode takes a string, or JSON that was just decoded, and so cannot fail.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n")
}

// GroupUsage adds the envelope to the usage of a group's members, which is given by name.
func GroupUsage(members map[string]provider.Usage) provider.Usage {
	total := provider.Usage{Properties: 1, Unions: 1, Characters: len(RequestKey)}
	for name, usage := range members {
		usage.Depth += 2 // the envelope and the request
		variant := provider.Usage{Properties: 2, EnumValues: 1, Characters: len(ActionKey + ArgumentsKey + name)}
		total = total.Plus(usage).Plus(variant)
	}
	return total
}
