package compare

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"

	"github.com/toolgen/toolgen/generator/internal/schema"
)

// node is a schema, with the keywords that its description stands for put back.
type node struct {
	keywords map[string]json.RawMessage
	anyOf    []*node
	// children holds items, propertyNames and a map's additionalProperties.
	children         map[string]*node
	properties, defs map[string]*node
	required         []string
}

// UnmarshalJSON leaves a boolean schema empty.
func (n *node) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		return nil
	}
	var parts struct {
		AnyOf                                      []*node
		Items, PropertyNames, AdditionalProperties *node
		Properties                                 map[string]*node
		Defs                                       map[string]*node `json:"$defs"`
		Required                                   []string
	}
	err := errors.Join(json.Unmarshal(text, &parts), json.Unmarshal(text, &n.keywords))
	n.anyOf, n.properties, n.defs, n.required = parts.AnyOf, parts.Properties, parts.Defs, parts.Required
	n.children = map[string]*node{"items": parts.Items, "propertyNames": parts.PropertyNames, "additionalProperties": parts.AdditionalProperties}
	return err
}

// restore puts back the keywords that were moved into descriptions. It reports whether the schema is whole.
func (n *node) restore(pointer string, enforced map[string]map[string]json.RawMessage) bool {
	if n == nil {
		return false
	}
	for name, value := range enforced[pointer] {
		if n.keywords != nil {
			n.keywords[name] = value
		}
	}
	whole := true
	for i, branch := range n.anyOf {
		whole = branch.restore(pointer+"/anyOf/"+strconv.Itoa(i), enforced) && whole
	}
	for name, child := range n.children {
		whole = (child == nil || child.restore(pointer+"/"+name, enforced)) && whole
	}
	for name, property := range n.properties {
		whole = property.restore(pointer+"/properties/"+schema.PointerEscaper.Replace(name), enforced) && whole
	}
	for name, def := range n.defs {
		whole = def.restore(pointer+"/$defs/"+name, enforced) && whole
	}
	return whole
}

func (n *node) text(keyword string) string {
	var s string
	if json.Unmarshal(n.keywords[keyword], &s) != nil {
		return compact(n.keywords[keyword])
	}
	return s
}

func compact(text json.RawMessage) string {
	var out bytes.Buffer
	_ = json.Compact(&out, text) // it has been parsed, or is empty
	return out.String()
}
