package mcptool

import (
	"bytes"
	"encoding/json"
)

// undeclared returns those of keys that are no properties of the schema.
func undeclared(keys []string, schema json.RawMessage) map[string]bool {
	if len(keys) == 0 {
		return nil
	}
	var root struct{ Properties map[string]json.RawMessage }
	_ = json.Unmarshal(schema, &root) // a schema without readable properties declares none
	found := map[string]bool{}
	for _, key := range keys {
		if root.Properties[key] == nil {
			found[key] = true
		}
	}
	return found
}

// withoutKeys copies an object's other members byte for byte. Anything but an object is left for the decoder to refuse.
func withoutKeys(arguments []byte, keys map[string]bool) []byte {
	if len(keys) == 0 || !json.Valid(arguments) {
		return arguments
	}
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return arguments
	}
	var kept [][]byte
	var value json.RawMessage
	for decoder.More() {
		start := decoder.InputOffset()
		token, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return arguments
		}
		if key, _ := token.(string); !keys[key] {
			kept = append(kept, bytes.TrimLeft(arguments[start:decoder.InputOffset()], ", \t\r\n"))
		}
	}
	return append(append([]byte("{"), bytes.Join(kept, []byte(","))...), '}')
}
