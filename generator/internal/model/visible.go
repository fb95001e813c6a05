package model

import (
	"cmp"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/annotations"
)

// member is a field as encoding/json sees it.
type member struct {
	name string
	// path leads through embedded structs, and ends with the field.
	path   []*types.Var
	index  []int
	tag    annotations.Tag
	rawTag reflect.StructTag
	at     site
	// outerTags are those of the embedded structs in path.
	outerTags []reflect.StructTag
}

func (m member) field() *types.Var { return m.path[len(m.path)-1] }

// isBehindPointer reports whether the field is left out of a result when an embedded pointer is nil.
func (m member) isBehindPointer() bool {
	return slices.ContainsFunc(m.path[:len(m.path)-1], func(embedded *types.Var) bool {
		_, isPointer := dereference(embedded.Type())
		return isPointer
	})
}

type layout struct {
	members []member
	// embedded holds the structs whose fields were promoted, outer ones first.
	embedded []member
}

// visibleFields applies encoding/json's rules, a level of embedding at a time.
// In arguments a tie, which encoding/json would drop in silence, is an error,
// and so is a bad tag. A result is only described, so there they pass.
func (b *builder) visibleFields(t types.Type, isResult bool) layout {
	var found layout
	taken := map[string]bool{}
	var visited []types.Type
	for level := []member{{at: site{name: TypeName(t)}}}; len(level) > 0; {
		var next, fields []member
		var entered []types.Type
		for _, parent := range level {
			inner := t
			if parent.path != nil {
				inner, _ = dereference(parent.field().Type())
			}
			same := func(other types.Type) bool { return types.Identical(other, inner) }
			// A struct that is reached twice at one level is entered twice, so that its fields tie.
			first := slices.IndexFunc(entered, same)
			enteredTwice := first >= 0 && slices.ContainsFunc(entered[first+1:], same)
			if slices.ContainsFunc(visited, same) || enteredTwice {
				continue
			}
			entered = append(entered, inner)
			if parent.path != nil {
				found.embedded = append(found.embedded, parent)
			}
			own, embedded := b.directFields(inner, parent, isResult)
			fields, next = append(fields, own...), append(next, embedded...)
		}
		found.members = append(found.members, b.winners(fields, taken, isResult)...)
		level, visited = next, append(visited, entered...)
	}
	slices.SortFunc(found.members, func(a, b member) int { return slices.Compare(a.index, b.index) })
	return found
}

func (b *builder) directFields(t types.Type, parent member, isResult bool) (fields, embedded []member) {
	s := t.Underlying().(*types.Struct)
	for i := range s.NumFields() {
		field := s.Field(i)
		m := member{
			path: append(slices.Clip(parent.path), field), index: append(slices.Clip(parent.index), i),
			at: b.at(field, strings.TrimPrefix(TypeName(t)+"."+field.Name(), ".")),
		}
		inner, _ := dereference(field.Type())
		_, isStruct := inner.Underlying().(*types.Struct)
		if !field.Exported() && (!field.Embedded() || !isStruct && inner != types.Typ[types.Invalid]) {
			if name := reflect.StructTag(s.Tag(i)).Get("json"); name != "" && name != "-" && !isResult {
				b.note(m.at, RuleUnenforced, "it has a json tag but is not exported, so it is not a parameter; "+
					"export it, or remove the tag")
			}
			continue
		}
		m.rawTag = reflect.StructTag(s.Tag(i))
		m.outerTags = append(slices.Clip(parent.outerTags), parent.rawTag)
		var problems []annotations.Problem
		m.tag, problems = annotations.ParseTag(s.Tag(i))
		m.tag.Ignored = slices.DeleteFunc(m.tag.Ignored, isReviewedTag)
		if isResult {
			m.tag.Skip = reflect.StructTag(s.Tag(i)).Get("json") == "-"
		} else if !m.tag.Skip {
			b.reportTag(m.at, problems)
		}
		// A secret struct's promoted fields are secret too.
		m.tag.Secret = m.tag.Secret || parent.tag.Secret
		m.name = cmp.Or(m.tag.Name, field.Name())
		switch {
		case m.tag.Skip:
		case field.Embedded() && isStruct && m.tag.Name == "":
			embedded = append(embedded, m)
		default:
			fields = append(fields, m)
		}
	}
	return fields, embedded
}

func (b *builder) reportTag(at site, problems []annotations.Problem) {
	comment := b.program.Comment(at.pos)
	for _, problem := range problems {
		place := at
		place.pos = cmp.Or(comment.Tag, at.pos)
		if comment.RawTag {
			place.pos += token.Pos(len("`") + problem.Offset)
		}
		b.errorf(place, "%s", problem.Message)
	}
}

// winners returns the fields of one level that own their names: a tagged one beats the untagged.
func (b *builder) winners(fields []member, taken map[string]bool, isResult bool) []member {
	rivals := map[string][]member{}
	for _, m := range fields {
		rivals[m.name] = append(rivals[m.name], m)
	}
	var won []member
	for _, m := range fields {
		if taken[m.name] {
			continue
		}
		taken[m.name] = true
		best := rivals[m.name]
		if tagged := slices.DeleteFunc(slices.Clone(best), func(m member) bool { return m.tag.Name == "" }); len(tagged) > 0 {
			best = tagged
		}
		if len(best) == 1 {
			won = append(won, best[0])
		} else if !isResult {
			b.errorf(best[1].at, `it has the JSON name %q, and so has %s at %s, so encoding/json would drop both; `+
				`rename one, or leave it out with json:"-"`,
				m.name, best[0].at.name, b.where(best[0].at.pos))
		}
	}
	return won
}
