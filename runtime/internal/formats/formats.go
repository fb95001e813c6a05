// Package formats checks the string formats of JSON Schema.
package formats

import (
	"net/netip"
	"regexp"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/runtime/internal/dfa"
)

// Format is a check, and what it wants in words for a model.
type Format struct {
	Valid func(string) bool
	Want  string
}

// The formats that decoders parse themselves.
const (
	WantDateTime = `a date and time with a zone, such as "2027-04-11T08:15:00Z" or "2027-04-11T08:15:00+02:00"`
	WantDate     = `a date, such as "2027-04-11"`
	WantURI      = `an absolute URI with special characters percent-encoded, such as "https://example.com/a%20b"`
)

// Named holds each format under its name in a schema.
var Named = map[string]Format{
	"date-time": {func(s string) bool { _, ok := DateTime(s); return ok }, WantDateTime},
	"date":      {func(s string) bool { _, ok := Date(s); return ok }, WantDate},
	"time":      {func(s string) bool { _, ok := parseClock(s); return ok }, `a time with a zone, such as "08:15:00Z"`},
	"duration":  {matching(duration), `an ISO 8601 duration, such as "P3D" or "PT1H30M"`},
	"email":     {isEmail, `an email address, such as "name@example.com"`},
	"hostname":  {isHostname, `a host name, such as "www.example.com"`},
	"ipv4":      {isIPv4, `an IPv4 address, such as "192.0.2.1"`},
	"ipv6":      {isIPv6, `an IPv6 address, such as "2001:db8::1"`},
	"uuid":      {matching(uuid), `a UUID, such as "3e4666bf-d5e5-4aa7-b8ce-cefe41c7568a"`},
	"uri":       {IsURI, WantURI},
}

// The grammars of RFC 3339 appendix A, RFC 9562, RFC 5321 and RFC 3986.
const (
	durationTime = `T(\d+H(\d+M(\d+S)?)?|\d+M(\d+S)?|\d+S)`
	durationDate = `(\d+Y(\d+M(\d+D)?)?|\d+M(\d+D)?|\d+D)`
	duration     = `P(` + durationDate + `(` + durationTime + `)?|` + durationTime + `|\d+W)`

	uuid = `[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`

	atom      = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
	localPart = atom + `(\.` + atom + `)*|"([ !#-\[\]-~]|\\[ -~])*"`
	label     = `[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?`

	hostChar  = `(?:[A-Za-z0-9._~!$&'()*+,;=-]|%[[:xdigit:]]{2})`
	pathChar  = `(?:` + hostChar + `|[:@])`
	authority = `(?:(?:` + hostChar + `|:)*@)?(?:\[[^\]]+\]|` + hostChar + `*)(?::\d*)?`
	segments  = `(?:/` + pathChar + `*)*`
	queryText = `(?:` + pathChar + `|[/?])*`
	uri       = `[A-Za-z][A-Za-z0-9+.-]*:(?://` + authority + segments + `|/?(?:` + pathChar + `+` + segments + `)?)` +
		`(?:\?` + queryText + `)?(?:#` + queryText + `)?`
	futureAddress = `[vV][[:xdigit:]]+\.[A-Za-z0-9._~!$&'()*+,;=:-]+`
)

func matching(expr string) func(string) bool {
	matcher := sync.OnceValue(func() *dfa.Matcher { return dfa.New(regexp.MustCompile(`^(?:` + expr + `)$`)) })
	return func(s string) bool { return matcher().Match(s) }
}

var (
	hasURISyntax    = matching(uri)
	isLocalPart     = matching(localPart)
	isLabel         = matching(label)
	isFutureAddress = matching(futureAddress)
)

// IsURI reports whether s is a URI with a scheme.
func IsURI(s string) bool {
	if !hasURISyntax(s) {
		return false
	}
	// The grammar has brackets only around a host.
	_, rest, bracketed := strings.Cut(s, "[")
	host, _, _ := strings.Cut(rest, "]")
	return !bracketed || isIPv6(host) || isFutureAddress(host)
}

func isEmail(s string) bool {
	const longestAddress, longestLocalPart = 254, 64
	at := strings.LastIndexByte(s, '@')
	if at < 0 || at > longestLocalPart || len(s) > longestAddress || !isLocalPart(s[:at]) {
		return false
	}
	domain := s[at+1:]
	if !strings.HasPrefix(domain, "[") || !strings.HasSuffix(domain, "]") {
		return isHostname(domain)
	}
	literal, isV6 := strings.CutPrefix(domain[1:len(domain)-1], "IPv6:")
	return isV6 && isIPv6(literal) || !isV6 && isIPv4(literal)
}

func isHostname(s string) bool {
	const longestName, longestLabel = 253, 63
	if len(s) > longestName {
		return false
	}
	for part := range strings.SplitSeq(s, ".") {
		if len(part) > longestLabel || !isLabel(part) {
			return false
		}
	}
	return true
}

func isIPv4(s string) bool {
	address, err := netip.ParseAddr(s)
	return err == nil && address.Is4()
}

func isIPv6(s string) bool {
	address, err := netip.ParseAddr(s)
	return err == nil && address.Is6() && address.Zone() == ""
}
