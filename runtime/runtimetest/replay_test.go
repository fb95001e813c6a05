package runtimetest_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

func merged(t *testing.T, sets ...*runtime.Toolset) *runtime.Toolset {
	t.Helper()
	set, err := runtime.Merge(sets...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// lenient is a tool as it was before it had rules.
func lenient(t *testing.T, spec runtime.Spec) *runtime.Toolset {
	t.Helper()
	spec.Parameters = json.RawMessage(`{"type":"object"}`)
	set, err := runtime.New(spec, fixture.Constant[json.RawMessage, any]("done"))
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func counting[A any](runs *int) func(context.Context, A) (string, error) {
	return func(context.Context, A) (string, error) {
		*runs++
		return "ran", nil
	}
}

func todaysTools(t *testing.T, runs *int) *runtime.Toolset {
	t.Helper()
	return merged(t,
		fixture.GaugeTool(counting[fixture.GaugeArgs](runs)), fixture.PayTool(counting[fixture.PayArgs](runs)),
		fixture.StoreTool(counting[fixture.StoreArgs](runs)), fixture.ConnectTool(counting[fixture.ConnectArgs](runs)),
		fixture.UnlockTool(counting[fixture.UnlockArgs](runs)), fixture.EraseTool(counting[fixture.EraseArgs](runs)),
		fixture.SendTool(counting[fixture.SendArgs](runs)))
}

// logOf takes pairs of a name and arguments.
func logOf(tools *runtime.Toolset, calls ...string) string {
	var log bytes.Buffer
	tools = tools.With(runtime.Logger(slog.New(slog.NewJSONHandler(&log, nil))))
	for i := 0; i < len(calls); i += 2 {
		tools.Call(context.Background(), runtime.Call{Name: calls[i], Arguments: calls[i+1]})
	}
	return log.String()
}

// releasedRecord is a line as the first release wrote it.
func releasedRecord(tool, arguments, outcome string) string {
	quoted, _ := json.Marshal(arguments)
	return fmt.Sprintf(`{"time":"2026-12-01T10:00:00Z","level":"INFO","msg":"tool call","tool":%q,"version":"1","call_id":"c",`+
		`"arguments":%s,"latency":900,"outcome":%q,"result_bytes":4,"result_tokens":1}`+"\n", tool, quoted, outcome)
}

func envelope(action, arguments string) string {
	return `{"request":{"action":"` + action + `","arguments":` + arguments + `}}`
}

// summary gives replayed, refused, refused then, redacted, cut and unreadable, and then the places.
func summary(r runtimetest.ReplayReport) string {
	text := fmt.Sprint(r.Replayed, r.Refused, r.RefusedThen, r.Redacted, r.Cut, r.Unreadable)
	for _, refusal := range r.Refusals {
		text += fmt.Sprintf(" %s/%s=%d", refusal.Tool, refusal.Path, refusal.Calls)
	}
	return text
}

func TestReplay(t *testing.T) {
	const east = `{"pier":"east"}`
	var runs int
	today, then := todaysTools(t, &runs), todaysTools(t, new(int))
	good := releasedRecord("gauge", east, "ok")
	old := func(name string) *runtime.Toolset { return lenient(t, runtime.Spec{Name: name}) }
	oldIn := func(group, name string) *runtime.Toolset { return lenient(t, runtime.Spec{Name: name, Group: group}) }
	var grouped bytes.Buffer
	logger := slog.New(slog.NewJSONHandler(&grouped, nil)).With("tool", "x", "target", "eu").WithGroup("a").With("version", 3).WithGroup("b")
	old("gauge").With(runtime.Logger(logger)).Call(t.Context(), runtime.Call{Name: "gauge", Arguments: `{"pier":"south"}`})

	for name, test := range map[string]struct{ log, want string }{
		"indexes are folded": {
			logOf(old("store"), "store", `{"items":[-1,-2],"count":"x"}`, "store", `{"items":[1,-2]}`, "store", `{}`),
			"3 2 0 0 0 0 store/items[]=2 store/count=1",
		},
		"a Validate method":      {logOf(old("store"), "store", `{"text":"typed"}`, "store", `{"text":"panic"}`), "2 2 0 0 0 0 store/=2"},
		"Validate has a context": {logOf(then, "send", `{"by":{"type":"van","from":"a"}}`), "1 0 0 0 0 0"},
		"a removed tool":         {logOf(old("gone"), "gone", `{}`, "gone", `{"a":"`+strings.Repeat("x", 5000)+`"}`), "2 2 0 0 0 0 gone/=2"},
		"refused then":           {good + logOf(then, "gauge", `{}`, "nope", `{}`, "store", `{"text":"panic"}`), "1 0 3 0 0 0"},
		"accepted, then failed": {
			releasedRecord("gauge", `{}`, "not_found") + releasedRecord("gauge", east, "denied"), "2 1 0 0 0 0 gauge/pier=1",
		},
		"a group": {
			logOf(oldIn("vault", "unlock"), "vault", envelope("unlock", `{"password":"p"}`), "vault", envelope("unlock", `{}`),
				"unlock", `{"password":"p"}`),
			"3 1 0 0 0 0 unlock/password=1",
		},
		"a renamed group":  {logOf(oldIn("safe", "unlock"), "safe", envelope("unlock", `{"password":"p"}`)), "1 1 0 0 0 0 unlock/=1"},
		"a removed action": {logOf(oldIn("vault", "knock"), "vault", envelope("knock", `{}`)), "1 1 0 0 0 0 knock/=1"},
		"a group, as released": {
			releasedRecord("unlock", envelope("unlock", `{"password":"p"}`), "ok") + releasedRecord("unlock", envelope("unlock", `{}`), "ok") +
				releasedRecord("unlock", `{"password":"p"}`, "ok"),
			"3 1 0 0 0 0 unlock/password=1",
		},
		"redacted": {
			logOf(then, "connect", `{"logins":[{"user":"u","password":"12345678"}]}`, "unlock", `{"password":"[redacted]"}`,
				"store", `{"text":"[redacted]"}`),
			"2 0 0 1 0 0",
		},
		"redacted, as released": {
			releasedRecord("connect", `{"logins":[],"keys":"[redacted]"}`, "ok") +
				releasedRecord("gauge", `{"pier":"east","why":"[redacted]"}`, "ok"),
			"1 0 0 1 0 0",
		},
		"cut": {
			logOf(then, "gauge", `{"pier":"east","why":"`+strings.Repeat("é", 3000)+`"}`, "gauge", `{"pier":"east","why":"…"}`),
			"1 0 0 0 1 0",
		},
		"unreadable": {
			good[:30] + "\n" + good[:90] + "\n" + `{"msg":"tool call"}` + "\n" + `msg="tool call" tool=gauge` + "\n" + good, "1 0 0 0 0 4",
		},
		"other lines":  {"starting\n\n[1]\n" + `{"msg":"model turn","note":"tool call"}` + "\n" + good, "1 0 0 0 0 0"},
		"BOM and CRLF": {strings.Repeat("\uFEFF"+strings.TrimSpace(good)+"\r\n", 2) + strings.TrimSpace(good), "3 0 0 0 0 0"},
		"slog groups":  {grouped.String(), "1 1 0 0 0 0 gauge/pier=1"},
		"long lines": {
			`{"pad":"` + strings.Repeat("x", 1<<20) + `",` + good[1:] + good[:len(good)-2] + strings.Repeat(" ", 17<<20) + "}\n" + good,
			"2 0 0 0 0 1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := runtimetest.Replay(t.Context(), today, strings.NewReader(test.log))
			if got := summary(report); err != nil || got != test.want {
				t.Errorf("got %s, %v; want %s\n%v", got, err, test.want, report)
			}
		})
	}
	if runs != 0 {
		t.Errorf("%d handlers ran", runs)
	}
}

func TestReplayUsesTheLoggedVersionWhileItExists(t *testing.T) {
	first, second := fixture.GaugeTool(fixture.Constant[fixture.GaugeArgs]("")), lenient(t, runtime.Spec{Name: "gauge", Version: "2"})
	log := releasedRecord("gauge", `{}`, "ok")
	for want, tools := range map[string]*runtime.Toolset{"1 1 0 0 0 0 gauge/pier=1": merged(t, first, second), "1 0 0 0 0 0": second} {
		report, err := runtimetest.Replay(t.Context(), tools, strings.NewReader(log))
		if got := summary(report); err != nil || got != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestReplayUsesTheLoggedTarget(t *testing.T) {
	tools := fixture.MoveTool(fixture.Constant[fixture.MoveArgs]("")).With(runtime.Exact())
	log := logOf(tools.With(runtime.MCP), "move", `{"ref":"r","tenant":"tt","depot":"north","open":"plain words"}`)
	for want, log := range map[int]string{0: log, 1: strings.Replace(log, `,"tool_target":"mcp"`, "", 1)} {
		report, err := runtimetest.Replay(t.Context(), tools, strings.NewReader(log))
		if err != nil || report.Refused != want {
			t.Errorf("got %v, %v; want %d refused of %s", report, err, want, log)
		}
	}
}

func TestReplayIsNoPassWithoutCalls(t *testing.T) {
	good := releasedRecord("gauge", `{"pier":"east"}`, "ok")
	for want, log := range map[string]io.Reader{
		"no call to replay (0": strings.NewReader(""),
		"1 refused then":       strings.NewReader(releasedRecord("gauge", `{}`, "invalid_args")),
		"UTF-16":               strings.NewReader("\xff\xfe{\x00"),
		"disk fault":           io.MultiReader(strings.NewReader(good), iotest.ErrReader(errors.New("disk fault"))),
	} {
		_, err := runtimetest.Replay(t.Context(), todaysTools(t, new(int)), log)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestReplayReport(t *testing.T) {
	log := strings.Repeat(releasedRecord("gauge", `{"pier":"east"}`, "ok"), 1200) + releasedRecord("gone", "{\n\x1b[2J\u202e}", "ok")
	report, err := runtimetest.Replay(t.Context(), todaysTools(t, new(int)), strings.NewReader(log))
	want := []string{
		"1 of 1,201 calls that were accepted are now refused",
		"  1 × gone: the set no longer has this tool, or the group that it was called in",
		`    line 1201: {\n\x1b[2J\u202e}`,
		"not replayed: 0 refused then, 0 redacted, 0 cut, 0 unreadable",
	}
	if err != nil || !reflect.DeepEqual(strings.Split(report.String(), "\n"), want) {
		t.Errorf("got %v, %v", report, err)
	}
}

func TestReplayKeepsABoundedNumberOfPlaces(t *testing.T) {
	var log strings.Builder
	for i := range 1100 {
		log.WriteString(releasedRecord(fmt.Sprint("gone", i), `{}`, "ok"))
	}
	report, err := runtimetest.Replay(t.Context(), &runtime.Toolset{}, strings.NewReader(log.String()))
	if err != nil || report.Refused != 1100 || len(report.Refusals) != 1000 {
		t.Errorf("got %d refused at %d places, %v", report.Refused, len(report.Refusals), err)
	}
}
