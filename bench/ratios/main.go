// Ratios reads the output of one "go test -bench" run and prints the figures
// of docs/performance.md. Each is a median over the rounds.
package main

import (
	"bufio"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// results holds the values under "name unit".
type results map[string][]float64

func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func (r results) get(name, unit string) float64 { return median(r[name+" "+unit]) }

// ratio divides within each round, since a shared machine's speed drifts between them.
func (r results) ratio(name, base, unit string) float64 {
	var ratios []float64
	above, below := r[name+" "+unit], r[base+" "+unit]
	for i := range min(len(above), len(below)) {
		ratios = append(ratios, above[i]/below[i])
	}
	return median(ratios)
}

func (r results) time(name string) float64 { return r.get(name, "ns/op") }

func main() {
	r := results{}
	result := regexp.MustCompile(`^Benchmark(\S+?)(-\d+)?\s+\d+\s+(.*)`)
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		match := result.FindStringSubmatch(lines.Text())
		if match == nil {
			continue
		}
		for pair := range slices.Chunk(strings.Fields(match[3]), 2) {
			if value, err := strconv.ParseFloat(pair[0], 64); err == nil && len(pair) == 2 {
				r[match[1]+" "+pair[1]] = append(r[match[1]+" "+pair[1]], value)
			}
		}
	}
	if lines.Err() != nil || len(r) == 0 {
		log.Fatal("no benchmark results: ", lines.Err())
	}
	printParse(r)
	printRest(r)
	printLoop(r)
	printCostly(r)
}

func printParse(r results) {
	workloads := []string{"small", "typical", "large", "reversed", "non-ascii", "refused"}
	row := func(label, format string, cell func(prefix string) float64) {
		fmt.Printf("| %s |", label)
		for _, w := range workloads {
			fmt.Printf(" "+format+" |", cell("Parse/"+w+"/"))
		}
		fmt.Println()
	}
	fmt.Printf("| | %s |\n|%s\n", strings.Join(workloads, " | "), strings.Repeat("---|", len(workloads)+1))
	row("input bytes", "%.0f", func(p string) float64 { return r.get(p+"toolgen", "input-B") })
	row("toolgen, µs", "%.2f", func(p string) float64 { return r.time(p+"toolgen") / 1e3 })
	row("toolgen, allocations", "%.0f", func(p string) float64 { return r.get(p+"toolgen", "allocs/op") })
	row("toolgen, bytes allocated", "%.0f", func(p string) float64 { return r.get(p+"toolgen", "B/op") })
	for _, other := range []string{"json", "sonic", "goccy", "sonic+validator", "goccy+validator", "santhosh+json", "mcp-sdk"} {
		row(other, "%.1f×", func(p string) float64 { return r.ratio(p+other, p+"toolgen", "ns/op") })
	}
}

func printRest(r results) {
	fmt.Printf("\nCall: %.2f µs, %.2f of json.Unmarshal, %.0f allocations\n",
		r.time("Call/toolgen")/1e3, r.ratio("Call/toolgen", "Call/json", "ns/op"), r.get("Call/toolgen", "allocs/op"))
	for _, cache := range []string{"edit", "cold"} {
		own, stringer := "Generate/"+cache+"/toolgen", "Generate/"+cache+"/stringer"
		fmt.Printf("Generate, %s: %.0f ms, %.3f of stringer's %.0f ms; %.3f of it without generated code\n",
			cache, r.time(own)/1e6, r.ratio(own, stringer, "ns/op"), r.time(stringer)/1e6, r.ratio(own, stringer+"-bare", "ns/op"))
	}
	for _, scale := range [][2]string{{"Scale/tools", "peak-rss"}, {"Scale/packages", "peak-rss"}, {"ArgumentBytes", "B/op"}} {
		ratio := func(unit string) float64 { return r.ratio(scale[0]+"/10x", scale[0]+"/1x", unit) }
		fmt.Printf("%s, ten times: %.1f× the time, %.1f× the memory\n", scale[0], ratio("ns/op"), ratio(scale[1]))
	}
	fmt.Printf("200 tools: %.0f lines, %.0f kB; compiled in %.2f s, against %.2f s without them\n",
		r.get("Compile/with", "lines"), r.get("Compile/with", "code-B")/1e3, r.time("Compile/with")/1e9, r.time("Compile/without")/1e9)
	fmt.Printf("Tools(): %.1f µs for 20 tools, %.1f µs for 200\n", r.time("Tools/20")/1e3, r.time("Tools/200")/1e3)
	fmt.Printf("Three refinements of 20 tools: %.0f µs\n", r.time("Refine")/1e3)
}

func printLoop(r results) {
	fmt.Print("\n| The loop's time, against the SDK alone | 8 turns | 80 turns | Streaming |\n|---|---|---|---|\n")
	for _, api := range []string{"chat", "responses", "anthropic", "gemini"} {
		fmt.Printf("| %s |", api)
		for _, workload := range []string{"8", "80", "stream"} {
			prefix := "Loop/" + api + "/" + workload
			fmt.Printf(" %.2f× |", r.ratio(prefix+"/toolgen", prefix+"/sdk", "ns/op"))
		}
		fmt.Println()
	}
}

func printCostly(r results) {
	fmt.Print("\n| 7.5 MB of | Seconds | MiB allocated | Time, against 0.75 MB |\n|---|---|---|---|\n")
	for _, key := range slices.Sorted(maps.Keys(r)) {
		name, isLarge := strings.CutSuffix(key, "/10x ns/op")
		label, isCostly := strings.CutPrefix(name, "Costly/")
		if isLarge && isCostly {
			large := name + "/10x"
			fmt.Printf("| %s | %.2f | %.0f | %.1f× |\n",
				label, r.time(large)/1e9, r.get(large, "B/op")/(1<<20), r.ratio(large, name+"/1x", "ns/op"))
		}
	}
}
