package orders_test

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/generator/generatortest"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

func TestToolsAreCurrent(t *testing.T) { generatortest.Check(t) }

// These tests show how to try tools and a loop with a scripted model.
func TestSupportDesk(t *testing.T) {
	const refund = `{"order_id":"o_1001","cents":200}`
	search := runtimetest.Call("search_orders", `{"customer_id":"c_4410"}`)
	answer := runtimetest.Say("Done.")
	for name, test := range map[string]struct {
		script []runtimetest.Step
		// results holds a part of each result that the model should get.
		results []string
		stop    runtime.Stop
	}{
		"success": {[]runtimetest.Step{search, answer}, []string{"o_1003"}, runtime.StopDone},
		"a tool error, and recovery": {
			[]runtimetest.Step{runtimetest.Call("refund_order", `{"order_id":"o_9","cents":200}`), runtimetest.Call("refund_order", refund), answer},
			[]string{"not_found", `"cents":4000`}, runtime.StopDone,
		},
		"invalid arguments": {
			[]runtimetest.Step{runtimetest.Call("refund_order", `{"order_id":"o_1001","cents":3000}`), answer},
			[]string{"needs a reason"}, runtime.StopDone,
		},
		"parallel calls refund once": {
			[]runtimetest.Step{
				runtimetest.Calls(runtime.Call{Name: "refund_order", Arguments: refund}, runtime.Call{Name: "refund_order", Arguments: refund}),
				answer,
			},
			[]string{`"cents":4000`, `"cents":4000`}, runtime.StopDone,
		},
		"the turn limit": {[]runtimetest.Step{search, search, search, answer}, []string{"o_1003", "o_1003", "o_1003"}, runtime.StopTurnLimit},
	} {
		t.Run(name, func(t *testing.T) {
			model := runtimetest.NewModel(test.script...)
			ctx := runtime.WithScope(t.Context(), rand.Text())
			reply, err := runtime.Loop{Tools: orders.NewShop().Tools(), MaxTurns: 3}.Run(ctx, model)
			if err != nil || reply.Stop != test.stop || len(model.Results()) != len(test.results) {
				t.Fatalf("%+v, %v", reply, err)
			}
			for i, result := range model.Results() {
				if !strings.Contains(result.Text(), test.results[i]) {
					t.Errorf("result %d is %s", i, result.Text())
				}
			}
		})
	}
}
