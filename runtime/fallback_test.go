package runtime_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

var down = &runtime.Error{Code: runtime.CodeUnavailable}

func TestAHandlerThatChangesItsArgumentsStillHitsTheCache(t *testing.T) {
	var failure error
	tools := fixture.StoreTool(func(_ context.Context, a fixture.StoreArgs) ([]int, error) {
		slices.Sort(a.Items)
		return a.Items, failure
	}).With(runtime.FallbackToCache("store", time.Hour))
	call(t, tools, "store", `{"items":[2,1]}`)
	failure = down
	equal(t, call(t, tools, "store", `{"items":[2,1]}`).Text(), "[1,2]")
	equal(t, call(t, tools, "store", `{"items":[1,2]}`).Code(), runtime.CodeUnavailable)
}

func TestAFallbackSharesNothingWithAHandlerThatGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tools := fixture.StoreTool(func(_ context.Context, a fixture.StoreArgs) (string, error) {
			for i := range 200 {
				a.Any.(map[string]any)[fmt.Sprint(i)] = true
				time.Sleep(time.Second)
			}
			return "", down
		}).With(quiet, runtime.FallbackToCache("store", time.Hour), runtime.Fallback("store", func(_ context.Context, req runtime.Request) (any, error) {
			return req.Args.(*fixture.StoreArgs).Any, nil
		}))
		equal(t, call(t, tools, "store", `{"any":{"a":1}}`).Text(), `{"a":1}`)
		time.Sleep(time.Hour)
	})
}

func TestAFallbackGetsWhatTheApproverAllowed(t *testing.T) {
	for edit, wantAsked := range map[string]int{"c": 1, "edited": 2} {
		asked := 0
		tools := fixture.EraseTool(func(context.Context, fixture.EraseArgs) (string, error) { return "", down }).With(
			runtime.Approver(func(_ context.Context, req runtime.Request) (runtime.Decision, error) {
				asked++
				req.Args.(*fixture.EraseArgs).Customer = edit
				return runtime.Allow, nil
			}),
			runtime.Fallback("erase", func(_ context.Context, req runtime.Request) (any, error) {
				return req.Args.(*fixture.EraseArgs).Customer, nil
			}))
		equal(t, call(t, tools, "erase", `{"customer":"c"}`).Text(), edit)
		equal(t, asked, wantAsked)
	}
}

func TestNoFallbackAfterAFatalError(t *testing.T) {
	spare := runtime.Fallback("gauge", fixture.Constant[runtime.Request, any]("spare"))
	equal(t, call(t, returning(nil, &runtime.Error{Code: runtime.CodeUnavailable, Fatal: true}).With(spare), "gauge", east).Fallback, false)
	equal(t, call(t, returning(nil, down).With(spare), "gauge", east).Fallback, true)
}

func TestAStoredResultIsNotCutAgain(t *testing.T) {
	parts := slices.Repeat([]runtime.Part{{Text: strings.Repeat("x", 60)}}, 5)
	ctx := runtime.WithScope(t.Context(), rand.Text())
	for _, value := range []any{parts, strings.Repeat("x", 500), []string{strings.Repeat("x", 500)}} {
		for _, limit := range []int{10, 150} {
			var failure error
			cached := gauge(func(context.Context) (any, error) { return value, failure }).With(runtime.FallbackToCache("gauge", time.Hour))
			tools := merge(t, cached, fixture.PayTool(fixture.Constant[fixture.PayArgs](value))).With(runtime.Limits{ResultBytes: limit})
			calls := []runtime.Call{{Name: "gauge", Arguments: east}, {Name: "pay", Arguments: `{"account":"` + rand.Text() + `"}`}}
			first := tools.CallAll(ctx, calls)
			failure = down
			for i, again := range tools.CallAll(ctx, calls) {
				equal(t, again.Text(), first[i].Text())
				equal(t, again.Truncated && len(again.Parts) == len(first[i].Parts) && (again.Replayed || again.Fallback), true)
			}
		}
	}
}
