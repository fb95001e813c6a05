package annotations

import "github.com/toolgen/toolgen/internal/lazy"

// Param is //toolgen:param, which does for a handler's parameter what a tag does for a field.
type Param struct {
	// Of is the parameter's Go name, or its place after the context, counted from 1.
	Of  string
	Tag Tag
}

var (
	paramTarget  = lazy.Regexp(`^[ \t]+([\pL\pN_]+)(\s|$)`)
	propertyName = lazy.Regexp(`^[\pL\pN_][\pL\pN_.-]*$`)
)

func (p *Param) keys() map[string]setter {
	keys := p.Tag.keys()
	keys["name"] = text(&p.Tag.Name, propertyName, "use letters, digits, _, . or -")
	return keys
}

// readTarget reads the word before the keys, and returns where they start.
func (p *Param) readTarget(comment string, at int, found *problems) int {
	match := paramTarget().FindStringSubmatch(comment[at:])
	if match == nil {
		found.add(0, "no parameter is named; name it first, as in //toolgen:param id minLength=1")
		return at
	}
	p.Of = match[1]
	return at + len(match[0])
}
