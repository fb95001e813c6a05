package validator

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/go-playground/validator/v10"

	"github.com/toolgen/toolgen/internal/tagrule"
)

// samples gives each group of rules some strings, among them one that every rule of the group allows.
var samples = map[string][]string{
	"alpha alphaspace alphanum alphanumspace alphaunicode alphanumunicode ascii printascii multibyte lowercase uppercase": {
		"abc", "AB 1", "é٣", "ǅ",
	},
	"number numeric hexadecimal hexcolor latitude longitude boolean json": {
		"1", "-90.0", "89.5", "+180.00", "179.9", "0x1F", "#abc", "#a1b2c3d4", "TRUE", `{"a":[1]}`,
	},
	"e164 credit_card luhn_checksum": {"+14155550123", "4242 4242 4242 4242", "79927398713"},
	"semver":                         {"1.0.0", "10.2.3-rc.1.0a+b-1.07"},
	"timezone duration":              {"UTC", "Local", "1h30m"},
	"base64 base64url base64rawurl url_encoded jwt": {"aGk=", "aGVsbG8h", "a-_b+/==", "a%2Fb", "ab.c-d.e"},
	"base32": {"MY======", "MZXQ====", "MZXW6===", "MZXW6YQ=", "MZXW6YTBMZXW6YTB"},
	"uuid uuid3 uuid4 uuid5 uuid7 uuid_rfc4122 uuid3_rfc4122 uuid4_rfc4122 uuid5_rfc4122": {
		"6ba7b810-9dad-31d1-00b4-00c04fd430c8", "6ba7b810-9dad-41d1-80b4-00c04fd430c8",
		"6ba7b810-9dad-51d1-a0b4-00c04fd430c8", "6ba7b810-9dad-71d1-b0b4-00c04fd430c8",
	},
	"ulid eth_addr mongodb md4 md5 sha256 sha384 sha512": {
		"01ARZ3NDEKTSV4RRFFQ69G5FAV", "0x" + strings.Repeat("aB", 20), strings.Repeat("a1", 12), strings.Repeat("a1", 16),
		strings.Repeat("a1", 32), strings.Repeat("a1", 48), strings.Repeat("a1", 64),
	},
	"email":                      {"a.b+c@ex-1.co.uk", "jö@é.de", `"a b\"c"@x.io`, "a@b", "A <a@b.cd>", "a@[192.0.2.1]"},
	"url http_url https_url uri": {"https://a.b/c?d#e", "HTTP://a:80", "file:///a", "mailto:a@b", "/a/b", "a:#b"},
	"ip ipv4 ipv6 cidr cidrv4 cidrv6 mac": {
		"192.0.2.1", "::ffff:1.2.3.4", "2001:db8::1", "192.0.2.0/24", "2001:db8::/32", "00:00:5e:00:53:01",
	},
	"hostname hostname_rfc1123 hostname_label hostname_port fqdn dns_rfc1035_label": {
		"a-1", "1a.b-c.de", "a.b.", "a.b:65535", ":1", "1.2.3.4", strings.Repeat("a", 63) + ".b", strings.Repeat("a", 63),
	},
	"contains=ab containsany=a0x2C containsrune=é excludes=ab excludesall=0x7Cb excludesrune=é startswith=a endswith=b " +
		"startsnotwith=a endsnotwith=b eq=ab ne=ab eq_ignore_case=AB ne_ignore_case=AB oneofci=AB noneofci=AB noneof=ab len=2 ip|alpha": {
		"ab", "é,|",
	},
	"datetime=2006-01-02 datetime=15:04 datetime=2006-01-02T15:04:05Z07:00": {"2028-02-29", "23:59", "2027-01-02T03:04:05+01:00"},
}

// edited returns text after up to three random changes.
func edited(r *rand.Rand, text string) string {
	letters := []rune("abfgzAFIZ0145789 .-_+=/:@#%~,|\"\\()\t\né٣😀")
	runes := []rune(text)
	for range r.IntN(4) {
		from := r.IntN(len(runes) + 1)
		to := min(from+r.IntN(2), len(runes))
		inserted := strings.Repeat(string(letters[r.IntN(len(letters))]), r.IntN(2))
		runes = []rune(string(runes[:from]) + inserted + string(runes[to:]))
	}
	return string(runes)
}

func TestRulesForStringsGiveTheLibrarysVerdicts(t *testing.T) {
	library := validator.New()
	for terms, texts := range samples {
		for term := range strings.FieldsSeq(terms) {
			t.Run(term, func(t *testing.T) {
				rule, err := tagrule.Compile(term, tagrule.String)
				if err != nil {
					t.Fatal(err)
				}
				r, verdicts := rand.New(rand.NewPCG(1, 2)), map[bool]int{}
				for range 3000 {
					text := edited(r, texts[r.IntN(len(texts))])
					want := library.Var(text, term) == nil
					if rule.Holds(reflect.ValueOf(text)) != want {
						t.Fatalf("%q: the library says %v", text, want)
					}
					verdicts[want]++
				}
				if len(verdicts) < 2 {
					t.Errorf("every verdict is the same: %v", verdicts)
				}
			})
		}
	}
}

func TestListsOfCodesAreTheLibrarys(t *testing.T) {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	library := validator.New()
	for _, term := range []string{"iso3166_1_alpha2", "iso3166_1_alpha3", "iso4217"} {
		rule, err := tagrule.Compile(term, tagrule.String)
		if err != nil {
			t.Fatal(err)
		}
		for _, first := range letters {
			for _, second := range letters {
				for _, third := range append(strings.Split(letters, ""), "", "r") {
					code := string(first) + string(second) + third
					if want := library.Var(code, term) == nil; rule.Holds(reflect.ValueOf(code)) != want {
						t.Errorf("%s %s: the library says %v", term, code, want)
					}
				}
			}
		}
	}
}
