package wire

import (
	"slices"
	"strings"
)

// Field describes a property of an object.
type Field struct {
	Name string
	// Default is the JSON that is decoded if the property is null or absent.
	Default string
	// Optional lets the property be null or absent.
	Optional bool
	// FreeText says that the string "null" could be meant as a value.
	FreeText bool
	// Secret keeps the value out of reports.
	Secret bool
}

// Fields is the properties of an object, prepared for decoding.
type Fields struct {
	list  []field
	names []string
	// index is nil for a list that is quicker to search.
	index map[string]int
}

type field struct {
	Field
	// lead is what compact JSON has before the value, such as `,"name":`.
	lead string
	// words and masks hold a lead of up to 16 bytes, so that two loads compare it.
	words, masks [2]uint64
}

// NewFields prepares a list of properties, which is in the schema's order.
func NewFields(list []Field) *Fields {
	const longestSearch = 16
	fields := &Fields{list: make([]field, len(list)), names: make([]string, len(list))}
	if len(list) > longestSearch {
		fields.index = make(map[string]int, len(list))
	}
	for i := range list {
		f := &fields.list[i]
		f.Field, fields.names[i] = list[i], list[i].Name
		f.lead = strings.Repeat(",", min(i, 1)) + `"` + f.Name + `":`
		for at := range min(len(f.lead), 16) {
			f.words[at/8] |= uint64(f.lead[at]) << (at % 8 * 8)
			f.masks[at/8] |= 0xff << (at % 8 * 8)
		}
		if fields.index != nil {
			fields.index[f.Name] = i
		}
	}
	return fields
}

// find returns the index of the named field, or -1.
func (fields *Fields) find(name string) int {
	if fields.index == nil {
		return slices.Index(fields.names, name)
	}
	if i, ok := fields.index[name]; ok {
		return i
	}
	return -1
}

// leadLength returns how much of text comes before the field's value, or 0
// unless the field is next. It allows the spaces of `, "name": `.
func (f *field) leadLength(text string) int {
	lead, skipped := f.lead, 0
	if lead[0] == ',' && strings.HasPrefix(text, ", ") {
		lead, skipped = lead[1:], len(", ")
	}
	end := skipped + len(lead)
	switch {
	case len(text) <= end+1 || text[skipped:end] != lead:
		return 0
	case text[end] == ' ':
		return end + 1
	}
	return end
}
