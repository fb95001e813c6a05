package openaitool

import (
	"bytes"
	"encoding/json"
	"strings"
)

// streamedArguments joins the pieces of a call's arguments.
type streamedArguments struct {
	text strings.Builder
	// first is the first piece. latest is the last, while each has begun with the one before, as
	// when a server sends all the text so far. Nested objects can look the same, so only the end tells.
	first, latest string

	depth             int
	inString, escaped bool
}

func (a *streamedArguments) add(piece string) {
	sent := a.text.String()
	switch {
	case piece == "", a.closed() && piece == "{}", a.repeatedBy(piece):
		return
	case sent == "", sent == "{}" && piece[0] == '{':
		// An empty object may only have held the place.
		*a = streamedArguments{first: piece, latest: piece}
	case a.latest != "" && strings.HasPrefix(piece, a.latest):
		a.latest = piece
	default:
		a.latest = ""
	}
	a.text.WriteString(piece)
	for _, b := range []byte(piece) {
		switch {
		case a.escaped:
			a.escaped = false
		case b == '"':
			a.inString = !a.inString
		case a.inString:
			a.escaped = b == '\\'
		case b == '{':
			a.depth++
		case b == '}':
			a.depth--
		}
	}
}

// closed reports whether the text has closed each object that it opened.
func (a *streamedArguments) closed() bool {
	return a.depth == 0 && strings.HasSuffix(strings.TrimSpace(a.text.String()), "}")
}

// repeatedBy reports whether a piece is the finished text again, however it is spaced.
func (a *streamedArguments) repeatedBy(piece string) bool {
	var sent, again bytes.Buffer
	if !a.closed() || json.Compact(&again, []byte(piece)) != nil || json.Compact(&sent, []byte(a.text.String())) != nil {
		return false
	}
	return bytes.Equal(sent.Bytes(), again.Bytes())
}

// certain returns the start of the final text, whatever comes next.
func (a *streamedArguments) certain() string {
	switch {
	case a.text.String() == "{}":
		return ""
	case a.latest != "":
		return a.first
	}
	return a.text.String()
}

func (a *streamedArguments) final() string {
	if a.latest != "" && json.Valid([]byte(a.latest)) {
		return a.latest
	}
	return a.text.String()
}
