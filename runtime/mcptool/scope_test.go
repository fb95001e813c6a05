package mcptool_test

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
	"github.com/toolgen/toolgen/runtime/mcptool"
)

type serverSetup struct {
	verifies, stateless bool
	scope               string
}

func serve(t *testing.T, tools *runtime.Toolset, setup serverSetup) (url string) {
	t.Helper()
	server := mcp.NewServer(&mcp.Implementation{Name: "till", Version: "1"}, nil)
	if err := mcptool.AddTools(server, tools); err != nil {
		t.Fatal(err)
	}
	if setup.scope != "" {
		server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
			return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
				return next(runtime.WithScope(ctx, setup.scope), method, request)
			}
		})
	}
	options := &mcp.StreamableHTTPOptions{Stateless: setup.stateless}
	var handler http.Handler = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
	if setup.verifies {
		handler = auth.RequireBearerToken(verify, nil)(handler)
	}
	web := httptest.NewServer(handler)
	t.Cleanup(func() {
		web.CloseClientConnections()
		web.Close()
	})
	return web.URL
}

// verify takes the user's id from what follows an @ in the token.
func verify(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
	_, user, _ := strings.Cut(token, "@")
	return &auth.TokenInfo{UserID: user, Expiration: time.Now().Add(time.Hour)}, nil
}

type authorization string

func (a authorization) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", string(a))
	return http.DefaultTransport.RoundTrip(request)
}

func dial(t *testing.T, url string, header authorization) *mcp.ClientSession {
	t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: header}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func TestWhoSharesAOnceOnlyCall(t *testing.T) {
	verified, stateless := serverSetup{verifies: true}, serverSetup{verifies: true, stateless: true}
	namedLikeAToken := authorization(fmt.Sprintf("Bearer b@%x", sha256.Sum256([]byte("a"))))
	for name, test := range map[string]struct {
		setup         serverSetup
		first, second authorization
		runs          int32
	}{
		"two users":                 {verified, "Bearer a@one", "Bearer b@two", 2},
		"two users, stateless":      {stateless, "Bearer a@one", "Bearer b@two", 2},
		"one user with two tokens":  {verified, "Bearer a@one", "Bearer b@one", 1},
		"two tokens":                {stateless, "Bearer a", "Bearer b", 2},
		"one token in two sessions": {verified, "Bearer a", "bearer  a", 1},
		"a user named like a token": {verified, "Bearer a", namedLikeAToken, 2},
		"two sessions, unverified":  {serverSetup{}, "Bearer a", "Bearer a", 2},
		"nothing to tell them by":   {serverSetup{stateless: true}, "", "", 1},
		"the program's own scope":   {serverSetup{verifies: true, scope: "team"}, "Bearer a@one", "Bearer b@two", 1},
	} {
		t.Run(name, func(t *testing.T) {
			var runs atomic.Int32
			url := serve(t, fixture.PayTool(func(context.Context, fixture.PayArgs) (string, error) {
				return fmt.Sprint("receipt ", runs.Add(1)), nil
			}), test.setup)
			// The default store outlives the test, so the account must be new.
			call := &mcp.CallToolParams{Name: "pay", Arguments: map[string]string{"account": rand.Text()}}
			first, second := dial(t, url, test.first), dial(t, url, test.second)
			receipts := map[*mcp.ClientSession]int32{first: 1, second: test.runs}
			for _, session := range []*mcp.ClientSession{first, second, first, second} {
				result, err := session.CallTool(t.Context(), call)
				if err != nil {
					t.Fatal(err)
				}
				expect(t, result, map[string]string{"content.0.text": fmt.Sprintf(`"receipt %d"`, receipts[session])})
			}
		})
	}
}

func TestSerialCallsOfSeveralClientsDoNotOverlap(t *testing.T) {
	var inside, runs atomic.Int32
	url := serve(t, fixture.MigrateTool(func(context.Context, fixture.MigrateArgs) (int32, error) {
		defer inside.Add(-1)
		if inside.Add(1) > 1 {
			t.Error("two serial calls overlap")
		}
		time.Sleep(50 * time.Millisecond)
		return runs.Add(1), nil
	}), serverSetup{})
	var calls sync.WaitGroup
	for _, session := range []*mcp.ClientSession{dial(t, url, ""), dial(t, url, ""), dial(t, url, "")} {
		calls.Go(func() {
			if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "migrate"}); err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
	if runs.Load() != 3 {
		t.Errorf("%d runs, want 3", runs.Load())
	}
}
