package anthropictool

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"
)

// blockHead is what ties a call and its result together.
type blockHead struct {
	Type      string `json:"type"`
	ID        string `json:"id"`
	ToolUseID string `json:"tool_use_id"`
}

func (h blockHead) callID() string { return cmp.Or(h.ToolUseID, h.ID) }

func headOf(block anthropic.ContentBlockParamUnion) blockHead {
	switch {
	case block.OfToolResult != nil && block.OfToolResult.ToolUseID != "":
		return blockHead{Type: "tool_result", ToolUseID: block.OfToolResult.ToolUseID}
	case block.OfText != nil || block.OfImage != nil || block.OfDocument != nil:
		return blockHead{}
	}
	var head blockHead
	peek(block, &head)
	return head
}

// peek reads a param that may be a raw override. The request reports one that does not encode.
func peek(from json.Marshaler, into any) {
	text, _ := from.MarshalJSON()
	_ = json.Unmarshal(text, into)
}

// usedIDs collects the ids that a history's results answer, reading each message once.
type usedIDs struct {
	ids  []string
	read int
	// last is the last message read. If it has moved, the user has rewritten the history.
	last *anthropic.UserMessageParam
}

func (u *usedIDs) in(history []anthropic.MessageParam) []string {
	if u.read > len(history) || u.last == nil || history[u.read-1].OfUser != u.last {
		*u = usedIDs{}
	}
	for _, message := range history[u.read:] {
		for _, head := range userHeads(message) {
			if head.ToolUseID != "" {
				u.ids = append(u.ids, head.ToolUseID)
			}
		}
		u.last = message.OfUser
	}
	u.read = len(history)
	return slices.Clone(u.ids)
}

func userHeads(message anthropic.MessageParam) []blockHead {
	var raw struct{ Content []blockHead }
	switch {
	case message.OfAssistant != nil:
	case message.OfUser != nil && message.OfUser.Content != nil:
		for _, block := range message.OfUser.Content {
			raw.Content = append(raw.Content, headOf(block))
		}
	default:
		peek(message, &raw)
	}
	return raw.Content
}
