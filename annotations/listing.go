package annotations

import (
	"encoding/json"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Icon is the value of icon=.
type Icon struct {
	Source   string   `json:"src"`
	MIMEType string   `json:"mimeType,omitempty"`
	Sizes    []string `json:"sizes,omitempty"`
	Theme    string   `json:"theme,omitempty"`
}

const quotingFix = "with no spaces, or else in a Go string"

var iconSource = regexp.MustCompile(`^(?i:https?://|data:)\S`)

func (t *Tool) setDestructive(value string, bare bool) string {
	problem := flag(&t.Destructive)(value, bare)
	t.NotDestructive = !t.Destructive
	return problem
}

func (t *Tool) setOpenWorld(value string, bare bool) string {
	t.OpenWorld = new(bool)
	return flag(t.OpenWorld)(value, bare)
}

func (t *Tool) addIcon(value string, _ bool) string {
	icon := Icon{Source: value}
	if strings.HasPrefix(value, "{") {
		decoder := json.NewDecoder(strings.NewReader(value))
		decoder.DisallowUnknownFields()
		if !isJSONObject(value) || decoder.Decode(&icon) != nil {
			return "write a JSON object of src, mimeType, sizes and theme " + quotingFix
		}
	}
	switch {
	case !iconSource.MatchString(icon.Source):
		return "give an https:, http: or data: URL"
	case icon.Theme != "" && icon.Theme != "light" && icon.Theme != "dark":
		return "use the theme light or dark"
	}
	t.Icons = append(t.Icons, icon)
	return ""
}

func (t *Tool) setMeta(value string, _ bool) string {
	if !isJSONObject(value) {
		return "write a JSON object " + quotingFix
	}
	t.Meta = json.RawMessage(value)
	return ""
}

func isJSONObject(text string) bool {
	return strings.HasPrefix(text, "{") && utf8.ValidString(text) && json.Valid([]byte(text))
}
