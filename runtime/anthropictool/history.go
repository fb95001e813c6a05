package anthropictool

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/toolgen/toolgen/runtime"
)

// pendingReply is a reply that is not in the history yet.
type pendingReply struct {
	message *anthropic.Message
	others  otherTools
	calls   int
	after   int // how many messages were sent to get it
}

// answeredReply is what the last Answer wrote. Its messages are known by their
// addresses, since the user may add and remove others around them.
type answeredReply struct {
	calls []runtime.Call
	// Both are nil if the history got no results.
	reply   *anthropic.AssistantMessageParam
	results *anthropic.UserMessageParam
}

func (c *conversation) Say(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("anthropictool: the API refuses a blank message")
	}
	c.params.Messages = append(slices.Clip(c.params.Messages), anthropic.NewUserMessage(anthropic.NewTextBlock(text)))
	return nil
}

func (c *conversation) Answer(results []runtime.Result) error {
	switch {
	case c.pending != nil && c.pending.calls == len(results):
		return c.addAnswer(results)
	case c.pending != nil:
		return fmt.Errorf("anthropictool: got %d results for %d calls", len(results), c.pending.calls)
	case c.answered == nil:
		return errors.New("anthropictool: there is no reply to answer")
	case len(c.answered.calls) != len(results):
		return fmt.Errorf("anthropictool: got %d results for %d calls", len(results), len(c.answered.calls))
	case c.answered.results == nil:
		return nil
	}
	return c.replaceAnswer(results)
}

func (c *conversation) Answered() []runtime.Call {
	if c.answered.indexIn(c.params.Messages) < 0 {
		return nil
	}
	return slices.Clone(c.answered.calls)
}

func (c *conversation) addAnswer(results []runtime.Result) error {
	answered := &answeredReply{calls: callsOf(results)}
	blocks, err := c.pending.echo(answered.calls)
	if err != nil {
		return err
	}
	var added []anthropic.MessageParam
	if len(blocks) > 0 { // the API refuses a message with none
		added = append(added, anthropic.NewAssistantMessage(blocks...))
	}
	if len(results) > 0 && !c.pending.isRefusal() {
		added = append(added, Results(results))
		answered.reply, answered.results = added[0].OfAssistant, added[1].OfUser
	}
	history := c.params.Messages
	at := min(c.pending.after, len(history))
	c.params.Messages = slices.Concat(history[:at], added, history[at:])
	c.pending, c.answered = nil, answered
	return nil
}

// replaceAnswer writes to copies, since the user may hold the earlier history.
func (c *conversation) replaceAnswer(results []runtime.Result) error {
	at := c.answered.indexIn(c.params.Messages)
	if at < 0 {
		return errors.New("anthropictool: the calls to answer are no longer in the history")
	}
	calls := callsOf(results)
	reply, answer := *c.answered.reply, *c.answered.results
	reply.Content, answer.Content = slices.Clone(reply.Content), slices.Clone(answer.Content)
	for i, place := range placesOf(c.answered.calls, reply.Content, "tool_use") {
		text, err := json.Marshal(reply.Content[place])
		if err != nil {
			return fmt.Errorf("anthropictool: echoing a call: %w", err)
		}
		reply.Content[place], err = mended(text, calls[i])
		if err != nil {
			return err
		}
	}
	blocks := Results(results).OfUser.Content
	for i, place := range placesOf(c.answered.calls, answer.Content, "tool_result") {
		answer.Content[place] = blocks[i]
	}
	history := slices.Clone(c.params.Messages)
	history[at], history[at+1] = anthropic.MessageParam{OfAssistant: &reply}, anthropic.MessageParam{OfUser: &answer}
	c.params.Messages = history
	c.answered = &answeredReply{calls: calls, reply: &reply, results: &answer}
	c.ids = usedIDs{}
	return nil
}

// indexIn returns the place of the reply, which its results follow, or -1 if any call or result is gone.
func (a *answeredReply) indexIn(history []anthropic.MessageParam) int {
	if a == nil || a.results == nil {
		return -1
	}
	at := slices.IndexFunc(history, func(m anthropic.MessageParam) bool { return m.OfAssistant == a.reply })
	if at < 0 || at+1 == len(history) || history[at+1].OfUser != a.results {
		return -1
	}
	if len(placesOf(a.calls, a.reply.Content, "tool_use")) < len(a.calls) ||
		len(placesOf(a.calls, a.results.Content, "tool_result")) < len(a.calls) {
		return -1
	}
	return at
}

// placesOf returns the index of each call's block of the given type, as far as it finds them in order.
func placesOf(calls []runtime.Call, blocks []anthropic.ContentBlockParamUnion, blockType string) []int {
	var places []int
	for i, block := range blocks {
		if len(places) == len(calls) {
			break
		}
		head := headOf(block)
		if head.Type == blockType && head.callID() == calls[len(places)].ID {
			places = append(places, i)
		}
	}
	return places
}

func callsOf(results []runtime.Result) []runtime.Call {
	var calls []runtime.Call
	for _, result := range results {
		calls = append(calls, result.Call)
	}
	return calls
}

func (p *pendingReply) isRefusal() bool { return p.message.StopReason == anthropic.StopReasonRefusal }

// echo returns each block's own JSON, so that signatures and unknown fields
// survive. It leaves out what would fail every later request.
func (p *pendingReply) echo(calls []runtime.Call) ([]anthropic.ContentBlockParamUnion, error) {
	var blocks []anthropic.ContentBlockParamUnion
	end := 0 // a message may not end in thinking
	for i := range p.message.Content {
		block := &p.message.Content[i]
		if !p.keeps(block) {
			continue
		}
		text := json.RawMessage(block.RawJSON())
		echoed := param.Override[anthropic.ContentBlockParamUnion](text)
		if p.others.isOurs(block) {
			var err error
			echoed, err = mended(text, calls[0])
			if err != nil {
				return nil, err
			}
			calls = calls[1:]
		}
		blocks = append(blocks, echoed)
		if block.Type != "thinking" && block.Type != "redacted_thinking" {
			end = len(blocks)
		}
	}
	return blocks[:end], nil
}

func (p *pendingReply) keeps(block *anthropic.ContentBlockUnion) bool {
	switch {
	case block.Type == "text":
		return strings.TrimSpace(block.Text) != ""
	case p.isRefusal():
		return false
	case block.Type == "tool_use" && !p.others.isOurs(block):
		// After any other stop, nobody is asked for its result.
		return p.message.StopReason == anthropic.StopReasonToolUse
	}
	return true
}

// mended returns a tool_use block with the id and the arguments of call.
func mended(block json.RawMessage, call runtime.Call) (anthropic.ContentBlockParamUnion, error) {
	var members object
	if err := json.Unmarshal(block, &members); err != nil {
		return anthropic.ContentBlockParamUnion{}, fmt.Errorf("anthropictool: echoing a call: %w", err)
	}
	members["id"] = quoted(call.ID)
	members["input"] = json.RawMessage(call.Arguments)
	text, err := json.Marshal(members)
	if err != nil {
		return anthropic.ContentBlockParamUnion{}, fmt.Errorf("anthropictool: echoing a call: %w", err)
	}
	return param.Override[anthropic.ContentBlockParamUnion](json.RawMessage(text)), nil
}
