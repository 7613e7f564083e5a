package valuefacts

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// Compare returns the result of an icmp of two integers or pointers, if that is known.
func (q Query) Compare(p ir.Predicate, x, y ir.Value) (value, ok bool) { return q.compare(p, x, y, 0) }

func (q Query) compare(p ir.Predicate, x, y ir.Value, depth int) (value, ok bool) {
	if x == y {
		return equal.decide(p)
	}
	_, constantY := y.(ir.Constant)
	if _, constantX := x.(ir.Constant); constantX && !constantY {
		p, x, y, constantY = p.Swapped(), y, x, true
	}
	if x.Type().Scalar().IsPointer() {
		value, ok = (q.pointerOutcomes(x, y) & q.testedOutcomes(x, y)).decide(p)
	} else {
		value, ok = q.compareInts(p, x, y, constantY, depth)
	}
	if in, isInstr := x.(*ir.Instr); !ok && isInstr && constantY && depth == 0 {
		return q.compareChoices(p, in, y)
	}
	return value, ok
}

func (q Query) compareInts(p ir.Predicate, x, y ir.Value, constantY bool, depth int) (value, ok bool) {
	if !constantY {
		possible := q.testedOutcomes(x, y) & derivedOutcomes(x, y) & derivedOutcomes(y, x).swapped() & offsetOutcomes(x, y)
		if value, ok = possible.decide(p); ok {
			return value, true
		}
		if a, ok := x.(*ir.Instr); ok && (a.Op() == ir.OpZExt || a.Op() == ir.OpSExt) {
			if b := ir.AsInstr(y, a.Op()); b != nil && a.Operand(0).Type() == b.Operand(0).Type() {
				if a.Op() == ir.OpZExt {
					p = p.Unsigned()
				}
				return q.compare(p, a.Operand(0), b.Operand(0), depth+1)
			}
		}
	}
	left := q.valueRange(x, 2*depth)
	if left.IsFull() && !constantY { // only the least or the greatest number could decide it
		return false, false
	}
	if value, ok = CompareRanges(p, left, q.valueRange(y, 2*depth)); ok || !p.IsEquality() {
		return value, ok
	}
	if c, ok := match.Int(y); ok {
		k := q.bits(x, 2*depth)
		if k.one&^c.Uint64() != 0 || k.zero&c.Uint64() != 0 || c.IsZero() && q.nonZeroResult(x, 2*depth) {
			return p == ir.NE, true
		}
	}
	return false, false
}

// compareChoices decides a compare of a select or phi with a constant where all choices agree.
func (q Query) compareChoices(p ir.Predicate, in *ir.Instr, y ir.Value) (value, ok bool) {
	first := 0
	if in.Op() == ir.OpSelect {
		first = 1
	} else if in.Op() != ir.OpPhi || !q.entersPhi(in, 0) {
		return false, false
	}
	for i := first; i < in.NumOperands(); i++ {
		where := q
		if in.Op() == ir.OpPhi {
			where = q.from(in.IncomingBlock(i))
		}
		result, known := where.compare(p, in.Operand(i), y, 1)
		if !known || i > first && result != value {
			return false, false
		}
		value = result
	}
	return value, true
}

// CompareRanges returns the result of "x p y", if that is the same for all values of two ranges.
func CompareRanges(p ir.Predicate, x, y apint.Range) (value, ok bool) {
	if x.IsEmpty() || x.IsFull() && y.IsFull() {
		return false, false
	}
	if p.IsEquality() {
		if y.Complement().ContainsRange(x) {
			return p == ir.NE, true
		}
		_, isSingle := x.SingleValue()
		return isSingle && x == y && p == ir.EQ, isSingle && x == y
	}
	// An order that holds between the two pairs of extremes alike holds between all values.
	var low, high int
	if p.IsSigned() {
		low, high = x.SMin().SCmp(y.SMax()), x.SMax().SCmp(y.SMin())
	} else {
		low, high = x.UMin().Cmp(y.UMax()), x.UMax().Cmp(y.UMin())
	}
	holds := func(order int) bool { return outcomesOf(p.Unsigned())&[...]outcomes{below, equal, above}[order+1] != 0 }
	value, ok = holds(low), holds(low) == holds(high)
	return value && ok, ok
}

func (q Query) testedOutcomes(x, y ir.Value) outcomes {
	possible := anyOutcome
	for p, other := range q.relations(x) {
		if other == y {
			possible &= outcomesOf(p)
		}
	}
	return possible
}

// derivedOutcomes orders x and y where x is computed from y.
func derivedOutcomes(x, y ir.Value) outcomes {
	in, ok := x.(*ir.Instr)
	if !ok || !in.Op().IsBinary() && (in.Op() != ir.OpCall || in.NumOperands() != 3) {
		return anyOutcome
	}
	left, right := in.Operand(0) == y, in.Operand(1) == y
	switch op := in.Op(); {
	case !left && !right:
	case op == ir.OpURem && right:
		return below
	case op == ir.OpAnd, left && (op == ir.OpURem || op == ir.OpUDiv || op == ir.OpLShr || op == ir.OpSub && in.Has(ir.NUW)):
		return below | equal
	case op == ir.OpOr, op == ir.OpAdd && in.Has(ir.NUW):
		return above | equal
	case op == ir.OpCall:
		if p, ok := in.Traits().Picks(); ok {
			return outcomesOf(p) | equal
		}
		if in.Intrinsic() == ir.IntrinsicUAddSat {
			return above | equal
		}
	}
	return anyOutcome
}

// splitOffset returns v as base + offset, with the wrap flags that hold for that sum.
func splitOffset(v ir.Value) (base ir.Value, offset apint.Int, flags ir.Flags) {
	if add := ir.AsInstr(v, ir.OpAdd); add != nil {
		if c, ok := match.Int(add.Operand(1)); ok {
			return add.Operand(0), c, add.Flags()
		}
	}
	return v, apint.Zero(v.Type().Scalar().Width()), ir.NUW | ir.NSW
}

// offsetOutcomes orders two values that are constant distances from a third.
func offsetOutcomes(x, y ir.Value) outcomes {
	baseX, a, flagsX := splitOffset(x)
	baseY, b, flagsY := splitOffset(y)
	if baseX != baseY {
		return anyOutcome
	}
	if a == b {
		return equal
	}
	possible := anyOutcome &^ equal
	if flagsX&flagsY&ir.NUW != 0 {
		possible &= either(a.Cmp(b) < 0, below, above)
	}
	if flagsX&flagsY&ir.NSW != 0 {
		possible &= either(a.SCmp(b) < 0, less, greater)
	}
	return possible
}

func either(cond bool, yes, no outcomes) outcomes {
	if cond {
		return yes
	}
	return no
}

func (q Query) pointerOutcomes(x, y ir.Value) outcomes {
	if !x.Type().IsPointer() {
		return anyOutcome
	}
	if ir.IsZero(x) {
		return either(q.NonZero(y), below, below|equal)
	} else if ir.IsZero(y) {
		return either(q.NonZero(x), above, above|equal)
	}
	layout := q.layout()
	baseX, a, inBoundsX := stripOffsets(layout, x)
	baseY, b, inBoundsY := stripOffsets(layout, y)
	switch {
	case baseX != baseY:
		ownAddresses := ownsAddress(layout, baseX, a) && ownsAddress(layout, baseY, b)
		if ownAddresses && !mayMerge(baseX, baseY) && !mayMerge(baseY, baseX) && !q.mayShareAddress(baseX, baseY) {
			return anyOutcome &^ equal
		}
		return anyOutcome
	case a == b:
		return equal
	case inBoundsX && inBoundsY:
		return either(a < b, below, above)
	}
	return anyOutcome &^ equal
}

// ownsAddress reports whether base + offset lies inside a stack slot or global, and so in no other.
func ownsAddress(layout *ir.DataLayout, base ir.Value, offset int64) bool {
	switch base := base.(type) {
	case *ir.Function:
		return offset == 0 && !base.IsInterposable()
	case *ir.Instr:
		if !base.IsStaticAlloca() {
			return false
		}
	}
	size, ok := ObjectSize(layout, base)
	return ok && offset >= 0 && uint64(offset) < size
}

// mayMerge reports whether x is a global that the linker may give the address of y.
func mayMerge(x, y ir.Value) bool {
	g, ok := x.(ir.Global)
	_, otherIsGlobal := y.(ir.Global)
	return ok && otherIsGlobal && (g.Props().UnnamedAddr != ir.UnnamedAddrNone || g.IsDeclaration() && y.(ir.Global).IsDeclaration())
}
