//go:build unix

package redistool_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/redistool"
)

func TestAClaimOutlivesAShortTTL(t *testing.T) {
	_, client, _ := startRedis(t)
	var runs atomic.Int32
	tools := payTool(client, func(context.Context, string) error {
		runs.Add(1)
		time.Sleep(1500 * time.Millisecond)
		return nil
	}).With(runtime.Once{TTL: time.Second}, runtime.Limits{Timeout: time.Minute})
	done := make(chan runtime.Result, 1)
	go func() { done <- pay(t.Context(), tools, "a") }()
	eventually(t, "the call runs", func() bool { return runs.Load() > 0 })
	repeat, first := pay(t.Context(), tools, "a"), <-done
	if first.Err != nil || !repeat.Replayed || runs.Load() != 1 {
		t.Errorf("%d runs: %s; %s", runs.Load(), first.Text(), repeat.Text())
	}
	eventually(t, "the record expires", func() bool { return client.Exists(t.Context(), "test:"+first.Key).Val() == 0 })
}

// watchedStore calls before ahead of each request.
type watchedStore struct {
	runtime.OnceStore
	before func()
}

func (s watchedStore) Claim(ctx context.Context, key string, record []byte, ttl time.Duration) ([]byte, error) {
	s.before()
	return s.OnceStore.Claim(ctx, key, record, ttl)
}

func (s watchedStore) Settle(ctx context.Context, key string, claim, record []byte, ttl time.Duration) error {
	s.before()
	return s.OnceStore.Settle(ctx, key, claim, record, ttl)
}

func (s *server) signal(t *testing.T, signal syscall.Signal) {
	t.Helper()
	if err := s.command.Process.Signal(signal); err != nil {
		t.Error(err)
	}
}

// A stopped server carries out, when it wakes, the requests that its client gave up on.
func TestAStallDuringAClaimDoesNotHoldTheKey(t *testing.T) {
	const requestsInAClaim = 3
	for stallAt := range int32(requestsInAClaim) {
		t.Run(fmt.Sprint("request ", stallAt+1), func(t *testing.T) {
			server := newServer(t)
			var runs, requests atomic.Int32
			tools := payTool(server.client, func(context.Context, string) error { runs.Add(1); return nil })
			pay(t.Context(), tools, "loads the scripts")
			runs.Store(0)

			hasty := redis.NewClient(&redis.Options{Network: "unix", Addr: server.socket, ReadTimeout: 400 * time.Millisecond, MaxRetries: -1})
			t.Cleanup(func() { _ = hasty.Close() })
			if err := hasty.Ping(t.Context()).Err(); err != nil {
				t.Fatal(err)
			}
			store := watchedStore{redistool.New(hasty, "test:"), func() {
				if requests.Add(1) == stallAt+1 {
					server.signal(t, syscall.SIGSTOP)
				}
			}}
			stalled := pay(t.Context(), tools.With(runtime.Once{Store: store}), "a")
			if stalled.Code() != runtime.CodeUnavailable || runs.Load() != 0 {
				t.Fatalf("%d runs during the stall: %s", runs.Load(), stalled.Text())
			}
			time.Sleep(500 * time.Millisecond) // so that the first try at freeing the key fails too
			server.signal(t, syscall.SIGCONT)

			repeat, again := pay(t.Context(), tools, "a"), pay(t.Context(), tools, "a")
			if repeat.Err != nil || !again.Replayed || runs.Load() != 1 {
				t.Errorf("%d runs after the stall: %s; %s", runs.Load(), repeat.Text(), again.Text())
			}
		})
	}
}

func TestAResultIsRecordedAfterARestart(t *testing.T) {
	server := newServer(t, "--appendonly", "yes", "--appendfsync", "always")
	var runs atomic.Int32
	tools := payTool(server.client, func(context.Context, string) error {
		if runs.Add(1) == 1 {
			server.stop()
		}
		return nil
	})
	first := pay(t.Context(), tools, "a")
	if first.Err != nil {
		t.Fatal("the outage cost the call its result:", first.Text())
	}
	server.start(t)
	eventually(t, "the result is recorded", func() bool {
		return strings.Contains(server.client.Get(t.Context(), "test:"+first.Key).Val(), "paid a")
	})
	if repeat := pay(t.Context(), tools, "a"); !repeat.Replayed || repeat.Text() != first.Text() || runs.Load() != 1 {
		t.Errorf("%d runs: %s", runs.Load(), repeat.Text())
	}
}
