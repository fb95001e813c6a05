// Package oteltool reports tool calls to OpenTelemetry, in its conventions for
// generative AI. Arguments and results are not recorded.
//
//	observer, err := oteltool.New(otel.GetTracerProvider(), otel.GetMeterProvider())
//	tools = tools.With(observer)
package oteltool

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolgen/toolgen/runtime"
)

const (
	scope     = "github.com/toolgen/toolgen/runtime/oteltool"
	operation = "execute_tool"
	// A call's id comes from outside, so a longer one is left out.
	longestID = 128
)

var operationName = attribute.String("gen_ai.operation.name", operation)

type instruments struct {
	tracer                                          trace.Tracer
	duration                                        metric.Float64Histogram
	unknownTools, shapeFaults, valueFaults, repairs metric.Int64Counter
}

// New returns an observer that makes a span for each call, and records its
// duration and its counts of unknown tools, shape faults, value faults and repairs.
func New(tracers trace.TracerProvider, meters metric.MeterProvider) (runtime.Observer, error) {
	meter := meters.Meter(scope)
	duration, err := meter.Float64Histogram("gen_ai.client.operation.duration",
		metric.WithUnit("s"), metric.WithDescription("GenAI operation duration."),
		metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92))
	counter := func(name, unit, description string) metric.Int64Counter {
		c, counterErr := meter.Int64Counter(name, metric.WithUnit(unit), metric.WithDescription(description))
		err = errors.Join(err, counterErr)
		return c
	}
	i := &instruments{
		tracer: tracers.Tracer(scope), duration: duration,
		unknownTools: counter("toolgen.unknown_tools", "{call}", "Calls to a tool that was not offered."),
		shapeFaults:  counter("toolgen.shape_faults", "{fault}", "Faults in the syntax, keys, types or enums of arguments."),
		valueFaults:  counter("toolgen.value_faults", "{fault}", "Constraints that arguments broke."),
		repairs:      counter("toolgen.repairs", "{repair}", "Repairs made to calls."),
	}
	if err != nil {
		return nil, err
	}
	return i.observe, nil
}

func (i *instruments) observe(ctx context.Context, call runtime.Call) (context.Context, func(runtime.Record)) {
	ctx, span := i.tracer.Start(ctx, operation, trace.WithSpanKind(trace.SpanKindInternal),
		trace.WithAttributes(operationName, attribute.String("gen_ai.tool.type", "function")))
	if call.ID != "" && len(call.ID) <= longestID {
		span.SetAttributes(attribute.String("gen_ai.tool.call.id", call.ID))
	}
	return ctx, func(r runtime.Record) {
		defer span.End()
		shared := []attribute.KeyValue{operationName}
		// Only a known tool's name is recorded: each name that a model made up would start a new metric series.
		if r.Spec.Name != "" {
			shared = append(shared, attribute.String("gen_ai.tool.name", r.Spec.Name))
			span.SetName(operation + " " + r.Spec.Name)
			span.SetAttributes(
				attribute.String("gen_ai.tool.description", r.Spec.Description),
				attribute.String("toolgen.tool.version", r.Spec.Version),
			)
		}
		if code := string(r.Result.Code()); code != "" {
			shared = append(shared, attribute.String("error.type", code))
			span.SetStatus(codes.Error, code)
		}
		span.SetAttributes(shared...)
		span.SetAttributes(attribute.Bool("toolgen.replayed", r.Result.Replayed), attribute.Bool("toolgen.fallback", r.Result.Fallback))
		i.measure(ctx, r, metric.WithAttributes(shared...))
	}
}

func (i *instruments) measure(ctx context.Context, r runtime.Record, attributes metric.MeasurementOption) {
	i.duration.Record(ctx, r.Latency.Seconds(), attributes)
	count := func(counter metric.Int64Counter, n int) {
		if n > 0 {
			counter.Add(ctx, int64(n), attributes)
		}
	}
	if r.Result.Code() == runtime.CodeUnknownTool {
		count(i.unknownTools, 1)
	}
	count(i.shapeFaults, r.ShapeFaults)
	count(i.valueFaults, r.ValueFaults)
	count(i.repairs, len(r.Result.Repairs))
}
