package runtime_test

import (
	"context"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

func TestSetsMadeFromOneSetDoNotShareOptions(t *testing.T) {
	var ran []string
	for kind, option := range map[string]func(name string) runtime.Option{
		"middleware": func(name string) runtime.Option {
			return runtime.Middleware(func(ctx context.Context, req runtime.Request, next runtime.Handler) (any, error) {
				ran = append(ran, name)
				return next(ctx, req)
			})
		},
		"observer": func(name string) runtime.Option {
			return runtime.Observer(func(ctx context.Context, _ runtime.Call) (context.Context, func(runtime.Record)) {
				ran = append(ran, name)
				return ctx, nil
			})
		},
		"fallback": func(name string) runtime.Option {
			return runtime.Fallback("gauge", func(context.Context, runtime.Request) (any, error) {
				ran = append(ran, name)
				return nil, down
			})
		},
	} {
		t.Run(kind, func(t *testing.T) {
			// Three appends leave room for a fourth, which two sets could both write to.
			base := returning(nil, down).With(option("a"), option("b"), option("c"))
			ann, bob := base.With(option("ann")), base.With(option("bob"))
			for tools, want := range map[*runtime.Toolset]string{base: "a b c", ann: "a b c ann", bob: "a b c bob"} {
				ran = nil
				call(t, tools, "gauge", east)
				equal(t, strings.Join(ran, " "), want)
			}
		})
	}
}

func TestAToolKeepsItsOptionsThroughMergeAndWith(t *testing.T) {
	decision := runtime.Allow
	tools := merge(t, returning("high", nil), eraser.With(deciding(&decision))).With(quiet)
	equal(t, tools.Call(t.Context(), eraseCall).Text(), "erased")
}

func TestAMergedSetHasTheOptionsOfTheFirst(t *testing.T) {
	log, option := logged()
	call(t, merge(t, returning("high", nil).With(option), eraser), "absent", "")
	contains(t, log.String(), `"outcome":"unknown_tool"`)
}
