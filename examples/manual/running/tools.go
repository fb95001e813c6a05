// Package running holds the code that the manual's reference on running tools quotes.
//
//toolgen:package targets=anthropic,gemini,mcp
package running

//go:generate go tool toolgen

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// Shop has the tools that the examples call.
type Shop struct {
	// Pay stands for a bank.
	Pay func(ctx context.Context, cents int) error
}

// The ways in which Pay fails.
var (
	ErrBusy    = errors.New("the bank is busy")
	ErrNoReply = errors.New("the bank did not reply")
)

// RefundArgs describes a refund.
type RefundArgs struct {
	// The amount to pay back, in cents.
	Cents int `json:"cents" jsonschema:"minimum=1"`
}

// Refund pays money back to the customer.
//
//toolgen:tool approve once
func (s *Shop) Refund(ctx context.Context, args RefundArgs) (string, error) {
	err := s.Pay(ctx, args.Cents)
	if errors.Is(err, ErrBusy) {
		return "", &runtime.Error{Code: runtime.CodeRateLimited, Message: "Try again soon.", RetryAfter: 30 * time.Second, Cause: err}
	}
	if errors.Is(err, ErrNoReply) {
		return "", fmt.Errorf("%w: %w", runtime.ErrOutcomeUnknown, err)
	}
	return "Refunded.", err
}

// OrderArgs describes an order for stock.
type OrderArgs struct {
	Tenant string `json:"tenant" jsonschema:"serverOnly"`
	// What to order.
	Lines []Line `json:"lines"`
}

// Line is one store's part of an order.
type Line struct {
	// The store to deliver to.
	Store string `json:"store"`
	// How many boxes it needs.
	Boxes int `json:"boxes" jsonschema:"minimum=1"`
}

// OrderStock orders boxes for the user's stores.
//
//toolgen:tool
func (*Shop) OrderStock(args OrderArgs) string {
	return fmt.Sprintf("Ordered for %s: %v", args.Tenant, args.Lines)
}

// SaveReport saves today's sales report, and ends the conversation.
//
//toolgen:tool
func (*Shop) SaveReport(ctx context.Context) string {
	runtime.Progress(ctx, 1, 2, "Writing the file")
	runtime.Attach(ctx, "+ one line")
	runtime.EndRun(ctx)
	return "Saved."
}

// Verdict is a decision on a complaint.
//
//toolgen:output
type Verdict struct {
	// The reason for the decision.
	Why string `json:"why"`
	// Whether the complaint is upheld.
	Upheld bool `json:"upheld"`
}

// Imported has the shape of what toolgen import writes.
type Imported struct {
	Forward func(ctx context.Context, name string, arguments json.RawMessage) (any, error)
}

// ListStores lists the stores that another server knows.
//
//toolgen:tool readonly
func (i *Imported) ListStores(ctx context.Context) (any, error) {
	return i.Forward(ctx, "list_stores", json.RawMessage("{}"))
}
