package annotations

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// In ECMA-262, which JSON Schema uses, \s and the dot cover other characters than in Go.
const (
	ecmaSpace    = `\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
	ecmaNotSpace = `\x00-\x08\x0e-\x1f!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
		`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
	ecmaDot = `[^\n\r\x{2028}\x{2029}]`
)

var (
	patternToken = regexp.MustCompile(`(?s)` +
		`\\u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|` + // a surrogate pair
		`\\u[[:xdigit:]]{4}|\\[upPx]\{[^}]*\}|\\c[A-Za-z]|\\.|` + // any other escape
		`\(\?<[=!]|\(\?.|` + // the start of a special group
		`\[:\^?[a-z]+:\]|` + // a POSIX class
		`.`)
	goOnly = map[string]string{
		`\A`: "write ^", `\z`: "write $", `\Q`: "escape each character", `\C`: "write a dot", `\a`: `write \x07`,
		`\p`: `write \p{L}, with braces`, `\P`: `write \P{L}, with braces`, `(?P`: "write (?<name>…)",
	}
)

// translatePattern returns the Go expression that means what pattern means to
// a provider, or else the fix.
func translatePattern(pattern string) (goPattern, fix string) {
	if pattern == "" {
		return "", needsValue
	}
	var out strings.Builder
	classStart := -1 // in out, while inside [ ]
	for _, token := range patternToken.FindAllString(pattern, -1) {
		inClass := classStart >= 0
		translated, fix := translateToken(token, inClass)
		switch {
		case fix != "":
			return "", fix
		case token == "[" && !inClass:
			classStart = out.Len()
		case strings.HasSuffix(token, "]") && token[0] != '\\' && inClass:
			if class := out.String()[classStart:]; token == "]" && (class == "[" || class == "[^") {
				return "", `engines read [] and [^] differently: write \] for a bracket, or [\s\S] for anything`
			}
			classStart = -1
		}
		out.WriteString(translated)
	}
	if _, err := regexp.Compile(out.String()); err != nil {
		return "", "correct it: " + strings.TrimPrefix(err.Error(), "error parsing regexp: ")
	}
	return out.String(), ""
}

func translateToken(token string, inClass bool) (translated, fix string) {
	const inValidate = ": simplify the pattern, and check the rest in a Validate method"
	class := func(members string) (string, string) {
		if inClass {
			return members, ""
		}
		return "[" + members + "]", ""
	}
	switch {
	case token == `\s`:
		return class(ecmaSpace)
	case token == `\S`:
		return class(ecmaNotSpace)
	case token == "." && !inClass:
		return ecmaDot, ""
	case token == `\b` && inClass:
		return `\x08`, ""
	case strings.HasPrefix(token, "(") && inClass:
		return token, ""
	case goOnly[token] != "":
		return "", token + " is Go's own syntax, which providers do not read: " + goOnly[token]
	case token == "(?=" || token == "(?!" || token == "(?<=" || token == "(?<!":
		return "", "providers and Go refuse lookaround" + inValidate
	case token == `\k` || len(token) == 2 && token[0] == '\\' && token[1] >= '1' && token[1] <= '9':
		return "", "providers and Go refuse backreferences" + inValidate
	case strings.HasPrefix(token, "(?") && token != "(?:" && token != "(?<":
		return "", "providers do not read flags such as (?i): spell out the alternatives, as in [Aa]"
	case strings.HasPrefix(token, "[:") && inClass:
		return "", token + " is Go's own syntax, which providers do not read: write a range, such as A-Za-z"
	case strings.HasPrefix(token, `\`) && len(token) > 2:
		return translateEscape(token)
	}
	return token, ""
}

func translateEscape(token string) (translated, fix string) {
	body := strings.Trim(token[2:], "{}")
	switch token[1] {
	case 'x':
		return "", token + ` is Go's own syntax, which providers do not read: write \uXXXX`
	case 'c':
		return fmt.Sprintf(`\x%02x`, body[0]%32), ""
	case 'u':
		if high, low, pair := strings.Cut(body, `\u`); pair {
			// The token's syntax has checked the digits.
			h, _ := strconv.ParseUint(high, 16, 16)
			l, _ := strconv.ParseUint(low, 16, 16)
			return fmt.Sprintf(`\x{%x}`, utf16.DecodeRune(rune(h), rune(l))), ""
		}
		return `\x{` + body + `}`, ""
	case 'p', 'P':
		if unicode.Scripts[body] != nil {
			return "", fmt.Sprintf(`%s is Go's own syntax, which providers do not read: write \%c{Script=%s}`, token, token[1], body)
		}
		_, name, _ := strings.Cut(body, "=")
		return token[:2] + "{" + cmp.Or(name, body) + "}", ""
	}
	return token, ""
}
