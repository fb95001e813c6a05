package load

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
)

func (pkg *Package) collectNames(file *ast.File) {
	for _, spec := range file.Imports {
		pkg.Imported[pkg.importName(spec)] = spec.Pos()
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				pkg.Declared[decl.Name.Name] = decl.Name.Pos()
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				for _, name := range specNames(spec) {
					pkg.Declared[name.Name] = name.Pos()
				}
			}
		}
	}
}

// companions returns the package's files that some build has together with the generated one.
func (p *Program) companions(pkg *Package) []*ast.File {
	files := slices.Clone(pkg.files)
	for _, file := range pkg.unbuilt {
		if canCoexist(pkg.Constraint, fileConstraint(p.diags.Files, file)) {
			files = append(files, file)
		}
	}
	return files
}

// Taken returns what would collide with a generated function, in any build that has it.
func (p *Program) Taken(pkg *Package, name string) token.Pos {
	own := namesOf(pkg, p.companions(pkg))
	if pos := cmp.Or(own.Declared[name], own.Imported[name]); pos.IsValid() || !ast.IsExported(name) {
		return pos
	}
	importsWithDot := func(file *ast.File) bool {
		return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
			return importPath(spec) == pkg.listed.PkgPath && pkg.importName(spec) == "."
		})
	}
	if slices.ContainsFunc(pkg.outsideTests, importsWithDot) {
		return namesOf(pkg, pkg.outsideTests).Declared[name]
	}
	return token.NoPos
}

// namesOf returns a package with only the names that some of pkg's files declare and import.
func namesOf(pkg *Package, files []*ast.File) *Package {
	names := &Package{listed: pkg.listed, Declared: map[string]token.Pos{}, Imported: map[string]token.Pos{}}
	for _, file := range files {
		names.collectNames(file)
	}
	return names
}

// TakenMember returns the field or method that would collide with a generated method, in any build that has it.
func (p *Program) TakenMember(pkg *Package, receiver, name string) token.Pos {
	files := p.companions(pkg)
	specs := typeSpecs(files)
	for _, spec := range specs[receiver] {
		layout, ok := spec.Type.(*ast.StructType)
		if !ok {
			continue
		}
		for _, field := range layout.Fields.List {
			isNamed := slices.ContainsFunc(field.Names, func(id *ast.Ident) bool { return id.Name == name })
			if isNamed || field.Names == nil && baseTypeName(field.Type) == name {
				return field.Pos()
			}
		}
	}
	for _, file := range files {
		for _, method := range methodsNamed(file, name) {
			if unalias(specs, baseTypeName(method.Recv.List[0].Type)) == receiver {
				return method.Name.Pos()
			}
		}
	}
	return token.NoPos
}

func typeSpecs(files []*ast.File) map[string][]*ast.TypeSpec {
	specs := map[string][]*ast.TypeSpec{}
	for _, file := range files {
		for _, decl := range file.Decls {
			group, ok := decl.(*ast.GenDecl)
			if !ok {
				continue
			}
			for _, spec := range group.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					specs[spec.Name.Name] = append(specs[spec.Name.Name], spec)
				}
			}
		}
	}
	return specs
}

func unalias(specs map[string][]*ast.TypeSpec, name string) string {
	// A chain of aliases that is longer than the list of types is a cycle.
	for range len(specs) {
		if specs[name] == nil || !specs[name][0].Assign.IsValid() {
			break
		}
		name = baseTypeName(specs[name][0].Type)
	}
	return name
}

func methodsNamed(file *ast.File, name string) []*ast.FuncDecl {
	var methods []*ast.FuncDecl
	for _, decl := range file.Decls {
		if method, ok := decl.(*ast.FuncDecl); ok && method.Recv.NumFields() > 0 && method.Name.Name == name {
			methods = append(methods, method)
		}
	}
	return methods
}

// baseType strips a receiver or an embedded field of its star and its type arguments.
func baseType(expr ast.Expr) ast.Expr {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.StarExpr:
		return baseType(expr.X)
	case *ast.IndexExpr:
		return baseType(expr.X)
	case *ast.IndexListExpr:
		return baseType(expr.X)
	default:
		return expr
	}
}

func baseTypeName(expr ast.Expr) string {
	switch expr := baseType(expr).(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return expr.Sel.Name
	}
	return ""
}

// DotImport is a package whose exported names a file takes as its own.
type DotImport struct {
	Pos  token.Pos
	Path string
	// Declared leaves out the names that Directives generate.
	Declared   map[string]token.Pos
	Directives []Directive
}

// DotImports returns the dot imports of any build that has the generated file.
func (p *Program) DotImports(pkg *Package) []DotImport {
	var imports []DotImport
	for _, file := range p.companions(pkg) {
		for _, spec := range file.Imports {
			if pkg.importName(spec) != "." {
				continue
			}
			home := p.importedBy(pkg, importPath(spec))
			if home == nil {
				continue
			}
			p.parse(home)
			imports = append(imports, DotImport{spec.Pos(), importPath(spec), namesOf(home, home.files).Declared, home.Directives})
		}
	}
	return imports
}

// importedBy also lists a package that only a test, or another system's file, imports. It returns nil for a missing one.
func (p *Program) importedBy(pkg *Package, path string) *Package {
	if l := pkg.listed.Imports[path]; l != nil {
		return p.of(l)
	}
	if home, known := p.unlisted[path]; known {
		return home
	}
	p.unlisted[path] = nil
	listed, err := list(Config{Dir: pkg.Dir, Patterns: []string{"pattern=" + path}, Tags: p.tags})
	if err == nil && len(listed) == 1 {
		p.unlisted[path] = p.of(listed[0])
	}
	return p.unlisted[path]
}
