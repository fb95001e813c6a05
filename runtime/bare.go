package runtime

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"sync/atomic"
	"time"

	"github.com/toolgen/toolgen/runtime/internal/bare"
)

func init() {
	bare.Of = func(set any, name string) bare.Tool { return set.(*Toolset).byName[name].bared() }
	bare.Stack = func(err error) string {
		if p, ok := errors.AsType[*panicError](err); ok {
			return string(p.stack)
		}
		return ""
	}
}

// bared keeps checks and middleware, since a handler may rely on what they do.
func (t *tool) bared() bare.Tool {
	c := config{
		limits: t.config.limits, checks: t.config.checks, middleware: t.config.middleware,
		exact: true, target: OpenAI, logger: slog.New(slog.DiscardHandler), once: defaultOnce,
		approver: func(context.Context, Request) (Decision, error) { return Allow, nil },
	}.finished()
	// The once stage stays, so that the handler has its IdempotencyKey.
	c.once.Store = forgetfulStore{}
	// A result that has been cut cannot be held to its schema.
	c.limits.ResultBytes = math.MaxInt32
	runs := new(atomic.Int64)
	counted := t.binding
	counted.Call = func(ctx context.Context, args any) (any, error) {
		runs.Add(1)
		return t.binding.Call(ctx, args)
	}
	set := newToolset([]tool{{definition: t.definition, binding: counted, config: c}}, c, nil)
	return bare.Tool{Set: set, Enforced: t.entry.Enforced, HandWritten: t.handWritten, Runs: runs}
}

// forgetfulStore takes every call for the first of its kind.
type forgetfulStore struct{}

func (forgetfulStore) Claim(context.Context, string, []byte, time.Duration) ([]byte, error) {
	return nil, nil
}

func (forgetfulStore) Settle(context.Context, string, []byte, []byte, time.Duration) error {
	return nil
}
