package runtime_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

func prefixed(t *testing.T, tools *runtime.Toolset, prefix string) *runtime.Toolset {
	t.Helper()
	tools, err := tools.Prefixed(prefix)
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

func renamed(t *testing.T, tools *runtime.Toolset, from, to string) *runtime.Toolset {
	t.Helper()
	tools, err := tools.Renamed(from, to)
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

func TestGroupsFollowANewName(t *testing.T) {
	original, seen := vault()
	tools := merge(t, original, prefixed(t, original, "eu"))
	equal(t, names(tools), names(original)+" eu"+names(original))
	contains(t, string(tools.Specs()[1].Parameters), `"enum":["euknock"]`)
	const request = `{"request":{"action":%q,"arguments":{"password":"rose7"}}}`
	equal(t, call(t, tools, "euvault", fmt.Sprintf(request, "euunlock")).Text(), "open")
	contains(t, seen.String(), `"tool":"euunlock"`)
	equal(t, call(t, tools, "euvault", fmt.Sprintf(request, "unlock")).Code(), runtime.CodeInvalidArgs)
	lacks(t, seen.String(), "rose7")

	tools = renamed(t, renamed(t, original, "vault", "safe"), "unlock", "open")
	equal(t, call(t, tools.Named("safe"), "safe", fmt.Sprintf(request, "open")).Text(), "open")
	contains(t, call(t, tools, "vault", "{}").Text(), "The tools are: safe.")
}

func TestEveryVersionFollowsANewName(t *testing.T) {
	tools := merge(t, handWritten(t, runtime.Spec{Name: "find"}), handWritten(t, runtime.Spec{Name: "find", Version: "2"}))
	tools = renamed(t, tools, "find", "seek")
	equal(t, len(tools.Specs()), 1)
	pinned, err := tools.Pin("seek", "1")
	equal(t, err, nil)
	equal(t, pinned.Specs()[0].Version, "1")
}

func TestBadNewNamesAreRefused(t *testing.T) {
	grouped, _ := vault()
	tools := merge(t, grouped, handWritten(t, runtime.Spec{Name: "find", Version: "2"}))
	for _, c := range []struct{ from, to, want string }{
		{"seek", "look", `no tool or group "seek"`},
		{"", "look", `no tool or group ""`},
		{"find", "knock", "has a tool or group of that name"},
		{"find", "vault", "has a tool or group of that name"},
		{"vault", "knock", "has a tool or group of that name"},
		{"find", "", "1 to 64"},
		{"vault", "", "1 to 64"},
		{"vault", "a.b", "1 to 64"},
		{"find", "1st", "Gemini refuses"},
	} {
		_, err := tools.Renamed(c.from, c.to)
		contains(t, fmt.Sprint(err), c.want)
	}
	for prefix, want := range map[string]string{strings.Repeat("p", 59): "1 to 64", "é": "1 to 64", "1_": "Gemini refuses"} {
		_, err := tools.Prefixed(prefix)
		contains(t, fmt.Sprint(err), want)
	}
	prefixed(t, tools, strings.Repeat("p", 58))
	equal(t, names(prefixed(t, tools, "")), names(tools))
}

func TestFallbacksFollowANewName(t *testing.T) {
	spare := func(tool string) runtime.Option {
		return runtime.Fallback(tool, fixture.Constant[runtime.Request, any]("spare"))
	}
	failing := returning(nil, down).With(quiet)
	before := failing.With(spare("gauge"))
	equal(t, call(t, renamed(t, prefixed(t, before, "a_"), "a_gauge", "b"), "b", east).Text(), "spare")
	equal(t, call(t, before, "gauge", east).Text(), "spare")
	equal(t, call(t, prefixed(t, failing, "a_").With(spare("a_gauge")), "a_gauge", east).Text(), "spare")
	equal(t, call(t, prefixed(t, failing, "a_").With(spare("gauge")), "a_gauge", east).Fallback, false)
	equal(t, call(t, renamed(t, failing.With(spare("other")), "gauge", "other"), "other", east).Fallback, false)
}

func TestTwoInstancesShareNoCachedResult(t *testing.T) {
	var failure error
	cache := runtime.FallbackToCache("gauge", time.Hour)
	instance := func(name string) *runtime.Toolset {
		return prefixed(t, gauge(func(context.Context) (any, error) { return name, failure }).With(cache), name+"_")
	}
	tools := merge(t, instance("eu"), instance("us"))
	call(t, tools, "eu_gauge", east)
	failure = down
	equal(t, call(t, tools, "eu_gauge", east).Text(), "eu")
	equal(t, call(t, tools, "us_gauge", east).Code(), runtime.CodeUnavailable)
}

func TestTwoInstancesShareNoOnceOnlyRecord(t *testing.T) {
	arguments := `{"account":"` + rand.Text() + `"}`
	home := merge(t, fixture.PayTool(fixture.Constant[fixture.PayArgs]("home")), returning("", nil))
	abroad := prefixed(t, fixture.PayTool(fixture.Constant[fixture.PayArgs]("abroad")), "eu_")
	first := call(t, home, "pay", arguments)
	tools := merge(t, renamed(t, home, "gauge", "level"), abroad)
	other := call(t, tools, "eu_pay", arguments)
	equal(t, other.Text(), "abroad")
	equal(t, call(t, tools, "eu_pay", arguments).Replayed, true)
	equal(t, call(t, tools, "pay", arguments).Key, first.Key)
	contains(t, fmt.Sprint(tools.Release(t.Context(), other.Key)), "succeeded")
	contains(t, fmt.Sprint(home.Release(t.Context(), other.Key)), "is not the key")
}

func TestAnApprovalIsForOneInstance(t *testing.T) {
	wait := runtime.Defer
	instance := func(name string) *runtime.Toolset {
		return prefixed(t, fixture.EraseTool(fixture.Constant[fixture.EraseArgs](name)).With(deciding(&wait)), name+"_")
	}
	both := runtime.Loop{Tools: merge(t, instance("eu"), instance("us"))}
	resume := func(loop runtime.Loop) string {
		repeat := func(_ runtime.Turn, last []runtime.Result) (runtime.Reply, error) {
			return runtime.Reply{Text: last[0].Text(), Stop: runtime.StopDone}, nil
		}
		model, paused := pauseOf(t, both, runtimetest.Call("us_erase", `{"customer":"c"}`), repeat)
		equal(t, paused.Decide(paused.Pending()[0].ID, runtime.Allow), nil)
		reply, err := loop.Resume(t.Context(), model, paused)
		equal(t, err, nil)
		return reply.Text
	}
	equal(t, resume(runtime.Loop{Tools: instance("us")}), "us")
	contains(t, resume(runtime.Loop{Tools: instance("eu")}), "unknown_tool")
}

func TestRenamingAndRefiningComposeInEitherOrder(t *testing.T) {
	narrow := func(tools *runtime.Toolset, name string) *runtime.Toolset {
		return refined(t, refined(t, tools, name, "tenant", change{Value: "acme"}), name, "lines[].store", change{Enum: []string{"Oslo"}})
	}
	first, last := prefixed(t, narrow(stock(t), "move"), "eu_"), narrow(prefixed(t, stock(t), "eu_"), "eu_move")
	equal(t, fmt.Sprint(first.Specs()), fmt.Sprint(last.Specs()))
	arguments := `{"ref":"` + rand.Text() + `","depot":"north","lines":[{"store":%q,"count":1}]}`
	for _, tools := range []*runtime.Toolset{first, last} {
		result := call(t, tools, "eu_move", fmt.Sprintf(arguments, "Oslo"))
		contains(t, result.Text(), `"tenant":"acme"`)
		equal(t, result.Replayed, tools == last)
		equal(t, call(t, tools, "eu_move", fmt.Sprintf(arguments, "Rome")).Code(), runtime.CodeInvalidArgs)
	}
}

func BenchmarkPrefixed(b *testing.B) {
	sets := make([]*runtime.Toolset, 20)
	for i := range sets {
		sets[i], _ = returning("", nil).Prefixed(fmt.Sprintf("t%d_", i))
	}
	tools, err := runtime.Merge(sets...)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := tools.Prefixed("eu_"); err != nil {
			b.Fatal(err)
		}
	}
}
