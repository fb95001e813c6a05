package howto

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/examples/orders"
	"github.com/toolgen/toolgen/runtime/mcptool"
)

func connect(t *testing.T, transport mcp.Transport) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func TestEachUserOfAGuardedServerHasItsOwnScope(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "orders"}, nil)
	if err := mcptool.AddTools(server, orders.NewShop().Tools()); err != nil {
		t.Fatal(err)
	}
	users := map[string]string{"one": rand.Text(), "two": rand.Text()}
	handler := Guarded(server, func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		if users[token] == "" {
			return nil, auth.ErrInvalidToken
		}
		return &auth.TokenInfo{UserID: users[token], Expiration: time.Now().Add(time.Hour)}, nil
	})
	const refund = `{"jsonrpc":"2.0","id":1,"method":"tools/call",
		"params":{"name":"refund_order","arguments":{"order_id":"o_1003","cents":90}}}`
	for _, step := range []struct{ token, want string }{
		{"three", "invalid token"}, {"one", `"cents":900`}, {"one", `"cents":900`}, {"two", `"cents":810`},
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(refund))
		request.Header.Set("Authorization", "Bearer "+step.token)
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Accept", "application/json, text/event-stream")
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		if got := response.Body.String(); !strings.Contains(got, step.want) {
			t.Errorf("the token %s got %s, want %s in it", step.token, got, step.want)
		}
	}
}
