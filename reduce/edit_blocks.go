package reduce

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

// rewire changes the edges of f, and then removes the blocks that this has cut off. Blocks that
// were unreachable before stay, since the fault may depend on them.
func rewire(f *ir.Function, change func()) {
	reachable := filter(f.Blocks(), domtree.New(f).Reachable)
	change()
	dom := domtree.New(f)
	removeBlocks(f, slices.DeleteFunc(reachable, func(b *ir.Block) bool { return b.IsErased() || dom.Reachable(b) }))
}

func laterBlocks(m *ir.Module) []*ir.Block {
	return filter(allBlocks(m), func(b *ir.Block) bool { return !b.IsEntry() })
}

func dropBlocks(d *draft, blocks []*ir.Block) {
	for f, run := range runsOf(copiesOf(d, blocks), (*ir.Block).Func) {
		rewire(f, func() { removeBlocks(f, run) })
	}
}

// removeBlocks erases blocks, whose values become zero. An edge into them leads on to the nearest
// block that stays, which keeps that reachable and every use dominated.
func removeBlocks(f *ir.Function, blocks []*ir.Block) {
	gone := setOf(blocks)
	kept := filter(f.Blocks(), func(b *ir.Block) bool { return !gone[b] })
	exits := nearestExits(kept, gone)
	for _, b := range kept {
		bypass(b, gone, exits)
	}
	for _, b := range kept {
		for phi := range b.Phis() {
			phi.RemoveIncomingIf(func(_ ir.Value, from *ir.Block) bool { return gone[from] })
			if phi.NumOperands() == 0 {
				dropInstr(phi)
			}
		}
	}
	for _, b := range blocks {
		for in := range b.Instrs() {
			zeroUses(in)
		}
	}
	for _, b := range blocks {
		b.Erase()
	}
}

// nearestExits gives each block that goes the nearest edge to one that stays.
func nearestExits(kept []*ir.Block, gone map[*ir.Block]bool) map[*ir.Block]domtree.Edge {
	exits := map[*ir.Block]domtree.Edge{}
	queue := slices.DeleteFunc(slices.Clone(kept), (*ir.Block).IsPad)
	for i := 0; i < len(queue); i++ {
		b := queue[i]
		for pred := range b.Preds() {
			if _, known := exits[pred]; known || !gone[pred] {
				continue
			}
			if exits[pred] = exits[b]; !gone[b] {
				exits[pred] = domtree.Edge{From: pred, To: b}
			}
			queue = append(queue, pred)
		}
	}
	return exits
}

// bypass leads the edges of b around the blocks that go.
func bypass(b *ir.Block, gone map[*ir.Block]bool, exits map[*ir.Block]domtree.Edge) {
	term, stranded := b.Terminator(), false
	for i := range term.NumSuccs() {
		succ := term.Succ(i)
		if !gone[succ] {
			continue
		}
		exit, ok := exits[succ]
		if !ok || succ.IsPad() {
			stranded = true
			continue
		}
		for phi := range exit.To.Phis() {
			v := phi.IncomingFor(b)
			if v == nil {
				v = phi.IncomingFor(exit.From)
			}
			phi.AddIncoming(v, b)
		}
		term.SetSucc(i, exit.To)
	}
	if !stranded {
		return
	}
	if term.Op() == ir.OpSwitch && !gone[term.Succ(0)] {
		removeCases(term, func(i int) bool { return gone[term.Succ(i+1)] })
		return
	}
	if left := filter(b.Succs(), func(succ *ir.Block) bool { return !gone[succ] }); len(left) > 0 && !left[0].IsPad() {
		jumpTo(b, left[0])
	} else {
		jumpTo(b, nil)
	}
}

// jumpTo makes b end in a branch to dest, one of its successors, or return if dest is nil.
// An invoke leaves its call behind.
func jumpTo(b, dest *ir.Block) {
	if term := b.Terminator(); term.Op() == ir.OpInvoke {
		call := ir.Before(term).CallIndirect(term.Signature(), term.Callee(), term.Args()...)
		copyCallSite(call, term, term.Attrs())
		call.SetMetadata("prof", nil)
		term.ReplaceAllUses(call)
	}
	zeroUses(b.Terminator())
	if dest != nil && !dest.IsPad() {
		cfgedit.BranchTo(b, dest)
		return
	}
	cfgedit.MakeUnreachable(b)
	b.Terminator().Erase()
	if result := b.Func().Signature().Result(); result.IsVoid() {
		ir.AtEnd(b).Ret(nil)
	} else {
		ir.AtEnd(b).Ret(filler(result))
	}
}

// branches lists the blocks that end in more than a jump and have somewhere to go.
func branches(m *ir.Module) []*ir.Block {
	return filter(allBlocks(m), func(b *ir.Block) bool { return b.NumSuccs() > 0 && b.Terminator().Op() != ir.OpBr })
}

// jumps lists the blocks that could return instead of going on.
func jumps(m *ir.Module) []*ir.Block {
	return filter(allBlocks(m), func(b *ir.Block) bool { return b.NumSuccs() > 0 })
}

func firstSuccessor(b *ir.Block) *ir.Block { return b.Succ(0) }

func lastSuccessor(b *ir.Block) *ir.Block { return b.Succ(b.NumSuccs() - 1) }

// takeSuccessor makes blocks jump to the chosen successor, or return if that is nil.
func takeSuccessor(choose func(*ir.Block) *ir.Block) func(*draft, []*ir.Block) {
	return func(d *draft, blocks []*ir.Block) {
		for f, run := range runsOf(copiesOf(d, blocks), (*ir.Block).Func) {
			rewire(f, func() {
				for _, b := range run {
					jumpTo(b, choose(b))
				}
			})
		}
	}
}

// switchCase is a case by its number.
type switchCase struct {
	term  *ir.Instr
	index int
}

func switchCases(m *ir.Module) (cases []switchCase) {
	for _, in := range filter(allInstrs(m), func(in *ir.Instr) bool { return in.Op() == ir.OpSwitch }) {
		for i := range in.NumCases() {
			cases = append(cases, switchCase{in, i})
		}
	}
	return cases
}

func dropCases(d *draft, cases []switchCase) {
	for f, inFunction := range runsOf(cases, func(c switchCase) *ir.Function { return copyOf(d, c.term).Func() }) {
		rewire(f, func() {
			for term, run := range runsOf(inFunction, func(c switchCase) *ir.Instr { return copyOf(d, c.term) }) {
				removeCases(term, func(i int) bool { return i >= run[0].index && i <= run[len(run)-1].index })
			}
		})
	}
}

func removeCases(term *ir.Instr, goes func(i int) bool) {
	for i := term.NumCases() - 1; i >= 0; i-- {
		if !goes(i) {
			continue
		}
		for phi := range term.Succ(i + 1).Phis() {
			phi.RemoveIncoming(phi.IncomingIndex(term.Block()))
		}
		term.RemoveCase(i)
	}
	term.SetBranchWeights()
}

func mergeableBlocks(m *ir.Module) []*ir.Block {
	return filter(allBlocks(m), func(b *ir.Block) bool {
		pred := b.SinglePred()
		return pred != nil && pred != b && pred.Terminator().Op() == ir.OpBr
	})
}

func mergeBlocks(d *draft, blocks []*ir.Block) {
	for _, b := range copiesOf(d, blocks) {
		cfgedit.Editor{}.MergeIntoPred(b)
	}
}
