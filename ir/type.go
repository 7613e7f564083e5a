package ir

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir/internal/intern"
)

// TypeKind tells the families of types apart.
type TypeKind uint8

// The kinds of type. Those up to TypeX86AMX have no parameters.
const (
	TypeVoid TypeKind = iota
	TypeHalf
	TypeBFloat
	TypeFloat
	TypeDouble
	TypeX86FP80
	TypeFP128
	TypePPCFP128
	TypeLabel
	TypeMetadata
	TypeToken
	TypeX86AMX
	TypeInt
	TypePointer
	TypeArray
	TypeVector
	TypeStruct
	TypeFunc
	TypeTarget
)

var typeKinds = [...]struct {
	name string
	bits uint64
}{
	TypeVoid: {"void", 0}, TypeHalf: {"half", 16}, TypeBFloat: {"bfloat", 16}, TypeFloat: {"float", 32},
	TypeDouble: {"double", 64}, TypeX86FP80: {"x86_fp80", 80}, TypeFP128: {"fp128", 128},
	TypePPCFP128: {"ppc_fp128", 128}, TypeLabel: {"label", 0}, TypeMetadata: {"metadata", 0},
	TypeToken: {"token", 0}, TypeX86AMX: {"x86_amx", 8192}, TypeInt: {"integer", 0}, TypePointer: {"ptr", 0},
	TypeArray: {"array", 0}, TypeVector: {"vector", 0}, TypeStruct: {"struct", 0}, TypeFunc: {"function", 0},
	TypeTarget: {"target", 0},
}

// String returns the kind's keyword, or its description if it has none.
func (k TypeKind) String() string { return typeKinds[k].name }

// MaxIntWidth is the width of the widest integer type.
const MaxIntWidth = 1 << 23

// Type is an LLVM type. Types of one Context are equal only if they are the
// same pointer. The slices that its methods return are read-only.
type Type struct {
	ctx        *Context
	kind       TypeKind
	variant    bool // packed, variadic or scalable
	identified bool
	opaque     bool
	id         uint32
	n          uint64 // width, length or address space
	elem       *Type  // element or result
	members    []*Type
	ints       []uint32
	name       string
}

func (c *Context) internType(key Type) *Type {
	h := intern.Hash(key.kind).Word(key.n << 8).Text(key.name)
	if key.elem != nil {
		h = h.Word(uint64(key.elem.id))
	}
	for _, member := range key.members {
		h = h.Word(uint64(member.id))
	}
	for _, n := range key.ints {
		h = h.Word(uint64(n))
	}
	return c.types.Intern(h, func(t *Type) bool {
		return t.kind == key.kind && t.n == key.n && t.variant == key.variant && t.elem == key.elem &&
			t.name == key.name && slices.Equal(t.members, key.members) && slices.Equal(t.ints, key.ints)
	}, func() *Type {
		t := key
		t.ctx, t.id = c, c.typeCount.Add(1)-1
		t.members, t.ints = slices.Clone(key.members), slices.Clone(key.ints)
		return &t
	})
}

// Simple returns the type of a kind without parameters, such as TypeDouble.
func (c *Context) Simple(kind TypeKind) *Type { return c.simple[kind] }

// Void returns the type void.
func (c *Context) Void() *Type { return c.simple[TypeVoid] }

// Int returns the integer type of a width from 1 to MaxIntWidth.
func (c *Context) Int(width int) *Type {
	if width < len(c.smallInts) && c.smallInts[width] != nil {
		return c.smallInts[width]
	}
	return c.internType(Type{kind: TypeInt, n: uint64(width)})
}

// Ptr returns the pointer type of address space 0.
func (c *Context) Ptr() *Type { return c.ptr }

// PtrIn returns the pointer type of an address space.
func (c *Context) PtrIn(addrSpace uint32) *Type {
	if addrSpace == 0 {
		return c.ptr
	}
	return c.internType(Type{kind: TypePointer, n: uint64(addrSpace)})
}

// Array returns [n x elem].
func (c *Context) Array(n uint64, elem *Type) *Type {
	return c.internType(Type{kind: TypeArray, n: n, elem: elem})
}

// Vector returns <n x elem>.
func (c *Context) Vector(n uint64, elem *Type) *Type {
	return c.internType(Type{kind: TypeVector, n: n, elem: elem})
}

// ScalableVector returns <vscale x n x elem>.
func (c *Context) ScalableVector(n uint64, elem *Type) *Type {
	return c.internType(Type{kind: TypeVector, n: n, elem: elem, variant: true})
}

// Struct returns the literal type { fields }.
func (c *Context) Struct(fields ...*Type) *Type {
	return c.internType(Type{kind: TypeStruct, members: fields})
}

// PackedStruct returns the literal type <{ fields }>.
func (c *Context) PackedStruct(fields ...*Type) *Type {
	return c.internType(Type{kind: TypeStruct, members: fields, variant: true})
}

// Func returns the function type result (params).
func (c *Context) Func(result *Type, params ...*Type) *Type {
	return c.internType(Type{kind: TypeFunc, elem: result, members: params})
}

// VariadicFunc returns the function type result (params, ...).
func (c *Context) VariadicFunc(result *Type, params ...*Type) *Type {
	return c.internType(Type{kind: TypeFunc, elem: result, members: params, variant: true})
}

// Target returns the target extension type target("name", types, ints).
func (c *Context) Target(name string, types []*Type, ints []uint32) *Type {
	return c.internType(Type{kind: TypeTarget, name: name, members: types, ints: ints})
}

// NewStruct returns a new identified struct, opaque until SetBody. A name that
// is taken gets a numeric suffix; a struct without one is numbered when printed.
func (c *Context) NewStruct(name string) *Type {
	return &Type{ctx: c, kind: TypeStruct, identified: true, opaque: true, id: c.typeCount.Add(1) - 1, name: c.claimStructName(name)}
}

// SetBody gives an opaque struct its fields.
func (t *Type) SetBody(packed bool, fields ...*Type) {
	if !t.opaque {
		panic("ir: SetBody on a type that is not an opaque struct")
	}
	t.opaque, t.variant, t.members = false, packed, slices.Clone(fields)
}

// Context returns the context that owns the type.
func (t *Type) Context() *Context { return t.ctx }

// Kind returns the type's family.
func (t *Type) Kind() TypeKind { return t.kind }

// ID is a dense index for side tables. It varies between runs: never order by it.
func (t *Type) ID() int { return int(t.id) }

// Width returns the bits of an integer or floating-point type, and 0 for others.
func (t *Type) Width() int {
	if t.kind == TypeInt {
		return int(t.n)
	}
	return int(typeKinds[t.kind].bits)
}

// AddrSpace returns the address space of a pointer or a vector of pointers.
func (t *Type) AddrSpace() uint32 { return uint32(t.Scalar().n) }

// Len returns the number of elements or fields; the minimum for a scalable vector.
func (t *Type) Len() uint64 {
	switch t.kind {
	case TypeArray, TypeVector:
		return t.n
	case TypeStruct:
		return uint64(len(t.members))
	}
	return 0
}

// Elem returns the element type of an array or vector.
func (t *Type) Elem() *Type { return t.elem }

// Fields returns the field types of a struct.
func (t *Type) Fields() []*Type { return t.members }

// At returns the type of field or element i, or nil if a struct has no such
// field or the type has no members. Array and vector bounds are not checked.
func (t *Type) At(i uint64) *Type {
	switch {
	case t.kind == TypeArray || t.kind == TypeVector:
		return t.elem
	case t.kind == TypeStruct && i < uint64(len(t.members)):
		return t.members[i]
	}
	return nil
}

// Result returns the result type of a function type.
func (t *Type) Result() *Type { return t.elem }

// Params returns the parameter types of a function or target extension type.
func (t *Type) Params() []*Type { return t.members }

// IntParams returns the integer parameters of a target extension type.
func (t *Type) IntParams() []uint32 { return t.ints }

// Name returns the name of an identified struct or a target extension type.
func (t *Type) Name() string { return t.name }

// Scalar returns the element type of a vector, and any other type itself.
func (t *Type) Scalar() *Type {
	if t.kind == TypeVector {
		return t.elem
	}
	return t
}

// WithScalar returns scalar, or a vector of it with t's length if t is a vector.
func (t *Type) WithScalar(scalar *Type) *Type {
	if t.kind != TypeVector {
		return scalar
	}
	return t.ctx.internType(Type{kind: TypeVector, n: t.n, elem: scalar, variant: t.variant})
}

// IsVoid reports whether t is void.
func (t *Type) IsVoid() bool { return t.kind == TypeVoid }

// IsInt reports whether t is a scalar integer type.
func (t *Type) IsInt() bool { return t.kind == TypeInt }

// IsBool reports whether t is i1.
func (t *Type) IsBool() bool { return t.kind == TypeInt && t.n == 1 }

// IsFloat reports whether t is a scalar floating-point type of any format.
func (t *Type) IsFloat() bool { return TypeHalf <= t.kind && t.kind <= TypePPCFP128 }

// IsPointer reports whether t is a scalar pointer type.
func (t *Type) IsPointer() bool { return t.kind == TypePointer }

// IsVector reports whether t is a fixed or scalable vector.
func (t *Type) IsVector() bool { return t.kind == TypeVector }

// IsAggregate reports whether t is an array or a struct.
func (t *Type) IsAggregate() bool { return t.kind == TypeArray || t.kind == TypeStruct }

// IsToken reports whether t is token.
func (t *Type) IsToken() bool { return t.kind == TypeToken }

// IsTokenLike reports whether values of the type must not pass through a phi, a select or memory: tokens, and
// the handles of DirectX.
func (t *Type) IsTokenLike() bool {
	return t.kind == TypeToken || t.kind == TypeTarget && strings.HasPrefix(t.name, "dx.")
}

// IsPacked reports whether t is a struct without padding.
func (t *Type) IsPacked() bool { return t.kind == TypeStruct && t.variant }

// IsVariadic reports whether t is a function type that ends in "...".
func (t *Type) IsVariadic() bool { return t.kind == TypeFunc && t.variant }

// IsScalable reports whether t is a scalable vector.
func (t *Type) IsScalable() bool { return t.kind == TypeVector && t.variant }

// IsIdentified reports whether t is a struct made by NewStruct.
func (t *Type) IsIdentified() bool { return t.identified }

// IsOpaque reports whether t is an identified struct without a body.
func (t *Type) IsOpaque() bool { return t.opaque }
