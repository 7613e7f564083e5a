package ir

import (
	"math"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/internal/intern"
)

// Constant is a value known before the program runs: a *[Const] or a [Global].
type Constant interface {
	Value
	// identity returns a number for hashing, and the module whose globals it mentions.
	identity() (uint32, *Module)
}

// ConstKind tells the forms of constant apart.
type ConstKind uint8

// The forms. Each value has one: a vector of zeros, say, is always ConstZero.
const (
	ConstInt   ConstKind = iota // a scalar integer
	ConstFloat                  // a scalar floating-point number
	ConstZero                   // null, none or zeroinitializer, by type
	ConstUndef
	ConstPoison
	ConstAggregate // a struct, array or vector of its operands
	ConstData      // an array of 8- to 64-bit numbers, held as bytes
	ConstSplat     // a vector whose elements are all its one operand
	ConstExpr
	ConstBlockAddress       // operand: the function
	ConstDSOLocalEquivalent // operand: the function
	ConstNoCFI              // operand: the function
	ConstPtrAuth            // operands: as written, with the defaults filled in
)

// Const is a constant other than a global's address. It is interned and immutable.
type Const struct {
	typ    *Type
	kind   ConstKind
	op     Opcode
	flags  Flags
	serial uint32
	bits   apint.Int
	*constParts
}

// constParts is what numbers do not need.
type constParts struct {
	data     string
	ops      []Constant
	elemType *Type
	inRange  []apint.Int
	block    *Block
	module   *Module
}

var noParts = new(constParts)

func (*Const) asLocal() *local               { return nil }
func (c *Const) identity() (uint32, *Module) { return c.serial, c.module }

func internScalar(t *Type, kind ConstKind, bits apint.Int) *Const {
	h := intern.Hash(0).Word(uint64(t.id)<<8 | uint64(kind))
	if bits.Width() <= 64 {
		h = h.Word(bits.Uint64())
	} else {
		for _, word := range bits.Words() {
			h = h.Word(word)
		}
	}
	return t.ctx.consts.Intern(h,
		func(c *Const) bool { return c.typ == t && c.kind == kind && c.bits == bits },
		func() *Const {
			return &Const{typ: t, kind: kind, bits: bits, serial: t.ctx.serial.Add(1), constParts: noParts}
		})
}

func internCompound(key Const, parts constParts) *Const {
	h := intern.Hash(0).Word(uint64(key.typ.id)<<16 | uint64(key.op)<<8 | uint64(key.kind)).Text(parts.data)
	for _, op := range parts.ops {
		serial, module := op.identity()
		if h = h.Word(uint64(serial)); module != nil {
			parts.module = module
		}
	}
	if parts.block != nil {
		h = h.Word(uint64(parts.block.id))
	}
	if parts.elemType != nil {
		h = h.Word(uint64(parts.elemType.id))
	}
	table := &key.typ.ctx.consts
	if parts.module != nil {
		table = &parts.module.consts
	}
	return table.Intern(h, func(c *Const) bool {
		return c.typ == key.typ && c.kind == key.kind && c.op == key.op && c.flags == key.flags && c.data == parts.data &&
			c.elemType == parts.elemType && c.block == parts.block && slices.Equal(c.ops, parts.ops) &&
			slices.Equal(c.inRange, parts.inRange)
	}, func() *Const {
		c, own := key, parts
		own.ops, own.inRange = slices.Clone(parts.ops), slices.Clone(parts.inRange)
		c.serial, c.constParts = key.typ.ctx.serial.Add(1), &own
		return &c
	})
}

// NewInt returns v as a constant of an integer type, sign-extended or
// truncated. For a vector type it returns a splat, as do NewBits and NewFloat.
func NewInt(t *Type, v int64) *Const { return NewBits(t, apint.NewSigned(t.Scalar().Width(), v)) }

// NewBits returns the integer or floating-point constant with exactly these bits.
func NewBits(t *Type, bits apint.Int) *Const {
	switch {
	case t.kind == TypeVector:
		return NewSplat(t, NewBits(t.elem, bits))
	case bits.Width() != t.Width():
		panic("ir: the bits of a constant do not fit its type " + t.String())
	case t.kind == TypeInt:
		return internScalar(t, ConstInt, bits)
	}
	return internScalar(t, ConstFloat, bits)
}

// NewFloat returns v as a constant of type float or double. Use NewBits for other formats.
func NewFloat(t *Type, v float64) *Const {
	if t.Scalar().kind == TypeFloat {
		return NewBits(t, apint.New(32, uint64(math.Float32bits(float32(v)))))
	}
	return NewBits(t, apint.New(64, math.Float64bits(v)))
}

// Bool returns true or false of type i1.
func (c *Context) Bool(v bool) *Const {
	if v {
		return c.bools[1]
	}
	return c.bools[0]
}

// Zero returns the value of a type whose bits are all zero: 0, null, none or zeroinitializer.
func Zero(t *Type) *Const {
	if t.IsInt() || t.IsFloat() {
		return NewBits(t, apint.Zero(t.Width()))
	}
	return internScalar(t, ConstZero, apint.Int{})
}

// Undef returns undef.
func Undef(t *Type) *Const { return internScalar(t, ConstUndef, apint.Int{}) }

// Poison returns poison; for the type token, which has none, the value none.
func Poison(t *Type) *Const {
	if t.kind == TypeToken {
		return Zero(t)
	}
	return internScalar(t, ConstPoison, apint.Int{})
}

// uniform returns zeroinitializer, undef or poison if all the elements are that.
func uniform(t *Type, elems []Constant) *Const {
	zero, undef, poison := true, true, true
	for _, elem := range elems {
		c, ok := elem.(*Const)
		if !ok {
			return nil
		}
		zero, undef, poison = zero && c.IsZero(), undef && c.kind == ConstUndef, poison && c.kind == ConstPoison
	}
	switch {
	case zero:
		return Zero(t)
	case undef:
		return Undef(t)
	case poison:
		return Poison(t)
	}
	return nil
}

// NewSplat returns the vector whose elements are all elem.
func NewSplat(t *Type, elem Constant) *Const {
	ops := []Constant{elem}
	if c := uniform(t, ops); c != nil {
		return c
	}
	return internCompound(Const{typ: t, kind: ConstSplat}, constParts{ops: ops})
}

// NewAggregate returns the struct, array or fixed vector of the elements, in its canonical form.
func NewAggregate(t *Type, elems ...Constant) *Const {
	if c := uniform(t, elems); c != nil {
		return c
	}
	if t.kind == TypeVector && !slices.ContainsFunc(elems, func(e Constant) bool { return e != elems[0] }) {
		return NewSplat(t, elems[0])
	}
	if data, ok := packNumbers(t, elems); ok {
		return NewData(t, data)
	}
	return internCompound(Const{typ: t, kind: ConstAggregate}, constParts{ops: elems})
}

func packNumbers(t *Type, elems []Constant) (string, bool) {
	if t.kind != TypeArray {
		return "", false
	}
	width := t.elem.Width()
	if width != 8 && width != 16 && width != 32 && width != 64 {
		return "", false
	}
	var data strings.Builder
	data.Grow(len(elems) * width / 8)
	for _, elem := range elems {
		c, ok := elem.(*Const)
		if !ok || c.kind > ConstFloat {
			return "", false
		}
		for shift := 0; shift < width; shift += 8 {
			data.WriteByte(byte(c.bits.Uint64() >> shift))
		}
	}
	return data.String(), true
}

// NewData returns the array of 8-, 16-, 32- or 64-bit numbers whose
// little-endian bytes are data.
func NewData(t *Type, data string) *Const {
	if uint64(len(data)) != t.n*uint64(t.elem.Width()/8) {
		panic("ir: the bytes of a constant do not fit its type " + t.String())
	}
	if strings.TrimLeft(data, "\x00") == "" {
		return Zero(t)
	}
	return internCompound(Const{typ: t, kind: ConstData}, constParts{data: data})
}

// CString returns the i8 array of text and a terminating zero.
func (c *Context) CString(text string) *Const {
	return NewData(c.Array(uint64(len(text))+1, c.Int(8)), text+"\x00")
}

// Expr describes a constant expression. Operands are as for the instruction.
type Expr struct {
	Op       Opcode
	Flags    Flags
	Operands []Constant
	// ElemType and InRange, two bounds or none, belong to getelementptr.
	ElemType *Type
	InRange  []apint.Int
}

// NewExpr returns a constant expression of type t, without folding it.
func NewExpr(t *Type, e Expr) *Const {
	if e.Flags&InBounds != 0 {
		e.Flags |= NUSW
	}
	return internCompound(Const{typ: t, kind: ConstExpr, op: e.Op, flags: e.Flags},
		constParts{ops: e.Operands, elemType: e.ElemType, inRange: e.InRange})
}

// BlockAddress returns the address of a block, and marks it as taken.
func BlockAddress(b *Block) *Const {
	b.addressTaken.Store(true)
	return internCompound(Const{typ: b.fn.typ, kind: ConstBlockAddress}, constParts{ops: []Constant{b.fn}, block: b})
}

// NewWrapper returns a ConstDSOLocalEquivalent, ConstNoCFI or ConstPtrAuth.
func NewWrapper(kind ConstKind, operands ...Constant) *Const {
	return internCompound(Const{typ: operands[0].Type(), kind: kind}, constParts{ops: operands})
}

// WithOperands returns the constant of the same form with other operands, and
// of type t. It does not apply to a block's address.
func (c *Const) WithOperands(t *Type, operands ...Constant) *Const {
	switch c.kind {
	case ConstAggregate:
		return NewAggregate(t, operands...)
	case ConstSplat:
		return NewSplat(t, operands[0])
	case ConstExpr:
		e := c.Expr()
		e.Operands = operands
		return NewExpr(t, e)
	case ConstDSOLocalEquivalent, ConstNoCFI, ConstPtrAuth:
		return NewWrapper(c.kind, operands...)
	}
	return c
}
