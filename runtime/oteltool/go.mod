module github.com/toolgen/toolgen/runtime/oteltool

go 1.26.0

require (
	github.com/toolgen/toolgen v0.0.0-00010101000000-000000000000
	go.opentelemetry.io/otel v1.41.0
	go.opentelemetry.io/otel/metric v1.41.0
	go.opentelemetry.io/otel/trace v1.41.0
)

require github.com/cespare/xxhash/v2 v2.3.0 // indirect

replace github.com/toolgen/toolgen => ../..
