package schema

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"

	"github.com/toolgen/toolgen/generator/internal/constraint"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/provider"
)

// The library drops a keyword for which it has no field, and such a row must be WordsOnly.
func TestEveryKeywordReachesTheSchema(t *testing.T) {
	for _, row := range constraint.Keywords {
		kept := false
		for _, value := range []string{"1", "true", `"a"`} {
			var s jsonschema.Schema
			keyword{name: row.Name, values: []string{value}}.setOn(&s)
			text, err := json.Marshal(&s)
			kept = kept || err == nil && strings.Contains(string(text), `"`+row.Name+`"`)
		}
		if !kept && !row.WordsOnly {
			t.Errorf("%s is lost", row.Name)
		}
	}
}

func TestARuleWithoutAKeywordBecomesASentence(t *testing.T) {
	row := constraint.Named("minLength")
	row.WordsOnly = true
	defer func() { row.WordsOnly = false }()
	field := &model.Type{Kind: model.String}
	field.Rules.MinLength = new(2)
	_, f := build(nil, provider.Lookup(provider.MCP))
	if s := f.value(field, "", nil); s.MinLength != nil || s.Description != "At least 2 characters." {
		t.Errorf("got minLength %v and the description %q", s.MinLength, s.Description)
	}
}
