// Package sdkshape holds tools that were written for the MCP SDK, and became toolgen's by a comment.
package sdkshape

import (
	"context"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

//go:generate go tool toolgen

//toolgen:package targets=mcp

// GreetArgs are the arguments of the tools that greet.
type GreetArgs struct {
	// The person to greet.
	Name string `json:"name"`
}

// Greeting is what Greet returns.
type Greeting struct {
	Text string `json:"text"`
}

// Greet returns a greeting for a person.
//
//toolgen:tool title="Greet someone" destructive=false openworld=false icon=https://example.com/wave.png meta={"team":"front-desk"}
func Greet(_ context.Context, _ *mcp.CallToolRequest, args GreetArgs) (*mcp.CallToolResult, Greeting, error) {
	return nil, Greeting{Text: "Hello, " + args.Name}, nil
}

// Shout returns a person's name in capitals.
//
//toolgen:tool name=format_name readonly
func Shout(_ context.Context, _ *mcp.CallToolRequest, args *GreetArgs) (*mcp.CallToolResult, any, error) {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: strings.ToUpper(args.Name)}}}, nil, nil
}

// Dismiss tells a person that the desk is closed.
//
//toolgen:tool readonly
func Dismiss(args GreetArgs) *mcp.CallToolResult {
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: "We are closed, " + args.Name}}}
}

// Desk is a front desk.
type Desk interface {
	// Welcome returns the greeting for a guest who has just arrived.
	//
	//toolgen:tool name=greet_guest
	Welcome(context.Context, *mcp.CallToolRequest, GreetArgs) (*mcp.CallToolResult, *Greeting, error)
}

// HistoryArgs lists the greetings that were given today.
//
//toolgen:tool name=list_greetings readonly result=[]Entry
type HistoryArgs struct{}

// Entry is a greeting that was given.
type Entry struct {
	// The person who was greeted.
	Name string `json:"name"`
}
