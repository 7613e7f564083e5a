package fold

import "github.com/loopopt/loopopt/ir"

func (s *simplifier) intrinsic(ops []ir.Value) ir.Value {
	callee, ok := ops[len(ops)-1].(*ir.Function)
	if !ok || !callee.Traits().Has(ir.LaneWise) || callee.Signature() != s.in.Signature() || s.in.NumBundles() > 0 {
		return nil
	}
	name, traits := callee.Intrinsic(), callee.Traits()
	if p, ok := traits.Picks(); ok {
		return s.extreme(p, ops[0], ops[1])
	}
	inner := ir.AsInstr(ops[0], ir.OpCall)
	repeats := inner != nil && inner.Intrinsic() == name
	switch {
	case traits.Has(ir.Saturating) && ir.IsZero(ops[1]), name == ir.IntrinsicFShl && ir.IsZero(ops[2]):
		return ops[0]
	case name == ir.IntrinsicFShr && ir.IsZero(ops[2]):
		return ops[1]
	case name == ir.IntrinsicAbs && !s.facts.Range(ops[0]).SMin().IsNegative():
		return ops[0]
	case repeats && traits.Has(ir.Idempotent):
		return inner
	case repeats && (name == ir.IntrinsicBSwap || name == ir.IntrinsicBitReverse):
		return inner.Operand(0)
	}
	return nil
}

// extreme simplifies a minimum or maximum, which is x where the strict "x p y" holds.
func (s *simplifier) extreme(p ir.Predicate, x, y ir.Value) ir.Value {
	if holds, known := s.facts.Compare(p, y, x); known && !holds {
		return x
	}
	if holds, known := s.facts.Compare(p, x, y); known && !holds {
		return y
	}
	return nil
}
