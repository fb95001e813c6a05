package load

import (
	"go/ast"
	"maps"
	"slices"
)

// MostNestedFields is the largest type that is loaded: far past any useful schema, and still quick for go/types.
const MostNestedFields = 100_000

// dropHugeTypes empties each type that is larger than any schema could be, and reports it if a tool
// needs it. go/types visits every field that a type holds by value, and every part of what an alias
// stands for, so a few dozen short declarations would keep it busy for years.
func (p *Program) dropHugeTypes(pkg *Package) {
	for _, name := range slices.Sorted(maps.Keys(pkg.decls)) {
		p.declaredSize(pkg, name, byValue)
		p.declaredSize(pkg, name, writtenOut)
	}
}

// measure is a way to count a type's parts.
type measure int

const (
	byValue    measure = iota // through names, and not through pointers, slices or maps
	writtenOut                // through everything but the names of defined types
)

type measured struct {
	spec *ast.TypeSpec
	by   measure
}

// typeSize is a declared type's size without its type arguments, and how many times it holds each of them.
type typeSize struct {
	own  int64
	uses []int64
}

func (p *Program) declaredSize(pkg *Package, name string, by measure) typeSize {
	decl := pkg.decls[name]
	spec, ok := decl.spec.(*ast.TypeSpec)
	if !ok {
		return typeSize{}
	}
	key := measured{spec, by}
	if size, known := p.sizes[key]; known {
		return size
	}
	p.sizes[key] = typeSize{} // ends a cycle, which the checker reports
	parameters := typeParameters(spec)
	if by == writtenOut && !spec.Assign.IsValid() {
		p.sizes[key] = typeSize{uses: slices.Repeat([]int64{1}, len(parameters))}
		return p.sizes[key]
	}
	s := sizer{program: p, pkg: pkg, file: decl.file, by: by, parameters: parameters}
	size := typeSize{own: s.size(spec.Type)}
	// Giving one parameter the size 1 makes the type larger by the number of its uses.
	for _, parameter := range parameters {
		s.counted = parameter
		size.uses = append(size.uses, s.size(spec.Type)-size.own)
	}
	if size.own > MostNestedFields {
		spec.Type = &ast.StructType{Struct: spec.Type.Pos(), Fields: &ast.FieldList{}}
		size = typeSize{}
		if pkg.reached[name] {
			pkg.Failed = true
			p.diags.Errorf(spec.Name.Pos(), "%s holds more than %d fields in all, and %s; repeat fewer types in it",
				name, MostNestedFields, p.sizeLimit)
		}
	}
	p.sizes[key] = size
	return size
}

func typeParameters(spec *ast.TypeSpec) []string {
	if spec.TypeParams == nil {
		return nil
	}
	var names []string
	for _, field := range spec.TypeParams.List {
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	return names
}

// sizer measures the expressions of one declaration.
type sizer struct {
	program    *Program
	pkg        *Package
	file       *ast.File
	by         measure
	parameters []string
	// counted is the type parameter that has the size 1. The others have none.
	counted string
}

func (s sizer) size(expr ast.Expr) int64 {
	// Far enough past the limit, and low enough for no product to overflow.
	const ceiling = 1000 * MostNestedFields
	return min(s.exactSize(expr), ceiling)
}

func (s sizer) exactSize(expr ast.Expr) int64 {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		if expr.Name == s.counted {
			return 1
		}
		return s.instance(expr)
	case *ast.SelectorExpr:
		return s.instance(expr)
	case *ast.IndexExpr:
		return s.instance(expr.X, expr.Index)
	case *ast.IndexListExpr:
		return s.instance(expr.X, expr.Indices...)
	case *ast.StructType:
		return s.fields(expr.Fields)
	case *ast.ArrayType:
		if expr.Len != nil {
			return s.size(expr.Elt)
		}
	}
	if s.by == byValue {
		return 0
	}
	return s.indirectSize(expr)
}

// indirectSize measures the types that only refer to their parts.
func (s sizer) indirectSize(expr ast.Expr) int64 {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.ArrayType:
		return s.size(expr.Elt)
	case *ast.Ellipsis:
		return s.size(expr.Elt)
	case *ast.StarExpr:
		return s.size(expr.X)
	case *ast.ChanType:
		return s.size(expr.Value)
	case *ast.MapType:
		return 1 + s.size(expr.Key) + s.size(expr.Value)
	case *ast.FuncType:
		return s.fields(expr.Params) + s.fields(expr.Results)
	case *ast.InterfaceType:
		return s.fields(expr.Methods)
	}
	return 0
}

func (s sizer) fields(list *ast.FieldList) int64 {
	if list == nil {
		return 0
	}
	var n int64
	for _, field := range list.List {
		n += int64(max(len(field.Names), 1)) * (1 + s.size(field.Type))
	}
	return n
}

func (s sizer) instance(name ast.Expr, arguments ...ast.Expr) int64 {
	declared := s.declared(name)
	n := declared.own
	for i, uses := range declared.uses[:min(len(declared.uses), len(arguments))] {
		n += uses * s.size(arguments[i])
	}
	if s.by == writtenOut {
		n += int64(len(arguments))
	}
	return n
}

func (s sizer) declared(name ast.Expr) typeSize {
	switch name := name.(type) {
	case *ast.Ident:
		if slices.Contains(s.parameters, name.Name) {
			return typeSize{}
		}
		if _, local := s.pkg.decls[name.Name]; local {
			return s.program.declaredSize(s.pkg, name.Name, s.by)
		}
		return s.imported(".", name.Name)
	case *ast.SelectorExpr:
		if qualifier, ok := name.X.(*ast.Ident); ok {
			return s.imported(qualifier.Name, name.Sel.Name)
		}
	}
	return typeSize{}
}

func (s sizer) imported(qualifier, name string) typeSize {
	for _, spec := range s.file.Imports {
		l := s.pkg.listed.Imports[importPath(spec)]
		if l == nil || s.pkg.importName(spec) != qualifier {
			continue
		}
		home := s.program.of(l)
		if _, ok := home.decls[name]; ok {
			return s.program.declaredSize(home, name, s.by)
		}
	}
	return typeSize{}
}
