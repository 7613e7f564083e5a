package unswitch

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/cloning"
)

// A version is what the loop becomes for one outcome of the test ahead of it.
type version struct {
	known facts
	dest  *ir.Block // the successor that the candidate takes, if that is decided
	// blocks are the version's preheader, loop blocks and exits.
	blocks []*ir.Block
}

// A copier does one non-trivial unswitch. The original blocks become the last version.
type copier struct {
	*candidate
	loop      *loopinfo.Loop
	opts      *options
	guard     *ir.Block // the old preheader, which gets the test
	preheader *ir.Block
	exits     []*ir.Block
}

// unswitchByCopying returns the loops that it made, subloops included.
func unswitchByCopying(edit cfgedit.Editor, l *loopinfo.Loop, best *candidate, opts *options) []*loopinfo.Loop {
	c := copier{candidate: best, loop: l, opts: opts, guard: l.Preheader(), exits: l.ExitBlocks()}
	clean, cond := newCleanup(edit, l), c.hoistCondition()
	c.preheader = cfgedit.Editor{}.SplitBlock(c.guard.Terminator(), cfgedit.Suffixed(c.guard, ".split"))
	for _, exit := range c.exits {
		splitExit(exit)
	}

	versions := c.versions()
	original, after := &versions[len(versions)-1], c.guard
	for i := range versions[:len(versions)-1] {
		c.copy(&versions[i], after)
		after = versions[i].blocks[len(versions[i].blocks)-1]
	}
	original.blocks = slices.Concat([]*ir.Block{c.preheader}, l.BlocksRPO(), c.exits)
	c.dispatch(cond, versions)
	if c.kind == onMemory {
		l.SetProperty(memoryDone)
	}
	original.specialize(c.test)
	clean.update(append(original.blocks, c.guard))

	var all []*ir.Block
	for _, v := range versions {
		clean.simplify(v.blocks, v.known)
		all = append(all, v.blocks...)
	}
	clean.restoreForms(all)
	return clean.added
}

// hoistCondition returns the value to test, which it computes at the end of the guard.
func (c *copier) hoistCondition() ir.Value {
	at := c.guard.Terminator()
	switch c.kind {
	case onTerms:
		return joinTerms(c.terms, c.decided, at, c.opts)
	case onMemory:
		var values cloning.Map
		for _, in := range c.chain {
			early := in.Func().CloneInstr(in, values.Value).Named(in.Name())
			// Scopes and access groups speak of one iteration.
			early.KeepMetadata(func(kind string) bool { return kind == "tbaa" || kind == "range" })
			early.MoveBefore(at)
			values.Set(in, early)
		}
		return values.Value(c.test.Cond())
	}
	for _, in := range c.chain {
		in.MoveBefore(at)
	}
	if c.test.Op() != ir.OpSelect && runsOnEntry(c.loop, c.test) {
		return c.test.Cond()
	}
	return frozen(c.test.Cond(), at, c.opts)
}

// versions lists the outcomes. For an i1 there are two, of which the first is for c.firstOutcome.
func (c *copier) versions() []version {
	if c.test.Op() == ir.OpSwitch {
		dests := distinctSuccs(c.test)
		versions := make([]version, len(dests))
		for i, dest := range append(dests[1:], dests[0]) {
			versions[i] = version{known: facts{}, dest: dest}
			versions[i].known.setSwitch(c.test, func(b *ir.Block) bool { return b == dest })
		}
		return versions
	}
	first, second := version{known: facts{}}, version{known: facts{}}
	if c.kind == onCondition {
		first.known.setBool(c.test.Cond(), true)
		second.known.setBool(c.test.Cond(), false)
		return []version{first, second}
	}
	first.dest = c.decidedDest()
	for _, term := range c.terms {
		second.known.setBool(term, !c.decided)
	}
	if len(c.terms) == 1 {
		first.known.setBool(c.terms[0], c.decided)
	}
	return []version{first, second}
}

func (c *copier) firstOutcome() bool { return c.kind == onCondition || c.decided }

// taken returns the successor that a terminator takes in v, or nil. test is v's copy of the candidate.
func (v *version) taken(term, test *ir.Instr) *ir.Block {
	if term == test && v.dest != nil {
		return v.dest
	}
	return v.known.taken(term)
}

// copy makes the blocks of v out of those that its outcome can reach, and joins them to the exits.
func (c *copier) copy(v *version, after *ir.Block) {
	taken := func(term *ir.Instr) *ir.Block { return v.taken(term, c.test) }
	blocks := slices.Insert(reachedFromHeader(c.loop, taken), 0, c.preheader)
	inLoop, seen := len(blocks), map[*ir.Block]bool{}
	for _, b := range blocks[1:inLoop] {
		only := taken(b.Terminator())
		for s := range b.Succs() {
			if (only == nil || s == only) && !c.loop.Contains(s) && !seen[s] {
				seen[s], blocks = true, append(blocks, s)
			}
		}
	}

	var values cloning.Map
	v.blocks = cloning.CloneBlocks(blocks, &values, cloning.Options{Suffix: ".us", After: after})
	for _, b := range v.blocks {
		for phi := range b.Phis() { // an entry that still names an original is from a block left out
			phi.RemoveIncomingIf(func(_ ir.Value, from *ir.Block) bool { return c.loop.Contains(from) })
		}
	}
	for _, exit := range v.blocks[inLoop:] {
		for merge := range exit.Succ(0).Phis() {
			merge.AddIncoming(values.Value(merge.Operand(0)), exit)
		}
	}
	own := *v
	if v.dest != nil {
		own.dest = values.Block(v.dest)
	}
	own.specialize(values.Value(c.test).(*ir.Instr))
}

// specialize puts the outcome into the blocks of v, and cuts the edges that it rules out.
func (v *version) specialize(test *ir.Instr) {
	for _, b := range v.blocks {
		if dest := v.taken(b.Terminator(), test); dest != nil {
			cfgedit.BranchTo(b, dest)
		}
	}
	v.known.apply(v.blocks)
}

// dispatch ends the guard with the test that picks a version.
func (c *copier) dispatch(cond ir.Value, versions []version) {
	build := replacing(c.guard.Terminator(), c.test)
	if c.test.Op() == ir.OpSwitch {
		entries := make(map[*ir.Block]*ir.Block, len(versions))
		for _, v := range versions {
			entries[v.dest] = v.blocks[0]
		}
		edges := edgesOf(c.test)
		for i := range edges {
			edges[i].dest = entries[edges[i].dest]
		}
		buildSwitch(build, cond, edges)
		return
	}
	ifTrue, ifFalse := versions[0].blocks[0], versions[1].blocks[0]
	if !c.firstOutcome() {
		ifTrue, ifFalse = ifFalse, ifTrue
	}
	if test := build.CondBr(cond, ifTrue, ifFalse); c.kind != onTerms {
		copyBranchHints(test, c.test)
	}
}
