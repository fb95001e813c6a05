package model

import (
	"cmp"
	"go/types"

	"github.com/toolgen/toolgen/generator/internal/load"
)

// offeredMethod fills in a tool that is a method of an interface, or is named by for=. Such a type cannot
// be given a Tools method, so a function takes a value of it. The result is nil after an error.
func (b *builder) offeredMethod(tool *Tool, d load.Directive) *types.Func {
	m := d.Method
	tool.Pos, tool.GoName, tool.Constructor = d.Pos, m.Name, offerName(m, b.pkg.Func)
	if m.Home == nil || m.Home.Types == nil {
		return nil
	}
	at := site{d.Pos, b.source.Types, cmp.Or(tool.For, m.Type+"."+m.Name)}
	object, ok := m.Home.Types.Scope().Lookup(m.Type).(*types.TypeName)
	if !ok {
		b.errorf(at, "package %s has no type %s; name a method as in for=pb.OrdersClient.GetOrder", m.Home.Types.Name(), m.Type)
		return nil
	}
	if isGeneric(object.Type()) {
		b.errorf(at, "a generic type has no one schema; declare an alias of an instance, such as type X = %s[int], and write for=X.%s",
			m.Type, m.Name)
		return nil
	}
	owner, isPointer := dereference(object.Type())
	member, _, _ := types.LookupFieldOrMethod(owner, true, b.source.Types, m.Name)
	function, isMethod := member.(*types.Func)
	receiver, isNamed := owner.(*types.Named)
	if !isMethod || !isNamed {
		b.errorf(at, "%s has no method %s that this package can call; correct the name", m.Type, m.Name)
		return nil
	}
	if tool.For == "" {
		tool.Pos = function.Pos()
	}
	tool.Handler.Receiver, tool.Handler.Target = receiver, object.Type()
	if !isPointer && !types.IsInterface(receiver) {
		tool.Handler.Target = types.NewPointer(object.Type())
	}
	return function
}

// offerName names the function that returns the tools of m's type.
func offerName(m *load.Method, toolsFunc string) string { return m.Type + Capitalize(toolsFunc) }

func isGeneric(t types.Type) bool {
	generic, ok := t.(interface{ TypeParams() *types.TypeParamList })
	return ok && generic.TypeParams().Len() > 0
}

const streamFault = "a stream cannot be a tool, which has one request and one result; annotate a function that gathers the messages"

// isStream finds either end of a gRPC stream.
func isStream(t types.Type) bool {
	receive, _ := method(t, "RecvMsg")
	return receive != nil
}
