// Package inspect lets runtimetest see what decoding finds out, without adding to the runtime's API.
package inspect

import "context"

// Parsed is a call after decoding.
type Parsed struct {
	// Tool is the tool that the call reached, which in a group is the action. It is empty if there is none.
	Tool, Group string
	// Secrets says that the tool, or the group that was called, has a secret.
	Secrets bool
	// Args is as much as was decoded, even if Err is set.
	Args any
	// Err is nil or a *runtime.Error.
	Err error
}

// Parse decodes and validates a call to a *runtime.Toolset. Package runtime sets it.
var Parse func(ctx context.Context, set any, name, arguments string) Parsed
