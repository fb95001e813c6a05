package runtime_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

var quiet = runtime.Logger(slog.New(slog.DiscardHandler))

const east = `{"pier":"east"}`

func call(t *testing.T, tools *runtime.Toolset, name, arguments string) runtime.Result {
	t.Helper()
	return tools.Call(t.Context(), runtime.Call{ID: "c1", Name: name, Arguments: arguments})
}

// gauge returns the tool "gauge", run by f.
func gauge(f func(context.Context) (any, error)) *runtime.Toolset {
	return fixture.GaugeTool(func(ctx context.Context, _ fixture.GaugeArgs) (any, error) { return f(ctx) })
}

func returning(value any, err error) *runtime.Toolset {
	return gauge(func(context.Context) (any, error) { return value, err })
}

func merge(t *testing.T, sets ...*runtime.Toolset) *runtime.Toolset {
	t.Helper()
	merged, err := runtime.Merge(sets...)
	if err != nil {
		t.Fatal(err)
	}
	return merged
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%.600q lacks %q", text, part)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%.600q has %q", text, part)
		}
	}
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func logged() (*logBuffer, runtime.Option) {
	b := &logBuffer{}
	return b, runtime.Logger(slog.New(slog.NewJSONHandler(b, nil)))
}

func TestTypedErrorsReachTheModel(t *testing.T) {
	err := &runtime.Error{Code: runtime.CodeRateLimited, Message: "Slow <down>.", RetryAfter: 1500 * time.Millisecond, Cause: errors.New("quota 7")}
	result := call(t, returning(nil, fmt.Errorf("private: %w", err)), "gauge", east)
	equal(t, result.Text(), `{"error":"rate_limited","message":"Slow <down>.","retry_after":2}`)
	equal(t, errors.Is(result.Err, err), true)
}

type badMarshaler struct{ panics bool }

func (b badMarshaler) MarshalJSON() ([]byte, error) {
	if b.panics {
		panic("bomb in the marshaler")
	}
	return nil, &runtime.Error{Code: "leak", Message: "bomb as an error"}
}

func TestOtherFailuresGoOnlyToTheLog(t *testing.T) {
	store := fixture.StoreTool(fixture.Constant[fixture.StoreArgs]("ok"))
	var nilError *runtime.Error
	for name, test := range map[string]struct {
		tools           *runtime.Toolset
		tool, arguments string
		logged          string
	}{
		"error":           {returning(nil, errors.New("bomb at db-7")), "gauge", east, "bomb at db-7"},
		"panic":           {gauge(func(context.Context) (any, error) { panic("bomb") }), "gauge", east, "call_test.go"},
		"goexit":          {gauge(func(context.Context) (any, error) { goruntime.Goexit(); return nil, nil }), "gauge", east, "Goexit"},
		"nil *Error":      {returning(nil, nilError), "gauge", east, "nil *runtime.Error"},
		"nil pointer":     {returning(nil, (*fs.PathError)(nil)), "gauge", east, "nil pointer"},
		"marshaler":       {returning(badMarshaler{}, nil), "gauge", east, "bomb as an error"},
		"marshaler panic": {returning(badMarshaler{true}, nil), "gauge", east, "bomb in the marshaler"},
		"unmarshaler":     {store, "store", `{"bomb":"x"}`, "bomb in the unmarshaler"},
		"hook":            {store, "store", `{"text":"panic"}`, "bomb in the hook"},
	} {
		t.Run(name, func(t *testing.T) {
			log, option := logged()
			result := call(t, test.tools.With(option), test.tool, test.arguments)
			equal(t, result.Code(), runtime.CodeInternal)
			lacks(t, result.Text(), "bomb", ".go")
			contains(t, log.String(), `"level":"ERROR"`, test.logged)
		})
	}
}

func TestInternalErrorsAreLoggedByDefault(t *testing.T) {
	log := &logBuffer{}
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(log, nil)))
	call(t, returning("fine", nil), "gauge", east)
	equal(t, log.String(), "")
	result := call(t, returning(nil, errors.New("db-7 is down")).With(runtime.ExposeErrors()), "gauge", east)
	contains(t, log.String(), "db-7 is down")
	equal(t, result.Text(), `{"error":"internal_error","message":"db-7 is down"}`)
}

func TestHookErrorKeepsItsCausePrivate(t *testing.T) {
	text := call(t, fixture.StoreTool(fixture.Constant[fixture.StoreArgs]("ok")), "store", `{"text":"typed"}`).Text()
	contains(t, text, "try other text")
	lacks(t, text, "private")
}

func TestTimeoutReturnsWhileTheHandlerRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log, option := logged()
		stubborn := gauge(func(context.Context) (any, error) { time.Sleep(time.Hour); panic("late bomb") })
		ship := fixture.ShipTool(func(ctx context.Context, _ fixture.ShipArgs) (any, error) { <-ctx.Done(); return nil, ctx.Err() })
		for _, test := range []struct {
			tools           *runtime.Toolset
			tool, arguments string
			want            time.Duration
		}{
			{stubborn, "gauge", east, time.Minute},
			{stubborn.With(runtime.Limits{Timeout: time.Second}), "gauge", east, time.Second},
			{ship.With(runtime.Limits{Timeout: time.Second}), "ship", `{"key":"timeout"}`, 2 * time.Second},
		} {
			start := time.Now()
			result := call(t, test.tools.With(option), test.tool, test.arguments)
			equal(t, time.Since(start), test.want)
			equal(t, result.Code(), runtime.CodeTimeout)
			contains(t, result.Text(), "outcome is unknown")
		}
		time.Sleep(2 * time.Hour)
		contains(t, log.String(), "late bomb")
	})
}

func TestHandlerGetsTheContextAndTheCall(t *testing.T) {
	type user struct{}
	tools := gauge(func(ctx context.Context) (any, error) {
		c, _ := runtime.CallFrom(ctx)
		return fmt.Sprint(ctx.Value(user{}), " ", c.ID), nil
	})
	equal(t, tools.Call(context.WithValue(t.Context(), user{}, "ann"), runtime.Call{ID: "c9", Name: "gauge", Arguments: east}).Text(), "ann c9")
}

func TestCallAllIsBoundedOrderedAndSerial(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		work := func(ctx context.Context) (any, error) {
			c, _ := runtime.CallFrom(ctx)
			began := time.Since(start)
			time.Sleep(time.Second)
			return fmt.Sprint(c.ID, "@", began), ctx.Err()
		}
		migrate := fixture.MigrateTool(func(ctx context.Context, _ fixture.MigrateArgs) (any, error) { return work(ctx) })
		tools := merge(t, gauge(work), migrate).With(runtime.Limits{Concurrency: 2})
		var calls []runtime.Call
		for i, name := range []string{"gauge", "gauge", "gauge", "migrate", "gauge"} {
			calls = append(calls, runtime.Call{ID: fmt.Sprint(i), Name: name, Arguments: map[string]string{"gauge": east}[name]})
		}
		var texts []string
		for _, result := range tools.CallAll(t.Context(), calls) {
			texts = append(texts, result.Text())
		}
		equal(t, strings.Join(texts, " "), "0@0s 1@0s 2@1s 3@2s 4@3s")
	})
}

func TestCancelingGivesEveryCallAResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		tools := gauge(func(ctx context.Context) (any, error) { <-ctx.Done(); return nil, ctx.Err() }).With(runtime.Limits{Concurrency: 1})
		results := tools.CallAll(ctx, slices.Repeat([]runtime.Call{{Name: "gauge", Arguments: east}}, 2))
		contains(t, results[0].Text(), `"canceled"`, "outcome is unknown")
		contains(t, results[1].Text(), `"canceled"`, "did not run")
	})
}

func TestLargeResultsAreCut(t *testing.T) {
	long := strings.Repeat(`é"`, 500)
	for limit := 100; limit < 108; limit++ {
		for _, value := range []any{long, []string{long}, `["` + strings.Repeat("é", 749) + `"]`} {
			result := call(t, returning(value, nil).With(runtime.Limits{ResultBytes: limit}), "gauge", east)
			text, whole := result.Text(), runtime.Result{Value: value}.Text()
			fillsLimit := limit-8 <= len(text) && len(text) <= limit
			if !result.Truncated || !fillsLimit || !utf8.ValidString(text) || json.Valid([]byte(text)) != json.Valid([]byte(whole)) {
				t.Errorf("limit %d: %q", limit, text)
			}
			contains(t, text, fmt.Sprint(len(whole)))
		}
	}
	equal(t, call(t, returning("a\xffb", nil), "gauge", east).Text(), "a\uFFFDb")
}

func TestParts(t *testing.T) {
	result := call(t, fixture.Harbour{}.Tools(), "draw_chart", "")
	equal(t, result.Text(), "the chart\n[image/png, 3 bytes]\n[application/pdf chart.pdf, 3 bytes]")
	equal(t, string(result.Parts[1].Data), "png")
	result = call(t, fixture.Harbour{}.Tools().With(runtime.Limits{MediaBytes: 4}), "draw_chart", "")
	equal(t, result.Truncated, true)
	equal(t, result.Parts[2].Text, "[left out as too large: application/pdf chart.pdf, 3 bytes]")
}

func TestStagesKeepTheirOrderWhateverTheOptions(t *testing.T) {
	var trace []string
	middleware := func(name string) runtime.Middleware {
		return func(ctx context.Context, req runtime.Request, next runtime.Handler) (any, error) {
			trace = append(trace, name)
			return next(ctx, req)
		}
	}
	approver := runtime.Approver(func(context.Context, runtime.Request) (runtime.Decision, error) {
		trace = append(trace, "approver")
		return runtime.Allow, nil
	})
	observer := runtime.Observer(func(ctx context.Context, _ runtime.Call) (context.Context, func(runtime.Record)) {
		trace = append(trace, "observer")
		return ctx, func(runtime.Record) { trace = append(trace, "end") }
	})
	erase := fixture.EraseTool(func(context.Context, fixture.EraseArgs) (any, error) {
		trace = append(trace, "handler")
		return nil, nil
	})
	for _, options := range [][]runtime.Option{
		{middleware("a"), middleware("b"), approver, observer},
		{observer, middleware("a"), approver, middleware("b")},
	} {
		trace = nil
		// A merge must not drop the second set's options.
		call(t, merge(t, returning(nil, nil), erase.With(options...)), "erase", `{"customer":"c"}`)
		equal(t, strings.Join(trace, " "), "observer approver a b handler end")
	}
}

func TestApproval(t *testing.T) {
	runs := 0
	erase := fixture.EraseTool(func(context.Context, fixture.EraseArgs) (string, error) { runs++; return "erased", nil }).With(quiet)
	equal(t, call(t, erase, "erase", `{"customer":"allow"}`).Code(), runtime.CodeDenied)
	erase = erase.With(runtime.Approver(func(_ context.Context, req runtime.Request) (runtime.Decision, error) {
		switch req.Args.(*fixture.EraseArgs).Customer {
		case "allow":
			return runtime.Allow, nil
		case "defer":
			return runtime.Defer, nil
		case "error":
			return runtime.Allow, errors.New("the policy server is down")
		case "panic", "":
			panic("bomb")
		case "goexit":
			goruntime.Goexit()
		}
		return runtime.Deny, nil
	}))
	for customer, want := range map[string]runtime.Code{
		"allow": "", "defer": runtime.CodeApprovalPending, "deny": runtime.CodeDenied,
		"error": runtime.CodeInternal, "panic": runtime.CodeInternal, "goexit": runtime.CodeInternal, "": runtime.CodeInvalidArgs,
	} {
		calls := []runtime.Call{{Name: "erase", Arguments: `{"customer":"` + customer + `"}`}}
		equal(t, erase.CallAll(t.Context(), calls)[0].Code(), want)
	}
	equal(t, runs, 1)
}

func TestFallback(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var failure error
		tools := gauge(func(context.Context) (any, error) { return []int{1}, failure })
		spare := func(context.Context, runtime.Request) (any, error) { return "spare", nil }
		tools = tools.With(runtime.FallbackToCache("gauge", time.Hour), runtime.Fallback("gauge", spare, runtime.CodeUnavailable))
		expect := func(ctx context.Context, arguments, text string, fallback bool) {
			t.Helper()
			result := tools.Call(ctx, runtime.Call{Name: "gauge", Arguments: arguments})
			contains(t, result.Text(), text)
			equal(t, result.Fallback, fallback)
		}
		expect(t.Context(), east, "[1]", false)
		failure = &runtime.Error{Code: runtime.CodeUnavailable}
		expect(t.Context(), east, "[1]", true)
		expect(t.Context(), `{"pier":"west"}`, "spare", true)
		expect(runtime.WithScope(t.Context(), "another customer"), east, "spare", true)
		failure = &runtime.Error{Code: runtime.CodeNotFound}
		expect(t.Context(), east, "not_found", false)
		time.Sleep(2 * time.Hour)
		failure = &runtime.Error{Code: runtime.CodeRateLimited}
		expect(t.Context(), east, "rate_limited", false)
	})
}

func TestLogRecord(t *testing.T) {
	log, option := logged()
	call(t, returning("high tide", nil).With(option), "gauge", `{"pier":"EAST"}`)
	contains(t, log.String(), `"tool":"gauge","version":"1","call_id":"c1","arguments":"{\"pier\":\"EAST\"}","latency":`,
		`"outcome":"ok","result_bytes":9,"result_tokens":3,"repairs":[{"path":"pier"`)
}

func TestSecretsStayOutOfLogsAndErrors(t *testing.T) {
	for _, arguments := range []string{
		`{"logins":[{"user":"ann","password":"hunter2hunter2"}]}`,
		`{"logins":[{"user":"ann","password":"hunter2"}]}`,
		`{"logins":[{"user":"ann","password":["hunter2"]}]}`,
		`{"logins":[{"user":"ann","Password":"hunter2"}]}`,
		`{"logins":[{"user":"ann","password":"a","password":"hunter2"}]}`,
		`{"logins":[{"user":"ann","pass\u0077ord":"hunter2hunter2"}]}`,
		`{"logins":{"user":"ann","password":"hunter2"}}`,
		`{"logins":"[{\"user\":\"ann\",\"password\":\"hunter2hunter2\"}]"}`,
		`{"logins":"[{\"password\":\"hunter2"}`,
		`{"logins":[{"user":"ann","password":"hunter2`,
		`{"logins":[],"keys":{"hunter2":10}}`,
		`{"logins":[],"keys":[{"key":"a","value":"hunter2"},{"hunter2":1}]}`,
		`"{\"logins\":[{\"user\":\"ann\",\"password\":\"hunter2\"}]}"`,
		"```json\n" + `{"logins":[{"user":"ann","password":"hunter2"}]}` + "\n```",
	} {
		log, option := logged()
		tools := fixture.ConnectTool(fixture.Constant[fixture.ConnectArgs]("ok")).With(option)
		for _, tools := range []*runtime.Toolset{tools, tools.With(runtime.Exact()), tools.With(runtime.Limits{ArgumentBytes: 5}), tools.Named()} {
			lacks(t, call(t, tools, "connect", arguments).Text(), "hunter2")
		}
		lacks(t, log.String(), "hunter2")
		contains(t, log.String(), "[redacted]")
	}
	log, option := logged()
	call(t, fixture.ConnectTool(fixture.Constant[fixture.ConnectArgs]("ok")).With(option), "connect", `{"logins":[{"password":"hunter2hunter2","user":"ann"}]}`)
	contains(t, log.String(), `{\"logins\":[{\"password\":\"[redacted]\",\"user\":\"ann\"}]}`)
}

func TestObserverPanicCostsNothing(t *testing.T) {
	observer := runtime.Observer(func(context.Context, runtime.Call) (context.Context, func(runtime.Record)) { panic("bomb") })
	equal(t, call(t, returning("fine", nil).With(observer, quiet), "gauge", east).Text(), "fine")
}
