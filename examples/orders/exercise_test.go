package orders_test

import (
	"testing"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

// search_orders runs because it is readonly. This shop is in memory, so refunds are safe too.
func TestNoValidCallBreaksATool(t *testing.T) {
	runtimetest.Exercise(t, orders.NewShop().Tools(), "refund_order")
}
