package runtime

import (
	"context"
	"encoding/json"
	"slices"
	"time"
)

type fallback struct {
	tool    string
	codes   []Code
	handler Handler
	// cache is set in place of handler.
	cache  *memoryStore
	maxAge time.Duration
}

func (f *fallback) apply(c *config) { c.fallbacks = append(c.fallbacks, f) }

// Fallback runs handler when the named tool fails with one of codes, by default
// [CodeTimeout], [CodeUnavailable] and [CodeRateLimited]. It gets the same
// request, middleware and once-only record, and a timeout of its own. If it
// fails too, the next fallback is tried, and in the end the first error stands.
func Fallback(tool string, handler Handler, codes ...Code) Option {
	return &fallback{tool: tool, codes: fallbackCodes(codes), handler: handler}
}

// FallbackToCache is [Fallback] to the tool's last good result for the same
// scope and arguments, if that is no older than maxAge. The cache lives in the
// option, so make it once. It does not apply to once-only tools.
func FallbackToCache(tool string, maxAge time.Duration, codes ...Code) Option {
	return &fallback{tool: tool, codes: fallbackCodes(codes), cache: newMemoryStore(), maxAge: maxAge}
}

func fallbackCodes(codes []Code) []Code {
	if len(codes) == 0 {
		return []Code{CodeTimeout, CodeUnavailable, CodeRateLimited}
	}
	return slices.Clone(codes)
}

func (t *tool) fallBack(ctx context.Context, call Call, args any, failed Result) Result {
	cause := asError(failed.Err)
	for _, f := range t.config.fallbacks {
		if f.tool != t.spec.Name || cause.Fatal || !slices.Contains(f.codes, cause.code()) {
			continue
		}
		handler := f.handler
		var cached rendering
		if f.cache != nil {
			if json.Unmarshal(f.cache.get(t.callKey(ctx, args)), &cached) != nil {
				continue
			}
			handler = func(context.Context, Request) (any, error) { return cached.value(), nil }
		}
		result := t.run(ctx, call, args, handler)
		if result.Err == nil {
			t.config.logInternal(ctx, "tool failed, and a fallback answered", t.spec.Name, failed.Err)
			result.Fallback, result.Truncated = !result.Replayed, result.Truncated || cached.Truncated
			return result
		}
		t.config.logInternal(ctx, "fallback failed", t.spec.Name, result.Err)
	}
	return failed
}

// handleAndRemember runs the tool's own handler, and fills the caches of its fallbacks.
func (t *tool) handleAndRemember(ctx context.Context, req Request) (any, error) {
	value, err := t.binding.Call(ctx, req.Args)
	for _, f := range t.config.fallbacks {
		if err != nil || f.cache == nil || f.tool != t.spec.Name || t.spec.Once {
			continue
		}
		// A result that cannot be rendered fails the call a moment later.
		if out, err := render(value, &t.config.limits); err == nil {
			record, _ := json.Marshal(out) // strings and bytes always encode
			f.cache.put(t.callKey(ctx, req.Args), record, f.maxAge)
		}
	}
	return value, err
}
