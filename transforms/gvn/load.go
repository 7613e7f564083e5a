package gvn

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/memory"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/ssaupdate"
)

// load returns the value that a load reads, if that is or can be made known on all paths, and else nil.
func (n *numberer) load(load *ir.Instr) ir.Value {
	if !n.loads || !load.IsPlainAccess() || !load.CanMove() || !n.f.Module().DataLayout().HasFixedSize(load.Type()) {
		return nil
	}
	trace := n.memory.Trace(load, func(source *ir.Instr, offset int64) bool {
		return reading{load, source, offset}.isPossible()
	})
	start := &trace.Stretches[0]
	if start.Source != nil {
		n.reportElimination(load)
		return reading{load, start.Source, start.Offset}.value(load)
	}
	var move *loadMove
	if !start.Known {
		move = n.planMove(load, trace)
		if move == nil {
			n.reportMiss(load, trace)
			return nil
		}
	}
	if !n.findSources(load, trace, move) {
		return nil
	}
	n.reportElimination(load)
	return n.join(load, move)
}

func (n *numberer) reportElimination(load *ir.Instr) {
	n.c.Passed(passmgr.At(load), "LoadElim", "load of type {Type} eliminated", load.Type())
	n.c.Count("loads eliminated", 1)
}

// reportMiss names the writer that keeps a load, if the value is known on another path.
func (n *numberer) reportMiss(load *ir.Instr, trace *memory.Trace) {
	if !n.c.Wants(passmgr.RemarkMissed) {
		return
	}
	hasSource := func(s memory.Stretch) bool { return s.Source != nil }
	at := slices.IndexFunc(trace.Stretches, func(s memory.Stretch) bool { return s.Obstacle.Exists() })
	if at >= 0 && slices.ContainsFunc(trace.Stretches, hasSource) {
		n.c.Missed(passmgr.At(load), "LoadClobbered", "load of type {Type} not eliminated: {Reason}",
			load.Type(), trace.Stretches[at].Obstacle)
	}
}

// findSources collects the stretches whose sources the load will read, and reports whether it may.
func (n *numberer) findSources(load *ir.Instr, trace *memory.Trace, move *loadMove) bool {
	n.sources = n.sources[:0]
	passed := []*memory.Stretch{&trace.Stretches[0]}
	for i := 0; i < len(passed); i++ {
		for pred := range passed[i].Block.Preds() {
			switch s := trace.AtEnd(pred); {
			case move != nil && s == move.into:
			case s.Source == nil && !slices.Contains(passed, s):
				passed = append(passed, s)
			case s.Source != nil && !slices.Contains(n.sources, s):
				n.sources = append(n.sources, s)
			}
		}
	}
	if n.loops != nil && n.leavesIteration(load, passed) {
		n.c.Missed(passmgr.At(load), "LoopCarried", "load not eliminated: the value would have to outlive its iteration")
		return false
	}
	return true
}

// leavesIteration reports whether a source lies in a loop that the load is outside of, or in an earlier trip. A
// value that is carried so hides from the nest optimiser what memory is read.
func (n *numberer) leavesIteration(load *ir.Instr, passed []*memory.Stretch) bool {
	for _, source := range n.sources {
		home := n.loops.LoopOf(source.Block)
		if home == nil || source.Source == load {
			continue
		}
		reachesHeader := func(s *memory.Stretch) bool {
			return n.loops.IsHeader(s.Block) && n.loops.LoopOf(s.Block).ContainsLoop(home)
		}
		if !home.Contains(load.Block()) || slices.ContainsFunc(passed, reachesHeader) {
			return true
		}
	}
	return false
}

// join returns the value that the sources, and the moved load if there is one, come to at the load.
func (n *numberer) join(load *ir.Instr, move *loadMove) ir.Value {
	valueOf := func(s *memory.Stretch) ir.Value {
		return reading{load, s.Source, s.Offset}.value(s.Block.Terminator())
	}
	if len(n.sources) == 1 && move == nil && n.sources[0].Block != load.Block() {
		return valueOf(n.sources[0])
	}
	ssa := ssaupdate.New(n.dom)
	ssa.Reset(load.Type(), load.Name())
	if move != nil {
		moved := n.carryOut(move)
		ssa.Define(moved.Block(), moved)
	}
	for _, s := range n.sources {
		ssa.Define(s.Block, valueOf(s))
	}
	v := ssa.AtStart(load.Block())
	n.phis = append(n.phis, ssa.Phis()...)
	return v
}
