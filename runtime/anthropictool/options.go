package anthropictool

import (
	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/toolgen/toolgen/runtime"
)

// Option changes how tools are offered, or how requests are sent.
type Option func(*settings)

type settings struct {
	relaxReadOnly, relaxAsNeeded bool
	// A pointer keeps the struct comparable, which it was when Option was released.
	*additions
}

type additions struct {
	edits   []func(runtime.Spec, *anthropic.ToolParam)
	request []option.RequestOption
}

func settingsOf(options []Option) settings {
	s := settings{additions: &additions{}}
	for _, apply := range options {
		apply(&s)
	}
	return s
}

// RelaxReadOnly lets a set that is over Anthropic's budget for one request be
// sent: its read-only tools then go without strict mode, and the others keep
// it. The runtime checks every call either way.
func RelaxReadOnly() Option { return func(s *settings) { s.relaxReadOnly = true } }

// RelaxAsNeeded takes strict mode off tools until Anthropic accepts them. A
// request that is refused as too complex is sent again, at most six times.
// Read-only tools are relaxed first, and last those that are destructive,
// once-only or need approval. What worked is remembered for the client, and
// Reply.NotStrict names the tools. The runtime checks every call either way.
//
// [Tools] sends nothing, so there it only meets the published budget.
func RelaxAsNeeded() Option { return func(s *settings) { s.relaxAsNeeded = true } }

// EditTool has edit called for each tool before it is offered, to set fields
// such as CacheControl and DeferLoading. It must keep the name and the schema.
func EditTool(edit func(runtime.Spec, *anthropic.ToolParam)) Option {
	return func(s *settings) { s.edits = append(s.edits, edit) }
}

// RequestOptions adds the SDK's options to each request of a conversation.
func RequestOptions(options ...option.RequestOption) Option {
	return func(s *settings) { s.request = append(s.request, options...) }
}
