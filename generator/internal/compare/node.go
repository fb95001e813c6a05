package compare

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"strconv"

	"github.com/invopop/jsonschema"

	"github.com/toolgen/toolgen/generator/internal/schema"
)

// schemaFields is a jsonschema.Schema without its UnmarshalJSON, which would pass over the other fields of a node.
type schemaFields jsonschema.Schema

// node is a schema, with the keywords that its description stands for put back.
type node struct {
	schemaFields
	// keywords holds each member as it was written. A jsonschema.Schema cannot: it rounds the numbers
	// in an enum or a default to float64, drops keywords that it does not know, and has no room for a bound such as "90s".
	keywords map[string]json.RawMessage

	// These hide the fields of the same names, so that subschemas have keywords too.
	AnyOf                []*node          `json:"anyOf"`
	Items                *node            `json:"items"`
	Properties           map[string]*node `json:"properties"`
	PropertyNames        *node            `json:"propertyNames"`
	AdditionalProperties *node            `json:"additionalProperties"`
	Definitions          map[string]*node `json:"$defs"`
}

// UnmarshalJSON leaves a boolean schema empty.
func (n *node) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		return nil
	}
	type withoutMethods node
	return errors.Join(json.Unmarshal(text, (*withoutMethods)(n)), json.Unmarshal(text, &n.keywords))
}

func (n *node) isBoolean() bool { return n.keywords == nil }

// subschemas returns the schemas directly inside n, by their JSON pointers from n. One that is null in the file is nil.
func (n *node) subschemas() map[string]*node {
	all := map[string]*node{}
	for i, branch := range n.AnyOf {
		all["/anyOf/"+strconv.Itoa(i)] = branch
	}
	for name, property := range n.Properties {
		all["/properties/"+schema.PointerEscaper.Replace(name)] = property
	}
	for name, def := range n.Definitions {
		all["/$defs/"+name] = def
	}
	single := map[string]*node{"/items": n.Items, "/propertyNames": n.PropertyNames, "/additionalProperties": n.AdditionalProperties}
	for pointer, child := range single {
		if child != nil {
			all[pointer] = child
		}
	}
	return all
}

// restore puts back the keywords that were moved into descriptions. It reports whether the schema is whole.
func (n *node) restore(pointer string, enforced map[string]map[string]json.RawMessage) bool {
	if n == nil {
		return false
	}
	if !n.isBoolean() {
		maps.Copy(n.keywords, enforced[pointer])
	}
	for step, child := range n.subschemas() {
		if !child.restore(pointer+step, enforced) {
			return false
		}
	}
	return true
}

// text returns a keyword's value: a string without its quotes, and anything else as JSON.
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
