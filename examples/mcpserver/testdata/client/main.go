// Client takes a server's command, then pairs of a tool's name and arguments. It prints what a model would read of each call.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcptool"
)

func main() {
	ctx := context.Background()
	client := mcp.NewClient(&mcp.Implementation{Name: "client", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: exec.Command(os.Args[1])}, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()

	saved, err := os.ReadFile("list.json")
	if err != nil {
		log.Fatal(err)
	}
	changes, err := mcptool.Changes(ctx, session, saved)
	if err != nil || len(changes) > 0 {
		log.Fatal(changes, err)
	}

	tools := (&Imported{Forward: mcptool.Forward(session)}).Tools()
	for pair := range slices.Chunk(os.Args[2:], 2) {
		fmt.Println(tools.Call(ctx, runtime.Call{Name: pair[0], Arguments: pair[1]}).Text())
	}
}
