package annotations

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/lazy"
)

// Rules are the keywords of a tag or of //toolgen:type. Bounds and values stay
// text, because their meaning depends on the field's type.
type Rules struct {
	Title, Description string

	Minimum, Maximum, ExclusiveMinimum, ExclusiveMaximum, MultipleOf string

	MinLength, MaxLength, MinItems, MaxItems, MinProperties, MaxProperties *int
	UniqueItems                                                            bool

	// Pattern is in JSON Schema's syntax, and GoPattern means the same in Go's.
	Pattern, GoPattern string
	Format             string

	Enum, Default, Examples []string

	// Validate lists the rules of a validate tag that no keyword states. Only the generator sets it.
	Validate string
}

var (
	formats    = []string{"date-time", "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid", "uri"}
	repeatable = map[string]bool{"enum": true, "default": true, "example": true}
	boundText  = lazy.Regexp(`^[-+]?\.?[0-9]\S*$`)
)

func (r *Rules) keys() map[string]setter {
	bound := func(into *string) setter { return text(into, boundText, "use a number") }
	return map[string]setter{
		"title": prose(&r.Title), "description": prose(&r.Description),
		"minimum": bound(&r.Minimum), "maximum": bound(&r.Maximum), "multipleOf": bound(&r.MultipleOf),
		"exclusiveMinimum": bound(&r.ExclusiveMinimum), "exclusiveMaximum": bound(&r.ExclusiveMaximum),
		"minLength": count(&r.MinLength), "maxLength": count(&r.MaxLength),
		"minItems": count(&r.MinItems), "maxItems": count(&r.MaxItems),
		"minProperties": count(&r.MinProperties), "maxProperties": count(&r.MaxProperties),
		"uniqueItems": flag(&r.UniqueItems),
		"enum":        repeated(&r.Enum), "default": repeated(&r.Default), "example": repeated(&r.Examples),
		"format": func(value string, _ bool) string {
			if !slices.Contains(formats, value) {
				return "use one of " + strings.Join(formats, ", ") + ", or a pattern"
			}
			r.Format = value
			return ""
		},
		"pattern": func(value string, _ bool) string {
			goPattern, fix := translatePattern(value)
			if fix == "" {
				r.Pattern, r.GoPattern = value, goPattern
			}
			return fix
		},
	}
}

const needsValue = "add = and a value"

func prose(into *string) setter {
	return func(value string, bare bool) string {
		*into = strings.TrimSpace(value)
		if bare {
			return needsValue
		}
		return ""
	}
}

func repeated(into *[]string) setter {
	return func(value string, bare bool) string {
		if bare {
			return needsValue
		}
		*into = append(*into, value)
		return ""
	}
}

func count(into **int) setter {
	return func(value string, _ bool) string {
		n, err := strconv.ParseUint(value, 10, 28)
		if err != nil {
			return "use a whole number from 0 to 268435455"
		}
		*into = new(int(n))
		return ""
	}
}
