package howto

import (
	"context"
	"fmt"
)

// StockArgs has the tags that invopop/jsonschema reads.
type StockArgs struct {
	SKU   string `json:"sku" jsonschema:"description=The code on the label."`
	Boxes int    `json:"boxes" jsonschema:"minimum=1,maximum=40,description=How many to order."`
}

// OrderStock orders boxes of a product from the warehouse.
//
//toolgen:tool
func OrderStock(_ context.Context, args StockArgs) (string, error) {
	return fmt.Sprintf("Ordered %d boxes of %s", args.Boxes, args.SKU), nil
}

// CountStock returns how many boxes of a product are in the warehouse.
//
//toolgen:tool readonly
//toolgen:param sku minLength=1 description="The code on the label."
func CountStock(sku string) string {
	return "12 boxes of " + sku
}

// SignUp has the tags that go-playground/validator reads.
type SignUp struct {
	Email string `json:"email" validate:"required,email"` // Where to send the newsletter.
	Age   int    `json:"age" validate:"gte=18"`           // In years.
}

// Subscribe adds a reader to the shop's newsletter.
//
//toolgen:tool
func Subscribe(form SignUp) string {
	return fmt.Sprintf("Subscribed %s, aged %d", form.Email, form.Age)
}
