// Package prose reads the words of Go names and comments.
package prose

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words splits a Go or JSON name: GetHTTPStatus and get_http_status give the same three.
func Words(name string) []string {
	var words []string
	for _, part := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		runes, start := []rune(part), 0
		for i := 1; i < len(runes); i++ {
			if unicode.IsUpper(runes[i]) && (!unicode.IsUpper(runes[i-1]) || startsWord(runes[i+1:])) {
				words, start = append(words, strings.ToLower(string(runes[start:i]))), i
			}
		}
		words = append(words, strings.ToLower(string(runes[start:])))
	}
	return words
}

// startsWord tells the S of HTTPStatus from the D of IDs.
func startsWord(rest []rune) bool {
	if len(rest) == 0 || !unicode.IsLower(rest[0]) {
		return false
	}
	return rest[0] != 's' || len(rest) > 1 && unicode.IsLower(rest[1])
}

// SnakeCase joins a name's words with underscores.
func SnakeCase(name string) string { return strings.Join(Words(name), "_") }

// Capitalize raises the first letter.
func Capitalize(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

var listItem = regexp.MustCompile(`^(\s|[-*+•] |\d+[.)] |# )`)

// Describe turns a Go comment into a description: markers and notes are left out, lines that were only wrapped
// are joined, and the leading Go name, which means nothing to a model, goes.
func Describe(comment, goName string) string {
	comment, _ = SplitComment(comment)
	var text strings.Builder
	previous := ""
	for line := range strings.Lines(strings.TrimSpace(comment)) {
		line = strings.TrimRight(line, "\r\n")
		switch {
		case text.Len() == 0:
		case line == "" || previous == "" || listItem.MatchString(line) || previous[0] == '\t' || previous[0] == ' ':
			text.WriteByte('\n')
		default:
			text.WriteByte(' ')
		}
		text.WriteString(line)
		previous = line
	}
	return withoutName(text.String(), goName)
}

var (
	prepositions = strings.Fields("about across as at by for from in into matching of on per that to under via with within and or")
	notVerbs     = strings.Fields("as its this thus various previous always plus minus status address class process access news series")
	// commonVerbs are taken as verbs even before a preposition.
	commonVerbs = strings.Fields("asks checks listens looks refers replies returns searches talks waits writes " +
		"reads says tells points defaults applies corresponds")
	modals = strings.Fields("can may must should will")
)

// withPlainSpaces turns a tab, a no-break space or the like on either side of the name into a space.
func withPlainSpaces(text, goName string) string {
	before, after, found := strings.Cut(text, goName)
	article := strings.TrimRightFunc(before, isBlank)
	if !found || !slices.Contains([]string{"", "A", "An", "The"}, article) {
		return text
	}
	if article != before {
		before = article + " "
	}
	if rest, ok := strings.CutPrefix(after, ":"); ok {
		goName, after = goName+":", rest
	}
	if rest := strings.TrimLeftFunc(after, isBlank); rest != after {
		after = " " + rest
	}
	return before + goName + after
}

func isBlank(r rune) bool { return r == '\t' || unicode.Is(unicode.Zs, r) }

func withoutName(text, goName string) string {
	start := withPlainSpaces(text, goName)
	for _, article := range []string{"A ", "An ", "The "} {
		if strings.HasPrefix(start, article+goName+" is ") {
			start = start[len(article):]
		}
	}
	if rest, ok := strings.CutPrefix(start, goName+": "); ok {
		return Capitalize(rest)
	}
	rest, ok := strings.CutPrefix(start, goName+" ")
	words := strings.Fields(rest)
	if !ok || len(words) == 0 {
		return text
	}
	next := strings.TrimRight(words[0], ".,")
	switch {
	case (words[0] == "is" || words[0] == "are" || words[0] == "-") && len(words) > 1:
		return Capitalize(strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(rest), words[0])))
	case len(Words(goName)) > 1 && !slices.Contains(prepositions, next), isVerb(next, words[1:], goName):
		return Capitalize(strings.TrimSpace(rest))
	}
	// A one-word name may be the sentence's own first word, as in "Limit of rows".
	return text
}

func isVerb(word string, following []string, goName string) bool {
	switch {
	case slices.Contains(modals, word), slices.Contains(commonVerbs, word), strings.HasPrefix(word, strings.ToLower(goName)):
		return true
	case !strings.HasSuffix(word, "s") || word != strings.ToLower(word) || slices.Contains(notVerbs, word):
		return false
	}
	return len(following) > 0 && !slices.Contains(prepositions, following[0])
}
