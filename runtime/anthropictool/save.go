package anthropictool

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/toolgen/toolgen/runtime"
)

// savedHistory is a stored format: members may be added, but never changed.
type savedHistory struct {
	Messages  []json.RawMessage `json:"messages"`
	Container string            `json:"container,omitempty"`
	Answered  *savedAnswer      `json:"answered,omitempty"`
}

type savedAnswer struct {
	// Message is the index of the reply. Its results come next.
	Message int         `json:"message"`
	Calls   []savedCall `json:"calls"`
}

type savedCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

func (c *conversation) API() string { return "anthropic.messages" }

func (c *conversation) MarshalHistory() ([]byte, error) {
	saved := savedHistory{Messages: []json.RawMessage{}, Container: c.container}
	for i, message := range c.params.Messages {
		text, err := message.MarshalJSON()
		if err != nil {
			return nil, fmt.Errorf("anthropictool: saving message %d: %w", i, err)
		}
		saved.Messages = append(saved.Messages, text)
	}
	if at := c.answered.indexIn(c.params.Messages); at >= 0 {
		saved.Answered = &savedAnswer{Message: at}
		for _, call := range c.answered.calls {
			saved.Answered.Calls = append(saved.Answered.Calls, savedCall{ID: call.ID, Name: call.Name, Arguments: call.Arguments})
		}
	}
	return json.Marshal(saved)
}

func (c *conversation) UnmarshalHistory(text []byte) error {
	var saved savedHistory
	if err := json.Unmarshal(text, &saved); err != nil {
		return fmt.Errorf("anthropictool: the saved history is damaged: %w", err)
	}
	if saved.Messages == nil {
		return errors.New("anthropictool: the saved history is damaged: it has no list of messages")
	}
	var history []anthropic.MessageParam
	for i, raw := range saved.Messages {
		message, err := loadMessage(raw)
		if err != nil {
			return fmt.Errorf("anthropictool: the saved history is damaged: message %d: %w", i, err)
		}
		history = append(history, message)
	}
	var answered *answeredReply
	if saved.Answered != nil {
		answered = saved.Answered.in(history)
		if answered.indexIn(history) < 0 {
			return errors.New("anthropictool: the saved history is damaged: it lacks the calls that were answered last, or their results")
		}
	}
	c.params.Messages, c.container = history, saved.Container
	c.pending, c.answered, c.ids = nil, answered, usedIDs{}
	return nil
}

// in returns nil unless the history has a reply at the saved place, and a message after it.
func (s *savedAnswer) in(history []anthropic.MessageParam) *answeredReply {
	if s.Message < 0 || s.Message >= len(history)-1 || history[s.Message].OfAssistant == nil {
		return nil
	}
	answered := &answeredReply{reply: history[s.Message].OfAssistant, results: history[s.Message+1].OfUser}
	for _, call := range s.Calls {
		answered.calls = append(answered.calls, runtime.Call{ID: call.ID, Name: call.Name, Arguments: call.Arguments})
	}
	return answered
}

// loadMessage keeps each block as raw JSON, since the SDK's types drop what they do not know.
func loadMessage(text json.RawMessage) (anthropic.MessageParam, error) {
	var members object
	if err := json.Unmarshal(text, &members); err != nil {
		return anthropic.MessageParam{}, err
	}
	role := members.text("role")
	if role == "" {
		return anthropic.MessageParam{}, errors.New("it has no role")
	}
	var content []json.RawMessage
	err := json.Unmarshal(members["content"], &content)
	isUsual := err == nil && len(content) > 0 && (role == "user" || role == "assistant")
	if !isUsual {
		return param.Override[anthropic.MessageParam](text), nil
	}
	var blocks []anthropic.ContentBlockParamUnion
	for _, block := range content {
		blocks = append(blocks, param.Override[anthropic.ContentBlockParamUnion](block))
	}
	extras := map[string]any{}
	for name, value := range members {
		if name != "role" && name != "content" {
			extras[name] = value
		}
	}
	if role == "user" {
		message := anthropic.NewUserMessage(blocks...)
		message.OfUser.SetExtraFields(extras)
		return message, nil
	}
	message := anthropic.NewAssistantMessage(blocks...)
	message.OfAssistant.SetExtraFields(extras)
	return message, nil
}
