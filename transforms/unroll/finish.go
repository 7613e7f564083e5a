package unroll

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/loopedit"
	"github.com/loopopt/loopopt/utils/loopform"
)

// finish brings the analyses and the forms of loops up to date, and simplifies the copies.
func (e *editor) finish(result Result) Result {
	for _, use := range e.debugUses {
		use.record.ReplaceOperand(use.value, ir.Poison(use.value.Type())) // which copy made the value is not known there
	}
	e.joinAddedBlocks()
	e.update(slices.Concat(e.blocks, e.added, []*ir.Block{e.preheader}))
	region := slices.Concat(e.blocks, e.added)
	if !e.loop.IsDeleted() {
		if e.cfg().Dom.Dominates(e.added[0], e.header) {
			region = slices.Concat(e.added, e.blocks)
		}
		e.decideCompares()
	}
	region = slices.DeleteFunc(region, (*ir.Block).IsErased)
	if folded := e.simplify(region); len(folded) > 0 {
		e.update(folded)
	}
	eraseDeadCode(region)
	e.joinBlocks(region)
	e.evolution.Forget()
	result.Complete, result.NewLoops = e.loop.IsDeleted(), living(e.made)
	return result
}

func living(loops []*loopinfo.Loop) []*loopinfo.Loop {
	return slices.DeleteFunc(loops, (*loopinfo.Loop).IsDeleted)
}

func (e *editor) cfg() cfgedit.Editor { return loopedit.New(e.evolution).Editor }

// joinAddedBlocks merges straight runs of new blocks, which is cheapest before the analyses know them.
func (e *editor) joinAddedBlocks() {
	isNew := func(b *ir.Block) bool { return b != nil && b.ID() >= e.firstNewID }
	for _, block := range e.added {
		if !block.IsErased() && isNew(block.SinglePred()) {
			cfgedit.Editor{}.MergeIntoPred(block)
		}
	}
	e.added = slices.DeleteFunc(e.added, (*ir.Block).IsErased)
}

// update repairs the analyses, and the form of the loops that the edit may have touched.
func (e *editor) update(rewired []*ir.Block) {
	cfg := e.cfg()
	added := cfg.UpdateAndPrune(rewired...)
	e.evolution.Forget()
	var touched []*loopinfo.Loop
	if e.ancestorsChanged() {
		for _, l := range e.ancestors {
			if !l.IsDeleted() && !slices.Contains(touched, l.Outermost()) {
				touched = append(touched, l.Outermost())
			}
		}
	}
	if !e.loop.IsDeleted() {
		touched = append(touched, e.loop)
	}
	e.made = append(living(e.made), added...)
	for _, l := range append(touched, e.made...) {
		loopform.Canonicalize(cfg.Dom, l)
	}
	if len(e.ancestors) > 0 && !e.ancestors[0].IsDeleted() {
		e.dedicateExitsTo(e.ancestors[0])
	}
}

// dedicateExitsTo splits the exits that the loop shared with its parent, if copies in the parent still
// branch to them and the loop now does so through blocks of its own.
func (e *editor) dedicateExitsTo(parent *loopinfo.Loop) {
	for _, exit := range e.exitBlocks {
		if exit.IsErased() || parent.Contains(exit) {
			continue
		}
		inside := slices.DeleteFunc(slices.Collect(exit.Preds()), func(b *ir.Block) bool { return !parent.Contains(b) })
		if len(inside) > 0 && len(inside) < exit.NumPreds() {
			e.cfg().SplitPreds(exit, inside, ".loopexit")
		}
	}
}

// ancestorsChanged reports whether any block has dropped out of a loop around the unrolled
// one, which happens when the copies lose an edge that led back to that loop's header.
func (e *editor) ancestorsChanged() bool {
	if len(e.ancestors) == 0 {
		return false
	}
	parent := e.ancestors[0]
	isOutside := func(b *ir.Block) bool { return !b.IsErased() && !parent.Contains(b) }
	return parent.IsDeleted() || parent.Depth() != len(e.ancestors) || isOutside(e.preheader) ||
		slices.ContainsFunc(e.blocks, isOutside) || slices.ContainsFunc(e.added, isOutside)
}

// smallExit is the size up to which the block after a loop is appended to the loop's last copy.
// Without a bound, a row of loops that is unrolled from the back would move its tail again and again.
const smallExit = 64

func (e *editor) joinBlocks(region []*ir.Block) {
	cfg := e.cfg()
	for _, block := range region {
		if !block.IsErased() {
			cfg.MergeIntoPred(block)
		}
	}
	for _, exit := range e.exitBlocks {
		if !exit.IsErased() && exit.Len() <= smallExit {
			cfg.MergeIntoPred(exit)
		}
	}
}
