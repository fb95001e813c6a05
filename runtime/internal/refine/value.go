package refine

import (
	"errors"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/provider"
)

// editValue changes the schema at the path's end.
func (f *form) editValue(schema *object) error {
	if f.Members != nil {
		if err := f.narrow(schema); err != nil {
			return err
		}
	}
	if f.Description != "" {
		addendum := f.addendumOf(unquote(schema.get("description")))
		schema.set("description", Quote(joinLines(f.Description, addendum)))
	}
	return nil
}

func (f *form) narrow(schema *object) error {
	// An optional string is the first of two branches, and has its description outside them.
	text := schema
	branches := split(schema.get("anyOf"))
	if len(branches) == 2 && branches[1] == nullSchema {
		text = new(parseObject(branches[0]))
	}
	switch text.get("type") {
	case `"string"`:
	case `"array"`:
		return errors.New(`only a string can be narrowed; for a list's items, end the path with "[]"`)
	default:
		return errors.New("only a string can be narrowed")
	}
	before := mapped(split(text.get("enum")), unquote)
	kept := f.rules.Keeps("enum", f.Members)
	text.set("enum", "")
	if kept {
		text.set("enum", array(mapped(f.Members, Quote)))
	}
	if text != schema {
		schema.set("anyOf", array([]string{text.String(), nullSchema}))
	}
	f.rewrite(schema, func(description string) string {
		rest, moved := cutEnumSentence(description)
		rest = withoutMeanings(rest, slices.Concat(before, moved), f.Members)
		if kept {
			return rest
		}
		return joinLines(rest, enumSentence(f.Members))
	})
	return nil
}

// rewrite changes the generated end of a description.
func (f *form) rewrite(schema *object, change func(string) string) {
	description := unquote(schema.get("description"))
	addendum := f.addendumOf(description)
	changed := change(addendum)
	if changed == addendum {
		return
	}
	own := strings.TrimRight(strings.TrimSuffix(description, addendum), " \n")
	schema.set("description", "")
	if whole := joinLines(own, changed); whole != "" {
		schema.set("description", Quote(whole))
	}
	if !slices.Contains(f.addenda, changed) {
		f.addenda = append(slices.Clip(f.addenda), changed)
	}
}

func (f *form) addendumOf(description string) string {
	longest := ""
	for _, addendum := range f.addenda {
		if len(addendum) > len(longest) && strings.HasSuffix(description, addendum) {
			longest = addendum
		}
	}
	return longest
}

func enumSentence(members []string) string {
	return strings.Replace(provider.EnumSentence, "_", strings.Join(mapped(members, Quote), ", "), 1)
}

// cutEnumSentence takes out the sentence that stands for an enum which the provider refuses.
func cutEnumSentence(text string) (rest string, members []string) {
	opening, closing, _ := strings.Cut(provider.EnumSentence, "_")
	before, list, found := strings.Cut(text, opening)
	if !found {
		return text, nil
	}
	for strings.HasPrefix(list, `"`) {
		end := stringEnd(list, 0)
		members = append(members, unquote(list[:end]))
		list = strings.TrimPrefix(list[end:], ", ")
	}
	after := strings.TrimLeft(strings.TrimPrefix(list, closing), " \n")
	return strings.TrimSpace(before + after), members
}

// withoutMeanings drops the lines that explain members which are no longer allowed.
func withoutMeanings(text string, before, kept []string) string {
	lines := strings.Split(text, "\n")
	for _, member := range before {
		if !slices.Contains(kept, member) {
			lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, provider.MeaningOf(member)) })
		}
	}
	return strings.Join(lines, "\n")
}

func joinLines(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n" + b
}
