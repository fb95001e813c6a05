package runtime

import (
	"context"
	"log/slog"
	"slices"

	"github.com/toolgen/toolgen/runtime/wire"
)

// warnOfUnknown reports a name that matches nothing, for methods that have no error to return.
func (s *Toolset) warnOfUnknown(message, name string, known []string) {
	if s.broken != nil || slices.Contains(known, name) {
		return
	}
	attrs := []slog.Attr{slog.String("name", name)}
	if near := wire.Nearest(name, known); len(near) > 0 {
		attrs = append(attrs, slog.String("nearest", near[0]))
	}
	s.config().logAttrs(context.Background(), slog.LevelWarn, message, attrs...)
}

// collect returns the texts that of gives for the set's tools.
func (s *Toolset) collect(of func(*Spec) []string) []string {
	var texts []string
	for _, t := range s.active {
		texts = append(texts, of(&t.spec)...)
	}
	return texts
}

func (s *Toolset) warnOfIdleFallbacks(options []Option) {
	for _, option := range options {
		f, isFallback := option.(*fallback)
		if !isFallback {
			continue
		}
		message := "a fallback names no tool of the set"
		if f.cache != nil {
			message += " that can be cached"
		}
		s.warnOfUnknown(message, f.tool, s.collect(func(spec *Spec) []string {
			if f.cache != nil && spec.Once {
				return nil
			}
			return []string{spec.Name}
		}))
	}
}
