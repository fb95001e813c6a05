package formats

import (
	"strings"
	"testing"
	"time"
)

func TestFormats(t *testing.T) {
	for name, test := range map[string]struct{ valid, invalid string }{
		"date-time": {
			"2027-04-11T08:15:00Z 2027-04-11t08:15:00.123456789012z 2016-12-31T18:59:60-05:00",
			"2027-04-11T08:15:00 2027-04-11T8:15:00Z 2027-04-11T08:15:60Z 2027-04-11T08:15:00+24:00 2027-04-11T08:15:00.Z 2027-04-11",
		},
		"date":     {"2028-02-29 0001-01-01", "2027-02-29 2027-13-01 2027-04-31 2027-4-11 2027-04-00"},
		"time":     {"08:15:00Z 23:59:60+00:00", "08:15:00 24:00:00Z 08:15Z"},
		"duration": {"P3D PT1H30M P2W P1Y2M3DT4H", "P PT P1DT 90s P1W1D PT1.5S"},
		"email":    {`a.b+c@example.com "a@b"@example.com a@[192.0.2.1] a@[IPv6:::1]`, "a a@ @b a..b@c .a@b a@b_c a@[300.0.0.1]"},
		"hostname": {"example.com a 1a.b-c", "-a a- a..b a. a_b é.com " + strings.Repeat("a", 64)},
		"ipv4":     {"192.0.2.1", "192.0.2 192.0.2.01 ::1 256.0.0.1"},
		"ipv6":     {"::1 2001:db8::192.0.2.1", "192.0.2.1 fe80::1%eth0 :::"},
		"uuid":     {"3E4666BF-d5e5-4aa7-b8ce-cefe41c7568a", "3e4666bfd5e54aa7b8cecefe41c7568a 3e4666bf-d5e5-4aa7-b8ce-cefe41c7568g"},
		"uri":      {"https://u@example.com:8/a%20b?c#d urn:a:b http://[::1]/", "/path example.com http://a/%zz http://a:b/ http://[x]/ http://é.com"},
	} {
		for text := range strings.FieldsSeq(test.valid) {
			if !Named[name].Valid(text) {
				t.Errorf("%s refuses %q", name, text)
			}
		}
		for text := range strings.FieldsSeq(test.invalid) {
			if Named[name].Valid(text) || Named[name].Valid("") {
				t.Errorf("%s accepts %q, or nothing", name, text)
			}
		}
	}
}

func TestDateTimeKeepsInstantAndZone(t *testing.T) {
	for _, text := range []string{"2027-04-11T08:15:00Z", "1969-12-31T23:59:59.999999999-09:30", "9999-12-31T00:00:00.5+14:00"} {
		if got, ok := DateTime(text); !ok || got.Format(time.RFC3339Nano) != text {
			t.Errorf("%s became %v", text, got)
		}
	}
}
