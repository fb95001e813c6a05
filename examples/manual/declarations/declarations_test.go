package declarations_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/toolgen/toolgen/examples/manual/declarations"
	"github.com/toolgen/toolgen/generator/generatortest"
	"github.com/toolgen/toolgen/runtime"
)

func TestToolsAreCurrent(t *testing.T) { generatortest.Check(t) }

func unused[Args any](context.Context, Args) (string, error) { return "", nil }

func ExampleTools() {
	for _, call := range []runtime.Call{
		{Name: "get_forecast", Arguments: `{"city":"Lisbon","days":null}`},
		{Name: "get_user", Arguments: `{"user_id":"u_17","include_deleted":true}`},
	} {
		fmt.Println(declarations.Tools().Call(context.Background(), call).Text())
	}
	// Output:
	// 3 days of sun in Lisbon
	// u_17 is Ada, who has left
}

func ExampleManualTools() {
	tools := declarations.ManualTools("Press the red button.")
	fmt.Println(tools.Call(context.Background(), runtime.Call{Name: "search", Arguments: `{"query":"red"}`}).Text())
	// Output: true
}

func ExampleSignTool() {
	args, err := declarations.SignTool(unused[declarations.SignArgs]).Parse(runtime.Call{
		Name: "create_sign",
		Arguments: `{"finish":"MATTE","urgency":"high","shape":{"kind":"box","side":40},
			"budget":"9.50","hosts":"example.com","copies":2}`,
	})
	fmt.Printf("%+v %v\n", args, err)
	// Output: &{Finish:matte Urgency:high Shape:{Side:40} Budget:{cents:950} Hosts:[example.com] Copies:{Value:2 Set:true}} <nil>
}

func ExampleVerdictOutput() {
	verdict, err := declarations.VerdictOutput().Parse(`{"reason":"It works.","approve":true}`)
	fmt.Printf("%+v %v\n", verdict, err)
	// Output: {Reason:It works. Approve:true} <nil>
}
