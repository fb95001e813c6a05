// Readme is the program that the README shows.
package main

import (
	"context"
	"fmt"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen
type forecastArgs struct {
	City string `json:"city"`                                  // A town, such as Oslo.
	Days int    `json:"days" jsonschema:"maximum=7,default=3"` // Counted from today.
}

// GetForecast returns the coming days' weather. Not for past dates.
//
//toolgen:tool readonly
func GetForecast(a forecastArgs) string { return fmt.Sprint(a.Days, " days of rain in ", a.City) }

func main() {
	call := runtime.Call{Name: "get_forecast", Arguments: `{"city":"Oslo","days":30}`}
	fmt.Println(Tools().Call(context.Background(), call).Text())
}
