package geminitool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
)

// savedHistory is a stored format: every later version must read it.
type savedHistory struct {
	Contents []*genai.Content `json:"contents"`
	Answer   *savedAnswer     `json:"answer,omitempty"`
}

// savedAnswer says what a second Answer replaces.
type savedAnswer struct {
	// At is the index of the model's content. The results follow it.
	At    int         `json:"at"`
	Calls []savedCall `json:"calls"`
}

// savedCall keeps the loop's id, which the history may lack.
type savedCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

func (c *conversation) API() string { return "gemini.generateContent" }

func (c *conversation) MarshalHistory() ([]byte, error) {
	saved := savedHistory{Contents: append([]*genai.Content{}, *c.history...)}
	if calls := c.Answered(); len(calls) > 0 {
		saved.Answer = &savedAnswer{At: c.last.find(*c.history)}
		for _, call := range calls {
			saved.Answer.Calls = append(saved.Answer.Calls, savedCall{ID: call.ID, Name: call.Name, Arguments: call.Arguments})
		}
	}
	if err := saved.checkContents(); err != nil {
		return nil, fmt.Errorf("geminitool: cannot save the history: %w", err)
	}
	return json.Marshal(saved)
}

func (c *conversation) UnmarshalHistory(data []byte) error {
	history, last, err := readHistory(data)
	if err != nil {
		return fmt.Errorf("geminitool: cannot load the history: %w", err)
	}
	*c.history, c.last = history, last
	return nil
}

func readHistory(data []byte) ([]*genai.Content, *exchange, error) {
	if !json.Valid(data) {
		return nil, nil, errors.New("it is not JSON")
	}
	var saved savedHistory
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields() // the SDK's types would drop them
	if err := decoder.Decode(&saved); err != nil {
		return nil, nil, fmt.Errorf("it is damaged, or was saved with a newer google.golang.org/genai: %w", err)
	}
	if err := saved.checkContents(); err != nil {
		return nil, nil, err
	}
	if saved.Answer == nil {
		return saved.Contents, nil, nil
	}
	last, err := saved.exchange()
	return saved.Contents, last, err
}

func (s savedHistory) checkContents() error {
	if s.Contents == nil {
		return errors.New("it has no contents")
	}
	for i, content := range s.Contents {
		if content == nil || slices.Contains(content.Parts, nil) {
			return fmt.Errorf("content %d is null, or has a part that is", i)
		}
	}
	return nil
}

func (s savedHistory) exchange() (*exchange, error) {
	errMismatch := errors.New("its last answer does not match its contents")
	at := s.Answer.At
	if at < 0 || at >= len(s.Contents)-1 || len(s.Answer.Calls) == 0 {
		return nil, errMismatch
	}
	last := &exchange{parts: s.Contents[at].Parts, written: slices.Clone(s.Contents[at : at+2])}
	var answered, called []string
	for _, call := range s.Answer.Calls {
		last.calls = append(last.calls, runtime.Call{ID: call.ID, Name: call.Name, Arguments: call.Arguments})
		answered = append(answered, call.Name)
	}
	for _, part := range last.parts {
		if part.FunctionCall != nil && last.answers(part.FunctionCall.Name) {
			called = append(called, part.FunctionCall.Name)
		}
	}
	if !slices.Equal(answered, called) {
		return nil, errMismatch
	}
	return last, nil
}
