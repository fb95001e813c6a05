package schema

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The targets.
const (
	OpenAI    = "openai"
	Anthropic = "anthropic"
	Gemini    = "gemini"
	MCP       = "mcp"
)

// Target is one provider's rules. All that toolgen assumes about providers' schemas is in this file.
type Target struct {
	Name, Title string
	// ToolName and PropertyName are nil if every name that toolgen allows will do.
	ToolName, PropertyName *regexp.Regexp
	// Limits apply to strict schemas. A zero field has no limit.
	Limits Usage
	// PerRequest says that the limits are shared by all the tools of a request.
	PerRequest bool
	// MaxTools is how many tools a request may have, or 0.
	MaxTools int

	// keeps reports whether a keyword may stay in the schema. Otherwise it moves to the description.
	keeps func(k keyword) bool
	// hasStrictMode says that strict=false changes the form.
	hasStrictMode     bool
	nullableOptionals bool
	optionalsLast     bool
	mapsAsPairs       bool
	statesOrder       bool
	refusesRecursion  bool
	// needsOptionalRecursion applies to structured outputs only.
	needsOptionalRecursion bool
}

// Targets is the table of rules.
var Targets = []*Target{
	{
		Name: OpenAI, Title: "OpenAI", MaxTools: 128,
		Limits:        Usage{Depth: 10, Properties: 5000, EnumValues: 1000, Characters: 120_000, LongEnumCharacters: 15_000},
		hasStrictMode: true, nullableOptionals: true, mapsAsPairs: true,
		keeps: func(k keyword) bool {
			switch k.name {
			case "default", "examples", "uniqueItems":
				return false
			case "format":
				return k.values[0] != "uri"
			case "pattern":
				// Compatible servers get this form too, and those built on XGrammar abort on a word boundary.
				return !hasWordBoundary(k.values[0])
			case "enum":
				return !slices.ContainsFunc(k.values, func(member string) bool { return strings.ContainsAny(member, "\"\n") })
			}
			return true
		},
	},
	{
		Name: Anthropic, Title: "Anthropic", MaxTools: 20,
		PropertyName: regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`),
		Limits:       Usage{Optionals: 24, Unions: 16}, PerRequest: true,
		hasStrictMode: true, optionalsLast: true, mapsAsPairs: true, refusesRecursion: true,
		keeps: func(k keyword) bool {
			switch k.name {
			case "enum", "format", "default":
				return true
			case "minItems":
				return k.values[0] == "0" || k.values[0] == "1"
			case "pattern":
				return isSimplePattern(k.values[0])
			}
			return false
		},
	},
	{
		Name: Gemini, Title: "Gemini", MaxTools: 512,
		ToolName:     regexp.MustCompile(`^[A-Za-z_]`),
		PropertyName: regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,63}$`),
		statesOrder:  true, needsOptionalRecursion: true,
		keeps: func(k keyword) bool {
			return slices.Contains([]string{"enum", "format", "minimum", "maximum", "minItems", "maxItems"}, k.name)
		},
	},
	ordinary,
}

// ordinary is plain JSON Schema: MCP's form, and that of strict=false.
var ordinary = &Target{Name: MCP, Title: "MCP", keeps: func(keyword) bool { return true }}

// Lookup returns the target of that name, or nil.
func Lookup(name string) *Target {
	if i := slices.IndexFunc(Targets, func(t *Target) bool { return t.Name == name }); i >= 0 {
		return Targets[i]
	}
	return nil
}

// An enum with more values than this counts towards Usage.LongEnumCharacters.
const longEnum = 250

var repeatCount = regexp.MustCompile(`\{(?:[0-9]+,)?([0-9]+),?\}`)

// isSimplePattern excludes what Anthropic lists as refused. It does not say how large a repeat is too large.
func isSimplePattern(pattern string) bool {
	const largestRepeat = 100
	for _, match := range repeatCount.FindAllStringSubmatch(pattern, -1) {
		if n, _ := strconv.Atoi(match[1]); n > largestRepeat {
			return false
		}
	}
	return !hasWordBoundary(pattern)
}

func hasWordBoundary(pattern string) bool {
	withoutBackslashes := strings.ReplaceAll(pattern, `\\`, "")
	return strings.Contains(withoutBackslashes, `\b`) || strings.Contains(withoutBackslashes, `\B`)
}
