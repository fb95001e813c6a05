package runtime

import (
	"cmp"
	"time"
)

// Limits is the [Option] that changes limits. A field that is not positive
// leaves its limit as it is.
type Limits struct {
	ArgumentBytes int           // of one call; 8 MiB
	Depth         int           // of nesting in the arguments; 100, and at most 10,000
	Issues        int           // in one error; 20
	ErrorBytes    int           // of one error's text; 4 KiB
	ResultBytes   int           // of one result's text; 64 KiB
	MediaBytes    int           // of one result's images and files; 5 MiB
	Timeout       time.Duration // for a tool that states none; 60 s
	Concurrency   int           // of one CallAll; 8
	DecodedBytes  int           // of memory for one call's decoded arguments; 128 MiB
}

var defaultLimits = Limits{
	ArgumentBytes: 8 << 20, Depth: 100, Issues: 20, ErrorBytes: 4 << 10,
	ResultBytes: 64 << 10, MediaBytes: 5 << 20, Timeout: time.Minute, Concurrency: 8, DecodedBytes: 128 << 20,
}

// Decoders recurse, and a stack overflow cannot be recovered from.
const deepestLimit = 10_000

func (l Limits) apply(c *config) {
	override(&c.limits.ArgumentBytes, l.ArgumentBytes)
	override(&c.limits.DecodedBytes, l.DecodedBytes)
	override(&c.limits.Depth, min(l.Depth, deepestLimit))
	override(&c.limits.Issues, l.Issues)
	override(&c.limits.ErrorBytes, l.ErrorBytes)
	override(&c.limits.ResultBytes, l.ResultBytes)
	override(&c.limits.MediaBytes, l.MediaBytes)
	override(&c.limits.Timeout, l.Timeout)
	override(&c.limits.Concurrency, l.Concurrency)
}

func override[T int | time.Duration](limit *T, value T) { *limit = cmp.Or(max(value, 0), *limit) }
