package runtime_test

import (
	"context"
	"log/slog"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

// recordOf returns what an observer learns of a call to pay.
func recordOf(t *testing.T, arguments string) (record runtime.Record) {
	t.Helper()
	newPayer(t).pay(arguments, runtime.Observer(func(ctx context.Context, _ runtime.Call) (context.Context, func(runtime.Record)) {
		return ctx, func(r runtime.Record) { record = r }
	}))
	return record
}

func TestObserversNestAndPassOnTheirContexts(t *testing.T) {
	type spanKey struct{}
	var ended []string
	span := func(name string) runtime.Observer {
		return func(ctx context.Context, _ runtime.Call) (context.Context, func(runtime.Record)) {
			parent, _ := ctx.Value(spanKey{}).(string)
			return context.WithValue(ctx, spanKey{}, parent+"/"+name), func(runtime.Record) { ended = append(ended, name) }
		}
	}
	noContext := runtime.Observer(func(context.Context, runtime.Call) (context.Context, func(runtime.Record)) { return nil, nil })
	tools := gauge(func(ctx context.Context) (any, error) { return ctx.Value(spanKey{}), nil })
	equal(t, call(t, tools.With(span("outer"), noContext, span("inner")), "gauge", east).Text(), "/outer/inner")
	equal(t, strings.Join(ended, " "), "inner outer")
}

func TestARecordHoldsOnlyTheStartOfLongArguments(t *testing.T) {
	arguments := recordOf(t, `{"account":"`+strings.Repeat("x", 100_000)+`"}`).Arguments
	contains(t, arguments, `{"account":"xxx`)
	equal(t, len(arguments) < 5000, true)
}

func TestARecordCountsShapeAndValueFaultsApart(t *testing.T) {
	for arguments, want := range map[string][2]int{`{"account":[]}`: {1, 0}, `{"account":"a","amount":0}`: {0, 1}} {
		record := recordOf(t, arguments)
		equal(t, [2]int{record.ShapeFaults, record.ValueFaults}, want)
	}
}

func TestErrorsForTheModelAreNotLoggedByDefault(t *testing.T) {
	var log logBuffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewJSONHandler(&log, nil)))
	equal(t, call(t, fixture.Harbour{}.Tools(), "tide", `{"pier":"east","why":"missing"}`).Code(), runtime.CodeNotFound)
	lacks(t, log.String(), "tide")
}
