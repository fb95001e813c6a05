package model

import (
	"go/types"
	"math/big"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/generator/internal/load"
)

// deepestType stops a generic type that expands without end. It is far deeper than any provider allows.
const deepestType = 200

// typeOf builds a fresh use of t.
func (b *builder) typeOf(t types.Type, at site) *Type {
	built := b.resolve(t, at)
	built.Go = t
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || built.Kind == Invalid || knownType(t) != nil {
		return built
	}
	object := named.Obj()
	if home := b.program.Package(object.Pkg()); home != nil {
		if (home.Own || built.Kind == Ref) && !built.Wraps {
			built.Doc = describe(b.program.Comment(object.Pos()).Text, object.Name())
		}
		if file := home.ConditionalFile(object.Name(), b.source.Constraint); file != "" && !b.isHybridFile(named, file) {
			b.note(at, RuleBuildConstraint, "%s depends on %s, which is not always built, so the output may differ between systems; "+
				"declare it in a file without a constraint", b.spell(t), file)
		}
	}
	if built.Kind != Embedded && (built.Kind != Ref || !built.Def.IsStruct()) {
		built.Validator = b.validatorOf(t, at)
	}
	return built
}

func (b *builder) resolve(t types.Type, at site) *Type {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if form, pos, in := directive[*annotations.Type](b, named.Obj()); form != nil {
			return b.stated(named, form, site{pos, in, named.Obj().Name()})
		}
	}
	if known := knownType(t); known != nil {
		return known.use()
	}
	if byName := b.namedEnum(t, at); byName != nil {
		return byName
	}
	if nullable := b.sqlNull(t, at); nullable != nil {
		return nullable
	}
	if proto := b.protoType(t, at); proto != nil {
		return proto
	}
	if _, isInterface := t.Underlying().(*types.Interface); !isInterface {
		if own := b.selfDecoding(t, at); own != nil {
			return own
		}
	}
	return b.structural(t, at)
}

// structural describes a type by its layout.
func (b *builder) structural(t types.Type, at site) *Type {
	if containsItself(t) {
		return b.ref(t, at, func(def *Def) {
			def.Body = b.collection(t, at)
			def.Body.Go = t
		})
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return b.basic(t, u, at)
	case *types.Struct:
		return b.ref(t, at, func(def *Def) { b.fillStruct(def, u, at) })
	case *types.Interface:
		return b.iface(t, u, at)
	}
	return b.collection(t, at)
}

func (b *builder) collection(t types.Type, at site) *Type {
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		if containsItself(t) {
			return b.errorf(at, "%s is a pointer type that leads back to itself; use a struct", b.spell(t))
		}
		return &Type{Kind: Pointer, Elem: b.typeOf(u.Elem(), at)}
	case *types.Array:
		if u.Len() < 0 {
			return b.invalid(at)
		}
		return &Type{Kind: Array, Len: u.Len(), Elem: b.typeOf(u.Elem(), at)}
	case *types.Slice:
		switch {
		case types.Identical(u.Elem(), types.Typ[types.Byte]):
			return knownBytes.use()
		case isAny(u.Elem()):
			return knownAnySlice.use()
		}
		return &Type{Kind: Slice, Elem: b.typeOf(u.Elem(), at)}
	case *types.Map:
		if isAny(u.Elem()) && types.Identical(u.Key(), types.Typ[types.String]) {
			return knownAnyMap.use()
		}
		key := b.typeOf(u.Key(), at)
		isProtoKey := key.Kind == Bool && b.reads("protobuf")
		if !isProtoKey && !slices.Contains([]Kind{String, Int, Text, Invalid}, key.Kind) {
			return b.errorf(at, "a map's key cannot be %s; use a string, an integer or a type with UnmarshalText", b.spell(u.Key()))
		}
		return &Type{Kind: Map, Key: key, Elem: b.typeOf(u.Elem(), at)}
	}
	return b.unsupported(t, at)
}

func (b *builder) unsupported(t types.Type, at site) *Type {
	return b.errorf(at, `%s has no JSON form; change the type, or leave the field out with json:"-"`, b.spell(t))
}

func (b *builder) invalid(at site) *Type {
	cause := strings.Join(strings.Fields(b.program.WhyInvalid(at.pkg, at.pos)), " ")
	return b.errorf(at, "%s; correct that first%s", cause, load.VersionHint())
}

func isAny(t types.Type) bool {
	i, ok := types.Unalias(t).(*types.Interface)
	return ok && i.Empty()
}

// containsItself finds a type such as map[string]Tree, with no struct to end the descent.
func containsItself(t types.Type) bool {
	next := t
	for range deepestType {
		container, ok := next.Underlying().(interface{ Elem() types.Type })
		if !ok {
			return false
		}
		next = container.Elem()
		if types.Identical(next, t) {
			_, named := types.Unalias(t).(*types.Named)
			return named
		}
	}
	return false
}

func (b *builder) basic(t types.Type, u *types.Basic, at site) *Type {
	built := &Type{}
	switch info := u.Info(); {
	case u.Kind() == types.Invalid:
		return b.invalid(at)
	case info&types.IsBoolean != 0:
		return &Type{Kind: Bool}
	case info&types.IsFloat != 0:
		built.Kind = Float
	case info&types.IsString != 0:
		built.Kind = String
	case info&types.IsInteger != 0 && u.Kind() != types.Uintptr:
		built.Kind = Int
		least, most := intRange(u)
		if most.BitLen() <= 32 {
			built.Least, built.Most = least.String(), most.String()
		} else if least.Sign() == 0 {
			built.Least = "0"
		}
	default:
		return b.unsupported(t, at)
	}
	b.addEnum(built, t, true, at)
	return built
}

// intRange takes int to have 64 bits on every system, so that the output is the same on all.
func intRange(t *types.Basic) (least, most *big.Int) {
	bits := uint(8 * types.SizesFor("gc", "amd64").Sizeof(t))
	least, one := new(big.Int), big.NewInt(1)
	if t.Info()&types.IsUnsigned == 0 {
		bits--
		least.Neg(least.Lsh(one, bits))
	}
	most = new(big.Int).Lsh(one, bits)
	return least, most.Sub(most, one)
}

func (b *builder) iface(t types.Type, u *types.Interface, at site) *Type {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if union, pos, _ := directive[*annotations.Union](b, named.Obj()); union != nil {
			return b.ref(t, at, func(def *Def) {
				def.Discriminator = union.Discriminator
				b.fillUnion(def, named, site{pos, named.Obj().Pkg(), named.Obj().Name()})
			})
		}
	}
	if u.Empty() {
		return knownAny.use()
	}
	return b.errorf(at, `%s is an interface, so its JSON form is unknown; mark it //toolgen:union, or leave the field out with json:"-"`,
		b.spell(t))
}

// ref returns a use of t's definition, which fill builds the first time.
func (b *builder) ref(t types.Type, at site, fill func(*Def)) *Type {
	if def, ok := b.defs.At(t).(*Def); ok {
		return &Type{Kind: Ref, Def: def}
	}
	if fault := b.outgrown(t); fault != "" {
		return b.errorf(site{pos: b.open[0].Pos, name: b.open[0].Name}, "%s", fault)
	}
	def := &Def{Go: t, Name: TypeName(t), Pos: at.pos}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		def.Pos = named.Obj().Pos()
		def.Doc = describe(b.program.Comment(def.Pos).Text, named.Obj().Name())
	} else if def.Name == "" {
		def.Name = strings.ReplaceAll(at.name, ".", "")
	}
	b.defs.Set(t, def)
	errorsBefore := b.diags.Errors
	b.open = append(b.open, def)
	fill(def)
	b.open = b.open[:len(b.open)-1]
	def.failed = b.diags.Errors > errorsBefore
	return &Type{Kind: Ref, Def: def}
}

// TypeName returns a name for t that is fit for an identifier, such as PageOrder for Page[Order].
func TypeName(t types.Type) string {
	const longest = 60
	var name string
	switch t := t.(type) {
	case *types.Basic:
		name = t.Name()
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		name = t.Obj().Name()
		for argument := range t.TypeArgs().Types() {
			if len(name) < longest {
				name += Capitalize(TypeName(argument))
			}
		}
	case *types.Slice:
		name = TypeName(t.Elem()) + "List"
	case interface{ Elem() types.Type }:
		name = TypeName(t.Elem())
	}
	return name
}

// method returns t's exported method, and the index of the embedded field that it comes from, or -1.
func method(t types.Type, name string) (*types.Func, int) {
	object, path, _ := types.LookupFieldOrMethod(t, true, nil, name)
	function, ok := object.(*types.Func)
	switch _, isPointer := t.Underlying().(*types.Pointer); {
	case !ok || isPointer:
		return nil, -1
	case len(path) == 1:
		return function, -1
	}
	return function, path[0]
}

func returnsOnlyError(function *types.Func, params ...types.Type) bool {
	signature := function.Signature()
	return signature.Results().Len() == 1 && types.Identical(signature.Results().At(0).Type(), errorType) &&
		slices.EqualFunc(slices.Collect(signature.Params().Variables()), params, func(p *types.Var, t types.Type) bool {
			return types.Identical(p.Type(), t)
		})
}
