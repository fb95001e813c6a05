package annotations

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSchemaTagDialects(t *testing.T) {
	for value, want := range map[string]Tag{
		`the city, with its country`:             {Rules: Rules{Description: "the city, with its country"}},
		`Required, the user's id`:                {Rules: Rules{Description: "Required, the user's id"}},
		`filter such as a=1, b=2`:                {Rules: Rules{Description: "filter such as a=1, b=2"}},
		`required,The row, counted from 0`:       {Required: true, Rules: Rules{Description: "The row, counted from 0"}},
		`The page size,minimum=1`:                {Rules: Rules{Description: "The page size", Minimum: "1"}},
		`description=Letter, then digits,secret`: {Secret: true, Rules: Rules{Description: "Letter, then digits"}},
		`description=a\,b,c`:                     {Rules: Rules{Description: "a,b,c"}},
		`description=Pairs as x=1,y=2`:           {Rules: Rules{Description: "Pairs as x=1,y=2"}},
		`description=The city, required`:         {Rules: Rules{Description: "The city, required"}},
		`minimum=1, maximum=2,`:                  {Rules: Rules{Minimum: "1", Maximum: "2"}},
		`pattern=^a{1,3}(,b)*$,maxLength=9`:      {Rules: Rules{Pattern: "^a{1,3}(,b)*$", GoPattern: "^a{1,3}(,b)*$", MaxLength: new(9)}},
		`enum=,enum=a b,enum=c\,d`:               {Rules: Rules{Enum: []string{"", "a b", "c,d"}}},
		`-`:                                      {Skip: true},
	} {
		got, problems := ParseTag("jsonschema:" + strconv.Quote(value))
		if problems != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", value, got, problems)
		}
	}
}

func TestPatternsMeanWhatTheyDoInJSONSchema(t *testing.T) {
	for _, test := range []struct{ pattern, match, other string }{
		{`^\s$`, "\u00a0", "a"}, {`^[^\S]$`, "\ufeff", "\u200b"}, {`^.$`, "😀", "\r"}, {`^[.]$`, ".", "a"},
		{`^\u00e9\u{1F600}\ud83d\ude00$`, "é😀😀", "e"}, {`^\cJ$`, "\n", "J"}, {`^\p{Script=Greek}\p{L}$`, "αa", "aa"}, {`^[(?=]+$`, "?=", "a"},
	} {
		expr, fix := translatePattern(test.pattern)
		if re := regexp.MustCompile(expr); fix != "" || !re.MatchString(test.match) || re.MatchString(test.other) {
			t.Errorf("%s became %s: %s", test.pattern, expr, fix)
		}
	}
	for _, pattern := range []string{`(?=a)`, `(?<!a)b`, `(a)\1`, `(?i)a`, `\Aa\z`, `[[:alpha:]]`, `\pL`, `\p{Greek}`, `\x{41}`, `[]a]`, `(`, `a{1001}`} {
		if _, fix := translatePattern(pattern); fix == "" {
			t.Errorf("%s was accepted", pattern)
		}
	}
}

var seeds = []string{
	"jsonschema:\",\xbc\xbc,0\"",
	`json:"a,omitempty" jsonschema:"required,minimum=1,pattern=^[\\s\\d]{1,3}\\u0041(?:a|b)$,description=One\\, two, three"`,
	`json:"-," jsonschema:"plain text, and more" enum:"a,b" description:"d" validate:"max=9"`,
	`//toolgen:tool name=a tags=x,y timeout=5s once=key doc="a b.md" // why`,
	`//toolgen:type for=a.B as=string enum=a enum=b pattern=^\p{L}$`,
}

// checkText holds for any text: no panic, problems within it and with a fix, and agreement with package reflect.
func checkText(t *testing.T, text string) {
	t.Helper()
	tag, tagProblems := ParseTag(text)
	_, directiveProblems := ParseDirective(text)
	for _, p := range append(tagProblems, directiveProblems...) {
		if p.Offset < 0 || p.Offset > len(text) || !strings.Contains(p.Message, "; ") {
			t.Fatalf("%q: %+v", text, p)
		}
	}
	if tagProblems != nil {
		return
	}
	if name, _, _ := strings.Cut(reflect.StructTag(text).Get("json"), ","); tag.Name != name {
		t.Fatalf("%q: the name is %q, and reflect reads %q", text, tag.Name, name)
	}
	if _, err := regexp.Compile(tag.Rules.GoPattern); err != nil || !utf8.ValidString(tag.Rules.Description) {
		t.Fatalf("%q gives %+v: %v", text, tag.Rules, err)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(checkText)
}

func TestSeededMutations(t *testing.T) {
	const alphabet = "\":,\\ =[](){}?^-\t\xffupa1"
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text := seeds[random.IntN(len(seeds))]
		for range 1 + random.IntN(3) {
			at, pick := random.IntN(len(text)+1), random.IntN(len(alphabet))
			text = text[:at] + alphabet[pick:pick+random.IntN(2)] + text[min(at+random.IntN(3), len(text)):]
		}
		checkText(t, text)
	}
}
