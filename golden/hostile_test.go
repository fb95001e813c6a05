package golden

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// TestGenerationLeavesAPackageThatBuilds puts random types among taken names, other packages and old language versions.
func TestGenerationLeavesAPackageThatBuilds(t *testing.T) {
	t.Parallel()
	const count = 30
	dir, r := t.TempDir(), rand.New(rand.NewPCG(*seed, 1))
	write(t, dir, map[string]string{
		"go.mod":     userModule(),
		"old/go.mod": "module example.com/old\n\ngo 1.20\n",
		"go.work":    "go 1.26.0\n\nuse (\n.\n./old\n)\n",
	})
	var folders []string
	for i := range count {
		s := &surroundings{Rand: r, folder: fmt.Sprintf("p%02d", i), files: map[string]string{}, used: map[string]bool{}}
		s.path = "example.com/app/" + s.folder
		if r.IntN(5) == 0 {
			s.folder = "old/" + s.folder
			s.path = "example.com/" + s.folder
		}
		s.invent()
		write(t, dir, s.files)
		folders = append(folders, "./"+s.folder)
	}
	env := []string{"GOWORK=", "GOPROXY=off"}
	generating := slices.Clone(folders)
	for line := range strings.Lines(shell(t, dir, env, `"$TOOLGEN" -json `+strings.Join(folders, " ")+" || test $? = 1")) {
		var fault struct {
			File, Message string
			Line, Column  int
		}
		err := json.Unmarshal([]byte(line), &fault)
		if err != nil || fault.Line == 0 || fault.Column == 0 || !strings.Contains(fault.Message, "; ") {
			t.Fatalf("an error without its place or its fix: %s", line)
		}
		t.Log(fault.File, fault.Message)
		generating = slices.DeleteFunc(generating, func(folder string) bool { return strings.HasPrefix("./"+fault.File, folder+"/") })
	}
	if t.Logf("%d of %d generate", len(generating), count); len(generating) <= count/2 {
		t.Fatal("too few generate")
	}
	patterns := strings.Join(generating, " ")
	shell(t, dir, env, `"$TOOLGEN" `+patterns+"\nls "+strings.Join(generating, "/tools_gen.go ")+"/tools_gen.go")
	shell(t, dir, env, "go vet -structtag=false -tags extra "+patterns)
}

// surroundings is a package that builds until toolgen adds to it, and the packages that it imports.
type surroundings struct {
	*rand.Rand
	folder, path string
	files        map[string]string
	// used holds the package-level names so far.
	used map[string]bool
}

// coveted are names that generated code would like for itself.
var coveted = strings.Fields(`wire runtime context json time embed toolsJSON decodeArgs validateArgs argsFields decodeT1 t1Fields t2Values
	d v c i s item value entry variant ctx args handler R wire2 d2 v2 item2 argsStruct target spreadArgs decodeSpreadArgs`)

func (s *surroundings) rarely() bool { return s.IntN(20) == 0 }

// name returns one of the choices that the package does not have yet.
func (s *surroundings) name(choices ...string) string {
	name := pick(s.Rand, choices...)
	for s.used[name] {
		name = pick(s.Rand, coveted...)
	}
	s.used[name] = true
	return name
}

// library writes a package of random types. Its Root embeds structs with hooks, which may be private.
func (s *surroundings) library(folder string) (path string) {
	in := &inventor{Rand: s.Rand}
	name := pick(s.Rand, "lib", "app", "wire", "runtime", "context", "json", "time", "v", "d", "string", "len")
	fmt.Fprintf(&in.source, "package %s\n%s", name, randomImports)
	body := "Value " + in.structure(2, "").spelling + "\n"
	for i := range s.IntN(3) {
		embedded := fmt.Sprint("Part", folder, i)
		if s.rarely() {
			embedded = strings.ToLower(embedded)
		}
		fmt.Fprintf(&in.source, "type %s struct{ In%[1]s int }\nfunc (%[1]s) Validate() error { return nil }\n", embedded)
		body += embedded + "\n"
	}
	fmt.Fprintf(&in.source, "type Root struct {\n%s}\ntype Base struct{ Tools []string }\n", body)
	in.source.WriteString("type Client interface{ Fetch(root Root, v int, options ...func()) error }\n")
	if s.rarely() {
		in.source.WriteString("func " + pick(s.Rand, "Tools", "FindTool") + "() {}\n")
	}
	s.files[s.folder+"/"+folder+"/lib.go"] = in.source.String()
	return s.path + "/" + folder
}

func (s *surroundings) invent() {
	first, second := s.library("a"), s.library("b")
	function := "Tools"
	if s.IntN(4) == 0 {
		function = s.name("string", "any", "len", "error", "wire", "d", "v", "toolsJSON", "decodeArgs", "Offer", "FindTool")
	}
	constraint := pick(s.Rand, "", "", "//go:build go1.18\n\n", "//go:build go1.22 && !plan9\n\n", "//go:build go1.21 || extra\n\n")
	s.files[s.folder+"/app.go"] = constraint + fmt.Sprintf(`//toolgen:package nolint=all reads=sql func=%s
package app
import (
	stdcontext "context"
	first %q
	second %q
)
type Args struct {
	%sfirst.Root
	Other  map[string][]second.Root
	Inline struct{ N int %s }
}
type Server struct{ %s }
//toolgen:tool name=run
func %s(stdcontext.Context, *Args) {}
//toolgen:tool
func (*Server) Serve(Args) int { return 0 }
//toolgen:tool
type FindArgs struct{ Where second.Root }
//toolgen:tool
//toolgen:param args minimum=1
//toolgen:param 3 name=ctx
func Spread(args int, wire *second.Root, _ string, d ...first.Root) {}
type Store interface {
	//toolgen:tool
	Keep(ctx stdcontext.Context, target string) error
}

//toolgen:tool for=second.Client.Fetch

//toolgen:output
type Verdict struct{ Why []first.Root }
`, function, first, second, pick(s.Rand, "", "*"), "`jsonschema:\"minimum=1\"`", pick(s.Rand, "", "first.Base"), s.name(coveted...))
	for _, file := range []string{"more.go", "more_test.go", "extra.go"} {
		s.files[s.folder+"/"+file] = s.neighbour(file, first)
	}
	if strings.Contains(s.files[s.folder+"/app.go"], "first.Base") && s.IntN(4) == 0 {
		s.files[s.folder+"/promoted.go"] = "package app\nvar _ = Server{}.Tools[0]\n"
	}
}

// neighbour returns a file that takes names in each of the ways that there are.
func (s *surroundings) neighbour(file, library string) string {
	var text strings.Builder
	if file == "extra.go" {
		text.WriteString("//go:build extra\n\n")
	}
	alias := s.name(coveted...)
	fmt.Fprintf(&text, "package app\nimport %s \"strings\"\n", alias)
	if s.IntN(3) == 0 {
		fmt.Fprintf(&text, "import . %q\nvar _ Root\n", library)
	}
	fmt.Fprintf(&text, "var _ = %s.ToLower\n", alias)
	for range 3 {
		fmt.Fprintf(&text, pick(s.Rand, "var %s int\n", "const %s = 0\n", "type %s struct{}\n", "func %s() {}\n"), s.name(coveted...))
	}
	if s.rarely() {
		fmt.Fprintf(&text, "type %s struct{}\n", s.name("any", "nil", "true", "len", "VerdictOutput"))
	}
	if file == "more_test.go" && s.rarely() {
		text.WriteString("func (Server) " + pick(s.Rand, "Tools", "Offer") + "() {}\n")
	}
	return text.String()
}
