package mcpgotool_test

import (
	"log"

	"github.com/mark3labs/mcp-go/server"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpgotool"
)

func ExampleAddTools_stdio() {
	var tools *runtime.Toolset // from your generated Tools method

	s := server.NewMCPServer("orders", "1")
	if err := mcpgotool.AddTools(s, tools); err != nil {
		log.Fatal(err)
	}
	if err := server.ServeStdio(s); err != nil {
		log.Fatal(err)
	}
}
