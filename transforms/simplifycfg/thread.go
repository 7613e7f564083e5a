package simplifycfg

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/cost"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
)

// The largest block that is copied for a predecessor: in instructions behind the phis, and in cost.
const maxThreadedInstrs, maxThreadedCost = 16, 8

// thread leads the predecessors for which the terminator of b is decided straight to its outcome, each
// through its own copy of b.
func (s *simplifier) thread(b *ir.Block) (changed bool) {
	if b.HasOneUse() || b.IsEntry() || s.isHeader(b) || !isShort(b) {
		return false
	}
	preds, checked := s.preds(b), false
	if !s.afford(len(preds) * (len(preds) + b.NumSuccs())) {
		return false
	}
	for i, pred := range preds {
		if slices.Contains(preds[:i], pred) {
			continue
		}
		if op := pred.Terminator().Op(); op != ir.OpBr && op != ir.OpCondBr && op != ir.OpSwitch {
			continue
		}
		dest := targetVia(b, pred)
		if dest == nil || s.copies < b.Len() || !s.affordEdges(b) || !s.afford(pred.NumSuccs()) {
			continue
		}
		if !checked && !canCopy(b) {
			return false
		}
		s.threadEdge(pred, b, dest)
		changed, checked = true, true
	}
	return changed
}

func isShort(b *ir.Block) bool {
	in := b.Last()
	for n := 0; n < maxThreadedInstrs && in != nil && in.Op() != ir.OpPhi; n++ {
		in = in.Prev()
	}
	return (in == nil || in.Op() == ir.OpPhi) && !b.IsPad()
}

func canCopy(b *ir.Block) bool {
	sum := cost.Blocks([]*ir.Block{b})
	return sum.Size <= maxThreadedCost && !sum.Convergent && !sum.NoDuplicate && !sum.AddressTaken && usedOnlyNearby(b)
}

// targetVia returns where b goes when it is entered from pred, or nil if that is unknown.
func targetVia(b, pred *ir.Block) *ir.Block {
	term := b.Terminator()
	cond := evaluateVia(term.Cond(), b, pred, 0)
	if dest := term.SuccFor(cond); dest != nil {
		return dest
	}
	earlier := pred.Terminator()
	if cond == nil || term.Op() != ir.OpCondBr || earlier.Op() != ir.OpCondBr || earlier.Succ(0) == earlier.Succ(1) {
		return nil
	}
	if value, ok := valuefacts.Implies(earlier.Cond(), earlier.Succ(0) == b, cond); ok {
		return term.Succ(edgeFor(value))
	}
	return nil
}

// evaluateVia returns a value from ahead of b that equals v when b is entered from pred, or nil.
func evaluateVia(v ir.Value, b, pred *ir.Block, depth int) ir.Value {
	const maxDepth = 3
	in, ok := v.(*ir.Instr)
	switch {
	case !ok || in.Block() != b:
		return v
	case in.Op() == ir.OpPhi:
		return in.IncomingFor(pred)
	case depth == maxDepth || in.Op() != ir.OpICmp && in.Op() != ir.OpExtractValue && !in.Op().IsCast() && !in.Op().IsBinary():
		return nil
	}
	var few [2]ir.Value
	operands := few[:in.NumOperands()]
	for i := range operands {
		if operands[i] = evaluateVia(in.Operand(i), b, pred, depth+1); operands[i] == nil {
			return nil
		}
	}
	if operands[0] == in.Operand(0) && operands[len(operands)-1] == in.Operand(len(operands)-1) {
		return nil
	}
	return fold.SimplifyWith(in, operands)
}

// threadEdge leads the edges from pred to b into a copy of b that goes on to dest.
func (s *simplifier) threadEdge(pred, b, dest *ir.Block) {
	twin := s.f.AddBlock(cfgedit.Suffixed(b, ".thread"))
	twin.MoveAfter(pred)
	var originals, copies []ir.Value
	remap := func(v ir.Value) ir.Value {
		if i := slices.Index(originals, v); i >= 0 {
			return copies[i]
		}
		return valueVia(v, b, pred)
	}
	for in := b.FirstNonPhi(); in != nil; in = in.Next() {
		var copied *ir.Instr
		if in == b.Last() {
			copied = ir.AtEnd(twin).Br(dest)
			copied.SetLoc(in.Loc())
			copied.SetMetadata(ir.LoopIDKind, in.Metadata(ir.LoopIDKind))
		} else {
			copied = s.f.CloneInstr(in, remap).Named(in.Name())
			twin.Append(copied)
		}
		for record := range in.DebugRecords() {
			copied.AddDebugRecord(s.f.CloneDebugRecord(record, remap))
		}
		originals, copies = append(originals, in), append(copies, copied)
	}
	for phi := range dest.Phis() {
		phi.AddIncoming(remap(phi.IncomingFor(b)), twin)
	}
	for phi := range b.Phis() {
		phi.RemoveIncomingIf(func(_ ir.Value, from *ir.Block) bool { return from == pred })
	}
	pred.Terminator().ReplaceSucc(b, twin)
	forgetDistantRecords(b)
	for in := range twin.Instrs() {
		if v := fold.Simplify(in); v != nil {
			in.ReplaceAllUses(v)
		}
	}
	fold.EraseDead(copies...)
	s.copies -= b.Len()
	s.cut = true
}

// forgetDistantRecords takes the values of b out of the debug records in other blocks, which control
// can now reach without b.
func forgetDistantRecords(b *ir.Block) {
	for in := b.First(); in != nil; in = in.Next() {
		for record := range in.DebugUsers() {
			if record.Block() != b {
				record.ReplaceOperand(in, ir.Poison(in.Type()))
			}
		}
	}
}
