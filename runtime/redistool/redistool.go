// Package redistool keeps the records of once-only calls in Redis, so that
// replicas share them.
//
//	tools = tools.With(runtime.Once{Store: redistool.New(client, "shop:once:")})
//
// A record is only as durable as the server makes it: turn persistence on, and
// choose a maxmemory-policy that does not evict.
package redistool

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/runtime"
)

// New returns a store whose keys start with prefix. It works with a plain, failover or cluster client.
func New(client redis.Scripter, prefix string) runtime.OnceStore { return store{client, prefix} }

type store struct {
	client redis.Scripter
	prefix string
}

var claimScript = redis.NewScript(`
local held = redis.call('GET', KEYS[1])
if not held then
	redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
end
return held`)

var settleScript = redis.NewScript(`
local held = redis.call('GET', KEYS[1])
if held and held ~= ARGV[1] then
	return 0
elseif ARGV[2] == '' then
	redis.call('DEL', KEYS[1])
else
	redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
end
return 1`)

func (s store) Claim(ctx context.Context, key string, record []byte, ttl time.Duration) ([]byte, error) {
	held, err := claimScript.Run(ctx, s.client, []string{s.prefix + key}, record, milliseconds(ttl)).Text()
	switch {
	case errors.Is(err, redis.Nil):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("redistool: claiming a call: %w", err)
	}
	return []byte(held), nil
}

func (s store) Settle(ctx context.Context, key string, claim, record []byte, ttl time.Duration) error {
	if err := settleScript.Run(ctx, s.client, []string{s.prefix + key}, claim, record, milliseconds(ttl)).Err(); err != nil {
		return fmt.Errorf("redistool: recording a call: %w", err)
	}
	return nil
}

// Redis refuses an expiry of zero.
func milliseconds(ttl time.Duration) int64 { return max(ttl.Milliseconds(), 1) }
