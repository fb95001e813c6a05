package load

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func hidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

func isSource(name string) bool { return strings.HasSuffix(name, ".go") && !hidden(name) }

// scan reads every Go file in a root's folder, built or not, and reports
// whether the package has to be checked.
func (p *Program) scan(pkg *Package, always bool) bool {
	errorsBefore := p.diags.Errors
	sources, annotated := p.readDir(pkg.Dir)
	if annotated || always {
		pkg.Declared, pkg.Imported = map[string]token.Pos{}, map[string]token.Pos{}
		p.parseRoot(pkg, sources)
	}
	pkg.Failed = pkg.Failed || p.diags.Errors > errorsBefore
	return pkg.parsed && !pkg.broken && (always || len(pkg.Directives) > 0)
}

type sourceFile struct {
	path string
	text []byte
}

// readDir also reports whether any file might hold a directive, or a near miss of one.
func (p *Program) readDir(dir string) (sources []sourceFile, annotated bool) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		p.diags.ErrorAt(token.Position{Filename: dir}, err.Error()+"; make the folder readable")
	}
	for _, entry := range entries {
		if entry.IsDir() || !isSource(entry.Name()) || entry.Name() == GoFile {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		text, err := os.ReadFile(path)
		switch {
		case err != nil:
			p.diags.ErrorAt(token.Position{Filename: path}, err.Error()+"; make the file readable")
		case bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")):
			start := token.Position{Filename: path, Line: 1, Column: 1}
			p.diags.ErrorAt(start, "the file is UTF-16, which Go does not read; save it as UTF-8")
		default:
			sources = append(sources, sourceFile{path, text})
			annotated = annotated || mayHaveDirective(text)
		}
	}
	return sources, annotated
}

func mayHaveDirective(text []byte) bool {
	return slices.ContainsFunc([]string{"toolgen:", "toolgen :", "Toolgen:", ":tool", ":output"}, func(s string) bool {
		return bytes.Contains(text, []byte(s))
	})
}

const parseMode = parser.ParseComments | parser.SkipObjectResolution

func (p *Program) parseRoot(pkg *Package, sources []sourceFile) {
	var built, others []*ast.File
	for _, source := range sources {
		file, err := parser.ParseFile(p.diags.Files, source.path, source.text, parseMode)
		isListed := slices.Contains(pkg.listed.GoFiles, source.path)
		isExcluded := strings.HasSuffix(source.path, "_test.go") || slices.Contains(pkg.listed.IgnoredFiles, source.path)
		// A file may be unlisted only because it does not parse. It then counts as built, so that its error is reported.
		if !isListed && (err == nil || isExcluded) {
			others = append(others, file)
			continue
		}
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			p.diags.ErrorAt(list[0].Pos, list[0].Msg+"; correct the syntax"+versionHint())
		}
		built = append(built, file)
		pkg.broken = pkg.broken || err != nil
	}
	if !pkg.parsed {
		p.index(pkg, built)
	}
	for _, file := range others {
		p.reportExcluded(file)
		if len(built) > 0 && file.Name.Name == built[0].Name.Name {
			pkg.collectNames(file)
			pkg.noteConditional(p.diags.Files, file)
			pkg.unbuilt = append(pkg.unbuilt, file)
		}
		if len(built) > 0 && file.Name.Name == built[0].Name.Name+"_test" {
			pkg.outsideTests = append(pkg.outsideTests, file)
		}
	}
	for _, file := range built {
		pkg.collectNames(file)
	}
	p.shareConstraint(pkg)
	p.checkLanguage(pkg)
}

// parse reads a package that a root reaches. Syntax errors count only if they spoil a type that is needed.
func (p *Program) parse(pkg *Package) {
	if pkg.parsed {
		return
	}
	var files []*ast.File
	for _, path := range pkg.listed.GoFiles {
		if filepath.Base(path) == GoFile {
			continue
		}
		if file, _ := parser.ParseFile(p.diags.Files, path, nil, parseMode); file != nil {
			files = append(files, file)
		}
	}
	p.index(pkg, files)
	for _, path := range pkg.listed.IgnoredFiles {
		if pkg.Own && isSource(filepath.Base(path)) && !strings.HasSuffix(path, "_test.go") {
			if file, _ := parser.ParseFile(p.diags.Files, path, nil, parseMode); file != nil {
				pkg.noteConditional(p.diags.Files, file)
			}
		}
	}
}

func specNames(spec ast.Spec) []*ast.Ident {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		return []*ast.Ident{spec.Name}
	case *ast.ValueSpec:
		return spec.Names
	}
	return nil
}

func importPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }

func (pkg *Package) importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	if l := pkg.listed.Imports[importPath(spec)]; l != nil && l.Name != "" {
		return l.Name
	}
	// The imports of a file that is not built are not listed, so the name is the customary one.
	return strings.TrimPrefix(filepath.Base(majorVersion.ReplaceAllString(importPath(spec), "")), "go-")
}

var majorVersion = regexp.MustCompile(`[./]v[0-9]+$`)
