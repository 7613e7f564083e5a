package scev

import (
	"cmp"
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// Kind says what an expression computes from its operands.
type Kind uint8

// The kinds of expression. The operands of a sum or a product come in this order.
const (
	KindConst    Kind = iota // see [Expr.Const]
	KindTrunc                // one operand
	KindZExt                 // one operand
	KindSExt                 // one operand
	KindPtrToInt             // one operand, of KindValue
	KindAdd                  // two or more operands, at most one of them a pointer
	KindMul                  // two or more operands
	KindUDiv                 // dividend, divisor
	KindRec                  // start, step: start + i*step in iteration i of [Expr.Loop], counted from 0
	KindUMax                 // two operands
	KindSMax                 // two operands
	KindUMin                 // two operands
	KindSMin                 // two operands
	KindUMinSeq              // like KindUMin, but zero if the first operand is, even if the second is poison
	KindValue                // an IR value that is not looked into; see [Expr.Value]
)

// Flags promise that a sum, product or recurrence equals its mathematical value.
// Like the flags of instructions, they bind only while the IR value is not poison.
type Flags uint8

// The flags.
const (
	NUW  Flags = 1 << iota // with unsigned operands
	NSW                    // with signed operands
	NUSW                   // for a recurrence with an unsigned start and a signed step
)

func noWrapFlag(signed bool) Flags {
	if signed {
		return NSW
	}
	return NUW
}

// Expr is an immutable formula for an integer or a pointer. Compare two with [Expr.Equal].
type Expr struct {
	kind     Kind
	flags    Flags
	varies   bool  // it mentions a recurrence or an instruction inside some loop
	size     int32 // nodes, counted as a tree
	width    int32
	hash     uint64 // of the structure, without flags
	pointer  *ir.Type
	operands []*Expr
	inline   [2]*Expr
	constant apint.Int
	value    ir.Value
	loop     *loopinfo.Loop // of a recurrence, or the innermost around value
	facts    *valueFacts    // of value, once asked for
	source   *ir.Instr
}

// Kind returns what the expression computes.
func (e *Expr) Kind() Kind { return e.kind }

// Flags returns the promises that the expression does not wrap.
func (e *Expr) Flags() Flags { return e.flags }

// Width returns the number of bits.
func (e *Expr) Width() int { return int(e.width) }

// IsPointer reports whether the expression is a pointer and not an integer.
func (e *Expr) IsPointer() bool { return e.pointer != nil }

// Operands returns the operands, which are read-only.
func (e *Expr) Operands() []*Expr { return e.operands }

// Const returns the value of a constant. It accepts a nil expression, which is no constant.
func (e *Expr) Const() (apint.Int, bool) {
	if e == nil || e.kind != KindConst {
		return apint.Int{}, false
	}
	return e.constant, true
}

// Value returns the IR value of a KindValue, and nil for other kinds.
func (e *Expr) Value() ir.Value { return e.value }

// Source returns the instruction that the expression was read from, if any. It computes the
// expression unless it is poison, which would make all that was derived from it poison too.
func (e *Expr) Source() *ir.Instr { return e.source }

// Loop returns the loop of a recurrence, and nil for other kinds.
func (e *Expr) Loop() *loopinfo.Loop {
	if e.kind != KindRec {
		return nil
	}
	return e.loop
}

// Start returns the value of a recurrence in the first iteration.
func (e *Expr) Start() *Expr { return e.operands[0] }

// Step returns what a recurrence gains in each iteration.
func (e *Expr) Step() *Expr { return e.operands[1] }

func (e *Expr) isZero() bool { return e.kind == KindConst && e.constant.IsZero() }
func (e *Expr) isOne() bool  { return e.kind == KindConst && e.constant.IsOne() }

// Equal reports whether two expressions are the same formula, flags apart.
func (e *Expr) Equal(other *Expr) bool {
	return e == other || e.hash == other.hash && e.kind == other.kind && e.width == other.width &&
		e.constant == other.constant && e.value == other.value && e.Loop() == other.Loop() &&
		slices.EqualFunc(e.operands, other.operands, (*Expr).Equal)
}

// identical is like Equal, but compares flags too.
func (e *Expr) identical(other *Expr) bool {
	return e == other || e.flags == other.flags && e.Equal(other) && slices.EqualFunc(e.operands, other.operands, (*Expr).identical)
}

// IsInvariant reports whether the expression is the same in all iterations of l.
func (e *Expr) IsInvariant(l *loopinfo.Loop) bool {
	if !e.varies {
		return true
	}
	if e.loop != nil && l.ContainsLoop(e.loop) {
		return false
	}
	for _, operand := range e.operands {
		if !operand.IsInvariant(l) {
			return false
		}
	}
	return true
}

// contains reports whether match holds for the expression or a part of it.
func (e *Expr) contains(match func(*Expr) bool) bool {
	if match(e) {
		return true
	}
	for _, operand := range e.operands {
		if operand.contains(match) {
			return true
		}
	}
	return false
}

func (e *Expr) mentions(v ir.Value) bool {
	return e.contains(func(part *Expr) bool { return part.value == v })
}

// order sorts operands, by structure and position alone.
func order(a, b *Expr) int {
	if c := cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.width, b.width)); c != 0 {
		return c
	}
	switch a.kind {
	case KindConst:
		return a.constant.Cmp(b.constant)
	case KindValue:
		return cmp.Compare(valueRank(a.value), valueRank(b.value))
	}
	return slices.CompareFunc(a.operands, b.operands, order)
}

// valueRank puts constants and globals first, and the rest in order of creation.
func valueRank(v ir.Value) int {
	if local, ok := v.(ir.Local); ok {
		return 1 + local.ID()
	}
	return 0
}

func mix(hash, word uint64) uint64 { return (hash<<5 | hash>>59 ^ word) * 0x9e3779b97f4a7c15 }

func (s *Info) alloc(kind Kind, width int) *Expr {
	if len(s.slab) == 0 {
		s.slab = s.nextSlab()
	}
	e := &s.slab[0]
	s.slab, s.newest = s.slab[1:], e
	e.kind, e.width, e.size, e.hash = kind, int32(width), 1, mix(uint64(kind), uint64(width))
	return e
}

// node makes an expression without simplifying it. It copies operands.
func (s *Info) node(kind Kind, flags Flags, width int, operands ...*Expr) *Expr {
	e := s.alloc(kind, width)
	e.flags, e.operands = flags, append(e.inline[:0], operands...)
	for _, operand := range operands {
		e.hash = mix(e.hash, operand.hash)
		e.size = min(e.size+operand.size, 1<<20)
		e.varies = e.varies || operand.varies
		if operand.pointer != nil && kind != KindPtrToInt {
			e.pointer = operand.pointer
		}
	}
	return e
}

// Const returns the expression for a constant.
func (s *Info) Const(v apint.Int) *Expr {
	recent := &s.constants[(v.Uint64()+uint64(v.Width()/4))%uint64(len(s.constants))]
	if *recent == nil || (*recent).constant != v {
		e := s.alloc(KindConst, v.Width())
		e.constant, e.hash = v, mix(e.hash, v.Uint64())
		*recent = e
	}
	return *recent
}

// small returns a constant as wide as like.
func (s *Info) small(like *Expr, v int64) *Expr { return s.Const(apint.NewSigned(like.Width(), v)) }

// opaque returns the expression that stands for v without looking into it.
func (s *Info) opaque(v ir.Value) *Expr {
	e := s.alloc(KindValue, s.widthOf(v.Type()))
	e.value, e.hash = v, mix(e.hash, uint64(valueRank(v)))
	if v.Type().IsPointer() {
		e.pointer = v.Type()
	}
	if in, ok := v.(*ir.Instr); ok {
		e.loop = s.loops.LoopOf(in.Block())
		e.varies = e.loop != nil
	}
	return e
}

// Type returns the IR type of an expression.
func (s *Info) Type(e *Expr) *ir.Type {
	if e.pointer != nil {
		return e.pointer
	}
	return s.fn.Context().Int(e.Width())
}
