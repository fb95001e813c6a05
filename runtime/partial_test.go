package runtime_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

func shown(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// expectShown checks the value after text, sent both in one piece and byte by byte.
func expectShown[T any](t *testing.T, start func() *runtime.Partial[T], text, want string) {
	t.Helper()
	if got := shown(t, start().Add(text)); got != want {
		t.Errorf("%s\n got %s\nwant %s", text, got, want)
	}
	partial := start()
	for i := range len(text) {
		partial.Add(text[i : i+1])
	}
	if got := shown(t, partial.Add("")); got != want {
		t.Errorf("%s, byte by byte\n got %s\nwant %s", text, got, want)
	}
}

func TestPartialShowsWhatHasArrived(t *testing.T) {
	for _, c := range [][2]string{
		{``, `{}`},
		{`{"tit`, `{}`},
		{`{"title":"a`, `{"title":"a"}`},
		{`{"title":"a\`, `{"title":"a"}`},
		{`{"title":"a\n\u00e`, `{"title":"a\n"}`},
		{`{"title":"a\ud83d\ude0`, `{"title":"a"}`},
		{`{"title":"a\ud83d\ude00`, `{"title":"a😀"}`},
		{"{\"title\":\"é\xf0\x9f", `{"title":"é"}`},
		{`{"email":"nu`, `{}`},
		{`{"email":"nur`, `{"email":"nur"}`},
		{`{"pages":12`, `{}`},
		{`{"pages":"12`, `{}`},
		{`{"pages":-12,`, `{"pages":-12}`},
		{`{"tone":"dry`, `{}`},
		{`{"tone":"dry"`, `{"tone":"dry"}`},
		{`{"due":"2030-01-02T03:04:05Z`, `{}`},
		{`{"scan":"aGk=`, `{}`},
		{`{"scores":[1,2,3,4,5.`, `{"scores":[1,2,3,4]}`},
		{`{"rows":[{"id":1,"done":true},{"text":"b`, `{"rows":[{"id":1,"text":"","done":true},{"id":0,"text":"b"}]}`},
		{`{"notes":[{"key":"a`, `{}`},
		{`{"notes":[{"key":"a","value":{"text":"b`, `{"notes":{"a":{"id":0,"text":"b"}}}`},
		{`{"notes":[{"value":{"id":1},"key":"a`, `{}`},
		{`{"notes":{"a":{"text":"b`, `{"notes":{"a":{"id":0,"text":"b"}}}`},
		{`{"names":{"ok":"okay`, `{}`},
		{`{"names":{"no":"ok","ok":"panic","ok2":"okay"`, `{"names":{"ok":"","ok2":"okay"}}`},
		{`{"layers":[{"text":"a","type":"wra`, `{}`},
		{`{"layers":[{"type":"wrap","text":"a`, `{"layers":[` + shown(t, fixture.Wrap{Text: "a"}) + `]}`},
		{`{"open":{"a":[1,"b`, `{"open":{"a":[1,"b"]}}`},
		{`{"open":"[1]`, `{"open":"[1]"}`},
		{`{"raw":{"a":[1,"b\u00`, `{"raw":{"a":[1,"b"]}}`},
		{`{"stamp":{"by":"ann"}`, `{"stamp":{"by":"ann"}}`},
		{`{"stamp":{"by":"ann"}} and more`, `{"copies":3,"stamp":{"by":"ANN"}}`},
		{`{"what":[{}],"rows":7,"title":"a"}`, `{"title":"a","copies":3}`},
		{"```json\n{\"title\":\"a", `{"title":"a"}`},
		{`"{\"title\":\"ab\"}"`, `{"title":"ab","copies":3}`},
		{`{"title":"a\x","pages":1}`, `{"title":"a"}`},
		{`{"title":"a","pages":1x}`, `{"title":"a"}`},
		{`Sorry, {"title":"a"}`, `{}`},
		{`[1]`, `{}`},
	} {
		expectShown(t, func() *runtime.Partial[fixture.Draft] { return fixture.DraftOutput().Partial() }, c[0], c[1])
	}
}

func TestPartialKeepsToLimits(t *testing.T) {
	within := func(limits runtime.Limits) func() *runtime.Partial[fixture.Draft] {
		return func() *runtime.Partial[fixture.Draft] { return fixture.DraftOutput().Partial(limits) }
	}
	expectShown(t, within(runtime.Limits{ArgumentBytes: 13}), `{"title":"abcdef"}`, `{"title":"abc"}`)
	expectShown(t, within(runtime.Limits{Depth: 3}), `{"open":[[[[1]]]]}`, `{"open":[[]]}`)
	expectShown(t, within(runtime.Limits{Issues: 1}), `{"a":1,"b":2,"title":"ab"}`, `{}`)
	partial := within(runtime.Limits{DecodedBytes: 1000})()
	partial.Add(`{"scores":[`)
	for range 1000 {
		partial.Add("1,")
	}
	if n := len(partial.Add("1]}").Scores); n == 0 || n > 1000/8 {
		t.Errorf("1000 bytes hold %d floats", n)
	}
}

func mustNotRun[A any](t *testing.T) func(context.Context, A) (any, error) {
	t.Helper()
	return func(context.Context, A) (any, error) {
		t.Error("a tool ran")
		return nil, nil
	}
}

func TestPartialOfACall(t *testing.T) {
	byHand, err := runtime.New(runtime.Spec{Name: "hand", Parameters: []byte(`{"type":"object"}`)}, mustNotRun[json.RawMessage](t))
	if err != nil {
		t.Fatal(err)
	}
	knock := fixture.KnockTool(mustNotRun[fixture.KnockArgs](t))
	tools, err := runtime.Merge(byHand, knock, fixture.StoreTool(mustNotRun[fixture.StoreArgs](t)))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"nothing", `{"a":1}`, `null`},
		{"hand", ``, `{}`},
		{"hand", `{"a":[{"b":"c`, `{"a":[{"b":"c"}]}`},
		{"hand", `{"a":1,"b":2`, `{"a":1}`},
		{"hand", `{"a":1}`, `{"a":1}`},
		{"vault", `{"request":{"action":"kno`, `null`},
		{"vault", `{"request":{"action":"knock","arguments":{"times":2,`, `{"times":2}`},
		{"vault", `{"request":{"arguments":{"times":2},"action":"knock"}}`, `{"times":2}`},
		{"store", `{"text":"panic"}`, shown(t, fixture.StoreArgs{Text: "panic"})},
		{"store", `{"bomb":"x","count":1}`, shown(t, fixture.StoreArgs{Bomb: new(fixture.Bomb), Count: 1})},
	} {
		expectShown(t, func() *runtime.Partial[any] { return tools.Partial(c[0]) }, c[1], c[2])
	}
}

// randomDraft returns a valid Draft, with its keys in any order.
func randomDraft(r *rand.Rand) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	several := func(most int, separator string, one func(int) string) string {
		parts := make([]string, r.IntN(most))
		for i := range parts {
			parts[i] = one(i)
		}
		return strings.Join(parts, separator)
	}
	object := func(members ...string) string {
		r.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
		return "{" + strings.Join(members, pick(",", ", ", "\r\n,")) + "}"
	}
	character := func(int) string { return pick("a", " ", "é", "😀", `\n`, `\"`, `\\`, `\u00e9`, `\ud83d\ude00`) }
	text := func() string { return `"ab` + several(1<<r.IntN(9), "", character) + `"` }
	row := func(int) string {
		return object(fmt.Sprint(`"id":`, r.IntN(9999)), `"text":`+text(), `"done":`+pick("true", "null"))
	}
	var layer func(int) string
	layer = func(depth int) string {
		if depth == 0 {
			return object(`"type":"wrap"`, `"text":`+text())
		}
		return object(`"type":"wrap"`, `"text":`+text(), `"inner":`+layer(depth-1))
	}
	rows := "[" + several(6, ",", row) + "]"
	quotedRows, _ := json.Marshal(rows)
	pairs := "[" + several(4, ",", func(i int) string { return object(fmt.Sprintf(`"key":"k1%d"`, i), `"value":`+row(0)) }) + "]"
	keyed := "{" + several(4, ",", func(i int) string { return fmt.Sprintf(`"k1%d" : %s`, i, row(0)) }) + "}"
	return object(`"title":`+text(), `"email":`+pick(`"null"`, `"a@example.com"`), `"pages":`+pick("120", `"34"`, "1e2"),
		`"tone":`+pick(`"dry"`, `"dryer"`), `"due":"2030-01-02T03:04:05.25Z"`, `"scan":"`+strings.Repeat("aGkh", r.IntN(99))+`"`,
		`"scores":[10.5,-2e3]`, `"rows":`+pick(rows, rows, string(quotedRows)), `"notes":`+pick(pairs, keyed), `"names":{"ok1":"okay"}`,
		`"layers":[`+several(4, ",", layer)+`]`, `"open":`+pick(keyed, rows, string(quotedRows), "123"))
}

// leadsTo reports whether part can grow into whole. Only text and containers may be incomplete.
func leadsTo(part, whole reflect.Value) bool {
	if part.IsZero() || reflect.DeepEqual(part.Interface(), whole.Interface()) {
		return true
	}
	ok := true
	switch part.Kind() {
	case reflect.String:
		return part.Type() == reflect.TypeFor[string]() && strings.HasPrefix(whole.String(), part.String())
	case reflect.Pointer, reflect.Interface:
		isScalar := part.Elem().CanInt() || part.Elem().CanFloat()
		return !isScalar && !whole.IsNil() && leadsTo(part.Elem(), whole.Elem())
	case reflect.Struct:
		for i := range part.NumField() {
			ok = ok && part.Type().Field(i).IsExported() && leadsTo(part.Field(i), whole.Field(i))
		}
	case reflect.Slice:
		for i := range part.Len() {
			ok = ok && i < whole.Len() && leadsTo(part.Index(i), whole.Index(i))
		}
	case reflect.Map:
		for key, value := range part.Seq2() {
			ok = ok && whole.MapIndex(key).IsValid() && leadsTo(value, whole.MapIndex(key))
		}
	default:
		return false
	}
	return ok
}

func TestPartialGrowsIntoWhatParseGives(t *testing.T) {
	output := fixture.DraftOutput()
	for seed := range uint64(24) {
		r := rand.New(rand.NewPCG(seed, 0))
		text := randomDraft(r)
		want, err := output.Parse(text)
		if err != nil {
			t.Fatal(err, text)
		}
		partial := output.Partial()
		var got fixture.Draft
		for start, end := 0, 0; end < len(text); start = end {
			end = min(end+1+r.IntN(1+int(seed%3)*20), len(text))
			got = partial.Add(text[start:end])
			if !leadsTo(reflect.ValueOf(got), reflect.ValueOf(want)) {
				t.Fatalf("seed %d: %s\ngave %s", seed, text[:end], shown(t, got))
			}
			if r.IntN(20) == 0 && !reflect.DeepEqual(got, output.Partial().Add(text[:end])) {
				t.Fatalf("seed %d: the value depends on the pieces of %s", seed, text[:end])
			}
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: ended as %s", seed, shown(t, got))
		}
		// All but the default is there before the last brace, and so without the help of Parse.
		want.Copies = 0
		if got = output.Partial().Add(text[:len(text)-1] + " "); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: %s\nlags behind as %s", seed, text, shown(t, got))
		}
	}
}

func TestPartialSurvivesGarbage(t *testing.T) {
	const marks = "{}[]\",:\\ 0-etnu\xff\x00"
	r := rand.New(rand.NewPCG(1, 0))
	for range 300 {
		text := []byte(randomDraft(r))
		for range 1 + r.IntN(4) {
			text[r.IntN(len(text))] = marks[r.IntN(len(marks))]
		}
		// Swapping keys gives each decoder values that were meant for another.
		keys := []string{`"title"`, `"rows"`, `"notes"`, `"layers"`, `"open"`, `"raw"`, `"names"`, `"pages"`, `"stamp"`, `"scan"`}
		a, b := keys[r.IntN(len(keys))], keys[r.IntN(len(keys))]
		garbage := strings.NewReplacer(a, b, b, a).Replace(string(text))
		partial := fixture.DraftOutput().Partial()
		for _, piece := range pieces(garbage, 1+r.IntN(60)) {
			partial.Add(piece)
		}
		if got, want := shown(t, partial.Add("")), shown(t, fixture.DraftOutput().Partial().Add(garbage)); got != want {
			t.Fatalf("%q\nin pieces %s\n in one %s", garbage, got, want)
		}
	}
}
