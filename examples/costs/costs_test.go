package costs

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/runtime"
)

const (
	question  = "Where are the orders of c_88213?"
	arguments = `{"customer_id":"c_88213","limit":5,"status":null}`
	piece     = "twenty bytes of text"
)

var (
	shop  = orders.NewShop()
	tools = shop.Tools()
)

// An api is a provider's side of a conversation, and two clients for it.
type api struct {
	name string
	// whole and streamed return a reply with so many pieces of text, and a call unless id is empty.
	whole, streamed func(id string, pieces int) string
	connect         func(tb testing.TB, url string) clients
}

type clients struct {
	// bare runs a loop that uses only the SDK and encoding/json, and returns the last reply's text.
	// It streams if it has somewhere to show the text.
	bare         func(show func(string)) string
	conversation func() runtime.Conversation
}

var apis = []api{
	{"chat", chatWhole, chatStreamed, connectChat},
	{"responses", responsesWhole, responsesStreamed, connectResponses},
	{"anthropic", anthropicWhole, anthropicStreamed, connectAnthropic},
	{"gemini", geminiWhole, geminiStreamed, connectGemini},
}

// In a workload, every turn but the last calls a tool.
type workload struct {
	name          string
	turns, pieces int
	streams       bool
}

// A match is one workload on one API, which either side can run.
type match struct {
	workload
	clients

	mu          sync.Mutex
	requests    int
	lastRequest []byte
}

func newMatch(tb testing.TB, a api, w workload) *match {
	tb.Helper()
	reply, contentType := a.whole, "application/json"
	if w.streams {
		reply, contentType = a.streamed, "text/event-stream"
	}
	var replies []string
	for turn := range w.turns - 1 {
		replies = append(replies, reply(fmt.Sprint("call_", turn), w.pieces))
	}
	replies = append(replies, reply("", w.pieces))

	m := &match{workload: w}
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		m.mu.Lock()
		next := replies[m.requests%len(replies)]
		m.requests++
		m.lastRequest = body
		m.mu.Unlock()
		response.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(response, next)
	}))
	tb.Cleanup(server.Close)
	m.clients = a.connect(tb, server.URL)
	return m
}

func (m *match) runSDK(tb testing.TB) []byte {
	tb.Helper()
	shown := 0
	var show func(string)
	if m.streams {
		show = func(text string) { shown += len(text) }
	}
	answer := m.bare(show)
	return m.check(tb, answer, shown)
}

func (m *match) runToolgen(tb testing.TB) []byte {
	tb.Helper()
	shown := 0
	loop := runtime.Loop{Tools: tools, MaxTurns: m.turns}
	if m.streams {
		loop.OnEvent = func(event runtime.Event) {
			if event.Kind == runtime.EventText {
				shown += len(event.Text)
			}
		}
	}
	reply, err := loop.Run(tb.Context(), m.conversation())
	must(tb, err)
	return m.check(tb, reply.Text, shown)
}

// check fails unless a run did all of its work. It returns the run's last request.
func (m *match) check(tb testing.TB, answer string, shown int) []byte {
	tb.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.requests != m.turns || answer != text(m.pieces) {
		tb.Fatalf("after %d requests of %d, the answer is %.100q", m.requests, m.turns, answer)
	}
	if m.streams && shown != m.turns*len(answer) {
		tb.Fatalf("%d bytes were shown, want %d", shown, m.turns*len(answer))
	}
	m.requests = 0
	return m.lastRequest
}

func BenchmarkLoop(b *testing.B) {
	for _, a := range apis {
		for _, w := range []workload{{"8", 8, 1, false}, {"80", 80, 1, false}, {"stream", 2, 1000, true}} {
			b.Run(a.name+"/"+w.name+"/sdk", func(b *testing.B) { measure(b, newMatch(b, a, w).runSDK) })
			b.Run(a.name+"/"+w.name+"/toolgen", func(b *testing.B) { measure(b, newMatch(b, a, w).runToolgen) })
		}
	}
}

func measure(b *testing.B, run func(testing.TB) []byte) {
	b.Helper()
	for b.Loop() {
		run(b)
	}
}

// The last request holds the whole history, so it shows that the two sides did the same work.
func TestBothSidesSendTheSame(t *testing.T) {
	for _, a := range apis {
		for _, w := range []workload{{"whole", 3, 1, false}, {"stream", 3, 2, true}} {
			t.Run(a.name+"/"+w.name, func(t *testing.T) {
				m := newMatch(t, a, w)
				sdk, toolgen := m.runSDK(t), m.runToolgen(t)
				var want, got any
				must(t, json.Unmarshal(sdk, &want))
				must(t, json.Unmarshal(toolgen, &got))
				if !reflect.DeepEqual(got, want) || strings.Count(string(sdk), "o_1002") != w.turns-1 {
					t.Errorf("toolgen sent\n%s\nand the SDK alone\n%s", toolgen, sdk)
				}
			})
		}
	}
}

// search answers a call as a program without toolgen does, and checks nothing.
func search(tb testing.TB, arguments []byte) string {
	tb.Helper()
	var args orders.SearchArgs
	must(tb, json.Unmarshal(arguments, &args))
	found, err := shop.SearchOrders(context.Background(), args)
	must(tb, err)
	result, err := json.Marshal(found)
	must(tb, err)
	return string(result)
}

//nolint:thelper // Helper would be timed with every event of the SDK's stream.
func must(tb testing.TB, err error) {
	if err != nil {
		tb.Helper()
		tb.Fatal(err)
	}
}

func text(pieces int) string { return strings.Repeat(piece, pieces) }

// argumentEvents returns an event for each few bytes of the arguments.
func argumentEvents(event func(piece string) string) string {
	var events strings.Builder
	for part := range slices.Chunk([]byte(arguments), 4) {
		events.WriteString(event(string(part)))
	}
	return events.String()
}

func data(payload string) string { return "data: " + payload + "\n\n" }

func typedEvent(kind, members string) string {
	return "event: " + kind + "\n" + data(fmt.Sprintf(`{"type":%q,%s}`, kind, members))
}
