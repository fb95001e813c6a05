package howto

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

func TestTheModelIsToldOfALimit(t *testing.T) {
	model := runtimetest.NewModel(
		runtimetest.Call("search_orders", `{"customer_id":"c_4410","limit":50}`),
		runtimetest.Call("search_orders", `{"customer_id":"c_4410","limit":20}`),
		runtimetest.Say("Your order is being packed."),
	)
	_, err := runtime.Loop{Tools: orders.NewShop().Tools()}.Run(t.Context(), model)
	if err != nil {
		t.Fatal(err)
	}
	results := model.Results()
	if results[0].Code() != runtime.CodeInvalidArgs || !strings.Contains(results[1].Text(), "o_1003") {
		t.Errorf("the model read %s, and then %s", results[0].Text(), results[1].Text())
	}
}

func TestARefundCannotExceedThePrice(t *testing.T) {
	ctx := runtime.WithScope(t.Context(), rand.Text())
	call := runtime.Call{Name: "refund_order", Arguments: `{"order_id":"o_1003","cents":1000}`}
	result := orders.NewShop().Tools().Call(ctx, call)
	if result.Code() != "too_much" {
		t.Errorf("got %s", result.Text())
	}
}
