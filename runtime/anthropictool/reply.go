package anthropictool

import (
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/toolgen/toolgen/runtime"
)

var stops = map[anthropic.StopReason]runtime.Stop{
	"end_turn": runtime.StopDone, "stop_sequence": runtime.StopDone,
	"tool_use":   runtime.StopCalls,
	"pause_turn": runtime.StopPaused,
	"refusal":    runtime.StopRefusal,
	"max_tokens": runtime.StopCutOff, "model_context_window_exceeded": runtime.StopCutOff, "server_timeout": runtime.StopCutOff,
	"schema_enforcement_failed": runtime.StopSchemaFailed,
}

// otherTools names the tools of a request that the user answers.
type otherTools []string

func otherToolsOf(own []anthropic.ToolUnionParam, offered *offer) otherTools {
	var names otherTools
	for _, tool := range own {
		name := nameOf(tool)
		isOffered := slices.ContainsFunc(offered.tools, func(t anthropic.ToolParam) bool { return t.Name == name })
		if name != "" && !isOffered {
			names = append(names, name)
		}
	}
	return names
}

func nameOf(tool anthropic.ToolUnionParam) string {
	if name := tool.GetName(); name != nil && *name != "" {
		return *name
	}
	var raw struct{ Name string }
	peek(tool, &raw)
	return raw.Name
}

// isOurs says that a block is a call for the loop. So is a call to a tool that nobody has, since the model must be told.
func (o otherTools) isOurs(block *anthropic.ContentBlockUnion) bool {
	return block.Type == "tool_use" && block.ToolsetName == "" && !slices.Contains(o, block.Name)
}

// replyOf reads a message. UsedIDs gets the ids of the calls that are not ours.
func replyOf(message *anthropic.Message, others otherTools) runtime.Reply {
	usage := message.Usage
	reply := runtime.Reply{
		Stop: runtime.StopOther, Detail: detailOf(message), Raw: message,
		Usage: runtime.Usage{
			Input:       usage.InputTokens + usage.CacheCreationInputTokens + usage.CacheReadInputTokens,
			CachedInput: usage.CacheReadInputTokens, Output: usage.OutputTokens,
		},
	}
	if stop, ok := stops[message.StopReason]; ok {
		reply.Stop = stop
	}
	var text strings.Builder
	var awaited []string
	for i := range message.Content {
		block := &message.Content[i]
		switch {
		case block.Type == "text":
			text.WriteString(block.Text)
		case others.isOurs(block):
			reply.Calls = append(reply.Calls, runtime.Call{ID: block.ID, Name: block.Name, Arguments: string(block.Input)})
		case block.Type == "tool_use":
			name := strings.TrimPrefix(block.ToolsetName+"."+block.Name, ".")
			awaited = append(awaited, "tool_use "+name+" ("+block.ID+")")
			reply.UsedIDs = append(reply.UsedIDs, block.ID)
		}
	}
	reply.Text = text.String()
	if reply.Stop == runtime.StopCalls && awaited != nil {
		reply.Stop, reply.Detail = runtime.StopAwaiting, strings.Join(awaited, ", ")
	}
	return reply
}

func detailOf(message *anthropic.Message) string {
	parts := []string{string(message.StopReason), string(message.StopDetails.Category), message.StopDetails.Explanation}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}
