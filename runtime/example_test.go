package runtime_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

// Each example stands alone, so that it can be pasted and run. That is why its tools come from New, and not from generated code.

func ExampleNew() {
	spec := runtime.Spec{Name: "ping", Description: "Checks that the service is up.", Parameters: json.RawMessage(`{"type":"object"}`)}
	tools, err := runtime.New(spec, func(context.Context, json.RawMessage) (any, error) { return "pong", nil })
	if err != nil {
		log.Fatal(err)
	}
	for _, spec := range tools.Specs() {
		fmt.Println(spec.Name, spec.Strict)
	}
	// Output: ping false
}

// A failure is a result too, with a text for the model to read.
func ExampleToolset_Call() {
	// In your program, the set comes from the generated function Tools.
	spec := runtime.Spec{Name: "find_order", Parameters: json.RawMessage(`{"type":"object"}`)}
	tools, err := runtime.New(spec, func(context.Context, json.RawMessage) (any, error) {
		return nil, &runtime.Error{Code: runtime.CodeNotFound, Message: "There is no such order."}
	})
	if err != nil {
		log.Fatal(err)
	}

	result := tools.Call(context.Background(), runtime.Call{ID: "1", Name: "find_order", Arguments: `{"id":"o_7"}`})
	fmt.Println(result.Text())
	// Output: {"error":"not_found","message":"There is no such order."}
}

// Each call gets one result, in the order of the calls.
func ExampleToolset_CallAll() {
	// In your program, the set comes from the generated function Tools.
	spec := runtime.Spec{Name: "ping", Parameters: json.RawMessage(`{"type":"object"}`)}
	tools, err := runtime.New(spec, func(context.Context, json.RawMessage) (any, error) { return "pong", nil })
	if err != nil {
		log.Fatal(err)
	}

	calls := []runtime.Call{{ID: "a", Name: "ping"}, {ID: "b", Name: "reboot"}}
	for _, result := range tools.CallAll(context.Background(), calls) {
		if result.Code() != "" {
			fmt.Println(result.Call.ID, "failed:", result.Code())
			continue
		}
		fmt.Println(result.Call.ID, result.Text())
	}
	// Output:
	// a pong
	// b failed: unknown_tool
}

func ExampleApprover() {
	// In your program, the tool has the directive "//toolgen:tool approve".
	spec := runtime.Spec{Name: "erase", Approve: true, Parameters: json.RawMessage(`{"type":"object"}`)}
	tools, err := runtime.New(spec, func(context.Context, json.RawMessage) (any, error) { return "erased", nil })
	if err != nil {
		log.Fatal(err)
	}

	type adminKey struct{}
	tools = tools.With(runtime.Approver(func(ctx context.Context, _ runtime.Request) (runtime.Decision, error) {
		if ctx.Value(adminKey{}) == true {
			return runtime.Allow, nil
		}
		return runtime.Defer, nil
	}))
	asAdmin := context.WithValue(context.Background(), adminKey{}, true)
	fmt.Println(tools.Call(asAdmin, runtime.Call{Name: "erase"}).Text())
	fmt.Println(tools.Call(context.Background(), runtime.Call{Name: "erase"}).Code())
	// Output:
	// erased
	// approval_pending
}

func ExampleLoop_Run() {
	// In your program, the set comes from the generated function Tools, and the conversation from an adapter.
	spec := runtime.Spec{Name: "ping", Parameters: json.RawMessage(`{"type":"object"}`)}
	tools, err := runtime.New(spec, func(context.Context, json.RawMessage) (any, error) { return "pong", nil })
	if err != nil {
		log.Fatal(err)
	}
	conv := runtimetest.NewModel(runtimetest.Call("ping", "{}"), runtimetest.Say("The service is up."))

	reply, err := runtime.Loop{Tools: tools}.Run(context.Background(), conv)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(conv.Results()[0].Text())
	fmt.Println(reply.Text)
	// Output:
	// pong
	// The service is up.
}

// With OnEvent set, the text arrives in pieces while the model writes it.
func ExampleLoop_onEvent() {
	conv := runtimetest.NewModel(runtimetest.Say("Hello there."))
	loop := runtime.Loop{OnEvent: func(e runtime.Event) {
		if e.Kind == runtime.EventText {
			fmt.Printf("[%s]", e.Text)
		}
	}}
	if _, err := loop.Run(context.Background(), conv); err != nil {
		log.Fatal(err)
	}
	// Output: [Hell][o th][ere.]
}

// A saved conversation can be loaded into a new one, in any process.
func ExampleSave() {
	conv := runtimetest.NewModel(runtimetest.Say("Your order has shipped."))
	reply, err := runtime.Loop{}.Run(context.Background(), conv)
	if err != nil {
		log.Fatal(err)
	}
	saved, err := runtime.Save(conv, reply)
	if err != nil {
		log.Fatal(err)
	}

	later := runtimetest.NewModel()
	loaded, err := runtime.Load(later, saved)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Text)
	// Output: Your order has shipped.
}
