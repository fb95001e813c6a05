package runtime_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

func pieces(text string, size int) []string {
	var all []string
	for len(text) > size {
		all, text = append(all, text[:size]), text[size:]
	}
	return append(all, text)
}

// longDrafts returns texts of about this many bytes.
func longDrafts(size int) []struct{ name, text string } {
	repeat := func(format string) string {
		var text strings.Builder
		for i := 0; text.Len() < size; i++ {
			fmt.Fprintf(&text, format, i)
		}
		return strings.TrimSuffix(text.String(), ",")
	}
	prose := repeat(`Line %d of a long text, with a break at its end.\n`)
	return []struct{ name, text string }{
		{"string", `{"title":"` + prose + `"}`},
		{"list", `{"rows":[` + repeat(`{"id":%d,"text":"a row","done":true},`) + `]}`},
		{"map", `{"notes":[` + repeat(`{"key":"k%d","value":{"id":1,"text":"a row"}},`) + `]}`},
		{"union", `{"layers":[{"type":"wrap","text":"` + prose + `"}]}`},
		{"open", `{"open":[` + repeat(`{"id":%d,"text":"a row"},`) + `]}`},
		{"raw", `{"raw":[` + repeat(`{"id":%d,"text":"a row"},`) + `]}`},
	}
}

func follow(parts []string) {
	partial := fixture.DraftOutput().Partial()
	for _, piece := range parts {
		partial.Add(piece)
	}
}

func bytesToFollow(text string) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	follow(pieces(text, 20))
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

// Reading everything again for each piece would allocate in proportion to the square of the size.
func TestPartialAllocatesInProportion(t *testing.T) {
	small, large := longDrafts(5_000), longDrafts(40_000)
	for i := range small {
		if ratio := bytesToFollow(large[i].text) / bytesToFollow(small[i].text); ratio > 12 {
			t.Errorf("%s: 8 times the text allocates %.0f times the bytes", small[i].name, ratio)
		}
	}
}

// BenchmarkPartial follows 100 kB through 5,000 pieces, and reports the cost in whole parses.
func BenchmarkPartial(b *testing.B) {
	for _, draft := range longDrafts(100_000) {
		b.Run(draft.name, func(b *testing.B) {
			const parses = 10
			output, parts := fixture.DraftOutput(), pieces(draft.text, 20)
			var parsing time.Duration
			for b.Loop() {
				follow(parts)
				b.StopTimer()
				start := time.Now()
				for range parses {
					if _, err := output.Parse(draft.text); err != nil {
						b.Fatal(err)
					}
				}
				parsing += time.Since(start)
				b.StartTimer()
			}
			b.ReportMetric(parses*float64(b.Elapsed())/float64(parsing), "parses")
		})
	}
}
