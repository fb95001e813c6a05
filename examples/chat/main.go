// Chat is an HTTP service that streams a model's text and tool activity as
// server-sent events, and keeps conversations and their approvals in files.
// It uses OpenAI's Responses API, and reads OPENAI_API_KEY.
//
//	go run ./chat -model NAME
//	curl -N localhost:8080/chats/demo/messages -d '{"text":"Email ada@example.com the time."}'
//	curl localhost:8080/chats/demo
//	curl -N localhost:8080/chats/demo/decisions -d '{"call_id":"call_1","allow":true}'
//
// It has no users: whoever can reach it can read and approve everything. Run
// one process for each folder.
package main

import (
	"flag"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitool"
)

func main() {
	model := flag.String("model", "", "the model's name")
	dir := flag.String("dir", "chats", "the folder for conversations")
	addr := flag.String("addr", "localhost:8080", "the address to listen on")
	flag.Parse()
	if *model == "" {
		log.Fatal("usage: chat -model NAME")
	}
	if err := os.MkdirAll(*dir, 0o700); err != nil {
		log.Fatal(err)
	}
	office := &Office{Outbox: os.Stdout}
	handler := newServer(*dir, office.Tools(), conversationsWith(openai.NewClient(), *model))
	service := &http.Server{Addr: *addr, Handler: handler, ReadTimeout: 10 * time.Second}
	log.Fatal(service.ListenAndServe())
}

// conversationsWith is all that depends on the provider. Each conversation needs params of its own, which hold its history.
func conversationsWith(client openai.Client, model string) func() runtime.Formatter {
	return func() runtime.Formatter {
		return openaitool.Responses(&client, &responses.ResponseNewParams{Model: model}).(runtime.Formatter)
	}
}
