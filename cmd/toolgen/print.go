package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/width"

	"github.com/toolgen/toolgen/generator"
)

// report prints diagnostics to standard error, or with -json one object a line to out.
func (o *options) report(out *os.File, diagnostics []generator.Diagnostic) {
	p := printer{out: os.Stderr, colour: wantsColour(os.Stderr), lines: map[string][]string{}}
	for _, d := range diagnostics {
		if !o.json {
			p.diagnostic(d)
			continue
		}
		severity := "error"
		if d.Rule != "" {
			severity = "warning"
		}
		d.File = relative(d.File)
		// If standard output is gone, there is nobody to tell.
		_ = newEncoder(out).Encode(struct {
			Severity string `json:"severity"`
			generator.Diagnostic
		}{severity, d})
	}
}

func wantsColour(file *os.File) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
}

type printer struct {
	out    io.Writer
	colour bool
	lines  map[string][]string
}

// Select Graphic Rendition codes.
const (
	bold   = "1"
	red    = "31"
	green  = "32"
	yellow = "33"
)

func (p printer) paint(code, text string) string {
	if !p.colour {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func (p printer) diagnostic(d generator.Diagnostic) {
	position, message, colour := printable(relative(d.File)), printable(d.Message), red
	if d.Line > 0 {
		position += fmt.Sprintf(":%d:%d", d.Line, d.Column)
	}
	if d.Rule != "" {
		colour = yellow
		message = p.paint(colour, "warning:") + " " + message + " [" + d.Rule + "]"
	}
	text := p.paint(bold, position+":") + " " + message + "\n"
	// The line that holds a secret is not copied into a CI log.
	if before, after, ok := p.sourceAt(d); ok && d.Rule != "secret-text" {
		text += "    " + before + after + "\n    " + strings.Repeat(" ", columns(before)) + p.paint(colour, "^") + "\n"
	}
	_, _ = io.WriteString(p.out, text)
}

// sourceAt returns the diagnostic's line, split at its column and cut to fit a terminal.
func (p printer) sourceAt(d generator.Diagnostic) (before, after string, ok bool) {
	if p.lines[d.File] == nil {
		text, _ := os.ReadFile(d.File) // without the source, the message stands alone
		p.lines[d.File] = strings.Split(string(text), "\n")
	}
	if d.Line < 1 || d.Line > len(p.lines[d.File]) || strings.ContainsRune(p.lines[d.File][d.Line-1], 0) {
		return "", "", false
	}
	line := strings.TrimRight(p.lines[d.File][d.Line-1], "\r")
	at := min(max(d.Column-1, 0), len(line))
	clean := func(s string) []rune { return []rune(printable(strings.ReplaceAll(s, "\t", " "))) }
	left, right := clean(strings.TrimLeft(line[:at], "\ufeff \t")), clean(line[at:])
	const context = 100
	if len(left) > context {
		left = append([]rune("…"), left[len(left)-context:]...)
	}
	if len(right) > context {
		right = append(right[:context], '…')
	}
	return string(left), string(right), line != ""
}

// columns is the width of text on a terminal.
func columns(text string) int {
	n := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.Is(unicode.Mn, r):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}

// printable keeps users' text from steering the terminal.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}

func printDiff(diff string) {
	p := printer{colour: wantsColour(os.Stdout)}
	var out strings.Builder
	for line := range strings.Lines(diff) {
		line = printable(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    "))
		if strings.HasPrefix(line, "-") {
			line = p.paint(red, line)
		} else if strings.HasPrefix(line, "+") {
			line = p.paint(green, line)
		}
		out.WriteString(line + "\n")
	}
	fmt.Print(out.String())
}

// printRow writes to a table, whose Flush reports any error.
func printRow(table io.Writer, cells ...string) {
	for i, cell := range cells {
		cells[i] = printable(cell)
	}
	_, _ = io.WriteString(table, strings.Join(cells, "\t")+"\n")
}

func newEncoder(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder
}

func printJSON(value any) error {
	encoder := newEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// relative shortens a path, unless it would have to climb far.
func relative(path string) string {
	dir, err := os.Getwd()
	if err != nil {
		return path
	}
	short, err := filepath.Rel(dir, path)
	if err != nil || len(short) > len(path) {
		return path
	}
	return filepath.ToSlash(short)
}
