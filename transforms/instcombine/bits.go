package instcombine

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// maxDepth is how far a rule follows the definitions of a value.
const maxDepth = 4

// possibleBits returns the bits of an integer that may be set. Beyond the 64 bits that valuefacts knows, it
// follows only the operations that pack the members of a struct into an integer.
func (c *combiner) possibleBits(v ir.Value, depth int) apint.Int {
	in, ok := v.(*ir.Instr)
	if !ok || widthOf(v) <= 64 || depth > maxDepth {
		return c.facts.KnownBits(v).Zero.Not()
	}
	if x, n, ok := shifted(v, ir.OpShl); ok {
		return c.possibleBits(x, depth+1).Shl(n)
	}
	switch in.Op() {
	case ir.OpZExt:
		return c.possibleBits(in.Operand(0), depth+1).ZExt(widthOf(v))
	case ir.OpOr:
		return c.possibleBits(in.Operand(0), depth+1).Or(c.possibleBits(in.Operand(1), depth+1))
	}
	return apint.AllOnes(widthOf(v))
}

// dropUnseen skips the operations on the first operand of an instruction that change none of the bits it looks at.
func (c *combiner) dropUnseen(in *ir.Instr, seen apint.Int) ir.Value {
	v := c.sameIn(in.Operand(0), seen)
	if v == nil {
		return nil
	}
	in.SetFlags(0) // they spoke of the other bits
	return c.setOperand(in, 0, v)
}

// sameIn returns a plainer value that agrees with v in some bits, or nil.
func (c *combiner) sameIn(v ir.Value, seen apint.Int) ir.Value {
	in, ok := v.(*ir.Instr)
	if !ok {
		return nil
	}
	switch in.Op() {
	case ir.OpAnd:
		if x, mask, ok := match.BinaryInt(v, ir.OpAnd); ok && mask.And(seen) == seen {
			return x
		}
	case ir.OpOr, ir.OpXor:
		for i := range 2 {
			if c.possibleBits(in.Operand(i), 0).And(seen).IsZero() {
				return in.Operand(1 - i)
			}
		}
	case ir.OpSub:
		if k, ok := match.Int(in.Operand(0)); ok && !k.IsZero() && k.TrailingZeros() >= seen.BitLen() && in.HasOneUse() {
			return c.b.Neg(in.Operand(1))
		}
	case ir.OpAShr:
		if x, n, ok := shifted(match.OneUse(v), ir.OpAShr); ok && seen.LeadingZeros() >= n {
			return c.b.Binary(ir.OpLShr, in.Flags(), x, in.Operand(1))
		}
	case ir.OpAdd:
		if x, k, ok := match.BinaryInt(v, ir.OpAdd); ok && k.TrailingZeros() >= seen.BitLen() {
			return x
		}
	}
	return nil
}
