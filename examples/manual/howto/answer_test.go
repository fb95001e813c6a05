package howto

import (
	"errors"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/generator/generatortest"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

func TestToolsAreCurrent(t *testing.T) { generatortest.Check(t) }

func TestAFaultyRulingIsSentBack(t *testing.T) {
	model := runtimetest.NewModel(
		runtimetest.Call("search_orders", `{"customer_id":"c_4410"}`),
		runtimetest.Say(`{"reason":"It broke.","remedy":"replace","cents":990}`),
		runtimetest.Say(`{"reason":"It broke.","remedy":"refund","cents":990}`),
	)
	ruling, err := Decide(t.Context(), orders.NewShop().Tools(), model)
	if err != nil || ruling.Remedy != "refund" {
		t.Fatal(ruling, err)
	}
	if said := model.Said(); len(said) != 1 || !strings.Contains(said[0], "cents must be 0 unless remedy is refund") {
		t.Errorf("the model was told %q", said)
	}
}

func TestThreeFaultyRulingsNeedAPerson(t *testing.T) {
	faulty := runtimetest.Say(`{"remedy":"apologize"}`)
	_, err := Decide(t.Context(), nil, runtimetest.NewModel(faulty, faulty, faulty))
	if !errors.Is(err, ErrNeedsPerson) {
		t.Fatal(err)
	}
}
