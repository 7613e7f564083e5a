package gvn

import (
	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/memory"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
)

// A loadMove puts a load on the only edge into a join along which its value is not known. No path then makes
// more loads than before, and the others make fewer.
type loadMove struct {
	load *ir.Instr
	join *ir.Block
	into *memory.Stretch
}

// planMove returns the move that makes a load redundant, or nil.
func (n *numberer) planMove(load *ir.Instr, trace *memory.Trace) *loadMove {
	inKeptLoop := n.loops != nil && n.loops.LoopOf(load.Block()) != nil
	if !n.movesLoads || inKeptLoop || n.f.HasAttr(ir.AttrPresplitCoroutine) || n.f.CatchesFaults() {
		return nil
	}
	// The load must be sure to run once the join has been entered.
	s := &trace.Stretches[0]
	for s.Passes() && s.Block.HasOneUse() && s.Block.SinglePred().NumSuccs() == 1 {
		s = trace.AtEnd(s.Block.SinglePred())
	}
	if !s.Passes() || s.Block.IsPad() {
		return nil
	}
	move, gains := loadMove{load: load, join: s.Block}, false
	for pred := range move.join.Preds() {
		switch end := trace.AtEnd(pred); {
		case end.Known:
			gains = gains || n.dom.Reachable(pred)
		case move.into != nil:
			return nil
		default:
			move.into = end
		}
	}
	if move.into == nil || !gains || !n.canHoldLoad(move.into, move.join) || !reaches(move.join, load) {
		return nil
	}
	planned := move
	return &planned
}

func (n *numberer) canHoldLoad(s *memory.Stretch, join *ir.Block) bool {
	for _, t := range s.Address.Terms() {
		if t.Scale < 0 {
			return false
		}
	}
	op := s.Block.Terminator().Op()
	isBackEdge := n.dom.Dominates(join, s.Block)
	return (op == ir.OpBr || op == ir.OpCondBr || op == ir.OpSwitch) && !isBackEdge
}

// reaches reports whether control is sure to get from the start of a block, along single edges, to an instruction.
func reaches(b *ir.Block, target *ir.Instr) bool {
	for in := b.FirstNonPhi(); in != target; {
		if !in.TransfersExecution() {
			return false
		}
		in = in.Next()
		if in == nil {
			b = b.Succ(0)
			in = b.FirstNonPhi()
		}
	}
	return true
}

// carryOut makes the copy of the load, and returns it.
func (n *numberer) carryOut(move *loadMove) *ir.Instr {
	b := move.into.Block
	if b.NumSuccs() > 1 {
		b = cfgedit.Editor{Dom: n.dom, Loops: n.loops}.SplitEdge(b, move.join)
		n.splitsEdges = true
	}
	moved := n.f.CloneInstr(move.load, nil).Named(cfgedit.Suffixed(move.load, ".pre"))
	moved.SetOperand(0, n.pointerTo(&move.into.Address, move.load.Address(), b.Terminator()))
	moved.MoveBefore(b.Terminator())
	// Scopes may begin, and a loop whose accesses are parallel may be entered, on the way to the old place.
	moved.KeepMetadata(func(kind string) bool {
		return kind == "tbaa" || kind == "range" || kind == "nonnull" || kind == "align" || kind == "noundef"
	})
	n.c.Passed(passmgr.At(move.load), "LoadPRE", "load moved to the one path that lacked its value")
	n.c.Count("loads moved", 1)
	return moved
}

// pointerTo returns a value for an address just before an instruction: known if that serves, or else a new one.
func (n *numberer) pointerTo(address *alias.Address, known ir.Value, at *ir.Instr) ir.Value {
	other := alias.AddressOf(n.f.Module().DataLayout(), known)
	if distance, ok := address.From(&other); ok && distance == 0 && n.dom.DominatesInstr(known, at) {
		return known
	}
	build, ctx, ptr := fold.Before(at), n.f.Context(), address.Base
	for _, t := range address.Terms() {
		ptr = build.GEP(0, ctx.Array(uint64(t.Scale), ctx.Int(8)), ptr, t.Index)
	}
	return build.Offset(0, ptr, address.Offset)
}
