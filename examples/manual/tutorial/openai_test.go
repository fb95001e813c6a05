package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

// TestAgentRunsOnOpenAI takes the tutorial's last step, against a server that calls one tool and then answers.
func TestAgentRunsOnOpenAI(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, err := io.ReadAll(r.Body)
		if err != nil {
			t.Error(err)
		}
		for _, want := range []string{`"model":"some-model"`, `"strict":true`, `"stream":true`, "about the sea"} {
			if !strings.Contains(string(request), want) {
				t.Errorf("the request lacks %s: %s", want, request)
			}
		}
		item := `{"type":"function_call","call_id":"c1","name":"reserve_book","arguments":"{\"id\":\"b_1\"}"}`
		if strings.Contains(string(request), "Held until Friday.") {
			item = `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Reserved."}]}`
		}
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprintf(w, `data: {"type":"response.completed","response":{"status":"completed","output":[%s]}}`+"\n\n", item)
	}))
	defer server.Close()
	t.Setenv("OPENAI_BASE_URL", server.URL)
	t.Setenv("OPENAI_API_KEY", "test")
	t.Setenv("MODEL", "some-model")

	conv := openAIModel(os.Getenv("MODEL"), "Please reserve a book about the sea.")
	var out strings.Builder
	if _, err := runAgent(t.Context(), conv, &out); err != nil {
		t.Fatal(err)
	}
	if want := "-> reserve_book {\"id\":\"b_1\"}\n<- Held until Friday.\nReserved."; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}
