//go:build interop

package interop

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

func build(t *testing.T, example string) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), example)
	run(t, exec.CommandContext(t.Context(), "go", "build", "-o", binary, "../"+example))
	return binary
}

// Each stand-in answers only once it has been sent the tool's result.
func TestAgents(t *testing.T) {
	const arguments, quoted = `{"customer_id":"c_4410"}`, `"{\"customer_id\":\"c_4410\"}"`
	for example, replies := range map[string][2]string{
		"openai": {
			`{"status":"completed","output":[{"type":"function_call","call_id":"a","name":"search_orders","arguments":` + quoted + `}]}`,
			`{"status":"completed","output":[{"type":"message","content":[{"type":"output_text","text":"Packing."}]}]}`,
		},
		"anthropic": {
			`{"stop_reason":"tool_use","content":[{"type":"tool_use","id":"a","name":"search_orders","input":` + arguments + `}]}`,
			`{"stop_reason":"end_turn","content":[{"type":"text","text":"Packing."}]}`,
		},
		"gemini": {
			`{"candidates":[{"finishReason":"STOP","content":{"parts":[{"functionCall":{"name":"search_orders","args":` + arguments + `}}]}}]}`,
			`{"candidates":[{"finishReason":"STOP","content":{"parts":[{"text":"Packing."}]}}]}`,
		},
		"plainhttp": {
			`{"choices":[{"finish_reason":"tool_calls","message":{"tool_calls":[{"id":"a","function":{"name":"search_orders","arguments":` + quoted + `}}]}}]}`,
			`{"choices":[{"finish_reason":"stop","message":{"content":"Packing."}}]}`,
		},
	} {
		t.Run(example, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				reply := replies[0]
				if strings.Contains(string(body), "o_1003") && strings.Contains(string(body), "refund_order") {
					reply = replies[1]
				}
				w.Header().Set("Content-Type", "application/json")
				_, _ = io.WriteString(w, reply)
			}))
			defer server.Close()
			agent := exec.CommandContext(t.Context(), build(t, example), "-model", "m", "Where is my order?")
			agent.Env = []string{
				"OPENAI_BASE_URL=" + server.URL, "ANTHROPIC_BASE_URL=" + server.URL, "GOOGLE_GEMINI_BASE_URL=" + server.URL,
				"OPENAI_API_KEY=test", "ANTHROPIC_API_KEY=test", "GEMINI_API_KEY=test",
			}
			if got := run(t, agent); got != "Packing.\n" {
				t.Errorf("the agent printed %q", got)
			}
		})
	}
}

func serveHTTP(t *testing.T, binary string) string {
	t.Helper()
	server := exec.CommandContext(t.Context(), binary, "-http", "127.0.0.1:0")
	log, err := server.StderrPipe()
	if err := errors.Join(err, server.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	line, _ := bufio.NewReader(log).ReadString('\n')
	_, url, ok := strings.Cut(strings.TrimSpace(line), "listening on ")
	if !ok {
		t.Fatal(line)
	}
	return url
}

func TestMCPGoClient(t *testing.T) {
	binary := build(t, "mcpserver")
	for _, transport := range []mcp.Transport{
		&mcp.CommandTransport{Command: exec.CommandContext(t.Context(), binary)},
		&mcp.StreamableClientTransport{Endpoint: serveHTTP(t, binary)},
	} {
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
		if err != nil {
			t.Fatal(err)
		}
		list, listErr := session.ListTools(t.Context(), nil)
		result, callErr := session.CallTool(t.Context(), &mcp.CallToolParams{
			Name: "refund_order", Arguments: map[string]any{"order_id": "o_1003", "cents": 90},
		})
		if err := errors.Join(listErr, callErr, session.Close()); err != nil {
			t.Fatal(err)
		}
		if order, _ := result.StructuredContent.(map[string]any); len(list.Tools) != 2 || order["cents"] != json.Number("900") {
			t.Errorf("%T: %d tools, and %+v", transport, len(list.Tools), result)
		}
	}
}

// The inspector also checks structured content against the output schema.
func TestMCPInspector(t *testing.T) {
	binary := build(t, "mcpserver")
	for arguments, want := range map[string]string{
		"tools/list": `"readOnlyHint": true`,
		"tools/call --tool-name search_orders --tool-arg customer_id=c_4410": `"id": "o_1003"`,
		"tools/call --tool-name search_orders --tool-arg customer_id=nobody": `"isError": true`,
	} {
		command := append([]string{"--no", "--", "mcp-inspector", "--cli", binary, "--method"}, strings.Fields(arguments)...)
		inspector := exec.CommandContext(t.Context(), "npx", command...)
		if got := run(t, inspector); !strings.Contains(got, want) {
			t.Errorf("%s: %s", arguments, got)
		}
	}
}
