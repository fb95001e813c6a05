package main

import (
	"context"
	"fmt"
	"io"

	"github.com/toolgen/toolgen/runtime"
)

// runAgent lets the model use the tools until it has an answer, and shows each step as it happens.
func runAgent(ctx context.Context, conv runtime.Conversation, out io.Writer) (runtime.Reply, error) {
	loop := runtime.Loop{Tools: Tools()}
	loop.OnEvent = func(e runtime.Event) { _, _ = io.WriteString(out, describe(e)) }
	return loop.Run(ctx, conv)
}

func describe(e runtime.Event) string {
	switch e.Kind {
	case runtime.EventCall:
		return fmt.Sprintf("-> %s ", e.Call.Name)
	case runtime.EventArguments, runtime.EventText:
		return e.Text
	case runtime.EventResult:
		return fmt.Sprintf("\n<- %s\n", e.Result.Text())
	default:
		return ""
	}
}
