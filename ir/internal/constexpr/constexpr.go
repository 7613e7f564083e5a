// Package constexpr makes the constant expressions that the text and the bitcode reader meet.
package constexpr

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// maxFoldedLanes bounds the vectors that are folded lane by lane, since a few bytes of input can
// describe a vector of any length.
const maxFoldedLanes = 1 << 16

// New returns a well-typed constant expression of type t, folded as LLVM folds one when it is made:
// without a data layout.
func New(t *ir.Type, e ir.Expr) ir.Constant {
	e.Operands = slices.Clone(e.Operands)
	var folded ir.Constant
	switch ops := e.Operands; {
	case e.Op.IsCast():
		folded = foldCast(e.Op, ops[0], t)
	case e.Op == ir.OpGEP:
		folded = foldGEP(t, e)
	case e.Op == ir.OpAdd || e.Op == ir.OpSub || e.Op == ir.OpXor:
		folded = foldBinary(e.Op, ops[0], ops[1])
	case e.Op == ir.OpExtractElement:
		folded = foldExtract(ops[0], ops[1])
	case e.Op == ir.OpInsertElement:
		folded = foldInsert(ops[0], ops[1], ops[2])
	case e.Op == ir.OpShuffleVector:
		folded = foldShuffle(t, ops[0], ops[1], ops[2])
	}
	if folded != nil {
		return folded
	}
	return ir.NewExpr(t, e)
}

func expr(op ir.Opcode, t *ir.Type, operands ...ir.Constant) ir.Constant {
	return New(t, ir.Expr{Op: op, Operands: operands})
}

func is(c ir.Constant, kinds ...ir.ConstKind) bool {
	k, ok := c.(*ir.Const)
	return ok && slices.Contains(kinds, k.Kind())
}

// operandsOf returns the operands of c if it is an expression with the opcode.
func operandsOf(c ir.Constant, op ir.Opcode) []ir.Constant {
	if k, ok := c.(*ir.Const); ok && k.Op() == op {
		return k.Operands()
	}
	return nil
}

// splatOf returns the one element that fills a vector, or nil.
func splatOf(c ir.Constant) ir.Constant {
	if c.Type().IsVector() && is(c, ir.ConstSplat, ir.ConstZero) {
		return c.(*ir.Const).Elem(0)
	}
	return nil
}

func lane(vector ir.Constant, i uint64) ir.Constant {
	t := vector.Type()
	return expr(ir.OpExtractElement, t.Elem(), vector, ir.NewInt(t.Context().Int(32), int64(i)))
}

// byLane builds a fixed vector. It returns nil if t is no such type or a lane is nil.
func byLane(t *ir.Type, elem func(i uint64) ir.Constant) ir.Constant {
	if !t.IsVector() || t.IsScalable() || t.Len() > maxFoldedLanes {
		return nil
	}
	elems := make([]ir.Constant, t.Len())
	for i := range elems {
		if elems[i] = elem(uint64(i)); elems[i] == nil {
			return nil
		}
	}
	return ir.NewAggregate(t, elems...)
}

func foldCast(op ir.Opcode, x ir.Constant, to *ir.Type) ir.Constant {
	from := x.Type()
	switch {
	case from == to:
		return x
	case is(x, ir.ConstPoison):
		return ir.Poison(to)
	case is(x, ir.ConstUndef):
		return ir.Undef(to)
	case ir.IsZero(x) && op != ir.OpAddrSpaceCast && to.Kind() != ir.TypeX86AMX:
		return ir.Zero(to)
	case is(x, ir.ConstExpr):
		if inner := x.(*ir.Const); inner.Op().IsCast() {
			return foldCastPair(inner.Op(), op, inner.Operands()[0], from, to)
		}
		return nil
	case from.IsVector() && to.IsVector() && from.Len() == to.Len():
		if elem := splatOf(x); elem != nil {
			return ir.NewSplat(to, expr(op, to.Elem(), elem))
		}
		return byLane(to, func(i uint64) ir.Constant { return expr(op, to.Elem(), lane(x, i)) })
	case op == ir.OpBitCast:
		return foldBitCast(x, to)
	}
	if value, ok := ir.IntValue(x); ok && op == ir.OpTrunc {
		return ir.NewBits(to, value.Trunc(to.Width()))
	}
	return nil
}

func foldBitCast(x ir.Constant, to *ir.Type) ir.Constant {
	from, elem := x.Type(), x
	if from.IsVector() {
		elem = splatOf(x)
	}
	if !is(elem, ir.ConstInt, ir.ConstFloat) || to.Kind() == ir.TypeX86AMX {
		return nil
	}
	switch bits := elem.(*ir.Const).Bits(); {
	case bits.IsAllOnes():
		return ir.NewBits(to, apint.AllOnes(to.Scalar().Width()))
	case from.IsVector():
	case to.IsVector():
		return expr(ir.OpBitCast, to, ir.NewSplat(to.Context().Vector(1, from), x))
	case from.IsInt() != to.IsInt() && from.Kind() != ir.TypePPCFP128 && to.Kind() != ir.TypePPCFP128:
		return ir.NewBits(to, bits)
	}
	return nil
}

// foldCastPair makes one cast of two, where that needs no pointer size.
func foldCastPair(first, second ir.Opcode, x ir.Constant, middle, to *ir.Type) ir.Constant {
	from := x.Type()
	switch {
	case first == second && (first == ir.OpTrunc || first == ir.OpBitCast || first == ir.OpAddrSpaceCast):
		return expr(first, to, x)
	case from.IsVector() != middle.IsVector() || middle.IsVector() != to.IsVector():
	case first == ir.OpPtrToInt && second == ir.OpTrunc:
		return expr(first, to, x)
	}
	return nil
}

// foldGEP also brings the indices into their canonical form: scalar for a struct, and otherwise as wide as the result.
func foldGEP(t *ir.Type, e ir.Expr) ir.Constant {
	base, indices := e.Operands[0], e.Operands[1:]
	switch {
	case len(indices) == 0:
		return base
	case is(base, ir.ConstPoison):
		return ir.Poison(t)
	case is(base, ir.ConstUndef):
		return ir.Undef(t)
	case e.InRange == nil && !slices.ContainsFunc(indices, func(i ir.Constant) bool { return !ir.IsZero(i) && !ir.IsUndefined(i) }):
		if base.Type() != t {
			return ir.NewSplat(t, base)
		}
		return base
	case !t.IsVector():
		return nil
	}
	var within *ir.Type
	for i, index := range indices {
		var field apint.Int
		if within != nil && within.Kind() == ir.TypeStruct {
			if elem := splatOf(index); elem != nil {
				indices[i] = elem
			}
			field, _ = ir.IntValue(indices[i])
		} else if !index.Type().IsVector() {
			indices[i] = ir.NewSplat(t.WithScalar(index.Type()), index)
		}
		if within == nil {
			within = e.ElemType
		} else {
			within = within.At(field.Uint64())
		}
	}
	return nil
}

func foldBinary(op ir.Opcode, x, y ir.Constant) ir.Constant {
	t := x.Type()
	a, aIsInt := ir.IntValue(x)
	b, bIsInt := ir.IntValue(y)
	switch {
	case ir.IsZero(y):
		return x
	case ir.IsZero(x) && op != ir.OpSub:
		return y
	case is(x, ir.ConstPoison) || is(y, ir.ConstPoison):
		return ir.Poison(t)
	case (!t.IsVector() || t.IsScalable()) && (ir.IsUndefined(x) || ir.IsUndefined(y)):
		if op == ir.OpXor && x == y {
			return ir.Zero(t)
		}
		return ir.Undef(t)
	case aIsInt && bIsInt && op == ir.OpAdd:
		return ir.NewBits(t, a.Add(b))
	case aIsInt && bIsInt && op == ir.OpSub:
		return ir.NewBits(t, a.Sub(b))
	case aIsInt && bIsInt:
		return ir.NewBits(t, a.Xor(b))
	case aIsInt && op != ir.OpSub:
		return expr(op, t, y, x)
	case splatOf(x) != nil && splatOf(y) != nil:
		return ir.NewSplat(t, expr(op, t.Elem(), splatOf(x), splatOf(y)))
	case t.IsVector():
		return byLane(t, func(i uint64) ir.Constant { return expr(op, t.Elem(), lane(x, i), lane(y, i)) })
	}
	if inner := operandsOf(x, op); inner != nil && op != ir.OpSub {
		if rest := expr(op, t, inner[1], y); operandsOf(rest, op) == nil {
			return expr(op, t, inner[0], rest)
		}
	} else if op != ir.OpSub && !is(x, ir.ConstExpr) && is(y, ir.ConstExpr) {
		return foldBinary(op, y, x)
	}
	if t.IsBool() && op != ir.OpXor {
		return expr(ir.OpXor, t, x, y)
	}
	return nil
}

func foldExtract(vector, index ir.Constant) ir.Constant {
	t := vector.Type()
	i, known := ir.IntValue(index)
	switch {
	case is(vector, ir.ConstPoison) || ir.IsUndefined(index):
		return ir.Poison(t.Elem())
	case is(vector, ir.ConstUndef):
		return ir.Undef(t.Elem())
	case !known:
		return nil
	case i.Limited(t.Len()) == t.Len():
		if t.IsScalable() {
			return nil
		}
		return ir.Poison(t.Elem())
	}
	if insert := operandsOf(vector, ir.OpInsertElement); insert != nil {
		if at, ok := ir.IntValue(insert[2]); ok && at.Limited(t.Len()) == i.Uint64() {
			return insert[1]
		} else if ok {
			return expr(ir.OpExtractElement, t.Elem(), insert[0], index)
		}
	}
	if operandsOf(vector, ir.OpGEP) != nil {
		e := vector.(*ir.Const).Expr()
		e.Operands = slices.Clone(e.Operands)
		for k, operand := range e.Operands {
			if operand.Type().IsVector() {
				e.Operands[k] = lane(operand, i.Uint64())
			}
		}
		return New(t.Elem(), e)
	}
	return vector.(*ir.Const).Elem(i.Uint64())
}

func foldInsert(vector, elem, index ir.Constant) ir.Constant {
	t := vector.Type()
	at, known := ir.IntValue(index)
	switch {
	case ir.IsUndefined(index):
		return ir.Poison(t)
	case ir.IsZero(vector) && ir.IsZero(elem):
		return vector
	case !known || t.IsScalable():
		return nil
	case at.Limited(t.Len()) == t.Len():
		return ir.Poison(t)
	}
	return byLane(t, func(i uint64) ir.Constant {
		if i == at.Uint64() {
			return elem
		}
		return lane(vector, i)
	})
}

func foldShuffle(t *ir.Type, x, y, mask ir.Constant) ir.Constant {
	switch {
	case ir.IsUndefined(mask):
		return ir.Poison(t)
	case ir.IsZero(mask):
		return ir.NewSplat(t, lane(x, 0))
	}
	n := x.Type().Len()
	return byLane(t, func(i uint64) ir.Constant {
		switch from, ok := ir.IntValue(lane(mask, i)); {
		case !ok:
			return ir.Undef(t.Elem())
		case from.Uint64() < n:
			return lane(x, from.Uint64())
		default:
			return lane(y, from.Uint64()-n)
		}
	})
}
