// Package bare lets runtimetest reach a tool's handler, with nothing exported from runtime for it.
package bare

import (
	"encoding/json"
	"sync/atomic"
)

// Tool is one tool without the stages that could answer in place of its handler.
type Tool struct {
	// Set is a *runtime.Toolset that holds only this tool.
	Set any
	// Enforced is the manifest's: the rules that the schema has only in words.
	Enforced    json.RawMessage
	HandWritten bool
	// Runs counts the calls that have reached the handler.
	Runs *atomic.Int64
}

// Package runtime sets these, since this package cannot import it.
var (
	// Of returns the named tool of a *runtime.Toolset, which must have it.
	Of func(set any, name string) Tool
	// Stack returns the stack of the panic behind a call's error, or "".
	Stack func(err error) string
)
