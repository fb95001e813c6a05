package runtimetest_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
	"github.com/toolgen/toolgen/runtime/internal/fixture/edges"
	"github.com/toolgen/toolgen/runtime/runtimetest"
	"github.com/toolgen/toolgen/runtime/wire"
)

// exerciseTB keeps the failures that would have ended up in a user's test.
type exerciseTB struct {
	testing.TB
	failures []string
}

func (e *exerciseTB) Errorf(format string, args ...any) {
	e.failures = append(e.failures, fmt.Sprintf(format, args...))
}

func exerciseFailures(t *testing.T, tools *runtime.Toolset, names ...string) []string {
	t.Helper()
	fake := &exerciseTB{TB: t}
	runtimetest.Exercise(fake, tools, names...)
	return fake.failures
}

func wantOneFailure(t *testing.T, failures []string, parts ...string) {
	t.Helper()
	if len(failures) != 1 {
		t.Fatalf("got %d failures, want one: %q", len(failures), failures)
	}
	for _, part := range parts {
		if !strings.Contains(failures[0], part) {
			t.Errorf("the failure lacks %q:\n%s", part, failures[0])
		}
	}
}

func TestExerciseShrinksAPanic(t *testing.T) {
	tools := fixture.PayTool(func(_ context.Context, args fixture.PayArgs) (int, error) {
		if len(args.Labels) == 0 {
			return 0, nil
		}
		return make([]int, 50)[args.Amount], nil
	})
	wantOneFailure(t, exerciseFailures(t, tools, "pay"), "pay: a panic (TOOLGEN_SEED=1)", "index out of range [50]", "exercise_test.go:",
		`call: {"account":"","amount":50,"labels":[{"key":"","value":""}]}`)
}

func TestExerciseReportsAPanicInDecoding(t *testing.T) {
	tools := fixture.StoreTool(fixture.Constant[fixture.StoreArgs]("ok"))
	wantOneFailure(t, exerciseFailures(t, tools, "store"), "bomb in the unmarshaler", `call: {"bomb":""}`)
}

func TestExerciseTellsInternalErrorsFromTypedOnes(t *testing.T) {
	tools := fixture.GaugeTool(func(_ context.Context, args fixture.GaugeArgs) (string, error) {
		if args.Pier == "west" {
			return "", errors.New("no row")
		}
		return "", &runtime.Error{Code: runtime.CodeNotFound}
	})
	wantOneFailure(t, exerciseFailures(t, tools), "gauge: an internal error", "call: {\"pier\":\"west\"}\nno row")
}

func TestExerciseReportsATimeoutBehindAFallback(t *testing.T) {
	tools := fixture.GaugeTool(func(ctx context.Context, args fixture.GaugeArgs) (string, error) {
		if args.Pier == "north" {
			<-ctx.Done()
		}
		return "", ctx.Err()
	}).With(runtime.Limits{Timeout: 300 * time.Millisecond}, runtime.Fallback("gauge", fixture.Constant[runtime.Request, any]("calm")))
	wantOneFailure(t, exerciseFailures(t, tools), "gauge: a timeout", `call: {"pier":"north"}`)
}

func TestExerciseChecksResults(t *testing.T) {
	const input = `{"type":"object","properties":{"n":{"type":"integer","minimum":3,"maximum":9},"why":{"type":"string"}},"required":["n"]}`
	const object = `{"type":"object","properties":{"rows":{"type":"array"}},"required":["rows"]}`
	for name, test := range map[string]struct {
		schema    string
		good, bad any
		want      string
	}{
		"null for a list": {object, map[string]any{"rows": []int{}}, map[string]any{"rows": nil}, `$.rows fails "type"`},
		"a missing key":   {object, nil, map[string]any{}, `$.rows fails "required"`},
		"text":            {object, nil, "done", "cannot be sent as structured content"},
		"wrapped":         {`{"type":"integer","maximum":5}`, 5, 6, `$.result fails "maximum"`},
	} {
		t.Run(name, func(t *testing.T) {
			spec := runtime.Spec{Name: "count", ReadOnly: true, Parameters: []byte(input), OutputSchema: []byte(test.schema)}
			tools, err := runtime.New(spec, func(_ context.Context, raw json.RawMessage) (any, error) {
				var args struct{ N int }
				if err := json.Unmarshal(raw, &args); err != nil || args.N < 3 || args.N > 9 {
					t.Errorf("the handler got the invalid call %s", raw)
				}
				if args.N < 7 {
					return test.good, nil
				}
				return test.bad, nil
			})
			if err != nil {
				t.Fatal(err)
			}
			wantOneFailure(t, exerciseFailures(t, tools), "breaks its output schema", `call: {"n":7}`, test.want)
		})
	}
	runtimetest.Exercise(t, fixture.Harbour{}.Tools(), "draw_chart")
}

func TestExerciseRunsOnlyWhatIsSafeOrNamed(t *testing.T) {
	pay := fixture.PayTool(func(context.Context, fixture.PayArgs) (string, error) { panic("paid") })
	both, err := runtime.Merge(pay, fixture.GaugeTool(fixture.Constant[fixture.GaugeArgs]("low")))
	if err != nil {
		t.Fatal(err)
	}
	runtimetest.Exercise(t, both)
	wantOneFailure(t, exerciseFailures(t, both, "pya"), `no tool or group "pya"`, `"pay"`)
	wantOneFailure(t, exerciseFailures(t, pay), "no tool is readonly")
	wantOneFailure(t, exerciseFailures(t, runtime.Generated("{", wire.Binding{Name: "pay"})), "run go generate")
}

func TestExerciseReachesGuardedHandlers(t *testing.T) {
	erase := fixture.EraseTool(func(context.Context, fixture.EraseArgs) (string, error) { panic("erased") })
	wantOneFailure(t, exerciseFailures(t, erase, "erase"), "panic: erased")

	deny := runtime.Check(func(context.Context, runtime.Request) error { return errors.New("not yours") })
	wantOneFailure(t, exerciseFailures(t, erase.With(deny), "erase"), "from the handler", "not yours")

	// Calls with one key would be replays, or conflicts.
	ship := fixture.ShipTool(func(ctx context.Context, args fixture.ShipArgs) (string, error) {
		if _, ok := runtime.IdempotencyKey(ctx); !ok {
			return "", errors.New("no key")
		}
		if args.Note != "" {
			panic("noted")
		}
		return "sent", nil
	})
	ship, err := ship.Refine("ship", "key", runtime.Refinement{Value: "k"})
	if err != nil {
		t.Fatal(err)
	}
	wantOneFailure(t, exerciseFailures(t, ship, "ship"), "panic: noted")
}

func TestExerciseRunsAGroupAndReportsAToolWithoutValidCalls(t *testing.T) {
	var sides []int
	games, err := runtime.Merge(
		edges.GuessTool(fixture.Constant[edges.GuessArgs]("right")),
		edges.RollTool(func(_ context.Context, args edges.RollArgs) (int, error) {
			sides = append(sides, args.Sides)
			return 1, nil
		}))
	if err != nil {
		t.Fatal(err)
	}
	wantOneFailure(t, exerciseFailures(t, games, "games"), "guess: found no valid call", "that is not the word")
	if !slices.Contains(sides, 2) || !slices.Contains(sides, 20) {
		t.Errorf("roll got %v, want both bounds", sides)
	}
}

func TestExerciseFollowsARefinement(t *testing.T) {
	tools, err := fixture.GaugeTool(func(_ context.Context, args fixture.GaugeArgs) (string, error) {
		if args.Why == "spring" {
			panic("flood")
		}
		return "", nil
	}).Refine("gauge", "why", runtime.Refinement{Enum: []string{"neap", "spring"}})
	if err != nil {
		t.Fatal(err)
	}
	wantOneFailure(t, exerciseFailures(t, tools), `"why":"spring"`)
}

func plotted(t *testing.T) []edges.PlotArgs {
	t.Helper()
	var calls []edges.PlotArgs
	runtimetest.Exercise(t, edges.PlotTool(func(_ context.Context, args edges.PlotArgs) (string, error) {
		calls = append(calls, args)
		return "", nil
	}), "plot")
	return calls
}

func TestExerciseReachesEveryEdge(t *testing.T) {
	type args = edges.PlotArgs
	calls := plotted(t)
	for name, shows := range map[string]func(args) bool{
		"nested variant":  func(a args) bool { return strings.HasPrefix(fmt.Sprint(a.Shape), "{{{") },
		"type's bound":    func(a args) bool { return fmt.Sprint(a.Shape) == "{255}" },
		"shortest match":  func(a args) bool { return len(a.Code) == 4 },
		"longest match":   func(a args) bool { return len(a.Code) == 12 },
		"least duration":  func(a args) bool { return a.Wait == 2*time.Second },
		"most duration":   func(a args) bool { return a.Wait == 90*time.Minute },
		"exclusive bound": func(a args) bool { return a.Scale < 0.001 },
		"most float":      func(a args) bool { return a.Scale == 2.5 },
		"least multiple":  func(a args) bool { return a.Step == 10 },
		"most multiple":   func(a args) bool { return a.Step == 95 },
		"quoted bound":    func(a args) bool { return a.Serial == 400 },
		"fewest items":    func(a args) bool { return len(a.Pens) == 2 },
		"most items":      func(a args) bool { return len(a.Pens) == 6 },
		"larger map":      func(a args) bool { return len(a.Sizes) > 2 },
		"bytes":           func(a args) bool { return len(a.Blob) > 1 },
		"open object":     func(a args) bool { return strings.HasPrefix(fmt.Sprint(a.Extra), "map[a:") },
		"absent":          func(a args) bool { return a.Ink == nil },
		"middle member":   func(a args) bool { return a.Ink != nil && *a.Ink == "green" },
	} {
		if !slices.ContainsFunc(calls, shows) {
			t.Errorf("none of %d calls has: %s", len(calls), name)
		}
	}
}

func TestExerciseIsSeeded(t *testing.T) {
	run := func(seed string) string {
		t.Setenv("TOOLGEN_SEED", seed)
		text, err := json.Marshal(plotted(t))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	if first := run(""); first != run("1") || first == run("2") {
		t.Error("the calls must depend on the seed, and on nothing else")
	}
	t.Setenv("TOOLGEN_SEED", "x")
	wantOneFailure(t, exerciseFailures(t, fixture.Harbour{}.Tools()), "TOOLGEN_SEED must be a whole number")
}
