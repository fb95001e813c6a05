package compare

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// view is a schema with null, references and wrappers looked through.
type view struct {
	*node
	variants    []*node
	nullable    bool
	description string
}

func (e *entry) view(n *node) view {
	v := view{node: n}
	// A valid manifest needs a few steps. One that is not must not loop.
	for range 10 {
		v.description = cmp.Or(v.description, v.text("title")+v.text("description"))
		branches := slices.DeleteFunc(slices.Clone(v.anyOf), func(b *node) bool { return b.text("type") == "null" })
		v.nullable = v.nullable || len(branches) < len(v.anyOf)
		switch def := e.Parameters.defs[strings.TrimPrefix(v.text("$ref"), "#/$defs/")]; {
		case def != nil:
			v.node = def
		case len(branches) == 1 && !hasDiscriminator(branches[0]):
			v.node = branches[0]
		default:
			v.variants = branches
			return v
		}
	}
	return v
}

func hasDiscriminator(n *node) bool { return variantName(n) != "" }

// variantName relies on the discriminator being a variant's first required property.
func variantName(n *node) string {
	var members []string
	if len(n.required) == 0 || n.properties[n.required[0]] == nil ||
		json.Unmarshal(n.properties[n.required[0]].keywords["enum"], &members) != nil || len(members) != 1 {
		return ""
	}
	return n.required[0] + "=" + members[0]
}

// entryOf returns the key and value of a map, in either of its forms.
func (v view) entryOf() (key, value *node) {
	if pair := v.children["items"]; pair != nil && len(pair.properties) == 2 && slices.Equal(pair.required, []string{"key", "value"}) {
		return pair.properties["key"], pair.properties["value"]
	}
	if values := v.children["additionalProperties"]; values != nil && values.keywords != nil {
		return cmp.Or(v.children["propertyNames"], &node{keywords: map[string]json.RawMessage{"type": []byte(`"string"`)}}), values
	}
	return nil, nil
}

func (v view) typeName() string {
	switch key, value := v.entryOf(); {
	case len(v.variants) > 0:
		return "union"
	case key != nil && value != nil:
		return "map"
	}
	return v.text("type")
}

func (c *comparison) value(path string, before, after *node) {
	was, is := c.before.view(before), c.after.view(after)
	count := len(c.changes)
	if pair := [2]*node{was.node, is.node}; !c.seen[pair] {
		c.seen[pair] = true
		c.shape(path, was, is)
	}
	// A moved keyword changes the description too, which is then no news.
	if was.description != is.description && !slices.ContainsFunc(c.changes[count:], func(ch Change) bool { return ch.Path == strings.TrimPrefix(path, ".") }) {
		c.add(path, Wording, "description changed")
	}
}

func (c *comparison) shape(path string, was, is view) {
	from, to := was.typeName(), is.typeName()
	if from == "union" && to == "object" || from == "object" && to == "union" {
		// A struct whose first field has one value reads like a union of one.
		if was.variants == nil && hasDiscriminator(was.node) {
			was.variants, from = []*node{was.node}, to
		} else if is.variants == nil && hasDiscriminator(is.node) {
			is.variants, to = []*node{is.node}, from
		}
	}
	if from != to {
		widened := from == "integer" && to == "number"
		if c.add(path, kindOf(!widened), "type: %s → %s", from, to); !widened {
			return
		}
	}
	c.constraints(path, was.node, is.node, from == "integer")
	switch to {
	case "union":
		c.union(path, was.variants, is.variants)
	case "map":
		wasKey, wasValue := was.entryOf()
		isKey, isValue := is.entryOf()
		c.value(path+"[].key", wasKey, isKey)
		c.value(path+"[].value", wasValue, isValue)
	case "array":
		if was.children["items"] != nil && is.children["items"] != nil {
			c.value(path+"[]", was.children["items"], is.children["items"])
		}
	case "object":
		c.object(path, was.node, is.node)
	}
}

func (c *comparison) union(path string, before, after []*node) {
	find := func(variants []*node, name string) int {
		return slices.IndexFunc(variants, func(n *node) bool { return variantName(n) == name })
	}
	for _, was := range before {
		name := variantName(was)
		if i := find(after, name); i >= 0 {
			c.value(path+"("+name+")", was, after[i])
		} else {
			c.add(path, Breaking, "variant %s removed", name)
		}
	}
	for _, is := range after {
		if find(before, variantName(is)) < 0 {
			c.add(path, Compatible, "variant %s added", variantName(is))
		}
	}
}

func (c *comparison) object(path string, was, is *node) {
	mandatory := func(e *entry, object *node, name string) bool {
		return slices.Contains(object.required, name) && !e.view(object.properties[name]).nullable
	}
	for _, name := range slices.Sorted(maps.Keys(was.properties)) {
		if is.properties[name] == nil {
			c.add(path+"."+name, Breaking, "field removed")
			continue
		}
		switch before, after := mandatory(c.before, was, name), mandatory(c.after, is, name); {
		case after && !before:
			c.add(path+"."+name, Breaking, "now mandatory")
		case before && !after:
			c.add(path+"."+name, Compatible, "now optional")
		}
		c.value(path+"."+name, was.properties[name], is.properties[name])
	}
	for _, name := range slices.Sorted(maps.Keys(is.properties)) {
		switch {
		case was.properties[name] != nil:
		case mandatory(c.after, is, name):
			c.add(path+"."+name, Breaking, "mandatory field added")
		default:
			c.add(path+"."+name, Compatible, "optional field added")
		}
	}
	if !slices.Equal(was.required, is.required) && slices.Equal(slices.Sorted(slices.Values(was.required)), slices.Sorted(slices.Values(is.required))) {
		c.add(path, Wording, "fields reordered")
	}
}
