package model

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/generator/internal/load"
)

const renameOrSetFunc = "rename it, or have toolgen use another name with //toolgen:package func=Name"

// structNames returns a struct's name without a suffix such as Args, and the name of its constructor.
func structNames(goName string, entry Entry) (stem, constructor string) {
	stem, kind, suffixes := goName, "Tool", []string{"Args", "Arguments", "Params", "Input", "Request", "Tool"}
	if entry == Output {
		kind, suffixes = "Output", []string{"Output"}
	}
	for _, suffix := range suffixes {
		if rest, ok := strings.CutSuffix(goName, suffix); ok && rest != "" {
			stem = rest
		}
	}
	switch {
	case stem+kind != goName:
		return stem, stem + kind
	case ast.IsExported(stem):
		return stem, "New" + goName
	}
	return stem, "new" + Capitalize(goName)
}

// checkGoNames refuses the generated names that users call, if they are taken or would hide something in use.
// All other generated names give way.
func (b *builder) checkGoNames() {
	dotImports := b.program.DotImports(b.source)
	functions, receivers := map[string]*Tool{}, map[*types.Named]bool{}
	for _, tool := range b.pkg.Tools {
		if receiver := tool.Handler.Receiver; receiver != nil && tool.Constructor == "" {
			if !receivers[receiver] {
				b.checkMethodName(receiver)
			}
			receivers[receiver] = true
			continue
		}
		name, fix := b.pkg.Func, renameOrSetFunc
		if tool.Entry != FromFunc {
			name, fix = tool.Constructor, "rename it, or the struct "+tool.GoName
		} else if tool.Constructor != "" {
			name = tool.Constructor
		}
		switch other := functions[name]; {
		case other == nil:
			functions[name] = tool
			b.checkFunctionName(name, fix, dotImports)
		case other.Entry != FromFunc || tool.Entry != FromFunc:
			b.diags.Errorf(tool.Pos, "%s and %s at %s would both generate %s; rename one",
				tool.GoName, other.GoName, b.where(other.Pos), name)
		case !isSameOwner(tool.Handler.Receiver, other.Handler.Receiver):
			b.diags.Errorf(tool.Pos, "%s and %s at %s are methods of two types that would both generate %s; "+
				"give one type an alias, and name that in for=", tool.GoName, other.GoName, b.where(other.Pos), name)
		}
	}
}

func isSameOwner(a, b *types.Named) bool {
	return a == b || a != nil && b != nil && types.Identical(a, b)
}

func (b *builder) checkFunctionName(name, fix string, dotImports []load.DotImport) {
	if pos := b.program.Taken(b.source, name); pos.IsValid() {
		b.diags.Errorf(pos, "toolgen generates a function %s, and this has that name; %s", name, fix)
	}
	for _, dot := range dotImports {
		if ast.IsExported(name) && (dot.Declared[name].IsValid() || slices.Contains(generatedFunctions(dot.Directives), name)) {
			b.diags.Errorf(dot.Pos, "toolgen generates a function %s, and this import brings in that name; import %s without the dot",
				name, dot.Path)
		}
	}
	if types.Universe.Lookup(name) == nil {
		return
	}
	if pos := b.program.BrokenBy(b.source, "", name); pos.IsValid() {
		b.diags.Errorf(b.pkg.Pos, "func=%s would hide Go's own %[1]s, which is used at %s; choose another name", name, b.where(pos))
	}
}

// generatedFunctions returns the package-level names that a package's directives lead to.
func generatedFunctions(directives []load.Directive) []string {
	var names []string
	for _, d := range directives {
		_, isTool := d.Value.(*annotations.Tool)
		_, isOutput := d.Value.(*annotations.Output)
		var name string
		switch {
		case isOutput:
			_, name = structNames(d.Type.Name.Name, Output)
		case isTool && d.Method != nil:
			name = offerName(d.Method, load.Func(directives))
		case isTool && d.Func == nil:
			_, name = structNames(d.Type.Name.Name, FromStruct)
		case isTool && d.Func.Recv == nil:
			name = load.Func(directives)
		default:
			continue
		}
		names = append(names, name)
	}
	return names
}

func (b *builder) checkMethodName(receiver *types.Named) {
	owner, name := receiver.Obj().Name(), b.pkg.Func
	member, path, _ := types.LookupFieldOrMethod(receiver, true, b.source.Types, name)
	taken := b.program.TakenMember(b.source, owner, name)
	if member != nil && len(path) == 1 {
		taken = member.Pos()
	}
	if taken.IsValid() {
		b.diags.Errorf(taken, "toolgen generates a method %s.%s, and this has that name; %s", owner, name, renameOrSetFunc)
		return
	}
	if member != nil && returnsToolset(member.Type()) || !b.promotesAnother(name) {
		return
	}
	if pos := b.program.BrokenBy(b.source, owner, name); pos.IsValid() {
		b.diags.Errorf(pos, "toolgen generates a method %s.%s, which would hide the promoted %[2]s that this line needs; "+
			"select it through the embedded field, or have toolgen use another name with //toolgen:package func=Name", owner, name)
	}
}

// promotesAnother reports whether some type of the package has a promoted member that a generated method could hide,
// or tie with. The type is the receiver, or embeds it.
func (b *builder) promotesAnother(name string) bool {
	scope := b.source.Types.Scope()
	return slices.ContainsFunc(scope.Names(), func(typeName string) bool {
		object, ok := scope.Lookup(typeName).(*types.TypeName)
		if !ok {
			return false
		}
		member, path, _ := types.LookupFieldOrMethod(object.Type(), true, b.source.Types, name)
		return member != nil && len(path) > 1 && !returnsToolset(member.Type())
	})
}

// returnsToolset finds a method that the generated one can stand in for.
func returnsToolset(t types.Type) bool {
	signature, ok := t.Underlying().(*types.Signature)
	if !ok || signature.Params().Len() != 0 || signature.Results().Len() != 1 {
		return false
	}
	result, _ := dereference(signature.Results().At(0).Type())
	return isNamed(result, "github.com/toolgen/toolgen/runtime", "Toolset")
}
