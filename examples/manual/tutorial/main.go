package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/toolgen/toolgen/runtime/runtimetest"
)

func main() {
	conv := scriptedModel()
	if _, err := runAgent(context.Background(), conv, os.Stdout); err != nil {
		log.Fatal(err)
	}
	fmt.Println()
}

// scriptedModel acts as a model might when asked to reserve a book about the sea.
func scriptedModel() *runtimetest.Model {
	return runtimetest.NewModel(
		runtimetest.Call("search_books", `{"query":"sea","limit":50}`),
		runtimetest.Call("search_books", `{"query":"sea","limit":null}`),
		runtimetest.Call("reserve_book", `{"id":"b_1"}`),
		runtimetest.Say("The Sea-Wolf is waiting for you until Friday."),
	)
}
