package load

import (
	"cmp"
	"go/build/constraint"
	"go/version"
)

const (
	// neededLanguage is the first version in which a loop can range over a function.
	neededLanguage = "go1.23"
	// embeddingLanguage is the first with //go:embed, for which only go.mod counts.
	embeddingLanguage = "go1.16"
)

// OutputConstraint is the generated file's. A version in a constraint sets the
// language of its file, as go.mod does otherwise, so one is added if that would be too old.
func (pkg *Package) OutputConstraint() string {
	needed := &constraint.TagExpr{Tag: neededLanguage}
	shared := parseConstraint(pkg.Constraint)
	language := cmp.Or(constraint.GoVersion(shared), pkg.moduleLanguage())
	switch {
	case version.Compare(language, neededLanguage) >= 0:
		return pkg.Constraint
	case shared == nil || pkg.Constraint == language:
		return neededLanguage
	}
	return (&constraint.AndExpr{X: shared, Y: needed}).String()
}

func (pkg *Package) moduleLanguage() string {
	if pkg.listed.Module == nil {
		return neededLanguage
	}
	// The go command takes a go.mod without a go line to mean 1.16.
	return "go" + cmp.Or(pkg.listed.Module.GoVersion, "1.16")
}

func (p *Program) checkLanguage(pkg *Package) {
	if version.Compare(pkg.moduleLanguage(), embeddingLanguage) >= 0 {
		return
	}
	for _, d := range pkg.Directives {
		if d.generates() {
			p.diags.Errorf(d.Pos, "go.mod says go %s, and generated code needs //go:embed; raise that line to 1.16 or later",
				pkg.listed.Module.GoVersion)
			return
		}
	}
}

// parseConstraint returns nil for no constraint.
func parseConstraint(text string) constraint.Expr {
	expr, err := constraint.Parse("//go:build " + text)
	if err != nil {
		return nil
	}
	return expr
}
