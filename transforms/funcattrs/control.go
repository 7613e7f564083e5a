package funcattrs

import "github.com/loopopt/loopopt/ir"

// deduceControl adds norecurse, noreturn and willreturn. A recursive call counts against them, as it lacks them.
func deduceControl(f *ir.Function, inCycle bool) {
	recurses, returns, finishes := inCycle, false, true
	for b := range f.Blocks() {
		if recurses && !finishes && (returns || b.Terminator().Op() != ir.OpRet) {
			continue // the block can change no answer
		}
		stops := false
		for in := b.First(); in != nil; in = in.Next() {
			finishes = finishes && in.WillReturn()
			if in.Op().IsCall() {
				recurses = recurses || mayCallBack(in)
				stops = stops || in.HasFnAttr(ir.AttrNoReturn)
				finishes = finishes && !in.HasFnAttr(ir.AttrReturnsTwice)
			}
		}
		returns = returns || !stops && b.Terminator().Op() == ir.OpRet
	}
	if !recurses {
		add(f, ir.AttrNoRecurse)
	}
	// A function that has to make progress, and cannot make any that shows, has to end.
	mustEnd := f.HasAttr(ir.AttrMustProgress) && f.Attrs.Fn().MemoryEffects().Overall()&ir.Writes == 0
	if !returns {
		add(f, ir.AttrNoReturn)
	} else if !f.HasAttr(ir.AttrWillReturn) && (mustEnd || finishes && !hasCycle(f)) {
		add(f, ir.AttrWillReturn)
	}
}

func mayCallBack(call *ir.Instr) bool {
	callee := call.CalledFunc()
	if callee == nil || callee == call.Func() {
		return true
	}
	isLeaf := callee.HasAttr(ir.AttrNoCallback) && callee.IsDeclaration()
	return !isLeaf && !callee.HasAttr(ir.AttrNoRecurse)
}

// hasCycle takes away the blocks that no edge is left to, and reports whether any remain.
func hasCycle(f *ir.Function) bool {
	edgesIn := make([]int32, f.BlockIDLimit())
	for b := range f.Blocks() {
		for succ := range b.Succs() {
			edgesIn[succ.ID()]++
		}
	}
	free := make([]*ir.Block, 0, f.NumBlocks())
	for b := range f.Blocks() {
		if edgesIn[b.ID()] == 0 {
			free = append(free, b)
		}
	}
	for i := 0; i < len(free); i++ {
		for succ := range free[i].Succs() {
			edgesIn[succ.ID()]--
			if edgesIn[succ.ID()] == 0 {
				free = append(free, succ)
			}
		}
	}
	return len(free) < f.NumBlocks()
}
