package load

import (
	"go/ast"
	"maps"
	"slices"
)

// Far past any provider's limit, and still quick for go/types.
const mostNestedFields = 100_000

// dropHugeStructs empties each struct that holds, by value, more fields than
// any schema could, and reports it if a tool needs it. go/types visits every
// one of those fields, so a few dozen short declarations would keep it busy for years.
func (p *Program) dropHugeStructs(pkg *Package) {
	sizes := map[string]int{}
	var size func(ast.Expr) int
	named := func(name string) int {
		spec, ok := pkg.decls[name].spec.(*ast.TypeSpec)
		if _, known := sizes[name]; !ok || known {
			return sizes[name]
		}
		sizes[name] = 0 // ends a cycle, which the checker reports
		n := size(spec.Type)
		if layout, isStruct := spec.Type.(*ast.StructType); isStruct && n > mostNestedFields {
			layout.Fields.List, n = nil, 0
			if pkg.reached[name] {
				pkg.Failed = true
				p.diags.Errorf(spec.Name.Pos(), "%s holds more than %d fields in all, and OpenAI takes 5000 properties; repeat fewer types in it", name, mostNestedFields)
			}
		}
		sizes[name] = n
		return n
	}
	size = func(expr ast.Expr) (n int) {
		switch expr := expr.(type) {
		case *ast.Ident:
			return named(expr.Name)
		case *ast.ArrayType:
			if expr.Len != nil {
				return size(expr.Elt)
			}
		case *ast.StructType:
			for _, field := range expr.Fields.List {
				n += max(len(field.Names), 1) * (1 + size(field.Type))
			}
		}
		return n
	}
	for _, name := range slices.Sorted(maps.Keys(pkg.decls)) {
		named(name)
	}
}
