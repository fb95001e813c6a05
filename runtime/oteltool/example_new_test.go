package oteltool_test

import (
	"context"
	"fmt"
	"log"

	"go.opentelemetry.io/otel"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/oteltool"
)

func ExampleNew_globalProviders() {
	var tools *runtime.Toolset // from your generated Tools method

	observer, err := oteltool.New(otel.GetTracerProvider(), otel.GetMeterProvider())
	if err != nil {
		log.Fatal(err)
	}
	tools = tools.With(observer)
	fmt.Println(tools.Call(context.Background(), runtime.Call{Name: "list_orders"}).Text())
}
