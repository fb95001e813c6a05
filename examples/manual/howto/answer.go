// Package howto holds the code of the pages in docs/howto that no other example has.
//
//toolgen:package targets=mcp reads=validate
package howto

//go:generate go tool toolgen

import (
	"context"
	"errors"

	"github.com/toolgen/toolgen/runtime"
)

// Ruling is the decision on a customer's complaint.
//
//toolgen:output
type Ruling struct {
	// Why, in a sentence that the customer will read.
	Reason string `json:"reason" jsonschema:"maxLength=200"`
	// What the shop will do.
	Remedy string `json:"remedy" jsonschema:"enum=refund,enum=replace,enum=none"`
	// The amount to pay back, in cents.
	Cents int `json:"cents" jsonschema:"minimum=0"`
}

// Validate holds the rule that no schema can state.
func (r Ruling) Validate() error {
	if r.Remedy != "refund" && r.Cents > 0 {
		return errors.New("cents must be 0 unless remedy is refund")
	}
	return nil
}

// ErrNeedsPerson says that the model gave no ruling that can be used.
var ErrNeedsPerson = errors.New("a person must decide")

// Decide lets the model look into the complaint in conv.
func Decide(ctx context.Context, tools *runtime.Toolset, conv runtime.Conversation) (Ruling, error) {
	ruling, _, err := RulingOutput().Run(ctx, runtime.Loop{Tools: tools}, conv)
	if errors.Is(err, runtime.ErrNoAnswer) {
		return Ruling{}, ErrNeedsPerson
	}
	return ruling, err
}
