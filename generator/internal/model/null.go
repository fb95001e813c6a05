package model

// NotEmpty reports whether the empty string cannot be the field's value, so that a model which sends it means none.
func (f *Field) NotEmpty() bool {
	switch f.Type.Form().Kind {
	case Free:
		return false
	case Ref, Slice, Array, Map:
		return true
	default:
		return len(refusals(f.Type, `""`)) > 0
	}
}

// allowNullItems lets null stand for each pointer that is an item of a list or the value of a map.
func (b *builder) allowNullItems(t *Type, at site) {
	allowed := false
	for part := t; part.Elem != nil; part = part.Elem {
		isContainer := part.Kind == Slice || part.Kind == Array || part.Kind == Map
		if isContainer && part.Elem.Kind == Pointer {
			part.Elem.Nullable = true
			allowed = true
		}
	}
	if !allowed {
		b.errorf(at, "nullableItems does not apply to %s; remove it, or make its items pointers, as in []*T", b.spell(t.Go))
	}
}
