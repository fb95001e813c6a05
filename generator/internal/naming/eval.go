package naming

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"
)

// value is a scalar, or an array, slice or map of them. The zero value is unknown.
type value struct {
	scalar constant.Value
	items  map[string]value
	length int64
}

func (v value) is(kind constant.Kind) bool { return v.scalar != nil && v.scalar.Kind() == kind }

func (v value) isKnown() bool { return v.items != nil || v.scalar != nil && !v.is(constant.Unknown) }

func (v value) text() (string, bool) {
	if !v.is(constant.String) {
		return "", false
	}
	return constant.StringVal(v.scalar), true
}

func (v value) truth() (holds, known bool) {
	return v.is(constant.Bool) && constant.BoolVal(v.scalar), v.is(constant.Bool)
}

func (v value) integer() (int64, bool) {
	if !v.is(constant.Int) {
		return 0, false
	}
	return constant.Int64Val(v.scalar)
}

// key is v's place in items.
func (v value) key() string {
	if v.scalar == nil {
		return ""
	}
	return v.scalar.ExactString()
}

func number(n int64) value { return value{scalar: constant.MakeInt64(n)} }

func (r *reader) eval(expr ast.Expr, vars locals) value {
	switch e := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		return value{scalar: constant.MakeFromLiteral(e.Value, e.Kind, 0)}
	case *ast.Ident:
		if local, ok := vars[e.Name]; ok {
			return local
		}
		return r.global(e.Name)
	case *ast.StarExpr:
		return r.eval(e.X, vars)
	case *ast.UnaryExpr:
		operand := r.eval(e.X, vars)
		if e.Op == token.NOT && operand.is(constant.Bool) || e.Op == token.SUB && operand.is(constant.Int) {
			return value{scalar: constant.UnaryOp(e.Op, operand.scalar, 0)}
		}
	case *ast.BinaryExpr:
		return binary(r.eval(e.X, vars), e.Op, r.eval(e.Y, vars))
	case *ast.CompositeLit:
		return r.table(e, vars)
	case *ast.IndexExpr:
		return r.eval(e.X, vars).items[r.eval(e.Index, vars).key()]
	case *ast.SliceExpr:
		return r.substring(e, vars)
	case *ast.CallExpr:
		return r.result(e, vars)
	}
	return value{}
}

func (r *reader) global(name string) value {
	if c, ok := r.home.Types.Scope().Lookup(name).(*types.Const); ok {
		return value{scalar: c.Val()}
	}
	if _, seen := r.globals[name]; !seen {
		r.globals[name] = value{} // ends a cycle
		r.globals[name] = r.eval(r.home.Initializer(name), nil)
	}
	return r.globals[name]
}

func binary(x value, op token.Token, y value) value {
	if x.scalar == nil || !x.isKnown() || !y.is(x.scalar.Kind()) {
		return value{}
	}
	isBool, isInt := x.is(constant.Bool), x.is(constant.Int)
	isOrder := op == token.LSS || op == token.LEQ || op == token.GTR || op == token.GEQ
	switch {
	case op == token.EQL || op == token.NEQ || isOrder && isInt:
		return value{scalar: constant.MakeBool(constant.Compare(x.scalar, op, y.scalar))}
	case isBool && (op == token.LAND || op == token.LOR), isInt && (op == token.ADD || op == token.SUB):
		return value{scalar: constant.BinaryOp(x.scalar, op, y.scalar)}
	}
	return value{}
}

func (r *reader) table(literal *ast.CompositeLit, vars locals) value {
	table := value{items: map[string]value{}}
	var next int64
	for _, element := range literal.Elts {
		key := number(next)
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			key, element = r.eval(pair.Key, vars), pair.Value
		}
		index, ok := key.integer()
		if !ok {
			return value{}
		}
		table.items[key.key()] = r.eval(element, vars)
		next = index + 1
		table.length = max(table.length, next)
	}
	if _, isMap := literal.Type.(*ast.MapType); isMap {
		table.length = int64(len(table.items))
	}
	return table
}

func (r *reader) substring(e *ast.SliceExpr, vars locals) value {
	whole, isText := r.eval(e.X, vars).text()
	low, hasLow := r.eval(e.Low, vars).integer()
	high, hasHigh := r.eval(e.High, vars).integer()
	if !isText || !hasLow || !hasHigh || low < 0 || low > high || high > int64(len(whole)) {
		return value{}
	}
	return value{scalar: constant.MakeString(whole[low:high])}
}

var caseChanges = map[string]func(string) string{"strings.ToLower": strings.ToLower, "strings.ToUpper": strings.ToUpper}

// result knows len, conversions, changes of case and the type's own String.
func (r *reader) result(call *ast.CallExpr, vars locals) value {
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok && selector.Sel.Name == "String" && len(call.Args) == 0 {
		// Only a variable is sure to be of this type: a conversion may lead to another's method.
		if _, isVariable := selector.X.(*ast.Ident); isVariable {
			return r.call("String", r.eval(selector.X, vars))
		}
	}
	if len(call.Args) != 1 {
		return value{}
	}
	function, argument := types.ExprString(call.Fun), r.eval(call.Args[0], vars)
	text, isText := argument.text()
	switch {
	case function == "len" && argument.items != nil:
		return number(argument.length)
	case isText && caseChanges[function] != nil:
		return value{scalar: constant.MakeString(caseChanges[function](text))}
	case isText && (function == "string" || function == "[]byte"):
		return argument
	case argument.is(constant.Int) && r.keepsNumber(function, constant.Sign(argument.scalar) < 0):
		return argument
	}
	return value{}
}

// keepsNumber reports whether converting to the named type leaves a number as it is.
func (r *reader) keepsNumber(name string, isNegative bool) bool {
	switch name {
	case r.typeName, "int", "int32", "int64":
		return true
	case "uint", "uint32", "uint64":
		return !isNegative
	}
	return false
}
