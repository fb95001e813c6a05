package runtime

import (
	"context"

	"github.com/toolgen/toolgen/runtime/internal/inspect"
)

func init() {
	inspect.Parse = func(ctx context.Context, set any, name, arguments string) inspect.Parsed {
		return set.(*Toolset).inspect(ctx, Call{Name: name, Arguments: arguments})
	}
}

func (s *Toolset) inspect(ctx context.Context, call Call) inspect.Parsed {
	var p parsed
	r := s.resolve(call.Name)
	r.parse(&p, s, &call, decoding{ctx: ctx})
	found := inspect.Parsed{Secrets: r.hasSecrets(), Args: p.args}
	if p.tool != nil {
		found.Tool, found.Group = p.tool.spec.Name, p.tool.spec.Group
	}
	if p.err != nil {
		found.Err = asError(p.err)
	}
	return found
}
