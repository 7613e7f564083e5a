package unroll

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
)

// foldConstants enters into the map the instructions that are constant in the coming copy,
// which then leaves them out.
func (e *editor) foldConstants() {
	for _, block := range e.blocks {
		for in := block.FirstNonPhi(); in != block.Last(); in = in.Next() {
			if operands := e.constantOperands(in); operands != nil && !in.HasSideEffects() {
				if c := constfold.Instr(in, operands); c != nil {
					e.copies.Set(in, c)
				}
			}
		}
	}
}

// constantOperands returns the operands that a copy of in would have, if all are constants.
func (e *editor) constantOperands(in *ir.Instr) []ir.Value {
	e.operands = e.operands[:0]
	for _, v := range in.Operands() {
		if original, ok := v.(*ir.Instr); ok {
			v = e.copies.Lookup(original)
		}
		if !ir.IsConstant(v) {
			return nil
		}
		e.operands = append(e.operands, v)
	}
	return e.operands
}

// decideCompares replaces the comparisons of counters that have one result on all the trips that are left.
func (e *editor) decideCompares() {
	var decided []decidedCompare
	for block := range e.loop.OwnBlocks() {
		for in := range block.Instrs() {
			if in.Op() != ir.OpICmp || !in.HasUses() || block == e.loop.Latch() && block.Terminator().Cond() == ir.Value(in) {
				continue
			}
			if test, ok := e.counterTest(in, in.Predicate(), in.Operand(0), in.Operand(1)); ok {
				if e.evolution.Proves(test.pred, test.rec, test.bound, e.loop) {
					decided = append(decided, decidedCompare{in, true})
				} else if e.evolution.Proves(test.pred.Inverse(), test.rec, test.bound, e.loop) {
					decided = append(decided, decidedCompare{in, false})
				}
			}
		}
	}
	for _, known := range decided {
		known.cmp.ReplaceAllUses(known.cmp.Type().Context().Bool(known.value))
	}
}

// simplify folds the instructions and branches of blocks in one sweep, and returns the blocks that
// lost edges. Until those are reported, the analyses only know less than they could.
func (e *editor) simplify(blocks []*ir.Block) (rewired []*ir.Block) {
	cfg := e.cfg()
	folder := fold.Folder{Dom: cfg.Dom, Loops: cfg.Loops}
	for _, block := range blocks {
		if !block.HasUses() {
			cfgedit.MakeUnreachable(block)
			rewired = append(rewired, block)
			continue
		}
		for in := range block.Instrs() {
			if !in.HasUses() {
				continue
			}
			if v := folder.Simplify(in); v != nil {
				in.ReplaceAllUses(v)
			} else if in.Op() == ir.OpAdd {
				joinOffsets(in, cfg.Loops)
			}
		}
		if dest := cfgedit.KnownSucc(block.Terminator()); dest != nil {
			cfgedit.BranchTo(block, dest)
			rewired = append(rewired, block)
		}
	}
	return rewired
}

// joinOffsets turns (x + a) + b into x + (a+b), so that the copies of a counter do not wait for each other.
func joinOffsets(outer *ir.Instr, loops *loopinfo.Info) {
	inner := ir.AsInstr(outer.Operand(0), ir.OpAdd)
	if inner == nil {
		return
	}
	a, innerIsConst := ir.IntValue(inner.Operand(1))
	b, outerIsConst := ir.IntValue(outer.Operand(1))
	if !innerIsConst || !outerIsConst || !loops.IsVisibleIn(inner.Operand(0), outer.Block()) {
		return
	}
	flags := inner.Flags() & outer.Flags()
	sum, wrapped := a.SAddOverflow(b)
	if wrapped {
		flags &^= ir.NSW
	}
	outer.SetOperand(0, inner.Operand(0))
	outer.SetOperand(1, ir.NewBits(outer.Type(), sum))
	outer.SetFlags(flags)
}

func eraseDeadCode(blocks []*ir.Block) {
	for _, block := range slices.Backward(blocks) {
		if block.IsErased() {
			continue
		}
		for in := block.Last(); in != nil; {
			prev := in.Prev()
			if fold.IsDead(in) {
				fold.Erase(in)
			}
			in = prev
		}
	}
}
