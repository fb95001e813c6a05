package prose

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Each of these is a whole line that is meant for a program. Prose may start with + or @ too,
// as in "+name sorts upwards", so a name that is not listed counts only where the line has no other words.
var markerLine = regexp.MustCompile(`^(?:` + strings.Join([]string{
	`\+(?:optional|required|nullable|enum|genclient|immutable|union\w*|protobuf|private|ignore)\s*$`,
	`\+(?:kubebuilder|k8s|genclient|operator-sdk|default|featureGate|listType|listMapKey|patch\w+|usage|protobuf)[:=.]`,
	`\+[A-Za-z][\w./-]*[:=](?:"[^"]*"|` + "`[^`]*`" + `|\S)+$`,
	`\+[a-z]+[A-Z]\w*$`,
	`@(?:Summary|Description|Tags?|Accept|Produce|Param|Success|Failure|Response|Header|Router|Security|ID|Id|Deprecated|Title)\b`,
	`@(?:summary|description|tags|accept|produce|param|returns?|success|failure|router|security|author|since|deprecated)(?:\s|:|$)`,
	`@(?:gotags|inject_tags?|x-[\w-]+|exclude|internal|generated)(?:\s|:|$)`,
	`@(?:name|id|version) +\S+$`,
	`@[\w.]+\(.*\)$`,
	`(?:go|swagger|openapi|protolint|buf|lint|revive|gosec|gocyclo|exhaustive|easyjson|msgp|counterfeiter|sumtype|goland):[a-z]`,
	`(?:nolint|#nosec|noinspection|NOSONAR|nosemgrep)\b`,
	`(?:ffjson|cspell|codespell|api-linter):`,
	`(?i:(?:required|read ?only): *(?:true|false)|in: *(?:body|query|path|header|formData))$`,
	`\w+ godoc$`,
}, "|") + `)`)

var (
	// A bare TODO may be a status or a kind of item, so it takes a colon or an order to make it a note.
	noteLine = regexp.MustCompile(`^(?:FIXME\b|(?:TODO|XXX|HACK|BUG|NOTE)\([^)]*\)|(?:TODO|XXX|HACK|BUG|(?i:todo|fixme)) ?:|` +
		`TODO +(?:- |@|#|(?i:add|allow|check|clean|consider|delete|deprecate|document|drop|figure|fix|handle|implement|make|move|` +
		`refactor|remove|rename|replace|should|support|switch|this|update|use|validate|we)\b))`)
	lateNote = regexp.MustCompile(`(?:([.!?;,])\s+|\s+(?://|-+)\s*)(?:TODO|FIXME|XXX|HACK)(?:\([^)]*\):?|:).*|` +
		`\s+(?:FIXME:|TODO\(\w+\):).*`)
	lateMarker = regexp.MustCompile(`\s+((?://\s*)?(?:nolint:\w|#nosec\b|@gotags:|@inject_tags?:|` +
		`\+kubebuilder:|\+k8s:|\+optional$).*|//\s*nolint)$`)
	bracketedNote = regexp.MustCompile(`(?s) ?\(--\s.*?\s--\)| ?\((?:TODO|FIXME):[^()]*\)`)
	// A line such as "DONE: finished" shows that "TODO: not started" explains a value.
	statusLine     = regexp.MustCompile(`(?m)^\s*(?:DONE|DOING|IN_PROGRESS|FEATURE|done|doing|Done): `)
	swaggerSection = regexp.MustCompile(`^(?i:consumes|produces|schemes|security|parameters|responses|extensions):`)
	swaggoWords    = regexp.MustCompile(`^@(?i:summary|description):?\s+(.+)`)
)

// SplitComment separates what a comment tells its reader from its markers. Maintainers' notes are in neither.
func SplitComment(comment string) (prose string, markers []string) {
	if !MayHoldMarkers(comment) {
		return comment, nil
	}
	s := commentSplitter{listsStatuses: statusLine.MatchString(comment)}
	for line := range strings.Lines(bracketedNote.ReplaceAllString(comment, "")) {
		s.read(strings.TrimRight(line, "\r\n"))
	}
	prose = strings.Join(s.prose, "\n")
	if strings.TrimSpace(prose) == "" {
		prose = swaggoDescription(s.markers)
	}
	return prose, s.markers
}

var markerHints = strings.Fields("-- TODO FIXME BUG( HACK NOTE( XXX nolint noinspection NOSONAR nosem godoc")

// MayHoldMarkers spares most comments the slower patterns.
func MayHoldMarkers(comment string) bool {
	const longestLabel = len("counterfeiter")
	for line := range strings.Lines(comment) {
		if colon := strings.IndexByte(line, ':'); colon >= 0 && colon <= longestLabel {
			return true
		}
	}
	return strings.ContainsAny(comment, "+@#") ||
		slices.ContainsFunc(markerHints, func(hint string) bool { return strings.Contains(comment, hint) })
}

type commentSplitter struct {
	prose, markers []string
	listsStatuses  bool
	// note is the last line, if that was part of a maintainer's note.
	note string
	// ended says that the rest of the comment is for maintainers.
	ended            bool
	inFence, inRoute bool
}

func (s *commentSplitter) read(line string) {
	text := strings.TrimSpace(line)
	note := s.note
	s.note = ""
	if strings.HasPrefix(text, "```") {
		s.inFence = !s.inFence
	}
	// Indented lines are examples, except that swaggo's formatter indents its own.
	isExample := s.inFence || isIndented(line) && !strings.HasPrefix(text, "@")
	switch {
	case !isExample && markerLine.MatchString(text):
		s.markers = append(s.markers, text)
		s.inRoute = s.inRoute || strings.HasPrefix(text, "swagger:route")
	case s.ended:
	case !isExample && isDivider(text), s.inRoute && swaggerSection.MatchString(text):
		s.ended = true
	case !isExample && !s.listsStatuses && noteLine.MatchString(text), continues(note, line):
		s.note = text
	case isExample:
		s.prose = append(s.prose, line)
	case text != "":
		s.prose = append(s.prose, s.withoutTail(line))
	case len(s.prose) > 0 && s.prose[len(s.prose)-1] != "":
		s.prose = append(s.prose, "")
	}
}

// withoutTail removes a marker or a note that follows prose on its line.
func (s *commentSplitter) withoutTail(line string) string {
	if match := lateMarker.FindStringSubmatch(line); match != nil {
		s.markers = append(s.markers, match[1])
		line = strings.TrimSuffix(line, match[0])
	}
	if match := lateNote.FindStringSubmatch(line); match != nil && !s.listsStatuses {
		s.note = line
		line = strings.TrimSuffix(line, match[0]) + strings.Trim(match[1], ";,")
	}
	return line
}

func isIndented(line string) bool {
	return strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "  ")
}

// isDivider tells Kubernetes' end of the public text from a table's rule or a diff's header.
func isDivider(text string) bool {
	rest, ok := strings.CutPrefix(text, "--- ")
	return text == "---" || ok && !strings.Contains(rest, "--") && !strings.HasPrefix(rest, "a/")
}

// continues reports whether line is more of a note that was wrapped.
func continues(note, line string) bool {
	const wrappedFrom = 60
	if note == "" || strings.TrimSpace(line) == "" {
		return false
	}
	first, _ := utf8.DecodeRuneInString(line)
	isUnfinished := strings.HasSuffix(note, ":") || strings.HasSuffix(note, ",") ||
		len(note) >= wrappedFrom && !strings.ContainsAny(note[len(note)-1:], ".!?")
	return isUnfinished || unicode.IsLower(first) || unicode.IsSpace(first)
}

// swaggoDescription returns the words of @Summary and @Description, for a comment that has no others.
func swaggoDescription(markers []string) string {
	var text strings.Builder
	for _, marker := range markers {
		match := swaggoWords.FindStringSubmatch(marker)
		if match == nil {
			continue
		}
		text.WriteString(match[1] + "\n")
		if strings.EqualFold(marker[:len("@summary")], "@summary") {
			text.WriteString("\n")
		}
	}
	return text.String()
}
