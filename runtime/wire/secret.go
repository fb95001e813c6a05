package wire

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

const redaction = "[redacted]"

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

// skipHidden skips a value that no field describes: it may be a misplaced secret.
func (d *Decoder) skipHidden() {
	d.peek()
	start := d.pos
	d.skip()
	d.hide(start)
}

func (d *Decoder) endSecret(f *frame) {
	if !d.stopped {
		found := d.findings()
		found.secrets = append(found.secrets, d.text[f.secretStart:d.pos])
		d.hide(f.secretStart)
	}
	f.secretStart = 0
}

// redacted gives up on text that was not read to its end, since nobody knows
// where the secrets in it are.
func (d *Decoder) redacted() string {
	if d.stopped {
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

// scrub removes from a message the strings and numbers of the secret fields read so far.
func (d *Decoder) scrub(message string) string {
	var values []string
	for _, secret := range d.findings().secrets {
		values = appendScalars(values, secret)
	}
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, value := range values {
		quoted := strconv.Quote(value)
		pairs = append(pairs, value, redaction, quoted[1:len(quoted)-1], redaction)
	}
	return strings.NewReplacer(pairs...).Replace(message)
}

func appendScalars(values []string, text string) []string {
	tokens := json.NewDecoder(strings.NewReader(text))
	tokens.UseNumber()
	for {
		token, err := tokens.Token()
		if err != nil {
			return values
		}
		switch token := token.(type) {
		case json.Number:
			values = append(values, string(token))
		case string:
			if token != "" {
				values = append(values, token)
			}
			if strings.HasPrefix(token, "{") || strings.HasPrefix(token, "[") {
				values = appendScalars(values, token)
			}
		}
	}
}
