package main

import (
	"io"
	"slices"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/runtimetest"
)

func TestAgentGoesOnAfterMistakes(t *testing.T) {
	model := runtimetest.NewModel(
		runtimetest.Call("reserve_book", `{"id":"Middlemarch"}`),
		runtimetest.Call("reserve_book", `{"id":"b_9"}`),
		runtimetest.Call("reserve_book", `{"id":"b_2"}`),
		runtimetest.Say("Reserved."),
	)
	reply, err := runAgent(t.Context(), model, io.Discard)
	if err != nil || reply.Text != "Reserved." {
		t.Fatalf("got %q, %v", reply.Text, err)
	}
	var codes []runtime.Code
	for _, result := range model.Results() {
		codes = append(codes, result.Code())
	}
	if want := []runtime.Code{runtime.CodeInvalidArgs, runtime.CodeNotFound, ""}; !slices.Equal(codes, want) {
		t.Errorf("the model read %q, want %q", codes, want)
	}
}

func TestHandlersTakeValidCalls(t *testing.T) { runtimetest.Exercise(t, Tools(), "reserve_book") }
