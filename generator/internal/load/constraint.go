package load

import (
	"cmp"
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/token"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/annotations"
)

// fileConstraint returns the file's //go:build line joined with what its name implies.
func fileConstraint(files *token.FileSet, file *ast.File) string {
	var all constraint.Expr
	and := func(expr constraint.Expr) {
		switch {
		case all == nil:
			all = expr
		case !slices.Contains(strings.Split(all.String(), " && "), expr.String()):
			all = &constraint.AndExpr{X: all, Y: expr}
		}
	}
	for _, expr := range constraintLines(file) {
		and(expr)
	}
	for _, tag := range nameTags(baseName(files, file)) {
		and(&constraint.TagExpr{Tag: tag})
	}
	if all == nil {
		return ""
	}
	return all.String()
}

// constraintLines returns the //go:build line, or without one the older +build lines, which the go command still obeys.
func constraintLines(file *ast.File) []constraint.Expr {
	var older []constraint.Expr
	for _, group := range file.Comments {
		if group.Pos() > file.Package {
			break
		}
		for _, comment := range group.List {
			expr, err := constraint.Parse(comment.Text)
			switch {
			case err != nil:
			case constraint.IsGoBuild(comment.Text):
				return []constraint.Expr{expr}
			case group != file.Doc:
				older = append(older, expr)
			}
		}
	}
	return older
}

func baseName(files *token.FileSet, file *ast.File) string {
	return filepath.Base(files.File(file.FileStart).Name())
}

// nameTags returns the system and architecture in a name such as x_linux_arm64.go.
// Package build keeps its lists private, so it is asked what it would build.
func nameTags(name string) []string {
	builtOn := func(arch string) bool {
		c := build.Context{GOOS: "none", GOARCH: arch, OpenFile: func(string) (io.ReadCloser, error) {
			return io.NopCloser(strings.NewReader("package p")), nil
		}}
		matches, _ := c.MatchFile("", name) // the file above cannot fail to be read
		return matches
	}
	stem, _, _ := strings.Cut(name, ".")
	parts := strings.Split(strings.TrimSuffix(stem, "_test"), "_")
	switch last := len(parts) - 1; {
	case last == 0 || builtOn("none"):
		return nil
	case builtOn(parts[last]):
		return parts[last:]
	default:
		return parts[last-1:]
	}
}

// shareConstraint finds the constraint for the generated file.
func (p *Program) shareConstraint(pkg *Package) {
	var first *ast.File
	allCgo := true
	seen := map[*ast.File]bool{}
	for _, d := range pkg.Directives {
		if !d.generates() || seen[d.file] {
			continue
		}
		seen[d.file] = true
		allCgo = allCgo && slices.ContainsFunc(d.file.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == "C" })
		switch own := fileConstraint(p.diags.Files, d.file); {
		case first == nil:
			first, pkg.Constraint = d.file, own
		case own != pkg.Constraint:
			p.diags.Errorf(d.Pos, "this file is built with %s, but %s with %s, and one generated file cannot serve both; "+
				"give them the same constraint, or separate packages",
				describeConstraint(own), baseName(p.diags.Files, first), describeConstraint(pkg.Constraint))
		}
	}
	switch {
	case first == nil || !allCgo:
	case pkg.Constraint == "":
		pkg.Constraint = "cgo"
	default:
		pkg.Constraint = "cgo && (" + pkg.Constraint + ")"
	}
}

func describeConstraint(text string) string {
	if text == "" {
		return "no constraint"
	}
	return `"` + text + `"`
}

// reportExcluded keeps a tool from going missing because its file is not built here.
func (p *Program) reportExcluded(file *ast.File) {
	needs := fileConstraint(p.diags.Files, file)
	if needs == "ignore" {
		return
	}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			switch value, _ := annotations.ParseDirective(comment.Text); {
			case value == nil:
			case strings.HasSuffix(baseName(p.diags.Files, file), "_test.go"):
				p.diags.Errorf(comment.Pos(), "directives in test files are not read; move this to another file")
			default:
				p.diags.Errorf(comment.Pos(), "this directive is in a file that is not built here (%s); "+
					"run toolgen with -tags, GOOS or GOARCH to match, or move it to a file that is always built",
					cmp.Or(needs, "the go command leaves it out"))
			}
		}
	}
}

type conditionalFile struct{ name, constraint string }

func (pkg *Package) noteConditional(files *token.FileSet, file *ast.File) {
	needs := fileConstraint(files, file)
	if needs == "" || needs == "ignore" || strings.HasSuffix(baseName(files, file), "_test.go") {
		return
	}
	if pkg.conditional == nil {
		pkg.conditional = map[string][]conditionalFile{}
	}
	for node := range ast.Preorder(file) {
		var name *ast.Ident
		switch node := node.(type) {
		case *ast.TypeSpec:
			name = node.Name
		case *ast.GenDecl:
			for _, spec := range node.Specs {
				if value, ok := spec.(*ast.ValueSpec); ok && node.Tok == token.CONST && value.Type != nil {
					name, _ = value.Type.(*ast.Ident)
				}
			}
		}
		if name != nil {
			pkg.conditional[name.Name] = append(pkg.conditional[name.Name], conditionalFile{baseName(files, file), needs})
		}
	}
}

// ConditionalFile returns a file that declares the named type, or constants of
// it, under a build constraint other than this one.
func (pkg *Package) ConditionalFile(typeName, constraint string) string {
	var names []string
	for _, file := range pkg.conditional[typeName] {
		if file.constraint != constraint {
			names = append(names, file.name)
		}
	}
	if names == nil {
		return ""
	}
	return slices.Min(names)
}
