// Package declarations holds the declarations that the manual's reference pages quote.
package declarations

//go:generate go tool toolgen

import (
	"context"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// ForecastArgs says which forecast is wanted.
type ForecastArgs struct {
	// The city, such as Lisbon.
	City string `json:"city" jsonschema:"minLength=1"`
	// How many days to look ahead.
	Days int `json:"days" jsonschema:"minimum=1,maximum=7,default=3"`
}

// GetForecast returns the weather that is expected in a city.
//
//toolgen:tool readonly timeout=5s
func GetForecast(_ context.Context, args ForecastArgs) (string, error) {
	return fmt.Sprintf("%d days of sun in %s", args.Days, args.City), nil
}

// GetUser finds a user by id.
//
//toolgen:tool readonly
//toolgen:param userID minLength=1 description="The id, such as u_17."
//toolgen:param deleted name=include_deleted default=false description="Also look among deleted users."
func GetUser(_ context.Context, userID string, deleted bool) (string, error) {
	if deleted {
		return userID + " is Ada, who has left", nil
	}
	return userID + " is Ada", nil
}

// Store is a shop's catalogue.
type Store interface {
	// FindPrice returns the price of a product, in cents.
	//
	//toolgen:tool readonly
	//toolgen:param sku description="The code on the label."
	FindPrice(ctx context.Context, sku string) (int, error)
}

// SearchArgs searches the manual.
//
//toolgen:tool readonly
type SearchArgs struct {
	// Words to look for.
	Query string `json:"query"`
}

// ManualTools offers a search of one manual's text.
func ManualTools(manual string) *runtime.Toolset {
	return SearchTool(func(_ context.Context, args SearchArgs) (bool, error) {
		return strings.Contains(manual, args.Query), nil
	})
}

// Verdict is the outcome of a review.
//
//toolgen:output
type Verdict struct {
	// What speaks for and against the change.
	Reason string `json:"reason"`
	// Whether the change may be merged.
	Approve bool `json:"approve"`
}
