package fold

import (
	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

func (s *simplifier) binary(op ir.Opcode, x, y ir.Value) ir.Value {
	if match.IsPoison(x) || match.IsPoison(y) {
		return ir.Poison(x.Type())
	}
	if op.IsCommutative() && ir.IsConstant(x) {
		x, y = y, x
	}
	switch op {
	case ir.OpAdd:
		return s.add(x, y)
	case ir.OpSub:
		return s.sub(x, y)
	case ir.OpMul:
		return s.mul(x, y)
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		return s.divide(op, x, y)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return s.shift(op, x, y)
	case ir.OpAnd, ir.OpOr:
		return s.bitwise(op, x, y)
	case ir.OpXor:
		return s.xor(x, y)
	}
	return s.floatBinary(op, x, y)
}

// firstOf returns the first value that is not nil.
func firstOf(a, b ir.Value) ir.Value {
	if a != nil {
		return a
	}
	return b
}

func areComplements(x, y ir.Value) bool {
	return match.Not(x) == y || match.Not(y) == x
}

func (s *simplifier) add(x, y ir.Value) ir.Value {
	switch {
	case ir.IsZero(y):
		return x
	case ir.IsUndefined(y):
		return y
	case areComplements(x, y):
		return s.constant(-1)
	}
	if inner := ir.AsInstr(x, ir.OpAdd); inner != nil {
		a, okA := match.Int(inner.Operand(1))
		if b, okB := match.Int(y); okA && okB && a.Add(b).IsZero() {
			return inner.Operand(0)
		}
	}
	return firstOf(match.Other(x, ir.OpSub, y), match.Other(y, ir.OpSub, x))
}

func (s *simplifier) sub(x, y ir.Value) ir.Value {
	switch {
	case ir.IsZero(y), ir.IsUndefined(x), ir.IsZero(x) && s.in.Has(ir.NUW):
		return x
	case ir.IsUndefined(y):
		return y
	case x == y:
		return s.constant(0)
	}
	if v := match.Other(x, ir.OpAdd, y); v != nil {
		return v
	}
	if inner := ir.AsInstr(y, ir.OpSub); inner != nil && inner.Operand(0) == x {
		return inner.Operand(1)
	}
	baseX, a := withoutAddend(x)
	if baseY, b := withoutAddend(y); baseX == baseY && x.Type().Scalar().Width() <= 64 {
		return s.constant(a - b)
	}
	if p, q := pointerIn(x), pointerIn(y); p != nil && q != nil && p.Type() == q.Type() {
		return s.distance(p, q)
	}
	return nil
}

// withoutAddend returns v as base + addend.
func withoutAddend(v ir.Value) (base ir.Value, addend int64) {
	if add := ir.AsInstr(v, ir.OpAdd); add != nil {
		if c, ok := match.Int(add.Operand(1)); ok {
			return add.Operand(0), c.Int64()
		}
	}
	return v, 0
}

// pointerIn returns p if v is ptrtoint p.
func pointerIn(v ir.Value) ir.Value {
	if c, ok := v.(*ir.Const); ok && c.Op() == ir.OpPtrToInt {
		return c.Operands()[0]
	}
	return match.Operand(v, ir.OpPtrToInt)
}

// distance simplifies the difference of the addresses of two pointers.
func (s *simplifier) distance(p, q ir.Value) ir.Value {
	layout, t := s.layout(), s.in.Type()
	if !t.IsInt() || t.Width() > layout.IndexWidth(p.Type().AddrSpace()) {
		return nil
	}
	baseP, a := valuefacts.ConstantOffset(layout, p)
	if baseQ, b := valuefacts.ConstantOffset(layout, q); baseP == baseQ {
		return s.constant(a - b)
	}
	if gep := ir.AsInstr(p, ir.OpGEP); gep != nil && gep.NumOperands() == 2 && gep.Operand(0) == q &&
		gep.ElemType() == t.Context().Int(8) && gep.Operand(1).Type() == t {
		return gep.Operand(1)
	}
	return nil
}

func (s *simplifier) mul(x, y ir.Value) ir.Value {
	switch {
	case ir.IsZero(y), ir.IsUndefined(y):
		return s.constant(0)
	case match.IsOne(y):
		return x
	}
	for _, op := range [...]ir.Opcode{ir.OpUDiv, ir.OpSDiv} {
		if v := firstOf(exactly(x, op, y), exactly(y, op, x)); v != nil {
			return v
		}
	}
	return nil
}

func (s *simplifier) divide(op ir.Opcode, x, y ir.Value) ir.Value {
	remainder, signed := op == ir.OpURem || op == ir.OpSRem, op == ir.OpSDiv || op == ir.OpSRem
	result := func(quotient, rest ir.Value) ir.Value {
		if remainder {
			return rest
		}
		return quotient
	}
	noWrap := ir.NUW
	if signed {
		noWrap = ir.NSW
	}
	switch {
	case ir.IsZero(y) || ir.IsUndefined(y):
		return ir.Poison(x.Type())
	case ir.IsZero(x) || ir.IsUndefined(x) || op == ir.OpSRem && match.IsAllOnes(y):
		return s.constant(0)
	case match.IsOne(y):
		return result(x, s.constant(0))
	case x == y:
		return result(s.constant(1), s.constant(0))
	case remainder && match.Other(x, op, y) != nil:
		return x
	}
	if factor := match.Other(match.Flagged(x, noWrap), ir.OpMul, y); factor != nil {
		return result(factor, s.constant(0))
	}
	if smaller, _ := s.facts.Compare(ir.ULT, x, y); smaller && (!signed || !s.facts.Range(y).SMin().IsNegative()) {
		return result(s.constant(0), x)
	}
	c, isConstant := match.Int(y)
	if isConstant && remainder && c.IsPowerOfTwo() && s.facts.KnownBits(x).Zero.TrailingOnes() >= c.TrailingZeros() {
		return s.constant(0)
	}
	return nil
}

func (s *simplifier) shift(op ir.Opcode, x, y ir.Value) ir.Value {
	width := x.Type().Scalar().Width()
	amount, constant := match.Int(y)
	switch {
	case ir.IsUndefined(y):
		return ir.Poison(x.Type())
	case constant && amount.Limited(ir.MaxIntWidth) >= uint64(width):
		// A rotation by zero is often written with a shift by the width, which machines take as none.
		if ir.IsZero(constfold.ShiftAmount(y.(ir.Constant))) {
			return x
		}
		return ir.Poison(x.Type())
	case ir.IsZero(y) || ir.IsZero(x) || op == ir.OpAShr && match.IsAllOnes(x):
		return x
	case ir.IsUndefined(x):
		return s.constant(0)
	case op == ir.OpShl:
		return firstOf(exactly(x, ir.OpLShr, y), exactly(x, ir.OpAShr, y))
	case op == ir.OpAShr:
		return match.Other(match.Flagged(x, ir.NSW), ir.OpShl, y)
	case constant && s.facts.KnownBits(x).Zero.LeadingOnes() >= width-int(amount.Uint64()):
		return s.constant(0)
	}
	return match.Other(match.Flagged(x, ir.NUW), ir.OpShl, y)
}

// bitwise simplifies an and or an or. They mirror each other: each has a value that absorbs the other operand.
func (s *simplifier) bitwise(op ir.Opcode, x, y ir.Value) ir.Value {
	dual, absorbing := ir.OpOr, int64(0)
	if op == ir.OpOr {
		dual, absorbing = ir.OpAnd, -1
	}
	switch {
	case ir.IsUndefined(y) || areComplements(x, y):
		return s.constant(absorbing)
	case x == y || match.Other(y, dual, x) != nil:
		return x
	case match.Other(x, dual, y) != nil:
		return y
	case match.Other(x, op, y) != nil:
		return x
	case match.Other(y, op, x) != nil:
		return y
	}
	if mask, ok := match.Int(y); ok {
		known := s.facts.KnownBits(x)
		if op == ir.OpOr {
			mask, known.Zero, known.One = mask.Not(), known.One, known.Zero
		}
		if known.Zero.Or(mask).IsAllOnes() {
			return x
		} else if !mask.And(known.Zero.Or(known.One).Not()).IsZero() {
			return nil
		} else if op == ir.OpOr {
			return ir.NewBits(x.Type(), mask.And(known.One).Not())
		}
		return ir.NewBits(x.Type(), mask.And(known.One))
	}
	if x.Type().IsBool() {
		return firstOf(s.logical(op, x, y), s.logical(op, y, x))
	}
	return nil
}

// logical simplifies a conjunction or disjunction of i1 values whose second operand adds nothing to the
// first. The result is poison only where the first is, so this also serves the select form.
func (s *simplifier) logical(op ir.Opcode, x, y ir.Value) ir.Value {
	neutral := op == ir.OpAnd
	if value, ok := s.facts.Tested(x); ok && value == neutral {
		return y
	}
	value, ok := valuefacts.Implies(x, neutral, y)
	if !ok {
		value, ok = s.facts.Tested(y)
	}
	switch {
	case !ok:
		return nil
	case value == neutral:
		return x
	}
	return s.boolean(!neutral)
}

func (s *simplifier) xor(x, y ir.Value) ir.Value {
	switch {
	case ir.IsZero(y):
		return x
	case ir.IsUndefined(y):
		return y
	case x == y:
		return s.constant(0)
	case areComplements(x, y):
		return s.constant(-1)
	}
	return firstOf(match.Other(x, ir.OpXor, y), match.Other(y, ir.OpXor, x))
}

func (s *simplifier) floatBinary(op ir.Opcode, x, y ir.Value) ir.Value {
	if op == ir.OpFSub && x == y && s.in.Has(ir.NoNaNs) {
		return ir.Zero(x.Type())
	}
	c, ok := match.Float(y)
	anyZero := s.in.Has(ir.NoSignedZeros)
	switch {
	case !ok:
	case c == 1 && (op == ir.OpFMul || op == ir.OpFDiv):
		return x
	case c != 0:
	case op == ir.OpFAdd && (anyZero || !ir.IsZero(y)), op == ir.OpFSub && (anyZero || ir.IsZero(y)):
		return x
	case op == ir.OpFMul && anyZero && s.in.Has(ir.NoNaNs):
		return y
	}
	return nil
}

// exactly returns x if v is "x op y" with the flag exact, and nil otherwise.
func exactly(v ir.Value, op ir.Opcode, y ir.Value) ir.Value {
	return match.Other(match.Flagged(v, ir.Exact), op, y)
}
