package unswitch

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

// replacing erases a terminator, and returns a builder for the new one, which stands for test.
func replacing(old, test *ir.Instr) *ir.Builder {
	build := ir.AtEnd(old.Block())
	build.Loc = test.Loc()
	old.Erase()
	return build
}

// copyBranchHints gives a test ahead of the loop what is known of the likelihood of its original.
func copyBranchHints(to, from *ir.Instr) {
	for _, kind := range [...]string{"prof", "unpredictable"} {
		to.SetMetadata(kind, from.Metadata(kind))
	}
}

// A switchEdge is a case of a switch, or its default if it comes first.
type switchEdge struct {
	value  *ir.Const
	dest   *ir.Block
	weight uint64
}

func edgesOf(test *ir.Instr) []switchEdge {
	edges := make([]switchEdge, test.NumSuccs())
	edges[0].dest = test.Succ(0)
	for i := range test.NumCases() {
		edges[i+1].value, edges[i+1].dest = test.Case(i)
	}
	for i, weight := range test.BranchWeights() {
		edges[i].weight = weight
	}
	return edges
}

func buildSwitch(build *ir.Builder, cond ir.Value, edges []switchEdge) *ir.Instr {
	test, weights := build.Switch(cond, edges[0].dest), []uint64{edges[0].weight}
	for _, e := range edges[1:] {
		test.AddCase(e.value, e.dest)
		weights = append(weights, e.weight)
	}
	test.SetBranchWeights(weights...)
	return test
}

// splitExit leaves an exit block with its phis and pad, and returns a new block with the rest, where
// other paths can join. That starts with a phi of one entry for each value of the exit.
func splitExit(exit *ir.Block) *ir.Block {
	join := cfgedit.Editor{}.SplitBlock(exit.InsertionPoint(), cfgedit.Suffixed(exit, ".split"))
	rest := join.First()
	for in := exit.First(); in != exit.Terminator(); in = in.Next() {
		merge := in.Func().NewInstr(ir.OpPhi, in.Type()).Named(cfgedit.Suffixed(in, ".us-phi"))
		merge.SetLoc(in.Loc())
		merge.MoveBefore(rest)
		in.ReplaceAllUses(merge)
		merge.AddIncoming(in, exit)
	}
	return join
}
