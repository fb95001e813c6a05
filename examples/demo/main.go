// Demo makes one good call and one with several faults. It needs no key and no network.
package main

import (
	"context"
	"fmt"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/runtime"
)

func main() {
	tools := orders.NewShop().Tools()
	for _, arguments := range []string{
		`{"customer_id":"c_88213","status":"shipped","limit":null}`,
		`{"customerId":"c_88213","status":"shipping","limit":50}`,
	} {
		result := tools.Call(context.Background(), runtime.Call{ID: "1", Name: "search_orders", Arguments: arguments})
		fmt.Printf("\ncall:   search_orders %s\nresult: %s\n", arguments, result.Text())
	}
}
