package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

// standIn streams a call, and then an answer once it is sent the question, its own reasoning and the call's result.
func standIn(w http.ResponseWriter, r *http.Request) {
	output := `{"type":"reasoning","id":"rs","summary":[],"encrypted_content":"sealed"},` +
		`{"type":"function_call","call_id":"mail","name":"send_email",` +
		`"arguments":"{\"from\":\"help@acme.example\",\"to\":\"ada@example.com\",\"body\":\"Hello\"}"}`
	body, _ := io.ReadAll(r.Body)
	has := func(text string) bool { return strings.Contains(string(body), text) }
	if has("Say hello to Ada.") && has("sealed") && has("Sent.") {
		output = `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"It has gone."}]}`
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, `data: {"type":"response.completed","response":{"status":"completed","output":[%s]}}`+"\n\n", output)
}

func TestAPauseOnTheResponsesAPI(t *testing.T) {
	provider := httptest.NewServer(http.HandlerFunc(standIn))
	defer provider.Close()
	newConversation := conversationsWith(openai.NewClient(option.WithBaseURL(provider.URL), option.WithAPIKey("test")), "model")
	s := &service{t: t, dir: t.TempDir(), token: acme}
	s.serve(newConversation)
	s.expect("POST", "a/messages", hello, 200, `"stop":"approval"`)
	s.serve(newConversation)
	s.expect("POST", "a/decisions", allow, 200, `{"stop":"done","text":"It has gone."}`)
	s.expectOutbox(sentOnce)
}
