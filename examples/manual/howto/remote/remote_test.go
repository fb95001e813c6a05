package remote

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheSavedListCallsTheServer(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	program, path := filepath.Join(dir, "server.exe"), filepath.Join(dir, "list.json")
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", program, "../../../mcpserver").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	session, err := Connect(ctx, program)
	check(t, err)
	t.Cleanup(func() { _ = session.Close() })

	check(t, SaveList(ctx, session, path))
	saved, err := os.ReadFile(path)
	check(t, err)
	if string(saved) != strings.ReplaceAll(string(reviewed), "\r\n", "\n") {
		t.Fatalf("list.json is stale; the server lists\n%s", saved)
	}

	tools, err := Offer(ctx, session)
	check(t, err)
	for arguments, want := range map[string]string{`{"customer_id":"c_4410"}`: "o_1003", `{"customer_id":"Ada"}`: "invalid_args"} {
		if got := tools.Call(ctx, runtime.Call{Name: "search_orders", Arguments: arguments}).Text(); !strings.Contains(got, want) {
			t.Errorf("%s got %s, want %s in it", arguments, got, want)
		}
	}
}

func TestAServerThatHasChangedIsRefused(t *testing.T) {
	options := &mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}}
	near, far := mcp.NewInMemoryTransports()
	_, err := mcp.NewServer(&mcp.Implementation{Name: "empty"}, options).Connect(t.Context(), far, nil)
	check(t, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	check(t, err)
	t.Cleanup(func() { _ = session.Close() })
	if _, err := Offer(t.Context(), session); err == nil || !strings.Contains(err.Error(), "refund_order") {
		t.Errorf("got %v", err)
	}
}
