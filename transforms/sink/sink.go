// Package sink moves a computation or a load down to the paths that use it:
//
//	  %v = load i32, ptr %p                       br i1 %c, label %rare, label %done
//	  br i1 %c, label %rare, label %done    =>  rare:
//	rare:                                         %v = load i32, ptr %p
//	  ret i32 %v                                  ret i32 %v
//
// It belongs at the end of a pipeline: a load under a condition is harder to vectorise, and to reuse.
package sink

import (
	"sync"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/memory"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/debugvalue"
)

// Pass is sink.
var Pass = passmgr.FunctionPass{
	Name: "sink",
	Doc:  "move computations and loads down to the paths that use them",
	Run:  runPass,
}

// An instruction with more uses stays, and so does one whose uses lie further down the dominator tree.
const maxUses, maxDistance = 32, 16

type sinker struct {
	c      *passmgr.Context
	dom    *domtree.Tree
	loops  *loopinfo.Info
	memory memory.Walker

	isIrreducible, hasHiddenEntries func() bool
}

func runPass(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
	if f.NumBlocks() < 3 {
		return passmgr.Unchanged(), nil
	}
	s := passmgr.Scratch[sinker](c)
	s.c, s.dom, s.loops = c, domtree.Analysis.Get(c, f), loopinfo.Analysis.Get(c, f)
	s.isIrreducible, s.hasHiddenEntries = sync.OnceValue(s.loops.HasIrreducibleCycle), sync.OnceValue(f.HasHiddenEntries)
	s.memory.Reset(f)
	moved := 0
	// Users go first, so that their operands can follow.
	for b := range s.dom.Postorder(f.Entry()) {
		if b.NumSuccs() < 2 {
			continue
		}
		for in, previous := b.Last(), (*ir.Instr)(nil); in != nil; in = previous {
			previous = in.Prev()
			if s.sink(in) {
				moved++
			}
		}
	}
	c.Count("instructions sunk", moved)
	return passmgr.ChangedIf(moved > 0, passmgr.CFG), nil
}

func (s *sinker) sink(in *ir.Instr) bool {
	if !in.HasUses() {
		return false
	}
	isLoad := in.Op() == ir.OpLoad && in.IsPlainAccess()
	// A call inside a funclet would need a bundle.
	isPlain := !in.MayReadMemory() && (in.Op() != ir.OpCall || in.Intrinsic() != "")
	if !in.CanMove() || !isLoad && !isPlain {
		return false
	}
	target := s.targetOf(in)
	if target == nil || s.hasHiddenEntries() {
		return false
	}
	at := target.InsertionPoint()
	if isLoad {
		obstacle := s.memory.WriterBetween(in, at, alias.LocationOf(in).Untagged())
		if obstacle.Exists() {
			s.c.Missed(passmgr.At(in), "LoadClobbered", "load not sunk: {Reason}", obstacle)
			return false
		}
		s.c.Passed(passmgr.At(in), "LoadSunk", "load moved to the paths that use it")
	}
	debugvalue.MoveDown(s.dom, in, at)
	in.DropLoc()
	return true
}

// targetOf returns the last block below that of an instruction which comes before all its uses, is chosen by a
// branch, and runs no more often. It returns nil if there is none.
func (s *sinker) targetOf(in *ir.Instr) *ir.Block {
	home := in.Block()
	var common *ir.Block
	for u, n := in.FirstUse(), 0; u != nil; u, n = u.Next(), n+1 {
		b := u.Block()
		if n == maxUses || b == home || !s.dom.Reachable(b) {
			return nil
		}
		if common != nil {
			b = s.dom.CommonDominator(common, b)
		}
		common = b
	}
	var target *ir.Block
	for b, n := common, 0; b != home; b, n = s.dom.IDom(b), n+1 {
		loop := s.loops.LoopOf(b)
		switch {
		case n == maxDistance:
			return nil
		case !b.HasOneUse() && s.isIrreducible():
			target = nil
		case target == nil && b.HasOneUse() && b.InsertionPoint() != nil && (loop == nil || loop.Contains(home)):
			target = b
		}
	}
	return target
}
