package openaitool

import (
	"cmp"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
)

// outputItem is an item as the server wrote it. The SDK's types lack some members, which differ between its versions.
type outputItem struct{ gjson.Result }

func outputItems(output []responses.ResponseOutputItemUnion) []outputItem {
	var items []outputItem
	for _, item := range output {
		if parsed := gjson.Parse(item.RawJSON()); parsed.IsObject() {
			items = append(items, outputItem{parsed})
		}
	}
	return items
}

func (i outputItem) kind() string   { return i.Get("type").Str }
func (i outputItem) id() string     { return i.Get("id").Str }
func (i outputItem) callID() string { return i.Get("call_id").Str }
func (i outputItem) name() string   { return i.Get("name").Str }

// text returns a call's arguments, a message's visible text, or the readable part of reasoning.
func (i outputItem) text() string {
	switch i.kind() {
	case "function_call":
		return i.Get("arguments").String() // some servers send an object
	case "message":
		return joinItemParts(i.Get("content"), "output_text", "text")
	case "reasoning":
		return cmp.Or(joinItemParts(i.Get("summary"), "summary_text"), joinItemParts(i.Get("content"), "reasoning_text"))
	}
	return ""
}

func joinItemParts(parts gjson.Result, kinds ...string) string {
	if parts.Type == gjson.String {
		return parts.Str
	}
	var text strings.Builder
	for _, part := range parts.Array() {
		if slices.Contains(kinds, part.Get("type").Str) {
			text.WriteString(part.Get("text").Str)
		}
	}
	return text.String()
}

// answerText leaves out commentary, such as "I will check.", unless there is nothing else.
func answerText(output []outputItem) string {
	var answer, commentary strings.Builder
	for _, item := range output {
		switch {
		case item.kind() != "message":
		case item.Get("phase").Str == "commentary":
			commentary.WriteString(item.text())
		default:
			answer.WriteString(item.text())
		}
	}
	return cmp.Or(answer.String(), commentary.String())
}

// ownTools holds the functions and namespaces that the user has put in the request, and answers without us.
type ownTools map[ownTool]bool

type ownTool struct{ kind, name string }

// isOurs is true of a made-up name too, so that the model is told of its mistake.
func (o ownTools) isOurs(item outputItem) bool {
	if item.kind() != "function_call" {
		return false
	}
	name, namespace := item.name(), item.Get("namespace").Str
	// A function with defer_loading is called in a namespace of its own name.
	if namespace != "" && (namespace != name || o[ownTool{"namespace", namespace}]) {
		return false
	}
	return !o[ownTool{"function", name}]
}

func (o ownTools) calls(output []outputItem) []runtime.Call {
	var calls []runtime.Call
	for _, item := range output {
		if o.isOurs(item) {
			calls = append(calls, runtime.Call{ID: item.callID(), Name: item.name(), Arguments: item.text()})
		}
	}
	return calls
}

// isAwaited reports whether an item of output needs an answer from the user.
func (o ownTools) isAwaited(item outputItem, output []outputItem) bool {
	switch item.kind() {
	case "mcp_approval_request":
		return true
	case "tool_search_call":
		return item.Get("execution").Str == "client"
	case "function_call", "custom_tool_call", "apply_patch_call", "computer_call", "local_shell_call", "shell_call":
		// A tool that the server runs has its output in the same response.
		answers := func(other outputItem) bool {
			return other.kind() == item.kind()+"_output" && other.callID() == item.callID()
		}
		return !o.isOurs(item) && !slices.ContainsFunc(output, answers)
	}
	return false
}

func (o ownTools) withoutAwaited(output []outputItem) []outputItem {
	return slices.DeleteFunc(slices.Clone(output), func(item outputItem) bool { return o.isAwaited(item, output) })
}

// describeAwaited gives the type, name and id of each awaited item, as in "function_call crm.find call_1".
func (o ownTools) describeAwaited(output []outputItem) string {
	var awaited []string
	for _, item := range output {
		if !o.isAwaited(item, output) {
			continue
		}
		name := strings.TrimPrefix(item.Get("namespace").Str+"."+item.name(), ".")
		words := strings.Fields(item.kind() + " " + name + " " + cmp.Or(item.callID(), item.id()))
		awaited = append(awaited, strings.Join(words, " "))
	}
	return strings.Join(awaited, ", ")
}
