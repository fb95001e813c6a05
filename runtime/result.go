package runtime

import "encoding/json"

// Call is a model's request to run a tool.
type Call struct {
	// ID is the provider's id for the call. It is only handed back.
	ID   string
	Name string
	// Arguments is the JSON text as the model sent it.
	Arguments string
}

// Part is a piece of a result: text, an image or a file. A handler returns a
// Part or a []Part to send anything but plain text or JSON.
type Part struct {
	// MediaType is the type of Data, such as image/png.
	MediaType string
	// Name is an optional file name.
	Name string
	// Data is the content of an image or file. It is empty in a text part.
	Data []byte
	// Text is the content of a text part.
	Text string
}

// Result is the answer to one call.
type Result struct {
	// Call is the call as it came.
	Call Call
	// Value is what the handler returned, whole. In a replayed or cached
	// result it is a string, a json.RawMessage or a []Part.
	Value any
	// Parts is set if the handler returned parts. Send them in place of Text
	// where the provider can take them.
	Parts []Part
	// Err is nil, or an error that wraps an *Error.
	Err error
	// Repairs lists what was mended in the call's name and arguments.
	Repairs []Issue
	// Truncated says that Text or Parts was cut to the limit.
	Truncated bool
	// Replayed says that a once-only tool did not run again, and this is the
	// result of its earlier run.
	Replayed bool
	// Fallback says that the tool failed and this result stands in for it.
	Fallback bool
}

// Text returns what to send to the model.
func (r Result) Text() string {
	if r.Err != nil {
		e := asError(r.Err)
		b, _ := json.Marshal(struct {
			Error   Code    `json:"error"`
			Message string  `json:"message"`
			Issues  []Issue `json:"issues,omitempty"`
		}{e.Code, e.Message, e.Issues})
		return string(b)
	}
	if s, ok := r.Value.(string); ok {
		return s
	}
	b, _ := json.Marshal(r.Value)
	return string(b)
}
