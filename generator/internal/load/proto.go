package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"
)

// reachOneof takes the members of a protobuf oneof. Nothing in the message names them:
// each is a struct with a method that is called as the field's interface is.
func (p *Program) reachOneof(pkg *Package, field *ast.Field) {
	marker, ok := field.Type.(*ast.Ident)
	if !ok || field.Tag == nil || !strings.Contains(field.Tag.Value, "protobuf_oneof:") {
		return
	}
	for _, file := range pkg.files {
		for _, decl := range file.Decls {
			if method, ok := decl.(*ast.FuncDecl); ok && method.Name.Name == marker.Name && method.Recv.NumFields() > 0 {
				p.reach(pkg, baseTypeName(method.Recv.List[0].Type))
			}
		}
	}
}

// EnumValue is a member of a protobuf enum.
type EnumValue struct {
	Name, Number string
}

// EnumValues reads the map that protoc-gen-go writes beside an enum. The names of the constants would not do,
// since their prefix depends on the enum's place and options.
func (pkg *Package) EnumValues(enum string) []EnumValue {
	spec, ok := pkg.decls[enum+"_value"].spec.(*ast.ValueSpec)
	if !ok || len(spec.Values) != 1 {
		return nil
	}
	var values []EnumValue
	for node := range ast.Preorder(spec.Values[0]) {
		entry, ok := node.(*ast.KeyValueExpr)
		if !ok {
			continue
		}
		if key, ok := entry.Key.(*ast.BasicLit); ok && key.Kind == token.STRING {
			name, _ := strconv.Unquote(key.Value) // the parser has checked it
			values = append(values, EnumValue{name, types.ExprString(entry.Value)})
		}
	}
	return values
}
