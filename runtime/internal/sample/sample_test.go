package sample

import (
	"context"
	"strings"
	"testing"
)

func parsed(t *testing.T, text string) (*Schema, func(string) bool) {
	t.Helper()
	s, err := Parse([]byte(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return s, func(text string) bool {
		value, err := Decode([]byte(text))
		return err == nil && s.Check(value) == nil
	}
}

func TestCheckAndCover(t *testing.T) {
	for _, test := range []struct{ schema, good, bad string }{
		{`{"type":["integer","null"]}`, `2.0`, `2.5`},
		{`{"enum":[1,{"a":[2]}]}`, `{"a":[2.0]}`, `{"a":[3]}`},
		{`{"const":null}`, `null`, `0`},
		{`{"type":"number","exclusiveMaximum":-1,"multipleOf":0.1}`, `-1.1`, `-1`},
		{`{"type":"integer","minimum":9007199254740993}`, `9007199254740993`, `9007199254740992`},
		{`{"type":"string","minLength":2,"maxLength":2}`, `"éé"`, `"é"`},
		{`{"type":"string","pattern":"^\\p{Greek}{3}\\.(a|bc)$"}`, `"αβγ.a"`, `"abc.a"`},
		{`{"type":"string","format":"uuid"}`, `"3e4666bf-d5e5-4aa7-b8ce-cefe41c7568a"`, `"3e"`},
		{`{"type":"array","items":{"type":"boolean"},"uniqueItems":true,"minItems":2}`, `[true,false]`, `[true,true]`},
		{`{"type":"array","prefixItems":[{"type":"string"}],"items":false,"minItems":1}`, `["a"]`, `["a",1]`},
		{`{"type":"object","propertyNames":{"pattern":"^k[0-9]$"},"minProperties":2}`, `{"k1":1,"k2":1}`, `{"k1":1,"a":1}`},
		{`{"properties":{"a":{}},"additionalProperties":false}`, `{"a":1}`, `{"b":1}`},
		{`{"allOf":[{"properties":{"a":{"type":"string"}}},{"required":["a"]}]}`, `{"a":""}`, `{}`},
		{`{"oneOf":[{"type":"integer"},{"type":"number"}]}`, `0.5`, `1`},
		{`{"type":"integer","not":{"const":0}}`, `1`, `0`},
		{`{"type":"integer","if":{"minimum":5},"then":{"const":6}}`, `4`, `5`},
		{`{"type":"array","items":{"$ref":"#"}}`, `[[[]]]`, `[[1]]`},
	} {
		s, fits := parsed(t, test.schema)
		if !fits(test.good) || fits(test.bad) {
			t.Errorf("%s must take %s and refuse %s", test.schema, test.good, test.bad)
		}
		if len(s.Cover(1, fits)) == 0 {
			t.Errorf("no value was made for %s", test.schema)
		}
	}
}

func TestCoverEndsWhereNoValueFits(t *testing.T) {
	for _, schema := range []string{
		`{"$ref":"#"}`,
		`{"type":"object","properties":{"a":{"$ref":"#"}},"required":["a"]}`,
		`{"type":"integer","minimum":2,"maximum":1}`,
		`{"enum":[]}`,
	} {
		s, fits := parsed(t, schema)
		if values := s.Cover(1, fits); len(values) > 0 {
			t.Errorf("%s gave %q", schema, values)
		}
	}
}

func TestCoverUsesExamplesInADescription(t *testing.T) {
	s, _ := parsed(t, `{"type":"string","description":"A city, such as Oslo or Lima. Not a country."}`)
	if len(s.Cover(1, func(text string) bool { return text == `"Lima"` })) != 1 {
		t.Error("Lima was not tried")
	}
}

func TestShrink(t *testing.T) {
	const text = `{"a":[1,{"b":"xxéxx","c":true}],"d":2.5}`
	holds := func(text string) bool { return strings.Contains(text, "é") }
	if got, want := Shrink(t.Context(), text, holds), `{"a":[{"b":"é"}]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if got := Shrink(ended, text, holds); got != text {
		t.Errorf("shrinking went on after its time, to %s", got)
	}
}

func TestCoverKeepsALuckyGuess(t *testing.T) {
	s, _ := parsed(t, `{"properties":{"n":{"enum":[1,2,3,4,5,6,7,8,9]},"net":{"type":"string"}},"required":["n","net"]}`)
	if values := s.Cover(1, func(text string) bool { return strings.Contains(text, "/24") }); len(values) != 9 {
		t.Errorf("got %q, want one for each member", values)
	}
}
