// The follower sends each call of a transcript, byte by byte, to a Partial; see partial_test.go.
package main

import (
	"fmt"
	"log"
	"os"
	"reflect"
	"strings"

	app "example.com/app"
	"github.com/toolgen/toolgen/runtime"
)

func main() {
	transcript, err := os.ReadFile("calls.txt")
	if err != nil {
		log.Fatal(err)
	}
	tools, early := app.Tools(), 0
	for line := range strings.Lines(string(transcript)) {
		call, isCall := strings.CutPrefix(strings.TrimSpace(line), "> ")
		if !isCall {
			continue
		}
		name, text, _ := strings.Cut(strings.TrimPrefix(call, "exact "), " ")
		partial, blank := tools.Partial(name), tools.Partial(name).Add("")
		for i := range len(text) {
			got := partial.Add(text[i : i+1])
			if !reflect.DeepEqual(got, tools.Partial(name).Add(text[:i+1])) {
				log.Fatalf("%s %s: the value depends on the pieces", name, text[:i+1])
			}
			if i == len(text)/2 && !reflect.DeepEqual(got, blank) {
				early++
			}
		}
		want, err := tools.Parse(runtime.Call{Name: name, Arguments: text})
		if got := partial.Add(""); err == nil && !reflect.DeepEqual(got, want) {
			log.Fatalf("%s: ended as %+v, want %+v", call, got, want)
		}
	}
	fmt.Println("shown by half way:", early > 0)
}
