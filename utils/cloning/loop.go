package cloning

import (
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
)

// LoopOptions configure [CloneLoop].
type LoopOptions struct {
	Options
	// Dom, if set, gets the new blocks, and so does its frontier if that is cached.
	Dom *domtree.Tree
	// WithPreheader copies the preheader too. There must be one, and only the loop may use its values.
	WithPreheader bool
}

// CloneLoop copies a loop with its subloops as [CloneBlocks] does, and returns the copy, which
// is registered beside l in its loop info. The copy leaves to l's exit blocks, whose phis get
// entries for the new edges; so in LCSSA form no use outside needs repair.
//
// A copy's immediate dominator is the copy of the original's where there is one, and else the
// original's own. A cached frontier is mapped in the same way.
//
// What is left to the caller is to branch to the copy: to the new preheader, or else to the new
// header from the blocks that enter l. Passing the block that branches to cfgedit's Editor.Update
// then settles the dominators of the blocks behind the exits.
func CloneLoop(l *loopinfo.Loop, values *Map, opts LoopOptions) *loopinfo.Loop {
	values = values.orNew()
	body := l.BlocksRPO()
	blocks := body
	if opts.WithPreheader {
		if l.Preheader() == nil {
			panic("cloning: WithPreheader on a loop without a preheader")
		}
		blocks = append([]*ir.Block{l.Preheader()}, body...)
	}
	CloneBlocks(blocks, values, opts.Options)
	extendExitPhis(l, values)
	if opts.Dom != nil {
		mapDominators(opts.Dom, blocks, values)
	}

	info := l.Info()
	if opts.WithPreheader {
		info.SetLoop(values.Block(blocks[0]), l.Parent())
	}
	copyOf := func(original *loopinfo.Loop) *loopinfo.Loop { return info.LoopOf(values.Block(original.Header())) }
	for _, b := range body {
		switch original := info.LoopOf(b); {
		case b == l.Header():
			info.NewLoop(values.Block(b), l.Parent())
		case b == original.Header():
			info.NewLoop(values.Block(b), copyOf(original.Parent()))
		default:
			info.SetLoop(values.Block(b), copyOf(original))
		}
	}
	return copyOf(l)
}

func extendExitPhis(l *loopinfo.Loop, values *Map) {
	mp := localMapper(l.Func(), values)
	for _, exit := range l.ExitBlocks() {
		for phi := range exit.Phis() {
			for i := range phi.NumOperands() {
				if from := phi.IncomingBlock(i); l.Contains(from) {
					phi.AddIncoming(mp.Value(phi.Operand(i)), values.Block(from))
				}
			}
		}
	}
}

// mapDominators adds the copies of blocks, which list dominators first.
func mapDominators(dom *domtree.Tree, blocks []*ir.Block, values *Map) {
	frontier := dom.CachedFrontier()
	var frontiers [][]*ir.Block
	if frontier != nil {
		frontiers = make([][]*ir.Block, len(blocks))
		for i, b := range blocks {
			for _, member := range frontier.Of(b) {
				frontiers[i] = append(frontiers[i], values.Block(member))
			}
		}
	}
	for _, b := range blocks {
		idom := dom.IDom(b)
		if idom == nil { // the preheader is the entry block, so the copy can only be entered from there
			dom.AddBlock(values.Block(b), b)
			continue
		}
		dom.AddBlock(values.Block(b), values.Block(idom))
	}
	for i, members := range frontiers {
		frontier.Set(values.Block(blocks[i]), members)
	}
}
