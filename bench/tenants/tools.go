// Package tenants has the tool that the benchmark refines, in every target's form.
//
//toolgen:package targets=anthropic,gemini,mcp
package tenants

//go:generate go tool toolgen

// Line is one product of an order.
type Line struct {
	// The code on the label.
	SKU string `json:"sku" jsonschema:"minLength=1"`
	// The store that gets the goods.
	Store string `json:"store" jsonschema:"maxLength=20"`
	// How many boxes.
	Count int `json:"count" jsonschema:"minimum=1,maximum=500"`
}

// Order is a request to the warehouse.
type Order struct {
	// The account that pays.
	Tenant string `json:"tenant"`
	// What to send, and where.
	Lines []Line `json:"lines" jsonschema:"minItems=1,maxItems=50"`
	// The most that it may cost, in cents.
	Budget int `json:"budget" jsonschema:"minimum=0,default=1000"`
	// Anything that the driver should know.
	Note string `json:"note,omitempty" jsonschema:"maxLength=200"`
}

// OrderStock orders goods from the warehouse. Not for returns.
//
//toolgen:tool nolint=unused-param // only the way to the handler is measured
func OrderStock(o Order) string { return o.Tenant }
