package runtime_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

type change = runtime.Refinement

func echoing[A any](_ context.Context, args A) (A, error) { return args, nil }

func stock(t *testing.T) *runtime.Toolset {
	t.Helper()
	return merge(t, fixture.MoveTool(echoing[fixture.MoveArgs]), fixture.SendTool(echoing[fixture.SendArgs]))
}

func refined(t *testing.T, tools *runtime.Toolset, tool, path string, r change) *runtime.Toolset {
	t.Helper()
	tools, err := tools.Refine(tool, path, r)
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

// move makes a call whose once-only key is new.
func move(t *testing.T, tools *runtime.Toolset, members string) string {
	t.Helper()
	ctx := runtime.WithScope(t.Context(), fmt.Sprint(time.Now().UnixNano(), members))
	return tools.Call(ctx, runtime.Call{Name: "move", Arguments: `{"ref":"r",` + members + `}`}).Text()
}

var targets = []runtime.Target{runtime.OpenAI, runtime.Anthropic, runtime.Gemini, runtime.MCP}

func schemaAt(t *testing.T, tools *runtime.Toolset, target runtime.Target, index int, path string) string {
	t.Helper()
	specs, err := tools.SpecsFor(target)
	equal(t, err, nil)
	equal(t, json.Valid(specs[index].Parameters), true)
	return fixture.At(specs[index].Parameters, path)
}

func TestANarrowedStringActsAsAnEnum(t *testing.T) {
	base := stock(t)
	tools := refined(t, base, "move", "lines[].store", change{Enum: []string{"Oslo", "Bergen", "Oslo"}})
	tools = refined(t, tools, "move", "note", change{Enum: []string{"urgent"}})
	for _, target := range targets {
		contains(t, schemaAt(t, tools, target, 0, "properties.lines"), `"enum":["Oslo","Bergen"]`)
		lacks(t, schemaAt(t, tools, target, 0, "properties.extra"), "Oslo")
		lacks(t, schemaAt(t, base, target, 0, "properties"), "Oslo")
	}
	const start = `"tenant":"t1","depot":"north",`
	contains(t, move(t, tools, start+`"lines":[{"store":"oslo","count":1}],"note":"","extra":{"store":"Paris","count":1}`),
		`"store":"Oslo"`, `"note":null`, "Paris")
	contains(t, move(t, tools, start+`"lines":[{"store":"Oslo","count":1},{"store":"Bergn","count":1}]`),
		`"path":"lines[1].store"`, `must be one of \"Oslo\", \"Bergen\", got \"Bergn\"; did you mean \"Bergen\"?`)
	contains(t, move(t, tools, start+`"lines":"[{\"store\":\"Paris\",\"count\":1}]"`), "invalid_args")
	contains(t, move(t, base, start+`"lines":[{"store":"Paris","count":1}]`), `"store":"Paris"`)
}

func TestAMapIsNarrowedInBothItsForms(t *testing.T) {
	tools := refined(t, stock(t), "move", "by_name[].key", change{Enum: []string{"bolt"}})
	tools = refined(t, tools, "move", "by_name[].value.store", change{Value: "Oslo"})
	for _, target := range targets {
		contains(t, schemaAt(t, tools, target, 0, "properties.by_name"), "bolt")
		lacks(t, schemaAt(t, tools, target, 0, "properties.by_name"), "store")
	}
	for _, form := range []string{`{"%s":{"count":1}}`, `[{"key":"%s","value":{"count":1}}]`} {
		const start = `"tenant":"t1","depot":"north","by_name":`
		contains(t, move(t, tools, start+fmt.Sprintf(form, "bolt")), `"bolt":{"store":"Oslo","count":1}`)
		contains(t, move(t, tools, start+fmt.Sprintf(form, "nut")), `must be one of \"bolt\"`)
	}
}

func TestDescriptionsKeepTheirRules(t *testing.T) {
	const text = "Say \"how\" <many>\n,\"type\":\"x\""
	tools := refined(t, stock(t), "move", "limit", change{Description: text})
	tools = refined(t, tools, "move", "depot", change{Enum: []string{"north", "other"}})
	tools = refined(t, tools, "move", "depot", change{Description: "Yours."})
	tools = refined(t, tools, "move", "tenant", change{Enum: []string{`a"b`, "cd", "ef"}})
	tools = refined(t, tools, "move", "tenant", change{Enum: []string{`a"b`, "cd"}, Description: "Who."})
	tools = refined(t, tools, "move", "", change{Description: "Moves today's stock."})
	description := func(target runtime.Target, name string) (text string) {
		equal(t, json.Unmarshal([]byte(schemaAt(t, tools, target, 0, "properties."+name+".description")), &text), nil)
		return text
	}
	equal(t, description(runtime.Anthropic, "limit"), text+"\nAt most 9.")
	equal(t, description(runtime.MCP, "limit"), text)
	equal(t, description(runtime.OpenAI, "depot"), "Yours.\n- north: Near the airport.\n- other: Rented for a season.")
	equal(t, description(runtime.OpenAI, "tenant"), "Who.\nOne of: \"a\\\"b\", \"cd\".")
	equal(t, schemaAt(t, tools, runtime.OpenAI, 0, "properties.tenant.enum"), "")
	equal(t, schemaAt(t, tools, runtime.MCP, 0, "properties.tenant.enum"), `["a\"b","cd"]`)
	equal(t, tools.Specs()[0].Description, "Moves today's stock.")
	equal(t, names(tools.Relevant("today", 1)), "move")
}

func TestAHiddenParameterIsFilledAndCannotBeSent(t *testing.T) {
	tools := refined(t, stock(t), "move", "tenant", change{Value: "acme"})
	tools = refined(t, tools, "move", "wait", change{Value: 1500 * time.Nanosecond})
	for _, target := range targets {
		specs, _ := tools.SpecsFor(target)
		lacks(t, string(specs[0].Parameters), "tenant", "wait")
	}
	contains(t, move(t, tools, `"depot":"north"`), `"tenant":"acme"`, `"wait":1500`)
	for _, sent := range []string{`"tenant":"acme"`, `"tenant":null`, `"\u0074enant":"x"`} {
		contains(t, move(t, tools, sent+`,"depot":"north"`), `"path":"tenant"`, "unknown key")
	}
	lacks(t, move(t, tools, `"tenantt":"x","zz":1,"depot":"north"`), `\"tenant\"`, "acme")
	contains(t, move(t, refined(t, stock(t), "move", "tenant", change{Value: "closed"}), `"depot":"north"`), "the account is closed")
	contains(t, fmt.Sprint(tools.Partial("move").Add(`{"ref":"r","tenant":"x","depot":"north"}`)), "acme")
}

func TestTenantsDoNotShareOnceOnlyRecords(t *testing.T) {
	ctx := runtime.WithScope(t.Context(), fmt.Sprint(time.Now().UnixNano()))
	for i, tenant := range []string{"acme", "zenith", "acme"} {
		result := refined(t, stock(t), "move", "tenant", change{Value: tenant}).
			Call(ctx, runtime.Call{Name: "move", Arguments: `{"ref":"r","depot":"north"}`})
		contains(t, result.Text(), tenant)
		equal(t, result.Replayed, i == 2)
	}
}

func TestRefiningAUnionInAGroup(t *testing.T) {
	tools := refined(t, stock(t), "send", "by.from", change{Enum: []string{"Oslo"}})
	tools = refined(t, tools, "send", "by.berth", change{Value: "b7"})
	tools = refined(t, tools, "stock", "", change{Description: "Your stock."})
	equal(t, tools.Specs()[1].Description, "Your stock.")
	for _, target := range targets {
		schema := schemaAt(t, tools, target, 1, "properties")
		equal(t, strings.Count(schema, `"enum":["Oslo"]`), 2)
		lacks(t, schema, "berth")
	}
	send := func(by string) string {
		return call(t, tools, "stock", `{"request":{"action":"send","arguments":{"by":`+by+`}}}`).Text()
	}
	equal(t, send(`{"from":"Oslo","type":"boat"}`), `{"by":{"from":"Oslo","berth":"b7"}}`)
	contains(t, send(`{"type":"van","from":"Rome"}`), "request.arguments.by.from", "must be one of")
	contains(t, call(t, tools, "send", `{"by":{"type":"boat","from":"Oslo","berth":"b1"}}`).Text(), "unknown key")
}

func TestRefiningOneLevelOfARecursiveOutput(t *testing.T) {
	draft, err := fixture.DraftOutput().Refine("layers[].inner.text", change{Enum: []string{"core"}})
	equal(t, err, nil)
	spec, _ := draft.SpecFor(runtime.MCP)
	equal(t, strings.Count(string(spec.Parameters), `["core"]`), 1)
	_, err = draft.Parse(`{"layers":[{"type":"wrap","text":"any","inner":{"type":"wrap","text":"core","inner":{"type":"wrap","text":"any"}}}]}`)
	equal(t, err, nil)
	_, err = draft.Parse(`{"layers":[{"type":"wrap","inner":{"type":"wrap","text":"any"}}]}`)
	contains(t, fmt.Sprint(err), `layers[0].inner.text: must be one of "core"`)
}

func TestWhatCannotBeRefined(t *testing.T) {
	many := func(n int, prefix string) (members []string) {
		for i := range n {
			members = append(members, fmt.Sprint(prefix, i))
		}
		return members
	}
	tools := merge(t, stock(t), handWritten(t, runtime.Spec{Name: "raw"}))
	tools = refined(t, tools, "move", "extra.store", change{Enum: []string{"Oslo"}})
	tools = refined(t, tools, "move", "ref", change{Value: "r"})
	one := change{Enum: []string{"a"}}
	for _, test := range []struct {
		tool, path string
		change
		want string
	}{
		{"mov", "", change{Description: "x"}, `no such tool; it has ["move" "raw" "send"]`},
		{"move", "lines[].stor", one, `no parameter "stor" there; the parameters are ["store" "count"]`},
		{"move", "lines.store", one, `write "[]"`},
		{"move", "tenant[]", one, "no list or map"},
		{"move", "lines..store", one, "a path is written"},
		{"move", "", one, "needs the path"},
		{"move", "ref", change{Value: "again"}, `no parameter "ref"`},
		{"move", "tenant", change{Enum: []string{}}, "list is empty"},
		{"move", "tenant", change{}, "list is empty"},
		{"move", "tenant", change{Enum: []string{"ab"}, Value: "ab"}, "takes no Description or Enum"},
		{"move", "tenant", change{Enum: []string{"a\xff"}}, "not valid UTF-8"},
		{"move", "tenant", one, "at least 2 characters"},
		{"move", "tenant", change{Enum: many(1000, "t")}, "1004 enum values, and OpenAI takes 1000"},
		{"move", "tenant", change{Enum: many(300, strings.Repeat("t", 60))}, "characters in one long enum"},
		{"send", "by.from", change{Enum: many(499, "t")}, "1001 enum values"},
		{"move", "depot", change{Enum: []string{"north", "west"}}, `can only narrow, and "west"`},
		{"move", "extra.store", change{Enum: []string{"Bergen"}}, "can only narrow"},
		{"move", "extra.store", change{Value: "Bergen"}, "does not fit"},
		{"move", "unit", one, "lacks the parameter's default"},
		{"move", "limit", one, "only a string"},
		{"move", "lines", one, `end the path with "[]"`},
		{"move", "open", change{Enum: []string{"1"}}, "only text can be narrowed"},
		{"move", "limit", change{Value: "5"}, "must be an integer"},
		{"move", "limit", change{Value: 10}, "at most 9"},
		{"move", "note", change{Value: (*string)(nil)}, "got null"},
		{"move", "spare", change{Value: map[string]int{"count": 1}}, "spare.store is required"},
		{"move", "spare.store", change{Value: "Oslo"}, `a call without "spare" would leave the value empty`},
		{"move", "lines[]", change{Value: "x"}, "cannot be hidden"},
		{"move", "by_name[].key", change{Value: "x"}, "not hidden"},
		{"send", "by.type", change{Enum: []string{"van"}}, "tells a union's variants apart"},
		{"stock", "by.from", one, "name one of its actions"},
		{"raw", "x", one, "hand-written"},
	} {
		got, err := tools.Refine(test.tool, test.path, test.change)
		contains(t, fmt.Sprint(err), test.want)
		equal(t, got, nil)
	}
}

func TestAnUnrefinedVersionCannotBePinned(t *testing.T) {
	tools := merge(t, handWritten(t, runtime.Spec{Name: "raw"}), handWritten(t, runtime.Spec{Name: "raw", Version: "2"}))
	_, err := refined(t, tools, "raw", "", change{Description: "New."}).Pin("raw", "1")
	contains(t, fmt.Sprint(err), `are ["2"]`)
}
