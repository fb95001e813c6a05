package model

import (
	"fmt"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/generator/internal/diag"
	"github.com/toolgen/toolgen/generator/internal/load"
)

type builder struct {
	program *load.Program
	source  *load.Package
	diags   *diag.List
	pkg     *Package
	// libraries are those that //toolgen:package names after reads=.
	libraries []string
	// suggestedProtobuf says that the package has been warned about reads=protobuf.
	suggestedProtobuf bool
	// unreadTag is the first field with a validate tag that is not read, and unreadKey is that tag's name.
	unreadTag site
	unreadKey string

	defs typeutil.Map // of *Def
	// open holds the definitions that are being built, the innermost last.
	open    []*Def
	stating map[stating]bool
	// overrides are the directives for other packages' types.
	overrides []*override
	constants map[*load.Package]map[*types.TypeName][]*types.Const
	// defsBefore counts the definitions of earlier tools, and growthFault says why this one may have no more.
	defsBefore  int
	growthFault string
}

type override struct {
	load.Directive
	name string
	used bool
}

// Build returns the model of a package. Tools with errors are left out of it.
func Build(program *load.Program, source *load.Package, diags *diag.List) *Package {
	b := newBuilder(program, source, diags)
	for _, d := range source.Directives {
		errorsBefore := diags.Errors
		if tool := b.tool(d); tool != nil {
			b.pkg.Tools = append(b.pkg.Tools, tool)
			tool.failed = diags.Errors > errorsBefore || slices.ContainsFunc(tool.Args.Defs(), func(d *Def) bool { return d.failed })
		}
	}
	b.checkPlacement()
	b.checkNames()
	b.checkGoNames()
	b.pkg.Tools = slices.DeleteFunc(b.pkg.Tools, func(t *Tool) bool { return t.failed })
	markCycles(b.pkg.Tools)
	b.pkg.Tools = slices.DeleteFunc(b.pkg.Tools, func(t *Tool) bool { return !findServerFields(t, diags) })
	for _, o := range b.overrides {
		if !o.used {
			message := "no argument has the type " + o.name + "; correct the name, or remove the directive"
			b.pkg.Notes = append(b.pkg.Notes, Note{o.Pos, RuleUnusedDirective, message})
		}
	}
	return b.pkg
}

// BuildType returns a model whose one tool takes the named struct, or nil if the package lacks it.
func BuildType(program *load.Program, source *load.Package, name string, diags *diag.List) *Package {
	object, ok := source.Types.Scope().Lookup(name).(*types.TypeName)
	if !ok {
		return nil
	}
	b := newBuilder(program, source, diags)
	errorsBefore := diags.Errors
	tool := &Tool{Tool: annotations.Tool{Name: "schema", Version: "1", Strict: true}, Entry: Output, Pos: object.Pos(), GoName: name}
	tool.Args = b.arguments(object.Type(), b.at(object, name))
	if diags.Errors == errorsBefore {
		b.pkg.Tools = []*Tool{tool}
		markCycles(b.pkg.Tools)
	}
	return b.pkg
}

func newBuilder(program *load.Program, source *load.Package, diags *diag.List) *builder {
	b := &builder{program: program, source: source, diags: diags, stating: map[stating]bool{}, pkg: &Package{
		Dir: source.Dir, Types: source.Types, Constraint: source.OutputConstraint(), Func: load.Func(source.Directives),
		Declared: source.Declared, Imported: source.Imported,
	}}
	b.constants = map[*load.Package]map[*types.TypeName][]*types.Const{}
	for _, d := range source.Directives {
		switch value := d.Value.(type) {
		case *annotations.Package:
			if b.pkg.Pos.IsValid() {
				diags.Errorf(d.Pos, "the package has another //toolgen:package at %s; join them", b.where(b.pkg.Pos))
			}
			b.pkg.Pos, b.pkg.NoLint = d.Pos, value.NoLint
			b.libraries = value.Reads
			b.pkg.Targets = slices.DeleteFunc(slices.Sorted(slices.Values(value.Targets)), func(t string) bool { return t == "openai" })
		case *annotations.Type:
			b.addOverride(d, value.For)
		case *annotations.Enum:
			b.addOverride(d, value.For)
		}
	}
	return b
}

func (b *builder) reads(library string) bool { return slices.Contains(b.libraries, library) }

// askToRead quotes the line that has a library's declarations honoured.
func (b *builder) askToRead(library string) string {
	switch {
	case len(b.libraries) > 0:
		return `write "//toolgen:package reads=` + strings.Join(b.libraries, ",") + "," + library + `", with the line's other keys`
	case b.pkg.Pos.IsValid():
		return `write "//toolgen:package reads=` + library + `", with the line's other keys`
	}
	return `add the line "//toolgen:package reads=` + library + `"`
}

func (b *builder) addOverride(d load.Directive, name string) {
	if name != "" {
		b.overrides = append(b.overrides, &override{Directive: d, name: name})
	}
}

// directive returns the directive of type D that applies to a named type, and the package that has it.
func directive[D annotations.Directive](b *builder, object *types.TypeName) (value D, pos token.Pos, in *types.Package) {
	if object.Pkg() == nil {
		return value, pos, nil
	}
	for _, o := range b.overrides {
		namesObject := o.name == object.Pkg().Name()+"."+object.Name() || o.name == object.Pkg().Path()+"."+object.Name()
		if found, ok := o.Value.(D); ok && namesObject {
			o.used = true
			return found, o.Pos, b.source.Types
		}
	}
	if home := b.program.Package(object.Pkg()); home != nil {
		for _, d := range home.On(object.Pos()) {
			if found, ok := d.Value.(D); ok && !d.IsForAnother() {
				return found, d.Pos, object.Pkg()
			}
		}
	}
	return value, pos, nil
}

// site is the declaration that an error is blamed on.
type site struct {
	pos  token.Pos
	pkg  *types.Package
	name string
}

func (b *builder) at(object types.Object, name string) site {
	return site{object.Pos(), object.Pkg(), name}
}

func (b *builder) errorf(at site, format string, args ...any) *Type {
	b.diags.Errorf(at.pos, "%s: %s", at.name, fmt.Sprintf(format, args...))
	return &Type{Kind: Invalid}
}

// note attaches a warning to the definition that is being built.
func (b *builder) note(at site, rule, format string, args ...any) {
	note := Note{at.pos, rule, at.name + ": " + fmt.Sprintf(format, args...)}
	if len(b.open) == 0 {
		b.pkg.Notes = append(b.pkg.Notes, note)
		return
	}
	def := b.open[len(b.open)-1]
	def.Notes = append(def.Notes, note)
}

func (b *builder) where(pos token.Pos) string {
	p := b.diags.Position(pos)
	return fmt.Sprintf("%s:%d:%d", filepath.Base(p.Filename), p.Line, p.Column)
}

func (b *builder) spell(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == b.source.Types {
			return ""
		}
		return p.Name()
	})
}
