package model

import (
	"go/types"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/toolid"
)

// checkPlacement refuses a directive on a kind of type where it would do nothing.
func (b *builder) checkPlacement() {
	for _, d := range b.source.Directives {
		if d.Type == nil || d.IsForAnother() {
			continue
		}
		object := b.source.Types.Scope().Lookup(d.Type.Name.Name)
		if object == nil {
			continue
		}
		var fits bool
		var wants string
		switch layout := object.Type().Underlying(); d.Value.(type) {
		case *annotations.Enum:
			basic, ok := layout.(*types.Basic)
			fits, wants = ok && basic.Info()&types.IsBoolean == 0, "a string or number type"
		case *annotations.Union:
			fits, wants = types.IsInterface(layout), "an interface"
		case *annotations.Variant:
			_, fits = layout.(*types.Struct)
			wants = "a struct"
		case *annotations.Type:
			fits, wants = !types.IsInterface(layout), "a type that is not an interface"
		default:
			continue
		}
		if d.Type.Assign.IsValid() {
			b.diags.Errorf(d.Pos, "%s is an alias, on which this directive does nothing; move it to the type itself", object.Name())
		} else if !fits {
			b.diags.Errorf(d.Pos, "this directive does nothing on %s; move it to %s", object.Name(), wants)
		}
	}
}

// checkNames refuses two tools of one name.
func (b *builder) checkNames() {
	byName := map[string][]*Tool{}
	for _, tool := range b.pkg.Tools {
		key := tool.Name
		if tool.Entry == Output {
			key = "output " + key
		}
		for _, other := range byName[key] {
			tool.Versioned, other.Versioned = true, true
			if toolid.CompareVersions(other.Version, tool.Version) == 0 {
				b.diags.Errorf(tool.Pos, "%s has the name %q, and so has %s at %s; give one another with name=, or a version=",
					tool.GoName, tool.Name, other.GoName, b.where(other.Pos))
			}
		}
		byName[key] = append(byName[key], tool)
	}
	for _, tool := range b.pkg.Tools {
		if others := byName[tool.Group]; tool.Group != "" && others != nil {
			b.diags.Errorf(tool.Pos, "group %q has the name of the tool at %s; rename one", tool.Group, b.where(others[0].Pos))
		}
	}
}
