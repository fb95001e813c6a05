// Package naming reads from source the names that an integer type's methods give its constants.
// It follows switches, conditions and tables of literals, and gives up on anything else.
package naming

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/toolgen/toolgen/generator/internal/load"
)

// Read returns the names that a method gives to constants. One whose name it cannot work out is left out.
// The method is String, MarshalText or UnmarshalText.
func Read(home *load.Package, typeName, method string, constants []*types.Const) map[*types.Const]string {
	r := &reader{home: home, typeName: typeName, globals: map[string]value{}}
	var parsed map[string]string
	if method == "UnmarshalText" {
		parsed = r.parsedNames()
	}
	names := map[*types.Const]string{}
	for _, c := range constants {
		name, found := parsed[c.Val().ExactString()]
		if method != "UnmarshalText" {
			name, found = r.call(method, value{scalar: c.Val()}).text()
		}
		if found {
			names[c] = name
		}
	}
	return names
}

type reader struct {
	home     *load.Package
	typeName string
	globals  map[string]value
	// calls counts the methods that are being followed.
	calls int
}

// locals holds a function's variables.
type locals map[string]value

// call returns the first result of one of the type's methods.
func (r *reader) call(method string, receiver value) value {
	const deepest = 3
	function := r.home.Method(r.typeName, method)
	if function == nil || r.calls == deepest || function.Type.Params.NumFields() > 0 {
		return value{}
	}
	vars := locals{}
	for _, name := range function.Recv.List[0].Names {
		vars[name.Name] = receiver
	}
	r.calls++
	result, _ := r.block(function.Body.List, vars)
	r.calls--
	return result
}

// block follows statements. It is done at a return, and with an unknown result at what it cannot follow.
func (r *reader) block(statements []ast.Stmt, vars locals) (result value, done bool) {
	for _, statement := range statements {
		result, done = r.statement(statement, vars)
		if done {
			return result, true
		}
	}
	return value{}, false
}

func (r *reader) statement(statement ast.Stmt, vars locals) (result value, done bool) {
	switch s := statement.(type) {
	case nil:
		return value{}, false
	case *ast.BlockStmt:
		return r.block(s.List, vars)
	case *ast.ReturnStmt:
		if len(s.Results) == 1 || len(s.Results) == 2 && types.ExprString(s.Results[1]) == "nil" {
			return r.eval(s.Results[0], vars), true
		}
	case *ast.AssignStmt:
		followed := r.assign(s, vars)
		return value{}, !followed
	case *ast.IfStmt:
		return r.branch(s, vars)
	case *ast.SwitchStmt:
		return r.choose(s, vars)
	}
	return value{}, true
}

// assign reports whether it could follow s. Scopes are not kept apart, so it gives up on a name that is declared twice.
func (r *reader) assign(s *ast.AssignStmt, vars locals) bool {
	if len(s.Rhs) != 1 {
		return false
	}
	results := []value{r.eval(s.Rhs[0], vars)}
	if index, ok := s.Rhs[0].(*ast.IndexExpr); ok && len(s.Lhs) == 2 {
		_, found := r.eval(index.X, vars).items[r.eval(index.Index, vars).key()]
		results = append(results, value{scalar: constant.MakeBool(found)})
	}
	if s.Tok == token.SUB_ASSIGN {
		results[0] = binary(r.eval(s.Lhs[0], vars), token.SUB, results[0])
	} else if s.Tok != token.DEFINE && s.Tok != token.ASSIGN {
		return false
	}
	if len(results) != len(s.Lhs) || !results[0].isKnown() {
		return false
	}
	for i, target := range s.Lhs {
		name, ok := target.(*ast.Ident)
		if !ok || s.Tok == token.DEFINE && vars[name.Name].isKnown() {
			return false
		}
		vars[name.Name] = results[i]
	}
	return true
}

func (r *reader) branch(s *ast.IfStmt, vars locals) (result value, done bool) {
	_, done = r.statement(s.Init, vars)
	holds, known := r.eval(s.Cond, vars).truth()
	switch {
	case done || !known:
		return value{}, true
	case holds:
		return r.block(s.Body.List, vars)
	}
	return r.statement(s.Else, vars)
}

func (r *reader) choose(s *ast.SwitchStmt, vars locals) (result value, done bool) {
	_, done = r.statement(s.Init, vars)
	if done {
		return value{}, true
	}
	tag := value{scalar: constant.MakeBool(true)}
	if s.Tag != nil {
		tag = r.eval(s.Tag, vars)
	}
	var otherwise []ast.Stmt
	for _, statement := range s.Body.List {
		clause := statement.(*ast.CaseClause)
		if clause.List == nil {
			otherwise = clause.Body
		}
		for _, candidate := range clause.List {
			matches, known := binary(tag, token.EQL, r.eval(candidate, vars)).truth()
			if !known {
				return value{}, true
			}
			if matches {
				return r.block(clause.Body, vars)
			}
		}
	}
	return r.block(otherwise, vars)
}

// parsedNames returns, by a constant's value, the first text that UnmarshalText turns into it.
// It knows cases such as `case "low": *l = Low`, and maps from text to constants.
func (r *reader) parsedNames() map[string]string {
	function := r.home.Method(r.typeName, "UnmarshalText")
	if function == nil {
		return nil
	}
	names := map[string]string{}
	add := func(text ast.Expr, member ast.Expr) {
		name, isText := r.eval(text, nil).text()
		object, isConstant := r.home.Types.Scope().Lookup(types.ExprString(member)).(*types.Const)
		if !isText || !isConstant || object.Type() != r.home.Types.Scope().Lookup(r.typeName).Type() {
			return
		}
		if key := object.Val().ExactString(); names[key] == "" {
			names[key] = name
		}
	}
	for node := range ast.Preorder(function.Body) {
		switch node := node.(type) {
		case *ast.CaseClause:
			if member := storedBy(node.Body); member != nil {
				for _, text := range node.List {
					add(text, member)
				}
			}
		case *ast.IndexExpr:
			for _, pair := range r.pairsOf(node.X) {
				add(pair.Key, pair.Value)
			}
		}
	}
	return names
}

// storedBy returns x if the statements begin with *p = x, and otherwise nil.
func storedBy(statements []ast.Stmt) ast.Expr {
	if len(statements) == 0 {
		return nil
	}
	assignment, ok := statements[0].(*ast.AssignStmt)
	if !ok || assignment.Tok != token.ASSIGN {
		return nil
	}
	if _, throughPointer := assignment.Lhs[0].(*ast.StarExpr); !throughPointer {
		return nil
	}
	return assignment.Rhs[0]
}

// pairsOf returns the entries of a map's literal, or of the one that a variable starts with.
func (r *reader) pairsOf(table ast.Expr) []*ast.KeyValueExpr {
	if name, ok := table.(*ast.Ident); ok {
		table = r.home.Initializer(name.Name)
	}
	literal, ok := table.(*ast.CompositeLit)
	if !ok {
		return nil
	}
	var pairs []*ast.KeyValueExpr
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}
