package model

import (
	"cmp"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/internal/toolid"
)

// tool returns nil for a directive that declares no tool or output, or names a method that is not there.
func (b *builder) tool(d load.Directive) *Tool {
	tool := &Tool{}
	switch value := d.Value.(type) {
	case *annotations.Tool:
		tool.Tool = *value
		if d.Type != nil {
			tool.Entry = FromStruct
		}
	case *annotations.Output:
		tool.Entry = Output
		tool.Tool = annotations.Tool{Name: value.Name, Doc: value.Doc, NoLint: value.NoLint, Strict: value.Strict}
	default:
		return nil
	}
	var stem string
	var function *types.Func
	switch {
	case d.Func != nil:
		function = b.declaredFunc(tool, d.Func)
	case d.Method != nil:
		function = b.offeredMethod(tool, d)
		if function == nil {
			return nil
		}
	default:
		tool.Pos, tool.GoName = d.Type.Name.Pos(), d.Type.Name.Name
		stem = b.structEntry(tool)
	}
	comment := b.program.Comment(tool.Pos).Text
	if function != nil {
		b.handler(tool, function.Signature(), d)
	}
	if function != nil && d.Func != nil {
		tool.Unread = b.unreadBy(tool, d.Func, function.Signature())
	}
	if d.Method != nil {
		comment = cmp.Or(d.Method.Doc, b.program.Comment(function.Pos()).Text)
	}
	at := site{tool.Pos, b.source.Types, tool.GoName}
	if tool.Name == "" {
		tool.Name = SnakeCase(cmp.Or(stem, tool.GoName))
		if !toolid.Name.MatchString(tool.Name) {
			b.errorf(at, "providers refuse the name %q; set one of 1 to 64 ASCII letters, digits, _ or - with name=", tool.Name)
		}
	}
	tool.Version = cmp.Or(tool.Version, toolid.FirstVersion)
	tool.Description = cmp.Or(tool.Tool.Description, describe(comment, tool.GoName))
	if tool.Doc != "" {
		tool.Description = b.readDoc(tool.Doc, site{d.Pos, at.pkg, at.name})
	}
	if tool.Result != "" {
		b.statedResult(tool, at)
	}
	b.checkOnceKey(tool, at)
	return tool
}

// structEntry returns the struct's name without a suffix such as Args.
func (b *builder) structEntry(tool *Tool) string {
	stem, constructor := structNames(tool.GoName, tool.Entry)
	tool.Constructor = constructor
	at := site{tool.Pos, b.source.Types, tool.GoName}
	object := b.source.Types.Scope().Lookup(tool.GoName)
	switch {
	case object == nil:
		b.errorf(at, "generated code cannot refer to this type; give it a name")
	case isGeneric(object.Type()):
		b.errorf(at, "a generic type has no one schema; annotate an alias of an instance, such as type X = %s[int]", tool.GoName)
	default:
		tool.Args = b.arguments(object.Type(), at)
		// The handler comes later, so its result may be anything.
		tool.Handler.TakesMessage, tool.Handler.ReturnsMessages = b.isReadMessage(object.Type()), b.reads("protobuf")
	}
	return stem
}

// declaredFunc fills in a tool whose directive is on its function. The result is nil after an error.
func (b *builder) declaredFunc(tool *Tool, decl *ast.FuncDecl) *types.Func {
	tool.Pos, tool.GoName = decl.Name.Pos(), decl.Name.Name
	at := site{tool.Pos, b.source.Types, tool.GoName}
	function := b.function(decl)
	if function == nil {
		b.errorf(at, "generated code cannot call this function; "+
			"give it a name of its own, and a receiver that compiles and is not generic")
		return nil
	}
	signature := function.Signature()
	if signature.TypeParams().Len() > 0 || signature.RecvTypeParams().Len() > 0 {
		b.errorf(at, "a generic handler has no one schema; annotate a plain function that calls it")
		return nil
	}
	if receiver := signature.Recv(); receiver != nil {
		t, isPointer := dereference(receiver.Type())
		tool.Handler.Receiver, _ = t.(*types.Named)
		tool.Handler.PointerReceiver = isPointer
	}
	return function
}

func (b *builder) handler(tool *Tool, signature *types.Signature, d load.Directive) {
	at, h := site{tool.Pos, b.source.Types, tool.GoName}, &tool.Handler
	if takesMCPRequest(signature) {
		b.sdkHandler(tool, signature, at)
		for _, param := range d.Params {
			b.errorf(site{param.Pos, at.pkg, at.name}, "its arguments are the fields of a struct; remove this directive, and tag the field")
		}
		return
	}
	params := slices.Collect(signature.Params().Variables())
	h.Context = len(params) > 0 && isNamed(params[0].Type(), "context", "Context")
	if h.Context {
		params = params[1:]
	}
	h.Variadic = signature.Variadic()
	b.parameters(tool, params, d)
	results := slices.Collect(signature.Results().Variables())
	h.ReturnsError = len(results) > 0 && types.Identical(results[len(results)-1].Type(), errorType)
	if h.ReturnsError {
		results = results[:len(results)-1]
	}
	h.ReturnsValue = len(results) == 1
	switch {
	case len(results) > 1:
		b.errorf(at, "it has too many results, or its last is not of type error; return (R, error), R, error or nothing")
	case !h.ReturnsValue:
	case isStream(results[0].Type()):
		b.errorf(at, streamFault)
	default:
		b.handlerResult(tool, results[0].Type(), at)
	}
}

var errorType = types.Universe.Lookup("error").Type()

func (b *builder) function(decl *ast.FuncDecl) *types.Func {
	scope := b.source.Types.Scope()
	object := scope.Lookup(decl.Name.Name)
	if decl.Recv != nil {
		object = nil
		for node := range ast.Preorder(decl.Recv) {
			id, ok := node.(*ast.Ident)
			if !ok {
				continue
			}
			if receiver, ok := scope.Lookup(id.Name).(*types.TypeName); ok {
				method, _, _ := types.LookupFieldOrMethod(receiver.Type(), true, b.source.Types, decl.Name.Name)
				if method != nil && method.Pos() == decl.Name.Pos() {
					object = method
				}
			}
		}
	}
	function, _ := object.(*types.Func)
	return function
}

// arguments builds the type at a schema's root, which has to be an object.
func (b *builder) arguments(t types.Type, at site) *Type {
	args := b.typeOf(t, at)
	if args.Form().Kind != Invalid && !isObject(args) {
		return b.errorf(at, "arguments must be an object, and %s is not a plain struct; make it a field of one", b.spell(t))
	}
	return args
}

func isObject(t *Type) bool {
	form := t.Form()
	return form.Kind == Ref && form.Def.IsStruct() && t.Kind != Pointer
}

// IsStruct reports whether d is not a union, a collection or a choice of forms.
func (d *Def) IsStruct() bool { return d.Discriminator == "" && d.Body == nil && d.Forms == nil }

func (b *builder) checkOnceKey(tool *Tool, at site) {
	if tool.OnceKey == "" || tool.Args != nil && tool.Args.Kind == Invalid {
		return
	}
	var required []string
	if tool.Args != nil && tool.Args.Kind == Ref {
		for _, field := range tool.Args.Def.Fields {
			if !field.Optional {
				required = append(required, field.Name)
			}
		}
	}
	if !slices.Contains(required, tool.OnceKey) {
		b.errorf(at, "once=%s is not a required property of the arguments; name one of %q, or write once alone", tool.OnceKey, required)
	}
}

func (b *builder) readDoc(name string, at site) string {
	if !filepath.IsLocal(filepath.FromSlash(name)) && !strings.HasPrefix(name, "../") || strings.Contains(name, `\`) {
		b.errorf(at, "doc=%s would not be found in another checkout; give a path from the package's folder, with forward slashes", name)
		return ""
	}
	text, err := os.ReadFile(filepath.Join(b.source.Dir, filepath.FromSlash(name)))
	switch {
	case err != nil:
		b.errorf(at, "cannot read doc=%s; give the path of a file, from the package's folder", name)
	case !utf8.Valid(text) || slices.Contains(text, 0):
		b.errorf(at, "doc=%s is not UTF-8 text; save it as UTF-8", name)
	}
	return strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(text), "\ufeff")))
}

func dereference(t types.Type) (_ types.Type, wasPointer bool) {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return types.Unalias(pointer.Elem()), true
	}
	return types.Unalias(t), false
}

func isNamed(t types.Type, path, name string) bool { return qualifiedName(t) == path+"."+name }

func qualifiedName(t types.Type) string {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return ""
	}
	return named.Obj().Pkg().Path() + "." + named.Obj().Name()
}
