package einotool

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/eino-contrib/jsonschema"
)

// readSchema decodes a schema into eino's type, whose own decoder rounds large integers and drops keywords that it has no field for.
func readSchema(text json.RawMessage) (*jsonschema.Schema, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(text, &schema); err != nil {
		return nil, err
	}
	var exact any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&exact); err != nil {
		return nil, err
	}
	restore(&schema, exact)
	return &schema, nil
}

// fieldIndex holds the field of jsonschema.Schema for each keyword that has one.
var fieldIndex = func() map[string][]int {
	indexes := map[string][]int{}
	for field := range reflect.TypeFor[jsonschema.Schema]().Fields() {
		keyword, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if keyword != "" && keyword != "-" {
			indexes[keyword] = field.Index
		}
	}
	return indexes
}()

// restore puts back what decoding lost, in schema and in those below it.
func restore(schema *jsonschema.Schema, exact any) {
	keywords, _ := exact.(map[string]any)
	for keyword, value := range keywords {
		index, hasField := fieldIndex[keyword]
		list, isList := value.([]any)
		switch {
		case keyword == "type":
		case !hasField || value == nil || isList && len(list) == 0: // a field takes null and [] for absent
			if schema.Extras == nil {
				schema.Extras = map[string]any{}
			}
			schema.Extras[keyword] = value
		case keyword == "properties":
			for name, property := range value.(map[string]any) {
				restore(schema.Properties.Value(name), property)
			}
		default:
			restoreField(reflect.ValueOf(schema).Elem().FieldByIndex(index).Addr().Interface(), value)
		}
	}
}

// restoreField takes a pointer to a field, which was decoded from the same text as exact and so has its shape.
func restoreField(field, exact any) {
	items, _ := exact.([]any)
	members, _ := exact.(map[string]any)
	switch field := field.(type) {
	case *any:
		*field = exact
	case *[]any:
		*field = items
	case **jsonschema.Schema:
		restore(*field, exact)
	case *[]*jsonschema.Schema:
		for i, item := range items {
			restore((*field)[i], item)
		}
	case *jsonschema.Definitions:
		restoreField((*map[string]*jsonschema.Schema)(field), exact)
	case *map[string]*jsonschema.Schema:
		for name, member := range members {
			restore((*field)[name], member)
		}
	}
}
