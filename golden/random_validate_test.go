package golden

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// tagged is a type with a random validate tag, and values that may or may not meet it.
type tagged struct {
	spelling string
	terms    []string
	values   []any
}

// someOf takes one entry of each group, where "" stands for none.
func someOf(r *rand.Rand, groups ...[]string) []string {
	var terms []string
	for _, group := range groups {
		terms = append(terms, pick(r, group...))
	}
	return slices.DeleteFunc(terms, func(term string) bool { return term == "" })
}

func randomTagged(r *rand.Rand, depth int) tagged {
	presence := []string{"", "", "required", "omitempty", "omitzero", "omitnil"}
	switch kind := r.IntN(2 + 2*min(depth, 1)); kind {
	case 0:
		return tagged{
			pick(r, "string", "*string"),
			someOf(r, presence, []string{"", "min=1", "gt=1"}, []string{"", "max=3", "lt=3"},
				[]string{"", "", "alpha", "hexadecimal", "printascii", "oneof=ab ba", "eq=ab", "startswith=a", "number|alpha"}),
			[]any{"", "a", "ab", "ba", "é1", "12", "a b", "abcd"},
		}
	case 1:
		return tagged{
			pick(r, "int", "*int", "uint8", "float64"),
			someOf(r, presence, []string{"", "min=0", "gt=0", "gte=2"}, []string{"", "max=3", "lt=3", "lte=300"},
				[]string{"", "", "ne=1", "eq=2", "latitude"}),
			[]any{number("-1"), number("0"), number("1"), number("2"), number("2.5"), number("3"), number("91"), number("301")},
		}
	default:
		item := randomTagged(r, depth-1)
		list := tagged{"[]" + item.spelling, someOf(r, presence, []string{"", "min=1", "len=2"}, []string{"", "lt=3"}), []any{[]any{}}}
		if !strings.HasPrefix(item.spelling, "[]") && kind == 2 {
			list.terms = append(list.terms, "unique")
		}
		list.terms = slices.Concat(list.terms, []string{"dive"}, item.terms)
		for range 8 {
			items := []any{pick(r, item.values...), pick(r, item.values...), pick(r, item.values...)}
			list.values = append(list.values, items[r.IntN(len(items)):])
		}
		return list
	}
}

// TestSchemaAndValidateTagsAgree holds that a tool takes just what its schema does, but for the rules that it has in words.
func TestSchemaAndValidateTagsAgree(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(*seed, 1))
	source := "//toolgen:package reads=validate nolint=all\npackage app\n"
	var trials []trial
	for i := range 150 {
		field := randomTagged(r, 2)
		source += fmt.Sprintf("type A%d struct { V %s `json:%q %s:%q` }\n//toolgen:tool\nfunc tool%[1]d(A%[1]d) {}\n",
			i, field.spelling, pick(r, "v", "v,omitempty"), pick(r, "validate", "binding"), strings.Join(field.terms, ","))
		for _, value := range append(field.values, nil) {
			trials = append(trials, trial{tool: fmt.Sprint("tool", i), arguments: encode(object{"v": value})})
		}
	}
	dir := t.TempDir()
	results := runTrials(t, dir, source, trials)
	_, enforced := compileSchemas(t, dir)
	counts := map[string]int{}
	for i, trial := range trials {
		accepted, verdict := !strings.HasPrefix(results[i], "refused "), enforced[trial.tool].Validate(decode(t, trial.arguments))
		switch {
		case accepted == (verdict == nil):
			counts[fmt.Sprint("both accept: ", accepted)]++
		case !accepted && isDescribed(results[i], descriptions(enforced[trial.tool])):
			counts["in words"]++
		default:
			t.Fatalf("%s %s\nthe runtime: %s\nthe validator: %v", trial.tool, trial.arguments, results[i], verdict)
		}
	}
	if t.Log(counts); counts["both accept: true"] < len(trials)/5 || counts["both accept: false"] < len(trials)/5 {
		t.Error("the values are lopsided")
	}
}

func descriptions(s *jsonschema.Schema) string {
	if s == nil {
		return ""
	}
	text := s.Description + descriptions(s.Items2020) + descriptions(s.Properties["v"])
	for _, branch := range s.AnyOf {
		text += descriptions(branch)
	}
	return text
}

// isDescribed reports whether the schema has a sentence for each rule that a result names.
func isDescribed(result, descriptions string) bool {
	for line := range strings.Lines(result) {
		_, rule, _ := strings.Cut(strings.TrimSpace(line), ": must ")
		rule, _, _ = strings.Cut(rule, ", got ")
		if !strings.Contains(descriptions, "Must "+rule+".") {
			return false
		}
	}
	return true
}
