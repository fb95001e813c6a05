package wire

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Shorter values are read again for each piece, which is cheaper than remembering them.
const longValueBytes = 256

// expectation is what the scanner may meet next.
type expectation uint8

const (
	wantValue expectation = iota
	wantFirstItem
	wantFirstKey
	wantKey
	wantColon
	wantComma
	inKey
	inText
	inScalar
	finished // the outermost value has ended
	broken   // the text is not JSON, or too deep
)

// prefix scans JSON that is still arriving, each byte once, to find how much of it can be decoded.
type prefix struct {
	text     string
	pos      int
	maxDepth int
	state    expectation
	// safe is where the text can be cut: after a bracket, a whole value, or a whole character of a string value.
	safe int
	// open lists the containers, and the string value, that have begun and not ended, the outermost first.
	open []openValue
	// token is where the current string, number or literal began.
	token int
	// chars is the current string, unescaped, up to the position copied.
	chars  strings.Builder
	copied int
	// ends and texts hold, by their start, the end of each long value and the content of each long string.
	ends  map[int]int
	texts map[int]string
}

type openValue struct {
	start int
	// before is where to cut the text to leave out the value, with its key and comma.
	before int
}

// openAt returns the index in p.open of the value that starts here, if it has not ended.
func (p *prefix) openAt(start int) (int, bool) {
	return slices.BinarySearchFunc(p.open, start, func(v openValue, start int) int { return v.start - start })
}

// closer returns the byte that ends a value which begins with opener.
func closer(opener byte) byte {
	switch opener {
	case '{':
		return '}'
	case '[':
		return ']'
	}
	return '"'
}

// scan goes on in text, which begins with the text of the last call.
func (p *prefix) scan(text string) {
	p.text = text
	for waiting := false; !waiting && p.pos < len(text) && p.state < finished; {
		switch p.state {
		case inKey, inText:
			waiting = !p.scanString()
		case inScalar:
			p.scanScalar()
		default:
			p.scanMark(text[p.pos])
		}
	}
}

// scanMark takes one byte that is outside strings, numbers and literals.
func (p *prefix) scanMark(c byte) {
	p.pos++
	var opener byte
	if len(p.open) > 0 {
		opener = p.text[p.open[len(p.open)-1].start]
	}
	mayClose := p.state == wantComma || p.state == wantFirstItem || p.state == wantFirstKey
	switch {
	case strings.IndexByte(jsonSpace, c) >= 0:
	case mayClose && c == closer(opener):
		p.closeValue()
	case p.state == wantValue, p.state == wantFirstItem:
		p.beginValue(c)
	case c == '"' && (p.state == wantKey || p.state == wantFirstKey):
		p.beginToken(inKey)
	case c == ',' && p.state == wantComma && opener == '{':
		p.state = wantKey
	case c == ',' && p.state == wantComma, c == ':' && p.state == wantColon:
		p.state = wantValue
	default:
		p.state = broken
	}
}

func (p *prefix) beginToken(state expectation) {
	p.state, p.token, p.copied = state, p.pos-1, p.pos
	p.chars.Reset()
}

func (p *prefix) beginValue(c byte) {
	switch {
	case c == '"':
		p.beginToken(inText)
	case c != '{' && c != '[':
		p.beginToken(inScalar)
		return
	case len(p.open) >= p.maxDepth:
		p.state = broken
		return
	case c == '{':
		p.state = wantFirstKey
	default:
		p.state = wantFirstItem
	}
	p.open = append(p.open, openValue{start: p.pos - 1, before: p.safe})
	p.safe = p.pos
}

func (p *prefix) closeValue() {
	last := len(p.open) - 1
	if start := p.open[last].start; p.pos-start >= longValueBytes {
		p.ends[start] = p.pos
	}
	p.open = p.open[:last]
	p.endValue()
}

func (p *prefix) endValue() {
	p.safe, p.state = p.pos, wantComma
	if len(p.open) == 0 {
		p.state = finished
	}
}

// scanScalar takes one byte of a number or literal. A number is whole only when something follows it.
func (p *prefix) scanScalar() {
	if strings.IndexByte(",]}"+jsonSpace, p.text[p.pos]) < 0 {
		p.pos++
		if token := p.text[p.token:p.pos]; token == "true" || token == "false" || token == "null" {
			p.endValue()
		}
		return
	}
	length, ok := numberLength(p.text[p.token:p.pos])
	if !ok || p.token+length != p.pos {
		p.state = broken
		return
	}
	p.endValue()
}

// scanString takes whole characters, and reports whether it came to the string's end.
func (p *prefix) scanString() bool {
	isValue := p.state == inText
	for more := true; more && p.pos < len(p.text) && p.text[p.pos] != '"'; {
		more = p.scanCharacter()
	}
	ended := p.pos < len(p.text) && p.text[p.pos] == '"'
	isLong := p.pos-p.token >= longValueBytes
	if isLong || isValue && !ended {
		p.copyChars()
	}
	if isValue {
		p.safe = p.pos
	}
	if !ended {
		return false
	}
	p.pos++
	if isLong {
		p.texts[p.token], p.ends[p.token] = p.chars.String(), p.pos
	}
	p.state = wantColon
	if isValue {
		p.closeValue()
	}
	return true
}

func (p *prefix) copyChars() {
	p.chars.WriteString(p.text[p.copied:p.pos])
	p.copied = p.pos
}

// scanCharacter reports false if the next character is incomplete or invalid.
func (p *prefix) scanCharacter() bool {
	rest := p.text[p.pos:]
	switch {
	case !isSpecial(rest[0]):
		p.pos++
		return true
	case rest[0] == '\\':
		return p.scanEscape(rest)
	case !utf8.FullRuneInString(rest):
		return false
	}
	_, size := utf8.DecodeRuneInString(rest)
	if size == 1 { // a control character, or not UTF-8
		p.state = broken
		return false
	}
	p.pos += size
	return true
}

func (p *prefix) scanEscape(rest string) bool {
	length := len(`\n`)
	if strings.HasPrefix(rest, `\u`) {
		length = len(`\u0000`)
	}
	if unit, ok := codeUnit(rest); ok && utf16.IsSurrogate(unit) {
		length *= 2
	}
	if len(rest) < length {
		return false
	}
	d := Decoder{source: source{text: rest[:length]}}
	r, _ := d.escape(0)
	if d.stopped {
		p.state = broken
		return false
	}
	p.copyChars()
	p.chars.WriteRune(r)
	p.pos += length
	p.copied = p.pos
	return true
}
