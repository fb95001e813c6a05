// Package orders is a small shop's support desk, as tools for a model.
//
//toolgen:package targets=anthropic,gemini,mcp
package orders

//go:generate go tool toolgen

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/toolgen/toolgen/runtime"
)

// Status is where an order is.
type Status string

// An order goes through these in turn.
const (
	Packing   Status = "packing"   // Still in the warehouse.
	Shipped   Status = "shipped"   // With the carrier.
	Delivered Status = "delivered" // Signed for.
)

// Order is one purchase.
type Order struct {
	ID       string `json:"id"`
	Customer string `json:"customer_id"`
	Status   Status `json:"status"`
	// Cents is the price, less any refunds.
	Cents int `json:"cents"`
}

// Shop keeps orders in memory.
type Shop struct {
	mu     sync.Mutex
	orders []Order
}

// NewShop returns a shop with a few made-up orders.
func NewShop() *Shop {
	return &Shop{orders: []Order{
		{"o_1001", "c_88213", Delivered, 4200},
		{"o_1002", "c_88213", Shipped, 1850},
		{"o_1003", "c_4410", Packing, 990},
	}}
}

// SearchArgs selects orders.
type SearchArgs struct {
	// Customer ID, such as c_88213.
	Customer string `json:"customer_id" jsonschema:"pattern=^c_[0-9]{1,9}$"`
	// Only orders with this status.
	Status *Status `json:"status"`
	// The most orders to return.
	Limit int `json:"limit" jsonschema:"minimum=1,maximum=20,default=5"`
}

// SearchOrders searches one customer's orders. Use it for delivery status. Not for stock levels.
//
//toolgen:tool readonly timeout=5s
func (s *Shop) SearchOrders(_ context.Context, args SearchArgs) ([]Order, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := []Order{}
	for _, order := range s.orders {
		if order.Customer == args.Customer && (args.Status == nil || order.Status == *args.Status) && len(found) < args.Limit {
			found = append(found, order)
		}
	}
	return found, nil
}

// RefundArgs describes a refund.
type RefundArgs struct {
	// Order ID, such as o_1001.
	Order string `json:"order_id" jsonschema:"pattern=^o_[0-9]{1,9}$"`
	// The amount to pay back, in cents.
	Cents int `json:"cents" jsonschema:"minimum=1"`
	// Why the customer is owed it. Needed for more than 2000 cents.
	Reason string `json:"reason,omitempty" jsonschema:"maxLength=200"`
}

// Validate holds the rule that spans two fields.
func (a RefundArgs) Validate() error {
	if a.Cents > 2000 && a.Reason == "" {
		return errors.New("a refund of more than 2000 cents needs a reason")
	}
	return nil
}

// RefundOrder pays back part or all of an order's price, and returns the order.
//
//toolgen:tool destructive once
func (s *Shop) RefundOrder(_ context.Context, args RefundArgs) (Order, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.orders, func(order Order) bool { return order.ID == args.Order })
	if i < 0 {
		return Order{}, &runtime.Error{Code: runtime.CodeNotFound, Message: "There is no such order. Find its ID with search_orders."}
	}
	if left := s.orders[i].Cents; args.Cents > left {
		return Order{}, &runtime.Error{Code: "too_much", Message: fmt.Sprintf("At most %d cents can be refunded.", left)}
	}
	s.orders[i].Cents -= args.Cents
	return s.orders[i], nil
}
