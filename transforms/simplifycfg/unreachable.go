package simplifycfg

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

// endAtDeadEnd ends b with unreachable where control cannot go on, and makes a call of an invoke that
// cannot unwind.
func (s *simplifier) endAtDeadEnd(b *ir.Block) bool {
	changed := false
	if term := b.Terminator(); term.Op() == ir.OpInvoke && !term.MayThrow() && !s.f.CatchesFaults() && s.affordEdges(b) {
		s.invokeToCall(term)
		changed = true
	}
	for in := b.First(); in != nil; in = in.Next() {
		if op := in.Op(); op != ir.OpCall && op != ir.OpStore && op != ir.OpInvoke {
			continue
		}
		switch {
		case isUndefinedBehaviour(in):
			return s.truncate(in) || changed
		case !in.HasFnAttr(ir.AttrNoReturn) || in.Has(ir.MustTail):
		case in.Op() == ir.OpInvoke:
			return s.cutNormalEdge(in) || changed
		case in.Next().Op() != ir.OpUnreachable:
			return s.truncate(in.Next()) || changed
		}
	}
	return changed
}

func isUndefinedBehaviour(in *ir.Instr) bool {
	var target ir.Value
	switch {
	case in.Has(ir.Volatile), in.Func().CatchesFaults():
		return false
	case in.Op() == ir.OpStore:
		target = in.Address()
	case in.Intrinsic() == ir.IntrinsicAssume:
		c, ok := in.Operand(0).(*ir.Const)
		return ok && (c.IsZero() || c.IsUndefined())
	default:
		target = in.Callee()
	}
	c, ok := target.(*ir.Const)
	return ok && (c.IsUndefined() || c.IsZero() && !valuefacts.NullIsValid(in.Func(), c.Type()))
}

// truncate replaces an instruction and the rest of its block by unreachable.
func (s *simplifier) truncate(from *ir.Instr) bool {
	b, atEnd := from.Block(), from.Op().IsTerminator()
	if !s.affordEdges(b) {
		return false
	}
	cfgedit.MakeUnreachable(b)
	for end := b.Last(); !atEnd && from.Block() != nil; {
		erase(end.Prev())
	}
	s.cut = true
	return true
}

// erase erases an instruction that does not run, or whose result does not matter.
func erase(in *ir.Instr) {
	if in.HasUses() {
		in.ReplaceAllUses(ir.Poison(in.Type()))
	}
	in.Erase()
}

// cutNormalEdge leads the normal edge of an invoke that never returns to an unreachable.
func (s *simplifier) cutNormalEdge(invoke *ir.Instr) bool {
	b, normal := invoke.Block(), invoke.Succ(0)
	if normal.FirstNonPhi().Op() == ir.OpUnreachable || !s.affordEdges(b) {
		return false
	}
	cfgedit.CutEdge(invoke, 0, ".noreturn")
	s.cut = true
	return true
}

// propagateUnreachable erases what is sure to run into the unreachable that ends b, and then the edges to b.
func (s *simplifier) propagateUnreachable(b *ir.Block) (changed bool) {
	end, mayFault := b.Terminator(), s.f.CatchesFaults()
	for in := end.Prev(); in != nil && !mayFault; in = end.Prev() {
		if !in.TransfersExecution() || in.IsVolatile() || in.Type().IsTokenLike() || in.Op().IsPad() {
			break
		}
		erase(in)
		changed = true
	}
	first := b.FirstNonPhi()
	if first != end && (first.Next() != end || first.Op() != ir.OpLandingPad || mayFault) {
		return changed
	}
	preds := s.preds(b)
	if !s.afford(len(preds)) {
		return changed
	}
	for _, pred := range preds {
		changed = s.affordEdges(pred) && s.avoid(pred, b) || changed
	}
	return changed
}

// avoid removes an edge from pred to a block that is never entered. Those of a switch go when that is visited.
func (s *simplifier) avoid(pred, dead *ir.Block) bool {
	switch term := pred.Terminator(); {
	case term.Op() == ir.OpBr && term.Succ(0) == dead:
		cfgedit.MakeUnreachable(pred)
	case term.Op() == ir.OpCondBr && term.Succ(0) == dead:
		s.branchTo(pred, term.Succ(1))
	case term.Op() == ir.OpCondBr && term.Succ(1) == dead:
		s.branchTo(pred, term.Succ(0))
	case term.Op() == ir.OpInvoke && term.UnwindDest() == dead:
		call, ctx := s.invokeToCall(term), s.f.Context()
		call.SetAttrs(call.Attrs().WithFn(ctx, call.Attrs().Fn().With(ctx, ir.Attr{Kind: ir.AttrNoUnwind})))
	default:
		return false
	}
	return true
}

func isDeadEnd(b *ir.Block) bool { return b.First().Op() == ir.OpUnreachable }

// doesNothing reports whether only lifetime markers stand between two instructions of a block.
func doesNothing(after, before *ir.Instr) bool {
	in := after.Next()
	for in != before && in.HasTrait(ir.Lifetime) {
		in = in.Next()
	}
	return in == before
}
