// Compare sends each call of calls.txt to the generated tools and to the library, and prints where they differ.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"example.com/app/p"
	"github.com/toolgen/toolgen/runtime"
)

func main() {
	calls, err := os.ReadFile("calls.txt")
	if err != nil {
		log.Fatal(err)
	}
	tools, verdicts := p.Tools().With(runtime.Exact()), map[bool]int{}
	for line := range strings.Lines(string(calls)) {
		// A call has the tool's name, its arguments, the same as encoding/json reads them, and a label.
		call := strings.Split(strings.TrimSpace(line), "\t")
		value := p.New[call[0]]()
		want := json.Unmarshal([]byte(call[2]), value) == nil && p.Library.Struct(value) == nil
		result := tools.Call(context.Background(), runtime.Call{Name: call[0], Arguments: call[1]})
		refusal, isError := result.Err.(*runtime.Error)
		if want && result.Err != nil || !want && (!isError || refusal.Code != runtime.CodeInvalidArgs) {
			fmt.Printf("%s %s: the library says %v, and the tool %s\n", call[3], call[1], want, result.Text())
		}
		verdicts[want]++
	}
	fmt.Printf("agreed on %d valid and %d invalid\n", verdicts[true], verdicts[false])
}
