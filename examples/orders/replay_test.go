package orders_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

func TestLoggedCallsAreStillAccepted(t *testing.T) {
	log, err := os.Open("testdata/calls.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = log.Close() }()
	report, err := runtimetest.Replay(t.Context(), orders.NewShop().Tools(), log)
	if err != nil || report.Refused > 0 {
		t.Fatal(report, err)
	}
}

// This refund is from before RefundArgs.Validate asked for a reason, a change that no schema shows.
func Example_replay() {
	const log = `{"msg":"tool call","tool":"refund_order","arguments":"{\"order_id\":\"o_1001\",\"cents\":3000}","outcome":"ok"}`
	report, err := runtimetest.Replay(context.Background(), orders.NewShop().Tools(), strings.NewReader(log))
	if err != nil {
		fmt.Println(err)
	}
	fmt.Println(report)
	// Output:
	// 1 of 1 calls that were accepted are now refused
	//   1 × refund_order: a refund of more than 2000 cents needs a reason
	//     line 1: {"order_id":"o_1001","cents":3000}
	// not replayed: 0 refused then, 0 redacted, 0 cut, 0 unreadable
}
