package wire

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/runtime/internal/clip"
)

const redaction = "[redacted]"

// Errors from the user's Validate and Unmarshal methods are searched for the
// call's secrets. If those pass this many bytes, the error's text is withheld
// instead. JSON inside a string counts again for each level of quoting.
const maxScrubbedBytes = 16 << 10

// span is a range of the call's text.
type span struct{ start, end int }

// hide keeps the text from start to the current position out of the redacted
// copy. JSON inside a string is hidden whole when it is entered.
func (d *Decoder) hide(start int) {
	if d.opts.Redact && len(d.suspended) == 0 {
		found := d.findings()
		found.hidden = append(found.hidden, span{start, d.pos})
	}
}

func (d *Decoder) endSecret(f *frame) {
	if !d.stopped {
		d.findings().secrets.add(d.text[f.secretStart:d.pos])
		d.hide(f.secretStart)
	}
	f.secretStart = 0
}

// MetSecret reports whether a secret field has been read, or is being read.
func (d *Decoder) MetSecret() bool {
	return d.inSecret() || d.found != nil && d.found.secrets.bytes > 0
}

// redacted returns the call's text without its secrets. A call with faults is
// hidden whole, since a secret may be anywhere in it, such as under a misspelt key.
func (d *Decoder) redacted() string {
	if d.faultCount() > 0 {
		return redaction
	}
	hidden := d.findings().hidden
	slices.SortFunc(hidden, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var text strings.Builder
	done := 0
	for _, s := range hidden {
		if s.start >= done {
			text.WriteString(d.text[done:s.start] + `"` + redaction + `"`)
			done = s.end
		}
	}
	return text.String() + d.text[done:]
}

// scrubber takes the values of secret fields out of messages.
type scrubber struct {
	// unread holds JSON whose values are not yet in spellings.
	unread    []string
	spellings []string
	bytes     int
}

func (s *scrubber) add(text string) {
	s.bytes += len(text)
	if s.bytes <= maxScrubbedBytes {
		s.unread = append(s.unread, text)
	}
}

// scrub returns the start of message without the secrets, or false if they are too many.
func (s *scrubber) scrub(message string) (string, bool) {
	for len(s.unread) > 0 {
		text := s.unread[0]
		s.unread = s.unread[1:]
		s.read(text)
	}
	if s.bytes > maxScrubbedBytes {
		return "", false
	}
	slices.SortFunc(s.spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	s.spellings = slices.Compact(s.spellings)
	var clean []byte
	for message != "" && len(clean) <= maxReasonBytes {
		i := slices.IndexFunc(s.spellings, func(secret string) bool { return strings.HasPrefix(message, secret) })
		if i < 0 {
			clean = append(clean, message[0])
			message = message[1:]
		} else {
			clean = append(clean, redaction...)
			message = message[len(s.spellings[i]):]
		}
	}
	return clip.Ellipsis(string(clean), maxReasonBytes), true
}

func (s *scrubber) read(text string) {
	tokens := json.NewDecoder(strings.NewReader(text))
	tokens.UseNumber()
	for {
		token, err := tokens.Token()
		if err != nil {
			return
		}
		switch token := token.(type) {
		case json.Number:
			s.addNumber(string(token))
		case string:
			s.addString(token)
		}
	}
}

// addString covers the ways in which Go, JSON and URLs quote a string.
func (s *scrubber) addString(value string) {
	if value == "" {
		return
	}
	s.spellings = append(s.spellings, value, url.QueryEscape(value), url.PathEscape(value))
	encoded, _ := json.Marshal(value) // a string always encodes
	for _, quoted := range []string{strconv.Quote(value), strconv.QuoteToASCII(value), string(encoded)} {
		s.spellings = append(s.spellings, quoted[1:len(quoted)-1])
	}
	if length, ok := numberLength(value); ok && length == len(value) {
		s.addNumber(value)
	}
	if inner := strings.TrimLeft(value, jsonSpace); strings.IndexAny(inner, `{["`) == 0 {
		s.add(inner)
	}
}

// addNumber covers a number as it was sent, and as Go prints it once decoded.
func (s *scrubber) addNumber(text string) {
	s.spellings = append(s.spellings, text)
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		s.spellings = append(s.spellings, strconv.FormatFloat(f, 'f', -1, 64), strconv.FormatFloat(f, 'g', -1, 64))
	}
}
