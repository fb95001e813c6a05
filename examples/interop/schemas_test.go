//go:build interop

package interop

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// sample is a schema for judge.mjs, with calls that its grammar must take or refuse.
type sample struct {
	Name      string          `json:"name"`
	Strict    json.RawMessage `json:"strict"`
	Anthropic json.RawMessage `json:"anthropic,omitempty"`
	Valid     []string        `json:"valid,omitempty"`
	Invalid   []string        `json:"invalid,omitempty"`
}

// grammarCalls has every key in order, as a strict provider writes them.
var grammarCalls = map[string][2]string{
	"orders/search_orders": {`{"customer_id":"c_1","status":"shipped","limit":null}`, `{"customer_id":"c_1","status":"lost","limit":null}`},
	"orders/refund_order":  {`{"order_id":"o_1","cents":5,"reason":null}`, `{"order_id":"o_1","cents":0,"reason":null}`},
	"recursion/find": {
		`{"where":{"field":"a","any_of":[{"field":"b","any_of":null,"not":null}],"not":null},"tree":[{"key":"a","value":[]}]}`,
		`{"where":{"field":"a"},"tree":null}`,
	},
	"recursion/draw": {`{"shapes":[{"kind":"box","inner":{"kind":"circle","radius":1}}]}`, `{"shapes":[{"kind":"dot","radius":1}]}`},
	"groups/orders":  {`{"request":{"action":"get","arguments":{"id":7,"path":{"next":null}}}}`, `{"request":{"action":"cancel","arguments":{"id":7}}}`},
	"collections/echo": {
		`{"stock":[{"key":"a","value":1}],"by_id":null,"paint":null,"point":[1,2],"grid":[[1]],"setting":"5","options":"{}","list":null,"extra":null}`,
		`{"stock":{"a":1},"by_id":null,"paint":null,"point":null,"grid":null,"setting":null,"options":null,"list":null,"extra":null}`,
	},
	"known/show": {
		`{"at":"2027-04-11T08:15:00Z","day":"2027-04-11","wait":"1h30m","blob":"aGk=","addr":null,"link":null,"big":"12",` +
			`"exact":0.5,"item":"AB-123","price":2.5,"stamp":null,"span":{"from":3,"to":null},"amount":"9.50"}`,
		`{"at":null,"day":null,"wait":"45","blob":null,"addr":null,"link":null,"big":null,` +
			`"exact":null,"item":null,"price":null,"stamp":null,"span":null,"amount":null}`,
	},
}

type entry struct {
	Name       string
	Strict     bool
	Parameters json.RawMessage
	Forms      struct{ Anthropic json.RawMessage }
}

// entries reads a manifest, or the tools array of Chat Completions.
func entries(t *testing.T, text []byte) []entry {
	t.Helper()
	var manifest struct{ Tools, Outputs []entry }
	if json.Unmarshal(text, &manifest) == nil {
		return append(manifest.Tools, manifest.Outputs...)
	}
	var array []struct{ Function entry }
	if err := json.Unmarshal(text, &array); err != nil {
		t.Fatal(err)
	}
	var list []entry
	for _, tool := range array {
		list = append(list, tool.Function)
	}
	return list
}

func pinnedSchemas(t *testing.T) map[string][]byte {
	t.Helper()
	pinned := map[string][]byte{}
	scripts, _ := filepath.Glob("../../golden/testdata/*/*.txtar")
	for _, script := range scripts {
		archive, err := txtar.ParseFile(script)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if file.Name == "want/tools_gen.json" || file.Name == "want/openai.json" {
				pinned[strings.TrimSuffix(filepath.Base(script), ".txtar")] = file.Data
			}
		}
	}
	for _, dir := range []string{"../orders", "../../runtime/internal/fixture", "../../bench/workloads"} {
		text, err := os.ReadFile(filepath.Join(dir, "tools_gen.json"))
		if err != nil {
			t.Fatal(err)
		}
		pinned[filepath.Base(dir)] = text
	}
	return pinned
}

func TestSchemas(t *testing.T) {
	var samples []sample
	withCalls := 0
	for source, text := range pinnedSchemas(t) {
		for _, e := range entries(t, text) {
			s := sample{Name: source + "/" + e.Name, Strict: e.Parameters, Anthropic: e.Forms.Anthropic}
			if calls, ok := grammarCalls[s.Name]; ok {
				s.Valid, s.Invalid = calls[:1], calls[1:]
				withCalls++
			}
			if e.Strict {
				samples = append(samples, s)
			}
		}
	}
	input, err := json.Marshal(samples)
	if err != nil || withCalls != len(grammarCalls) {
		t.Fatalf("found the schemas of %d of %d calls: %v", withCalls, len(grammarCalls), err)
	}
	judge := exec.CommandContext(t.Context(), "node", "judge.mjs")
	judge.Stdin = bytes.NewReader(input)
	t.Log(run(t, judge))
}
