package orders_test

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

var tasks = []runtimetest.Task{
	{Prompt: "Where are the orders of c_4410?", Tool: "search_orders", Arguments: `{"customer_id":"c_4410"}`},
	{Prompt: "Are the stock levels of kettles low?"},
}

// eagerModel stands in for a provider's conversation. It searches, unless the description warns it off.
func eagerModel(prompt string) runtime.Conversation {
	decide := func(turn runtime.Turn, last []runtime.Result) (runtime.Reply, error) {
		description := turn.Tools.Named("search_orders").Specs()[0].Description
		if strings.Contains(prompt, "stock levels") && strings.Contains(description, "Not for stock levels") {
			return runtimetest.Say("I cannot see stock.")(turn, last)
		}
		return runtimetest.Call("search_orders", `{"customer_id":"c_4410"}`)(turn, last)
	}
	return runtimetest.NewModel(decide, runtimetest.Say("Done."))
}

func TestModelChoosesWell(t *testing.T) {
	card, err := runtimetest.Score(t.Context(), orders.NewShop().Tools(), tasks, eagerModel)
	if err != nil || card.Right < len(tasks) {
		t.Fatal(card, err)
	}
}

func TestScoreCatchesAWorseDescription(t *testing.T) {
	worse, err := orders.NewShop().Tools().Refine("search_orders", "", runtime.Refinement{Description: "Searches."})
	if err != nil {
		t.Fatal(err)
	}
	card, err := runtimetest.Score(t.Context(), worse, tasks, eagerModel)
	if err != nil || card.Wrong != 1 || card.Tasks[1].Unwanted != 1 {
		t.Fatal(card, err)
	}
}
