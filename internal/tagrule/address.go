package tagrule

import (
	"net"
	"net/mail"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const (
	// wide holds the characters beyond ASCII that an email address may have.
	wide        = `\x{a0}-\x{d7ff}\x{f900}-\x{fdcf}\x{fdf0}-\x{ffef}`
	mailAtom    = "[\\w!#$%&'*+/=?^`{|}~" + wide + "-]+"
	mailQuoted  = `"[\t -~` + wide + `]*"`
	mailLetter  = `[A-Za-z` + wide + `]`
	mailEdge    = `[A-Za-z0-9` + wide + `]`
	mailInner   = `[A-Za-z0-9.~` + wide + `-]*`
	mailAddress = `(` + mailAtom + `(\.` + mailAtom + `)*|` + mailQuoted + `)@` +
		mailEdge + `(` + mailInner + mailEdge + `)?\.` + mailLetter + `(` + mailInner + mailLetter + `)?\.?`

	label = `[[:alnum:]]([[:alnum:]-]{0,61}[[:alnum:]])?`
)

var (
	isMailShaped   = whole(mailAddress)
	isHost         = whole(`(` + label + `\.)*` + label)
	isDomainShaped = whole(`([[:alnum:]][[:alnum:]-]{0,62}\.)+[[:alpha:]][[:alnum:]-]{0,62}`)
	isMAC          = parses(net.ParseMAC)
)

func isEmail(s string) bool { return isMailShaped(s) && parses(mail.ParseAddress)(s) }

func isLetteredHost(s string) bool { return isHost(s) && s[0] > '9' }

func isFullDomain(s string) bool {
	const longest = 253
	name := strings.TrimSuffix(s, ".")
	return len(name) <= longest && isDomainShaped(name)
}

func isHostAndPort(s string) bool {
	host, port, err := net.SplitHostPort(s)
	if err != nil {
		return false
	}
	number, err := strconv.ParseUint(strings.TrimPrefix(port, "+"), 10, 16)
	return err == nil && number > 0 && (host == "" || isHost(host))
}

func isURL(s string) bool {
	u, err := url.Parse(strings.ToLower(s))
	switch {
	case err != nil || u.Scheme == "":
		return false
	case u.Scheme == "file":
		return u.Path != "" && u.Path != "/"
	}
	return u.Host != "" || u.Opaque != "" || u.Fragment != ""
}

func hasScheme(schemes ...string) func(string) bool {
	return func(s string) bool {
		u, err := url.Parse(strings.ToLower(s))
		return err == nil && u.Host != "" && slices.Contains(schemes, u.Scheme)
	}
}

func isRequestURI(s string) bool {
	beforeFragment, _, _ := strings.Cut(s, "#")
	return parses(url.ParseRequestURI)(beforeFragment)
}

// ipVersion returns 0 for what is no address. An IPv4 address that is written as IPv6 counts as 4.
func ipVersion(s string) int {
	switch ip := net.ParseIP(s); {
	case ip == nil:
		return 0
	case ip.To4() != nil:
		return 4
	}
	return 6
}

func isNetwork(s string) bool {
	_, _, err := net.ParseCIDR(s)
	return err == nil
}

func isIPv4Network(s string) bool {
	ip, network, err := net.ParseCIDR(s)
	return err == nil && ip.To4() != nil && ip.Equal(network.IP)
}

func isIPv6Network(s string) bool {
	ip, _, err := net.ParseCIDR(s)
	return err == nil && ip.To4() == nil
}
