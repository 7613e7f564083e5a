package unswitch

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cloning"
	"github.com/loopopt/loopopt/utils/loopedit"
)

// A version is what the loop becomes for one outcome of the test ahead of it.
type version struct {
	known facts
	// dest is the successor that the candidate takes, if that is decided. Once exits have been split, only the
	// number of an edge to it is still right.
	dest *ir.Block
	edge int
}

// A copier does one non-trivial unswitch. The original blocks become the last version.
type copier struct {
	*candidate
	loop *loopinfo.Loop
	opts *options
}

// unswitchByCopying returns the loops that it made, subloops included.
func unswitchByCopying(edit loopedit.Editor, l *loopinfo.Loop, best *candidate, opts *options) []*loopinfo.Loop {
	c := copier{candidate: best, loop: l, opts: opts}
	cond, versions, blocks := c.hoistCondition(), c.versions(), l.BlocksRPO()
	cases := make([]loopedit.Case, len(versions)-1)
	for i := range cases {
		cases[i] = loopedit.Case{Copy: loopedit.Copy{Suffix: ".us", Values: new(cloning.Map)}, Taken: c.takenIn(versions[i])}
	}
	clean := cleanup{Editor: edit}
	for _, top := range edit.Versions(l, cases, c.dispatch(cond, versions)) {
		clean.added = append(clean.added, top.Preorder()...)
	}
	if c.kind == onMemory {
		l.SetProperty(memoryDone)
	}
	original := versions[len(cases)]
	copies := make([][]*ir.Block, len(cases))
	for i := range cases {
		copies[i] = copiesOf(blocks, cases[i].Values)
	}
	clean.cutEdges(l, c.takenIn(original))
	for i := range cases {
		clean.simplify(copies[i], versions[i].known)
	}
	clean.simplify(blocks, original.known)
	return slices.DeleteFunc(clean.added, (*loopinfo.Loop).IsDeleted)
}

func copiesOf(blocks []*ir.Block, values *cloning.Map) (copies []*ir.Block) {
	for _, b := range blocks {
		if to, ok := values.Lookup(b).(*ir.Block); ok {
			copies = append(copies, to)
		}
	}
	return copies
}

// hoistCondition returns the value to test, which it computes at the end of the preheader.
func (c *copier) hoistCondition() ir.Value {
	at := c.loop.Preheader().Terminator()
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
		edgeTo := make(map[*ir.Block]int, len(dests))
		for edge := range c.test.NumSuccs() {
			edgeTo[c.test.Succ(edge)] = edge
		}
		for i, dest := range append(dests[1:], dests[0]) {
			versions[i] = version{known: facts{}, dest: dest, edge: edgeTo[dest]}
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
	if !c.decided {
		first.edge = 1
	}
	for _, term := range c.terms {
		second.known.setBool(term, !c.decided)
	}
	if len(c.terms) == 1 {
		first.known.setBool(c.terms[0], c.decided)
	}
	return []version{first, second}
}

func (c *copier) firstOutcome() bool { return c.kind == onCondition || c.decided }

// takenIn returns a function that gives the successor which a terminator of the original takes in v, or nil.
func (c *copier) takenIn(v version) func(*ir.Instr) *ir.Block {
	return func(term *ir.Instr) *ir.Block {
		if term == c.test && v.dest != nil {
			return term.Succ(v.edge)
		}
		return v.known.taken(term)
	}
}

// dispatch returns what builds the test that picks a version.
func (c *copier) dispatch(cond ir.Value, versions []version) loopedit.Dispatch {
	return func(build *ir.Builder, entries []*ir.Block) {
		build.Loc = c.test.Loc()
		if c.test.Op() == ir.OpSwitch {
			entryFor := make(map[*ir.Block]*ir.Block, len(versions))
			for i, v := range versions {
				entryFor[v.dest] = entries[i]
			}
			edges := edgesOf(c.test)
			for i := range edges {
				edges[i].dest = entryFor[edges[i].dest]
			}
			buildSwitch(build, cond, edges)
			return
		}
		ifTrue, ifFalse := entries[0], entries[1]
		if !c.firstOutcome() {
			ifTrue, ifFalse = ifFalse, ifTrue
		}
		test := build.CondBr(cond, ifTrue, ifFalse)
		if c.kind != onTerms {
			copyBranchHints(test, c.test)
		}
	}
}
