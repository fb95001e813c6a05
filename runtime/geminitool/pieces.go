package geminitool

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"google.golang.org/genai"
)

// callPieces holds the fields with which Vertex AI spreads one call over many parts.
type callPieces struct {
	PartialArgs  []piece `json:"partialArgs"`
	WillContinue bool    `json:"willContinue"`
}

// piece is one value of a call's arguments, or a stretch of a string.
type piece struct {
	Path         string   `json:"jsonPath"`
	String       string   `json:"stringValue"`
	Number       *float64 `json:"numberValue"`
	Bool         *bool    `json:"boolValue"`
	Null         string   `json:"nullValue"`
	WillContinue bool     `json:"willContinue"`
}

// piecesOf goes through JSON because the oldest SDK that we support lacks these fields.
func piecesOf(call genai.FunctionCall) callPieces {
	call.Args = nil
	var pieces callPieces
	text, _ := json.Marshal(call) // it was decoded from JSON
	_ = json.Unmarshal(text, &pieces)
	return pieces
}

func (p callPieces) present() bool {
	return p.WillContinue || len(p.PartialArgs) > 0
}

// step is a key of an object, or else an index of an array.
type step struct {
	key   string
	index int // -1 for a key
}

var stepSyntax = regexp.MustCompile(`^(?:\.([^.\[]+)|\[([0-9]{1,9})\]|\['((?:[^'\\]|\\.)*)'\]|\["((?:[^"\\]|\\.)*)"\])`)

// parsePath reads a path such as $.lines[0]['unit price'].
func parsePath(path string) ([]step, error) {
	rest, rooted := strings.CutPrefix(path, "$")
	if !rooted || rest == "" {
		return nil, errors.New("the path names no argument")
	}
	var steps []step
	for rest != "" {
		match := stepSyntax.FindStringSubmatch(rest)
		if match == nil {
			return nil, errors.New("the path cannot be read")
		}
		rest = rest[len(match[0]):]
		next := step{key: match[1], index: -1}
		if match[2] != "" {
			next.index, _ = strconv.Atoi(match[2])
		}
		if quoted := match[3] + match[4]; quoted != "" {
			if err := json.Unmarshal([]byte(`"`+toJSONEscapes.Replace(quoted)+`"`), &next.key); err != nil {
				return nil, err
			}
		}
		steps = append(steps, next)
	}
	return steps, nil
}

var toJSONEscapes = strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `\'`, `'`, `"`, `\"`)

// argumentWriter turns pieces into JSON text, which only ever grows, so that it can be shown as it comes.
type argumentWriter struct {
	text strings.Builder
	// open holds the objects and arrays around the last value, outermost first.
	open     []container
	inString bool
}

type container struct {
	last step
	seen map[step]bool
}

func (w *argumentWriter) write(p piece) error {
	path, err := parsePath(p.Path)
	if err != nil {
		return fmt.Errorf("%q: %w", p.Path, err)
	}
	isString := p.Number == nil && p.Bool == nil && p.Null == ""
	continues := w.inString && isString && len(path) == len(w.open) && w.shared(path) == len(path)
	if !continues {
		if err := w.moveTo(path); err != nil {
			return fmt.Errorf("%q: %w", p.Path, err)
		}
	}
	switch {
	case p.Number != nil:
		w.text.WriteString(encode(markRounded(*p.Number)))
	case p.Bool != nil:
		w.text.WriteString(encode(*p.Bool))
	case p.Null != "":
		w.text.WriteString("null")
	default:
		if !continues {
			w.text.WriteByte('"')
		}
		quoted := encode(p.String)
		w.text.WriteString(quoted[1 : len(quoted)-1])
		w.inString = true
		if !p.WillContinue {
			w.closeString()
		}
	}
	return nil
}

// shared counts the steps that path has in common with the last value's.
func (w *argumentWriter) shared(path []step) int {
	n := 0
	for n < len(path) && n < len(w.open) && w.open[n].last == path[n] {
		n++
	}
	return n
}

// moveTo writes all that stands between the last value and the one at path.
func (w *argumentWriter) moveTo(path []step) error {
	errOrder := errors.New("the piece is out of order")
	shared := w.shared(path)
	if shared == len(path) || shared > 0 && shared == len(w.open) {
		return errOrder
	}
	w.closeTo(shared + 1)
	for depth := shared; depth < len(path); depth++ {
		next := path[depth]
		isKey := next.index < 0
		switch {
		case depth < len(w.open):
			w.text.WriteByte(',')
		case isKey:
			w.text.WriteByte('{')
		default:
			w.text.WriteByte('[')
		}
		if depth == len(w.open) {
			w.open = append(w.open, container{last: next, seen: map[step]bool{}})
		}
		parent := &w.open[depth]
		if parent.seen[next] || isKey != (parent.last.index < 0) || !isKey && next.index != len(parent.seen) {
			return errOrder
		}
		parent.last, parent.seen[next] = next, true
		if isKey {
			w.text.WriteString(encode(next.key) + ":")
		}
	}
	return nil
}

func (w *argumentWriter) closeString() {
	if w.inString {
		w.text.WriteByte('"')
		w.inString = false
	}
}

// closeTo leaves at most depth containers open.
func (w *argumentWriter) closeTo(depth int) {
	w.closeString()
	for len(w.open) > depth {
		last := len(w.open) - 1
		if w.open[last].last.index < 0 {
			w.text.WriteByte('}')
		} else {
			w.text.WriteByte(']')
		}
		w.open = w.open[:last]
	}
}

// encode is for values that were decoded from JSON, so it cannot fail.
func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
