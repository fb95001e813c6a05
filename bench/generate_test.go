//go:build unix

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/wire"
)

// project is a user's module, with toolgen and stringer built beside it.
type project struct {
	b   *testing.B
	dir string
	env []string
	// edits makes each version of a file a new one to the build cache.
	edits int
}

func newProject(b *testing.B) *project {
	b.Helper()
	p := &project{b: b, dir: "."}
	dir := b.TempDir()
	p.run("go", "build", "-o", dir, "github.com/toolgen/toolgen/cmd/toolgen", "golang.org/x/tools/cmd/stringer")
	p.dir = dir
	p.write("go.mod", fmt.Sprintf("module example.com/app\ngo 1.26.0\nrequire %s v0.0.0\nreplace %[1]s => %q\n",
		"github.com/toolgen/toolgen", must(filepath.Abs(".."))))
	return p
}

func (p *project) write(name, text string) {
	path := filepath.Join(p.dir, name)
	must(0, os.MkdirAll(filepath.Dir(path), 0o755))
	must(0, os.WriteFile(path, []byte(text), 0o644))
}

// run returns the command's peak memory, in the system's unit.
func (p *project) run(name string, args ...string) float64 {
	cmd := exec.CommandContext(p.b.Context(), name, args...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), p.env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		p.b.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
}

// edit writes a package of tools that imports net/http, changed in a way that changes the output.
func (p *project) edit(pkg string, tools int) {
	p.edits++
	var source strings.Builder
	fmt.Fprintf(&source, `//toolgen:package nolint=too-many-tools,budget
package app
import ("context"; "net/http"; "time")
type Shop struct{ client *http.Client }
type Level int
const ( Low Level = iota + %d; High )
type Status string
const Open, Closed Status = "open", "closed"
const edit = "%s"
`, p.edits, p.dir)
	for i := range tools {
		fmt.Fprintf(&source, `
type Args%[1]d struct {
	// Customer ID, such as c_88213.
	Customer string 'json:"customer" jsonschema:"pattern=^c_[0-9]{1,9}$"'
	Status *Status 'json:"status"'
	// The most rows to return.
	Limit int 'json:"limit" jsonschema:"minimum=1,maximum=%[2]d,default=5"'
	// Only rows after this time.
	Since time.Time 'json:"since"'
	// Labels that a row must have.
	Tags []string 'json:"tags" jsonschema:"maxItems=5"'
}
// Search%[1]d searches table %[1]d.
//
//toolgen:tool readonly
func (s *Shop) Search%[1]d(ctx context.Context, a Args%[1]d) ([]string, error) { return nil, nil }
`, i, 20+p.edits)
	}
	p.write(pkg+"/app.go", strings.ReplaceAll(source.String(), "'", "`"))
}

func BenchmarkGenerate(b *testing.B) {
	p, stringer := newProject(b), []string{"./stringer", "-type", "Level", "-output", os.DevNull}
	for _, cache := range []string{"edit", "cold"} {
		// stringer compiles the package, so it is also run on a copy without toolgen's output.
		for _, c := range []struct {
			name, pkg string
			command   []string
		}{{"toolgen", "app", []string{"./toolgen"}}, {"stringer", "app", stringer}, {"stringer-bare", "bare", stringer}} {
			b.Run(cache+"/"+c.name, func(b *testing.B) {
				p.b, p.env = b, nil
				generate := func() {
					p.edit(c.pkg, 20)
					p.run(c.command[0], append(c.command[1:], "./"+c.pkg)...)
				}
				generate()
				for b.Loop() {
					if cache == "cold" {
						p.env = []string{"GOCACHE=" + b.TempDir()}
					}
					generate()
				}
			})
		}
	}
}

func BenchmarkScale(b *testing.B) {
	for _, size := range []struct {
		name            string
		packages, tools int
	}{{"tools/1x", 1, 200}, {"tools/10x", 1, 2000}, {"packages/1x", 20, 10}, {"packages/10x", 200, 10}} {
		b.Run(size.name, func(b *testing.B) {
			p := newProject(b)
			var peak float64
			for b.Loop() {
				for i := range size.packages {
					p.edit(fmt.Sprint("p", i), size.tools)
				}
				peak = max(peak, p.run("./toolgen", "./..."))
			}
			b.ReportMetric(peak, "peak-rss")
		})
	}
}

// BenchmarkCompile builds 200 tools' package without its generated code, and with it.
func BenchmarkCompile(b *testing.B) {
	p := newProject(b)
	p.edit("app", 200)
	for _, name := range []string{"without", "with"} {
		b.Run(name, func(b *testing.B) {
			if p.b = b; name == "with" {
				p.run("./toolgen", "./app")
			}
			p.run("go", "build", "./app")
			for b.Loop() {
				p.edits++
				p.write("app/edit.go", fmt.Sprintf("package app\nconst Edit = %d", p.edits))
				p.run("go", "build", "./app")
			}
			if code, err := os.ReadFile(filepath.Join(p.dir, "app/tools_gen.go")); err == nil {
				b.ReportMetric(float64(len(code)), "code-B")
				b.ReportMetric(float64(strings.Count(string(code), "\n")), "lines")
			}
		})
	}
}

// BenchmarkTools does what a generated Tools does, on a real manifest.
func BenchmarkTools(b *testing.B) {
	p := newProject(b)
	for _, count := range []int{20, 200} {
		p.edit("app", count)
		p.run("./toolgen", "./app")
		manifest := string(must(os.ReadFile(filepath.Join(p.dir, "app/tools_gen.json"))))
		var names []string
		for i := range count {
			names = append(names, fmt.Sprint("search", i))
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			var tools *runtime.Toolset
			for b.Loop() {
				bindings := make([]wire.Binding, count)
				for i, name := range names {
					bindings[i] = wire.Bind[struct{}, string](name, wire.NoArgs, nil)
				}
				tools = runtime.Generated(manifest, bindings...)
			}
			if len(tools.Specs()) != count {
				b.Fatal("the manifest does not fit")
			}
		})
	}
}
