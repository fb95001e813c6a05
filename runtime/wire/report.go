package wire

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/runtime/internal/clip"
)

const (
	maxRepairs     = 100
	maxEchoBytes   = 60
	maxListBytes   = 400
	maxPathBytes   = 300
	maxReasonBytes = 500
)

// findings is allocated only for a call that has something to report.
type findings struct {
	Report
	// faulted holds the path of each fault and every path that leads to one.
	faulted map[string]faultKind
	hidden  []span
	secrets []string
}

type faultKind uint8

const (
	faultWithin    faultKind = 1 << iota // at the path or beneath it
	notDecoded                           // the value at the path is not what was sent
	holdsUndecoded                       // nor is a part of it
)

func (d *Decoder) findings() *findings {
	if d.found == nil {
		d.found = &findings{faulted: map[string]faultKind{}}
	}
	return d.found
}

func (d *Decoder) faultCount() int {
	if d.found == nil {
		return 0
	}
	return len(d.found.Issues)
}

func (d *Decoder) report() *Report {
	if d.opts.Redact {
		d.findings().Redacted = d.redacted()
	}
	if d.found == nil {
		return nil
	}
	return &d.found.Report
}

// step is one level of a path: a key, or else an index.
type step struct {
	key    string
	index  int
	isKey  bool
	secret bool
}

type path []step

// path returns the place of the value that is being read.
func (d *Decoder) path() path {
	var p path
	for i := range d.frames {
		switch f := &d.frames[i]; {
		case f.at < 0:
		case f.kind == arrayFrame:
			p = append(p, step{index: f.at})
		case f.kind == mapFrame:
			p = append(p, step{key: f.key, isKey: true})
		case f.at < len(f.fields.list):
			p = append(p, step{key: f.fields.list[f.at].Name, isKey: true, secret: f.fields.list[f.at].Secret})
		}
	}
	return p
}

var plainKey = regexp.MustCompile(`^[\pL\pN_$@-]+$`)

// prefixes returns the text of each path that leads to p, from "" to p itself.
func (p path) prefixes() []string {
	var text strings.Builder
	prefixes := []string{""}
	for _, s := range p {
		switch {
		case !s.isKey:
			text.WriteString("[" + strconv.Itoa(s.index) + "]")
		case len(s.key) > maxEchoBytes || !plainKey.MatchString(s.key):
			text.WriteString("[" + quote(s.key) + "]")
		case text.Len() > 0:
			text.WriteString("." + s.key)
		default:
			text.WriteString(s.key)
		}
		prefixes = append(prefixes, text.String())
	}
	return prefixes
}

// secretAt returns the index of the first secret step, or -1.
func (p path) secretAt() int {
	return slices.IndexFunc(p, func(s step) bool { return s.secret })
}

// String stops at a secret field, whose keys may be secret too.
func (p path) String() string {
	if i := p.secretAt(); i >= 0 {
		p = p[:i+1]
	}
	return clip.Ellipsis(p.prefixes()[len(p)], maxPathBytes)
}

func (d *Decoder) inSecret() bool { return d.path().secretAt() >= 0 }

// fault reports that the current value has the wrong shape.
func (d *Decoder) fault(message string) { d.record(d.path(), message, notDecoded) }

// faultAt reports a key of the current object.
func (d *Decoder) faultAt(key, message string) {
	d.record(append(d.path(), step{key: key, isKey: true}), message, faultWithin)
}

func (d *Decoder) record(p path, message string, kind faultKind) bool {
	if d.stopped {
		return false
	}
	found := d.findings()
	if len(found.Issues) >= d.opts.MaxIssues {
		found.Incomplete = true
		d.stop()
		return false
	}
	found.Issues = append(found.Issues, Issue{p.String(), message})
	prefixes := p.prefixes()
	for _, prefix := range prefixes {
		found.faulted[prefix] |= faultWithin
		if kind == notDecoded {
			found.faulted[prefix] |= holdsUndecoded
		}
	}
	found.faulted[prefixes[len(p)]] |= kind
	return true
}

// fail stops at text that cannot be read. Earlier faults are dropped: they
// may be effects of this one.
func (d *Decoder) fail(message string) {
	if d.stopped {
		return
	}
	found := d.findings()
	found.Issues, found.ValueFaults = []Issue{{d.path().String(), message}}, 0
	d.stop()
}

func (d *Decoder) stop() {
	d.stopped, d.pos = true, len(d.text)
}

func (d *Decoder) repair(message string) {
	if found := d.findings(); len(found.Repairs) < maxRepairs {
		found.Repairs = append(found.Repairs, Issue{d.path().String(), message})
	}
}

// forgetQuotedRepair drops the record of a string that is about to be unquoted again.
func (d *Decoder) forgetQuotedRepair() {
	here := d.path().String()
	repairs := d.found.Repairs
	for i, repair := range slices.Backward(repairs) {
		if repair.Path == here {
			d.found.Repairs = slices.Delete(repairs, i, i+1)
			return
		}
	}
}

// mismatch consumes a value of the wrong type. A string that stands for a
// container is not echoed: it may hold a secret field.
func (d *Decoder) mismatch(want string, echo bool) {
	first := d.peek()
	start := d.pos
	if d.skipHidden(); d.stopped {
		return
	}
	text, kind := clip.Ellipsis(d.text[start:d.pos], maxEchoBytes), "a number"
	switch first {
	case '{':
		kind, echo = "an object", false
	case '[':
		kind, echo = "an array", false
	case 'n':
		kind, echo = "null", false
	case '"':
		kind, text = "a string", "the string "+text
	case 't', 'f':
		kind = "a boolean"
	}
	if !echo || d.inSecret() {
		text = kind
	}
	d.fault("must be " + want + ", got " + text)
}

// got echoes the current value, unless it is secret.
func (d *Decoder) got(text string) string {
	if d.inSecret() {
		return ""
	}
	return ", got " + clip.Ellipsis(text, 2*maxEchoBytes)
}

// explain words an error from the user's code, without the secrets read so far.
func (d *Decoder) explain(err error) string {
	var text string
	if d.opts.Explain != nil {
		text = d.opts.Explain(err)
	} else {
		text = err.Error()
	}
	return clip.Ellipsis(d.scrub(text), maxReasonBytes)
}

func quote(s string) string { return strconv.Quote(clip.Ellipsis(s, maxEchoBytes)) }

func quoteList(names []string) string {
	var text strings.Builder
	for i, name := range names {
		if text.Len() > maxListBytes {
			return text.String() + " and " + strconv.Itoa(len(names)-i) + " more"
		}
		if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(quote(name))
	}
	return text.String()
}

func suggestion(name string, names []string) string {
	if nearest := Nearest(name, names); len(nearest) > 0 {
		return "; did you mean " + quote(nearest[0]) + "?"
	}
	return ""
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
