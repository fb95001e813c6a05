package load

import (
	"go/ast"
	"slices"
	"strings"
)

// Method returns the source of a method that the named type declares, or nil.
func (pkg *Package) Method(typeName, name string) *ast.FuncDecl {
	for _, file := range pkg.files {
		for _, decl := range file.Decls {
			function, ok := decl.(*ast.FuncDecl)
			if !ok || function.Name.Name != name || function.Body == nil || function.Recv.NumFields() == 0 {
				continue
			}
			if baseTypeName(function.Recv.List[0].Type) == typeName {
				return function
			}
		}
	}
	return nil
}

// Initializer returns the expression that a package-level variable starts with, or nil.
func (pkg *Package) Initializer(name string) ast.Expr {
	spec, ok := pkg.decls[name].spec.(*ast.ValueSpec)
	if !ok || len(spec.Values) != len(spec.Names) {
		return nil
	}
	return spec.Values[slices.IndexFunc(spec.Names, func(id *ast.Ident) bool { return id.Name == name })]
}

// reachForms takes the types that the value of as= names.
func (p *Program) reachForms(pkg *Package, as string) {
	for form := range strings.SplitSeq(as, ",") {
		p.reach(pkg, strings.TrimLeft(form, "[]"))
	}
}
