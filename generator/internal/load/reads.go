package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Read is one use of a parameter's value.
type Read struct {
	// Selectors follow the parameter's name: args.Filter.GetOwner() has Filter and GetOwner.
	Selectors []string
	// NilCheck says that the value is only compared with nil.
	NilCheck bool
}

// Reads returns the uses of a function's receiver and parameters, by name.
// It works on syntax, since bodies are not type-checked, and counts a doubtful use as a read.
func (pkg *Package) Reads(function *ast.FuncDecl) map[string][]Read {
	reads := map[string][]Read{}
	shadows := map[string][]span{}
	isParam := map[string]bool{}
	for _, list := range []*ast.FieldList{function.Recv, function.Type.Params} {
		if list == nil {
			continue
		}
		for _, field := range list.List {
			for _, name := range field.Names {
				isParam[name.Name] = name.Name != "_"
			}
		}
	}
	ast.PreorderStack(function.Body, nil, func(node ast.Node, around []ast.Node) bool {
		id, ok := node.(*ast.Ident)
		if !ok || !isParam[id.Name] {
			return true
		}
		shadows[id.Name] = slices.DeleteFunc(shadows[id.Name], func(s span) bool { return s.to <= id.Pos() })
		isShadowed := slices.ContainsFunc(shadows[id.Name], func(s span) bool { return s.from <= id.Pos() })
		if isShadowed || pkg.namesNoVariable(id, around) {
			return true
		}
		if scope, declares := declaredScope(id, around); declares {
			shadows[id.Name] = append(shadows[id.Name], scope)
		} else if read, isRead := readOf(id, around); isRead {
			reads[id.Name] = append(reads[id.Name], read)
		}
		return true
	})
	return reads
}

// span is the part of a body in which a name means something other than the parameter.
type span struct{ from, to token.Pos }

// namesNoVariable reports whether id is a field, a method or a label. The nodes around it end with its parent.
func (pkg *Package) namesNoVariable(id *ast.Ident, around []ast.Node) bool {
	switch parent := around[len(around)-1].(type) {
	case *ast.SelectorExpr:
		return parent.Sel == id
	case *ast.LabeledStmt, *ast.BranchStmt:
		return true
	case *ast.KeyValueExpr:
		literal, ok := around[len(around)-2].(*ast.CompositeLit)
		return ok && parent.Key == id && pkg.isStruct(literal.Type)
	}
	return false
}

func (pkg *Package) isStruct(t ast.Expr) bool {
	switch t := t.(type) {
	case *ast.StructType:
		return true
	case *ast.Ident:
		if object, ok := pkg.Types.Scope().Lookup(t.Name).(*types.TypeName); ok {
			_, isStruct := object.Type().Underlying().(*types.Struct)
			return isStruct
		}
	}
	return false
}

// declaredScope reports whether id is being declared, and where that hides the parameter.
func declaredScope(id *ast.Ident, around []ast.Node) (_ span, declares bool) {
	switch parent := around[len(around)-1].(type) {
	case *ast.AssignStmt:
		return restOfBlock(parent, around), parent.Tok == token.DEFINE && slices.Contains(parent.Lhs, ast.Expr(id))
	case *ast.ValueSpec:
		return restOfBlock(parent, around), slices.Contains(parent.Names, id)
	case *ast.TypeSpec:
		return restOfBlock(id, around), parent.Name == id
	case *ast.RangeStmt:
		return span{parent.Body.Pos(), parent.End()}, parent.Tok == token.DEFINE && parent.X != id
	case *ast.Field:
		// Above the field are its list, a type, and perhaps a function literal.
		if literal, ok := around[len(around)-4].(*ast.FuncLit); ok {
			return span{literal.Body.Pos(), literal.End()}, true
		}
		return span{}, true
	}
	return span{}, false
}

// restOfBlock is empty in the function's own block, where := only assigns to a parameter.
func restOfBlock(after ast.Node, around []ast.Node) span {
	for _, node := range slices.Backward(around[1:]) {
		switch node.(type) {
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause, *ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt:
			return span{after.End(), node.End()}
		}
	}
	return span{}
}

// readOf follows the selectors that start at id. What is only assigned to is not read.
func readOf(id *ast.Ident, around []ast.Node) (read Read, isRead bool) {
	var value ast.Expr = id
	hasCall := false
	for _, node := range slices.Backward(around) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			read.Selectors = append(read.Selectors, node.Sel.Name)
		case *ast.ParenExpr, *ast.StarExpr:
		case *ast.CallExpr:
			if node.Fun != value {
				return read, true
			}
			hasCall = true
		case *ast.BinaryExpr:
			read.NilCheck = isNil(node.X) || isNil(node.Y)
			return read, true
		case *ast.AssignStmt:
			return read, hasCall || node.Tok != token.ASSIGN || !slices.Contains(node.Lhs, value)
		default:
			return read, true
		}
		value = node.(ast.Expr)
	}
	return read, true
}

func isNil(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == "nil"
}
