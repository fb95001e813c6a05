// Package runtime does everything between a model's tool call and its result.
//
// Generated code returns a [Toolset]. [Toolset.Call] finds the tool, decodes
// and validates its arguments, runs the handler under a timeout and returns a
// [Result] whose text can go back to the model whatever happened:
//
//	result := Tools().Call(ctx, runtime.Call{ID: id, Name: name, Arguments: args})
//	send(result.Text())
//
// The package uses only the standard library. Adapters for providers, Redis
// and OpenTelemetry are modules of their own, in the folders below this one.
package runtime
