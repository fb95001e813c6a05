package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

func joined(n int, item func(int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

var oversized = []struct{ name, arguments, want string }{
	{"100,000 levels", `{"any":` + strings.Repeat("[", 100_000), "nested more than 100 levels"},
	{"100,000 levels under an unknown key", `{"x":` + strings.Repeat(`{"x":`, 100_000), "nested more than 100 levels"},
	{"100,000 levels of unions", `{"layer":` + strings.Repeat(`{"inner":`, 100_000), "nested more than 100 levels"},
	{"a 50 MB string", `{"text":"` + strings.Repeat("a", 50<<20) + `"}`, "the limit is 8388608"},
	{"a 5 MB string", `{"text":"` + strings.Repeat("a", 5<<20) + `"}`, "at most 10 characters"},
	{"a 5 MB key", `{"` + strings.Repeat("k", 5<<20) + `":1}`, "unknown key"},
	{"a huge exponent", `{"count":1e999999999}`, "must be an integer from"},
	{"a million digits", `{"count":` + strings.Repeat("9", 1<<20) + `}`, "must be an integer from"},
	{"400,000 items of the wrong type", `{"items":[` + joined(400_000, func(int) string { return "true" }) + `]}`, "more faults than are listed"},
	{"400,000 items out of bounds", `{"items":[` + joined(400_000, func(i int) string { return fmt.Sprint(-1 - i) }) + `]}`, "more faults than are listed"},
	{"200,000 unknown keys", `{` + joined(200_000, func(i int) string { return fmt.Sprintf(`"k%d":1`, i) }) + `}`, "more faults than are listed"},
	{"a repeat after 400,000 items", `{"items":[` + joined(400_000, func(i int) string { return fmt.Sprint(i) }) + `,7]}`, "[400000] repeats [7]"},
	{"a repeat after 20,000 objects", `{"logins":[` + joined(20_001, func(i int) string {
		return fmt.Sprintf(`{"user":"%d","password":"12345678"}`, i%20_000)
	}) + `]}`, "[20000] repeats [0]"},
	{"late discriminators around 4 MB", `{"layer":` + strings.Repeat(`{"inner":`, 90) + `{"text":"` + strings.Repeat("a", 4<<20) + `"}` +
		strings.Repeat(`,"type":"wrap"}`, 90) + `}`, "is required"},
}

func TestOversizedCallsGetShortRefusals(t *testing.T) {
	tools := fixture.StoreTool(fixture.Constant[fixture.StoreArgs]("ran"))
	for _, test := range oversized {
		t.Run(test.name, func(t *testing.T) {
			text := call(t, tools, "store", test.arguments).Text()
			contains(t, text, `"invalid_args"`, test.want)
			if len(text) > 4096 || !json.Valid([]byte(text)) {
				t.Errorf("%d bytes: %.200s", len(text), text)
			}
		})
	}
}

func BenchmarkOversized(b *testing.B) {
	tools := fixture.StoreTool(fixture.Constant[fixture.StoreArgs]("ran"))
	for _, test := range oversized {
		b.Run(test.name, func(b *testing.B) {
			for b.Loop() {
				tools.Call(b.Context(), runtime.Call{Name: "store", Arguments: test.arguments})
			}
		})
	}
}

func TestLimitsAreOptions(t *testing.T) {
	tools := fixture.StoreTool(fixture.Constant[fixture.StoreArgs]("ran"))
	equal(t, call(t, tools.With(runtime.Limits{Depth: 3}), "store", `{"any":[[1]]}`).Text(), "ran")
	contains(t, call(t, tools.With(runtime.Limits{Depth: 3}), "store", `{"any":[[[1]]]}`).Text(), "more than 3 levels")
	const threeFaults = `{"items":[-1,-2,-3]}`
	equal(t, strings.Count(call(t, tools.With(runtime.Limits{Issues: 2}), "store", threeFaults).Text(), `"path"`), 2)
	lacks(t, call(t, tools.With(runtime.Limits{Issues: 3}), "store", threeFaults).Text(), "more faults")
	for limit := 60; limit < 300; limit += 7 {
		if text := call(t, tools.With(runtime.Limits{ErrorBytes: limit + 30}), "store", threeFaults).Text(); len(text) > limit+30 || !json.Valid([]byte(text)) {
			t.Errorf("limit %d: %s", limit+30, text)
		}
	}
	if text := call(t, tools, strings.Repeat("x", 1<<20), "").Text(); len(text) > 300 {
		t.Errorf("an unknown name is echoed: %.400s", text)
	}
}

// The bubble fails the test if a goroutine outlives it.
func TestManyMixedCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var observed atomic.Int64
		tools := fixture.GaugeTool(func(_ context.Context, a fixture.GaugeArgs) (int64, error) {
			switch a.Why {
			case "panic":
				panic("bomb")
			case "fail":
				return 0, errors.New("failed")
			case "slow", "cancel":
				time.Sleep(2 * time.Minute)
			}
			return a.ID, nil
		}).With(quiet, runtime.Observer(func(ctx context.Context, _ runtime.Call) (context.Context, func(runtime.Record)) {
			return ctx, func(runtime.Record) { observed.Add(1) }
		}))
		kinds := []struct {
			why, pier string
			want      runtime.Code
		}{
			{"good", "east", ""}, {"bad", "south", runtime.CodeInvalidArgs}, {"panic", "east", runtime.CodeInternal},
			{"fail", "east", runtime.CodeInternal}, {"slow", "east", runtime.CodeTimeout}, {"cancel", "east", runtime.CodeCanceled},
		}
		const total, workers = 100_000, 64
		var next atomic.Int64
		var running sync.WaitGroup
		for worker := range uint64(workers) {
			running.Go(func() {
				random := rand.New(rand.NewPCG(1, worker))
				for id := next.Add(1); id <= total; id = next.Add(1) {
					kind := kinds[random.IntN(len(kinds))]
					ctx, cancel := context.WithCancel(t.Context())
					if kind.why == "cancel" {
						time.AfterFunc(time.Second, cancel)
					}
					result := tools.Call(ctx, runtime.Call{Name: "gauge", Arguments: fmt.Sprintf(`{"why":%q,"pier":%q,"id":%d}`, kind.why, kind.pier, id)})
					cancel()
					if result.Code() != kind.want || kind.want == "" && result.Value != id {
						t.Errorf("call %d (%s): %s", id, kind.why, result.Text())
						return
					}
				}
			})
		}
		running.Wait()
		equal(t, observed.Load(), total)
		time.Sleep(2 * time.Minute)
	})
}
