package runtime_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math/rand/v2"
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

// Every planted value holds these digits, which no way of quoting changes.
const planted = "73914628"

// In these members, TEXT stands for a planted string and NUMBER for a planted number.
var (
	// The model is not told these values again either.
	secretMembers = []string{
		`"token":"okTEXT"`, `"token":"TEXT"`, `"token":"panicTEXT"`, `"token":NUMBER`,
		`"keys":{"TEXT":NUMBER}`, `"keys":{"TEXT":"NUMBER"}`, `"keys":{"TEXT":"TEXT"}`, `"keys":[{"key":"a","TEXT":1}]`,
		`"hidden":{"TEXT":[NUMBER]}`, `"hidden":"TEXT"`, `"hidden":{"TEXT":1,"TEXT":2}`,
		`"badges":[{"code":"TEXT","pin":NUMBER}]`, `"badges":[{"code":"TEXT","pin":"NUMBER","mood":"CALM"}]`,
		`"badges":[{"code":"TEXT","pin":NUMBER,"mood":"cross"}]`, `"badges":[{"mood":"panic","code":"TEXT","pin":NUMBER}]`,
		`"badges":[{"code":"a"},{"code":"b"},{"code":"TEXT"}]`, `"badges":[{"Code":"TEXT"}]`, `"badges":{"code":"TEXT"}`, `"password":"TEXT"`,
	}
	misplacedMembers = []string{
		`"port":"TEXT"`, `"port":NUMBER`, `"port":NUMBER.5`, `"mode":"TEXT"`, `"email":"TEXT"`, `"slug":"TEXT"`, `"slug":NUMBER`,
		`"name":"TEXT"`, `"TEXT":1`, `"other":"TEXT"`, `"counts":{"TEXT":["x"]}`, `"counts":{"TEXT":[],"TEXT":[]}`,
		`"counts":"{\"NUMBER\":[\"1\"]}"`, `"extra":"TEXT"`, `"extra":"{TEXT"`, `"extra":{"TEXT":1e999}`,
		`"layer":{"type":"TEXT"}`, `"layer":{"type":"Wrap","TEXT":1}`, `"port":TEXT`,
	}
)

func jsonString(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// vault returns its tools, and a buffer of all that they log and tell observers.
func vault() (*runtime.Toolset, *bytes.Buffer) {
	return vaultWith(fixture.UnlockTool(fixture.Constant[fixture.UnlockArgs]("open")))
}

func vaultWith(unlock *runtime.Toolset) (*runtime.Toolset, *bytes.Buffer) {
	var seen bytes.Buffer
	observer := runtime.Observer(func(ctx context.Context, _ runtime.Call) (context.Context, func(runtime.Record)) {
		return ctx, func(r runtime.Record) {
			fmt.Fprintln(&seen, r.Arguments, r.Result.Err, r.Result.Text(), r.Result.Repairs, r.Result.Value)
		}
	})
	tools, err := runtime.Merge(
		unlock, fixture.KnockTool(fixture.Constant[fixture.KnockArgs]("who")))
	if err != nil {
		panic(err)
	}
	withoutTimes := &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey || a.Key == "latency" {
			return slog.Attr{}
		}
		return a
	}}
	return tools.With(observer, runtime.Logger(slog.New(slog.NewJSONHandler(&seen, withoutTimes)))), &seen
}

func TestPlantedSecretsReachNoLogOrRecord(t *testing.T) {
	tools, seen := vault()
	plantSecrets(t, tools, seen, secretMembers, misplacedMembers)
}

func plantSecrets(t *testing.T, tools *runtime.Toolset, seen *bytes.Buffer, secretMembers, misplacedMembers []string) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	outcomes := map[runtime.Code]int{}
	for range 4000 {
		members := []string{`"password":"TEXT"`, pick(secretMembers...)}
		misplaced := random.IntN(2) == 0
		if misplaced {
			members[1] = pick(misplacedMembers...)
		}
		random.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
		value := pick("", "a&", "<b>", `\"`, `\\`, "é名", `\u00e9`, `\n`) + planted + pick("x", "&c", `'\"`)
		text := strings.NewReplacer("TEXT", value, "NUMBER", planted).Replace("{" + strings.Join(members, ",") + "}")
		text = pick(text, text, text, jsonString(text), text[:random.IntN(len(text))], text+text)
		name := pick("unlock", "functions.unlock", "vault", "vault", "unlok")
		if name == "vault" {
			action := pick("unlock", "unlock", "knock", "open")
			text = pick(`{"request":{"action":"`+action+`","arguments":`+text+`}}`, `{"request":{"arguments":`+text+`,"action":"`+action+`"}}`)
		}
		if random.IntN(8) == 0 {
			text = "```json\n" + text + "\n```"
		}
		seen.Reset()
		result := tools.Call(t.Context(), runtime.Call{Name: name, Arguments: text})
		outcomes[result.Code()]++
		if seen.Len() == 0 || strings.Contains(seen.String(), planted) {
			t.Fatalf("%s %s\n%s", name, text, seen)
		}
		if !misplaced && strings.Contains(result.Text(), planted) {
			t.Fatalf("%s %s\nthe model read %s", name, text, result.Text())
		}
	}
	for _, code := range []runtime.Code{"", runtime.CodeInvalidArgs, runtime.CodeInternal, runtime.CodeUnknownTool} {
		if outcomes[code] < 10 {
			t.Errorf("only %d calls ended with %q", outcomes[code], code)
		}
	}
}

func TestTheModelIsToldWhatTheLogIsNot(t *testing.T) {
	tools, seen := vault()
	const arguments = `{"password":"x","port":"tulip9","pasword":1,"badges":[{"code":"rose7","mood":"cross"}]}`
	text := tools.Call(t.Context(), runtime.Call{Name: "unlock", Arguments: arguments}).Text()
	contains(t, text, "tulip9", "pasword", "bad badge [redacted]")
	contains(t, seen.String(), "port: must be an integer;", `["*"]: unknown key; did you mean "password"?`, "badges[0]: is not valid")
	contains(t, seen.String(), fmt.Sprintf(`"result_bytes":%d`, len(text)))
}

func TestAHookIsNotQuotedWhenSecretsAreTooManyToRemove(t *testing.T) {
	tools, _ := vault()
	arguments := `{"password":"` + strings.Repeat("p", 20_000) + `","badges":[{"code":"rose7","mood":"cross"}]}`
	text := tools.Call(t.Context(), runtime.Call{Name: "unlock", Arguments: arguments}).Text()
	contains(t, text, `"is not valid"`)
	lacks(t, text, "rose7")
}

type failingWriter func()

func (w failingWriter) Write([]byte) (int, error) {
	w()
	return 0, nil
}

func TestAFailingLogHandlerOrObserverCostsNothing(t *testing.T) {
	for _, fail := range []func(){func() { panic("bomb") }, goruntime.Goexit} {
		logger := runtime.Logger(slog.New(slog.NewTextHandler(failingWriter(fail), nil)))
		observer := runtime.Observer(func(ctx context.Context, _ runtime.Call) (context.Context, func(runtime.Record)) {
			return ctx, func(runtime.Record) { fail() }
		})
		tools := fixture.KnockTool(fixture.Constant[fixture.KnockArgs]("who")).With(logger, observer)
		knock := runtime.Call{Name: "knock", Arguments: `{"times":1}`}
		equal(t, tools.Call(t.Context(), knock).Text(), "who")
		equal(t, tools.CallAll(t.Context(), []runtime.Call{knock})[0].Text(), "who")
	}
}
