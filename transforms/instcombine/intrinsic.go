package instcombine

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

func (c *combiner) call(in *ir.Instr) ir.Value {
	name := in.Intrinsic()
	if in.NumBundles() > 0 || in.Has(ir.MustTail) {
		return nil
	}
	if name == "" {
		return c.libraryCall(in)
	}
	if p, x, y, ok := match.MinMax(in); ok {
		return c.minMax(in, p, x, y)
	}
	maySwap := in.HasTrait(ir.Commutative) && len(in.Attrs().Params()) == 0
	if maySwap && ir.IsConstant(in.Operand(0)) && !ir.IsConstant(in.Operand(1)) {
		return swapOperands(in, 0, 1)
	}
	if in.HasTrait(ir.Checked) {
		return c.checked(in, in.Traits().Op(), in.HasTrait(ir.Signed))
	}
	switch name {
	case ir.IntrinsicMemcpy, ir.IntrinsicMemmove, ir.IntrinsicMemset:
		return c.transfer(in, name)
	case ir.IntrinsicAssume:
		return c.assume(in)
	case ir.IntrinsicAbs:
		if x := match.Neg(in.Operand(0)); x != nil {
			return c.b.Intrinsic(name, x, in.Operand(1))
		}
	case ir.IntrinsicPow:
		return c.power(in)
	case ir.IntrinsicFMulAdd, ir.IntrinsicFMA:
		return c.multiplyAdd(in)
	case ir.IntrinsicUSubSat:
		if atLeast, _ := c.factsAtUse(in).Compare(ir.UGE, in.Operand(0), in.Operand(1)); atLeast {
			return c.b.Binary(ir.OpSub, ir.NUW, in.Operand(0), in.Operand(1))
		}
	}
	return nil
}

// factsAtUse returns what is known where the result of an instruction matters: at its use, if it has only one. The
// count of an iterator that takes so many items is stepped ahead of the test for zero.
func (c *combiner) factsAtUse(in *ir.Instr) valuefacts.Query {
	if !in.HasOneUse() || c.dom == nil || !c.dom.Reachable(in.FirstUse().Block()) {
		return c.facts
	}
	u := in.FirstUse()
	if u.User().Op() == ir.OpPhi {
		return valuefacts.At(u.Block().Terminator(), c.dom)
	}
	return valuefacts.At(u.User(), c.dom)
}

// assume erases an assumption that is known already, and one that nothing can learn from.
func (c *combiner) assume(in *ir.Instr) ir.Value {
	cond := in.Operand(0)
	if known, _ := c.facts.Tested(cond); known || speaksOfNothing(cond) {
		return c.erase(in)
	}
	return nil
}

// speaksOfNothing reports whether a condition compares a loaded value that has no other use.
func speaksOfNothing(cond ir.Value) bool {
	_, x, y, ok := match.ICmp(match.OneUse(cond))
	return ok && ir.IsConstant(y) && ir.AsInstr(match.OneUse(x), ir.OpLoad) != nil
}

func (c *combiner) multiplyAdd(in *ir.Instr) ir.Value {
	x, y, z := in.Operand(0), in.Operand(1), in.Operand(2)
	if ir.IsConstant(x) && !ir.IsConstant(y) && in.Attrs() == nil {
		return swapOperands(in, 0, 1)
	}
	switch k, _ := match.Float(y); k {
	case 1:
		return c.b.Binary(ir.OpFAdd, in.Flags()&ir.FastMath, x, z)
	case -1:
		return c.b.Binary(ir.OpFSub, in.Flags()&ir.FastMath, z, x)
	}
	return nil
}

// checked replaces arithmetic that reports overflow by plain arithmetic, where that is no more work.
func (c *combiner) checked(in *ir.Instr, op ir.Opcode, signed bool) ir.Value {
	x, y := in.Operand(0), in.Operand(1)
	if !x.Type().IsInt() || x.Type().IsBool() {
		return nil
	}
	var flags ir.Flags
	var overflow ir.Value
	k, constant := match.Int(y)
	switch {
	case valuefacts.NoWrapFlags(op, c.facts.Range(x), c.facts.Range(y))&wrapFlag(signed) != 0:
		flags, overflow = wrapFlag(signed), truth(x, false)
	case !usesMember(in, 1):
		overflow = ir.Poison(in.Type().At(1))
	case signed:
		return nil
	case op == ir.OpSub:
		overflow = c.b.Cmp(ir.ULT, x, y)
	case op == ir.OpAdd && constant:
		overflow = c.b.Cmp(ir.UGT, x, like(x, k.Not()))
	case op == ir.OpMul && constant && k.IsPowerOfTwo():
		overflow = c.b.Cmp(ir.UGT, x, like(x, apint.AllOnes(k.Width()).UDiv(k)))
	default:
		return nil
	}
	return c.b.InsertValue(c.b.InsertValue(ir.Poison(in.Type()), c.b.Binary(op, flags, x, y), 0), overflow, 1)
}

// usesMember reports whether anything may look at a member of an aggregate.
func usesMember(in *ir.Instr, member uint32) bool {
	for u, n := in.FirstUse(), 0; u != nil; u, n = u.Next(), n+1 {
		if user := u.User(); n == maxUses || user.Op() != ir.OpExtractValue || user.Indices()[0] == member {
			return true
		}
	}
	return false
}
