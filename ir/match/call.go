package match

import "github.com/loopopt/loopopt/ir"

// Intrinsic returns v if it is a call instruction of the intrinsic, named without suffixes, and nil otherwise.
func Intrinsic(v ir.Value, name string) *ir.Instr {
	if in := ir.AsInstr(v, ir.OpCall); in != nil && in.Intrinsic() == name {
		return in
	}
	return nil
}

// extremes gives the intrinsic that picks its first operand where a predicate holds.
var extremes = [...]string{ir.UGT: "llvm.umax", ir.ULT: "llvm.umin", ir.SGT: "llvm.smax", ir.SLT: "llvm.smin"}

// MinMax matches the intrinsics for the minimum or maximum of two integers. The result is x where "x p y"
// holds, and else y; p is ULT, UGT, SLT or SGT.
func MinMax(v ir.Value) (p ir.Predicate, x, y ir.Value, ok bool) {
	in := ir.AsInstr(v, ir.OpCall)
	if in == nil {
		return 0, nil, nil, false
	}
	if p, ok := in.Traits().Picks(); ok {
		return p, in.Operand(0), in.Operand(1), true
	}
	return 0, nil, nil, false
}

// MinMaxName returns the intrinsic that picks x where "x p y" holds, and else y. p must order integers.
func MinMaxName(p ir.Predicate) string { return extremes[Strict(p)] }

// Strict returns an ordering of integers without its "or equal", and any other predicate itself.
func Strict(p ir.Predicate) ir.Predicate {
	if p == ir.UGE || p == ir.ULE || p == ir.SGE || p == ir.SLE {
		return p - 1
	}
	return p
}

// OrEqual returns an ordering of integers with its "or equal", and any other predicate itself.
func OrEqual(p ir.Predicate) ir.Predicate {
	if p == ir.UGT || p == ir.ULT || p == ir.SGT || p == ir.SLT {
		return p.Swapped().Inverse()
	}
	return p
}
