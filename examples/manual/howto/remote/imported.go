package remote

import (
	"context"
	"encoding/json"
	"fmt"
)

// Imported offers tools that run elsewhere. To run one here, replace its method's body.
type Imported struct {
	// Forward gets the tool's original name, and validated arguments in the original schema's form.
	Forward func(ctx context.Context, name string, arguments json.RawMessage) (any, error)
}

func (im *Imported) forward(ctx context.Context, name string, args any) (any, error) {
	if im.Forward == nil {
		return nil, fmt.Errorf("cannot call %s: Imported.Forward is nil", name)
	}
	arguments, err := json.Marshal(args)
	if err != nil {
		return nil, fmt.Errorf("encoding the arguments of %s: %w", name, err)
	}
	return im.Forward(ctx, name, arguments)
}

// RefundOrder pays back part or all of an order's price, and returns the order.
//
//toolgen:tool name=refund_order destructive idempotent
func (im *Imported) RefundOrder(ctx context.Context, args RefundOrderArgs) (any, error) {
	return im.forward(ctx, "refund_order", args)
}

// RefundOrderArgs describes a refund.
type RefundOrderArgs struct {
	// The amount to pay back, in cents.
	Cents int64 `json:"cents" jsonschema:"minimum=1"`
	// Order ID, such as o_1001.
	OrderID string `json:"order_id" jsonschema:"pattern=^o_[0-9]{1\\,9}$"`
	// Why the customer is owed it. Needed for more than 2000 cents.
	Reason *string `json:"reason,omitempty" jsonschema:"maxLength=200"`
}

// SearchOrders searches one customer's orders. Use it for delivery status. Not for stock levels.
//
//toolgen:tool name=search_orders destructive=false readonly
func (im *Imported) SearchOrders(ctx context.Context, args SearchOrdersArgs) (any, error) {
	return im.forward(ctx, "search_orders", args)
}

// SearchOrdersArgs selects orders.
type SearchOrdersArgs struct {
	// Customer ID, such as c_88213.
	CustomerID string `json:"customer_id" jsonschema:"pattern=^c_[0-9]{1\\,9}$"`
	// The most orders to return.
	Limit int64 `json:"limit" jsonschema:"maximum=20,minimum=1,default=5"`
	// Only orders with this status.
	// - packing: Still in the warehouse.
	// - shipped: With the carrier.
	// - delivered: Signed for.
	Status *Status `json:"status,omitempty"`
}

// Status is where an order is.
type Status string

// An order goes through these in turn.
const (
	StatusPacking   Status = "packing"
	StatusShipped   Status = "shipped"
	StatusDelivered Status = "delivered"
)
