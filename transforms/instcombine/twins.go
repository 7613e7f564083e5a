package instcombine

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// fromTwin computes a phi from another of its block that is equal, or a constant away on each edge. Rotating
// "for (i = 0; i + 1 < n; i++)" leaves such a pair, in which neither looks like a counter of its own.
func (c *combiner) fromTwin(phi *ir.Instr) ir.Value {
	const maxCompared, maxEdges = 16, 4
	if phi.NumOperands() > maxEdges {
		return nil
	}
	for other, n := phi.Block().First(), 0; other.Op() == ir.OpPhi && n < maxCompared; other, n = other.Next(), n+1 {
		if other == phi || other.Type() != phi.Type() {
			continue
		}
		if isSamePhi(phi, other) {
			return other
		}
		if distance, flags, ok := distanceOfPhis(other, phi); ok {
			b := c.before(phi.Block().InsertionPoint())
			return b.Binary(ir.OpAdd, flags, other, like(phi, distance))
		}
	}
	return nil
}

func isSamePhi(x, y *ir.Instr) bool {
	for v, from := range x.Incoming() {
		if v != y.IncomingFor(from) {
			return false
		}
	}
	return x.Flags() == y.Flags()
}

// distanceOfPhis returns the constant that one integer phi exceeds another by, with the flags that hold for the sum.
// Where near is poison, so is far.
func distanceOfPhis(near, far *ir.Instr) (distance apint.Int, flags ir.Flags, ok bool) {
	if !near.Type().IsInt() || near.Type().IsBool() {
		return distance, 0, false
	}
	flags, varies := noWrap, false
	for i := range near.NumOperands() {
		x, j, nearFlags := splitConstant(near.Operand(i))
		y, k, farFlags := splitConstant(far.IncomingFor(near.IncomingBlock(i)))
		d, unsigned := k.USubOverflow(j)
		_, signed := k.SSubOverflow(j)
		overflowsFirst := j.IsZero() || x == nil || j.IsPositive() && j.SCmp(k) <= 0 && nearFlags&^farFlags == 0
		if x != y || !overflowsFirst || i > 0 && d != distance {
			return distance, 0, false
		}
		distance, flags, varies = d, unlessWrapped(flags&nearFlags&farFlags, unsigned, signed), varies || x != nil
	}
	return distance, flags, varies
}

// splitConstant returns any integer as x + k, with the flags that hold for the sum. For a constant, x is nil.
func splitConstant(v ir.Value) (x ir.Value, k apint.Int, flags ir.Flags) {
	if k, ok := ir.IntValue(v); ok {
		return nil, k, noWrap
	}
	if x, k, flags, ok := offset(v); ok && ir.AsInstr(v, ir.OpAdd) != nil {
		return x, k, flags
	}
	return v, apint.Zero(widthOf(v)), noWrap
}
