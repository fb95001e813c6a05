package runtime_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

// In these examples, package fixture stands for one of yours that toolgen has been run on.

func ExampleToolset_Call() {
	tools := fixture.Harbour{}.Tools()
	for _, arguments := range []string{`{"pier":"east"}`, `{"pier":"wset"}`} {
		fmt.Println(tools.Call(context.Background(), runtime.Call{ID: "1", Name: "tide", Arguments: arguments}).Text())
	}
	// Output:
	// {"pier":"east","id":0}
	// {"error":"invalid_args","message":"The tool did not run. Correct the arguments and call it again.","issues":[{"path":"pier","message":"must be one of \"east\", \"west\", \"north\", got \"wset\"; did you mean \"west\"?"}]}
}

func ExampleToolset_CallAll() {
	for _, result := range (fixture.Harbour{}).Tools().CallAll(context.Background(), []runtime.Call{
		{ID: "a", Name: "list_piers"},
		{ID: "b", Name: "tide", Arguments: `{"pier":"east","why":"missing"}`},
	}) {
		fmt.Println(result.Call.ID, result.Text())
	}
	// Output:
	// a ["east","west"]
	// b {"error":"not_found","message":"No such gauge."}
}

func ExampleToolset_Parse() {
	args, err := fixture.Harbour{}.Tools().Parse(runtime.Call{Name: "tide", Arguments: `{"pier":"WEST","id":"7"}`})
	fmt.Printf("%+v %v\n", args, err)
	// Output: &{Why: Pier:west ID:7} <nil>
}

func ExampleApprover() {
	tools := fixture.EraseTool(func(context.Context, fixture.EraseArgs) (string, error) { return "erased", nil })
	tools = tools.With(runtime.Approver(func(_ context.Context, req runtime.Request) (runtime.Decision, error) {
		if args, ok := req.Args.(*fixture.EraseArgs); ok && args.Customer == "test" {
			return runtime.Allow, nil
		}
		return runtime.Defer, nil
	}))
	fmt.Println(tools.Call(context.Background(), runtime.Call{Name: "erase", Arguments: `{"customer":"test"}`}).Text())
	fmt.Println(tools.Call(context.Background(), runtime.Call{Name: "erase", Arguments: `{"customer":"c_1"}`}).Code())
	// Output:
	// erased
	// approval_pending
}

func ExampleNew() {
	ping, err := runtime.New(runtime.Spec{Name: "ping", Parameters: json.RawMessage(`{"type":"object"}`)},
		func(context.Context, json.RawMessage) (any, error) { return "pong", nil })
	if err != nil {
		log.Fatal(err)
	}
	tools, err := runtime.Merge(fixture.Harbour{}.Tools().Named("tide"), ping)
	if err != nil {
		log.Fatal(err)
	}
	for _, spec := range tools.Specs() {
		fmt.Println(spec.Name, spec.Strict)
	}
	// Output:
	// tide true
	// ping false
}

func ExampleLoop_Run() {
	model := runtimetest.NewModel(runtimetest.Call("list_piers", "{}"), runtimetest.Say("There are two."))
	reply, err := runtime.Loop{Tools: fixture.Harbour{}.Tools()}.Run(context.Background(), model)
	fmt.Println(model.Results()[0].Text(), reply.Text, err)
	// Output: ["east","west"] There are two. <nil>
}

func ExampleOutput_Parse() {
	verdict, err := fixture.VerdictOutput().Parse(`{"why":"it works","approve":true}`)
	fmt.Printf("%+v %v\n", verdict, err)
	// Output: {Why:it works Approve:true} <nil>
}
