// Mcpserver serves the order tools over standard input and output, or with -http over HTTP.
package main

import (
	"context"
	"flag"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/runtime/mcptool"
)

func main() {
	address := flag.String("http", "", "listen on this `address`, such as 127.0.0.1:8080; there is no authentication")
	flag.Parse()
	server := mcp.NewServer(&mcp.Implementation{Name: "orders", Version: "1"}, nil)
	if err := mcptool.AddTools(server, orders.NewShop().Tools()); err != nil {
		log.Fatal(err)
	}
	if err := serve(context.Background(), server, *address); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, server *mcp.Server, address string) error {
	if address == "" {
		return server.Run(ctx, &mcp.StdioTransport{})
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return err
	}
	log.Printf("listening on http://%s", listener.Addr())
	options := &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
	return (&http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}).Serve(listener)
}
