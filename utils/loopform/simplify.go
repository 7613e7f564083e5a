// Package loopform puts loops into the two canonical forms that loop transforms rely on.
//
// A simplified loop has a preheader, one latch, and exit blocks that are reached from the loop alone.
// In loop-closed SSA form (LCSSA), a value that is defined in a loop is used outside it only by phis in
// its exit blocks.
//
// Edges of an indirectbr and edges into funclet pads cannot be split, and tokens cannot pass through
// phis. A loop with these may stay short of the forms, so a transform still asks
// [loopinfo.Loop.IsSimplified], and looks for tokens that leave a loop before it copies that.
package loopform

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/grow"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

// Canonicalize gives l and its subloops both forms, and reports whether that changed the IR.
func Canonicalize(dom *domtree.Tree, l *loopinfo.Loop) bool {
	parent := l.Parent()
	changed := Simplify(dom, l)
	for l.Parent() != parent { // a loop was split off around l
		l = l.Parent()
	}
	return FormLCSSA(dom, l) || changed
}

// Simplify gives l and its subloops the simplified form, and reports whether that changed the IR. It
// keeps the tree, loop info, LCSSA form and the form of the loops around l right.
//
// Where some back edges leave a header's phi as it is, two loops share that header. They are separated:
// l becomes the inner one, and gets a new parent.
func Simplify(dom *domtree.Tree, l *loopinfo.Loop) bool {
	s := simplifier{Editor: cfgedit.Editor{Dom: dom, Loops: l.Info()}}
	return s.run(l.Postorder())
}

// SimplifyAll is [Simplify] for all loops of a function.
func SimplifyAll(dom *domtree.Tree, loops *loopinfo.Info) bool {
	s := simplifier{Editor: cfgedit.Editor{Dom: dom, Loops: loops}, wholeFunction: true, allReachable: true}
	for b := dom.Root(); b != nil && s.allReachable && !loops.IsEmpty(); b = b.Next() {
		s.allReachable = dom.Reachable(b)
	}
	return s.run(loops.Postorder())
}

const (
	// A header with this many back edges is more likely an interpreter's dispatch than a nest.
	maxSeparatedLatches = 8
	// An exit block with more edges than this is split for all its loops at once.
	crowdedExit = 32
)

type simplifier struct {
	cfgedit.Editor
	wholeFunction bool
	allReachable  bool // it is known that the function has no dead block
	changed       bool
	exits         []domtree.Edge
}

// run takes loops inner ones first. Then each needs only its own blocks looked at: an exit block that is
// dedicated to a subloop is so for the loops around it too.
func (s *simplifier) run(loops []*loopinfo.Loop) bool {
	for _, l := range loops {
		s.simplify(l)
	}
	return s.changed
}

func (s *simplifier) simplify(l *loopinfo.Loop) {
	if !s.allReachable {
		s.cutUnreachableEntries(l)
	}
	s.addPreheader(l)
	if l.Latch() == nil {
		if outer := s.separateNest(l); outer != nil {
			s.simplify(l)
			s.simplify(outer)
			return
		}
	}
	s.dedicateExits(l)
	if l.Latch() == nil {
		latches := l.Latches()
		if latch := s.split(l.Header(), latches, ".backedge"); latch != nil {
			latch.MoveAfter(latches[0])
		}
	}
	s.dropTrivialPhis(l)
}

func (s *simplifier) split(b *ir.Block, preds []*ir.Block, suffix string) *ir.Block {
	added := s.SplitPreds(b, preds, suffix)
	s.changed = s.changed || added != nil
	return added
}

// cutUnreachableEntries removes the edges that lead from dead code into the middle of l.
func (s *simplifier) cutUnreachableEntries(l *loopinfo.Loop) {
	var dead []*ir.Block
	for b := range l.OwnBlocks() {
		for p := range b.Preds() {
			if b != l.Header() && !s.Dom.Reachable(p) {
				dead = append(dead, p)
			}
		}
	}
	if len(dead) > 0 {
		s.UpdateAndPrune(dead...)
		s.changed = true
	}
}

func (s *simplifier) addPreheader(l *loopinfo.Loop) {
	if l.Preheader() == nil {
		s.split(l.Header(), slices.DeleteFunc(slices.Collect(l.Header().Preds()), l.Contains), ".preheader")
	}
}

func (s *simplifier) dedicateExits(l *loopinfo.Loop) {
	edges := s.exits[:0]
	for b := range l.OwnBlocks() {
		for succ := range b.Succs() {
			if !l.Contains(succ) {
				edges = grow.Append(edges, domtree.Edge{From: b, To: succ})
			}
		}
	}
	s.exits = edges
	slices.SortStableFunc(edges, func(a, b domtree.Edge) int { return a.To.ID() - b.To.ID() })
	for len(edges) > 0 {
		exit, n := edges[0].To, 1
		for n < len(edges) && edges[n].To == exit {
			n++
		}
		if shared, crowded := sharing(l, exit, n); shared && (!crowded || !s.dedicateToAll(exit)) {
			preds := make([]*ir.Block, n)
			for i, e := range edges[:n] {
				preds[i] = e.From
			}
			if s.split(exit, preds, ".loopexit") != nil && !s.wholeFunction {
				s.rededicate(exit, l.Parent())
			}
		}
		edges = edges[n:]
	}
}

// rededicate serves l and the loops around it, which may not get a turn, after their exit block got a
// predecessor outside them.
func (s *simplifier) rededicate(exit *ir.Block, l *loopinfo.Loop) {
	for ; l != nil && !l.Contains(exit); l = l.Parent() {
		s.split(exit, slices.DeleteFunc(slices.Collect(exit.Preds()), func(p *ir.Block) bool { return !l.Contains(p) }), ".loopexit")
	}
}

// sharing reports whether an exit block of l, which has that many edges from l's own blocks, has any
// from outside l, and whether it has very many.
func sharing(l *loopinfo.Loop, exit *ir.Block, own int) (shared, crowded bool) {
	others := -own
	for p := range exit.Preds() {
		shared = shared || !l.Contains(p)
		if others++; shared && others > crowdedExit {
			return true, true
		}
	}
	return shared, false
}

// dedicateToAll gives each loop that leaves to exit a block of its own, so that the phis of a block that
// thousands of loops share are rewritten once. It reports whether it could.
func (s *simplifier) dedicateToAll(exit *ir.Block) bool {
	if !s.wholeFunction {
		return false
	}
	var groups [][]*ir.Block
	index := map[*loopinfo.Loop]int{}
	for p := range exit.Preds() {
		if l := s.Loops.LoopOf(p); l != nil && !l.Contains(exit) {
			if index[l] == 0 {
				groups = append(groups, nil)
				index[l] = len(groups)
			}
			groups[index[l]-1] = append(groups[index[l]-1], p)
		}
	}
	done := s.SplitPredGroups(exit, groups, ".loopexit") != nil
	s.changed = s.changed || done
	return done
}

// separateNest splits the back edges of l between l and a new loop around it, and returns that loop.
func (s *simplifier) separateNest(l *loopinfo.Loop) *loopinfo.Loop {
	header := l.Header()
	if l.Preheader() == nil || header.IsPad() || header.NumPreds() > maxSeparatedLatches {
		return nil
	}
	s.dropTrivialPhis(l)
	for phi := range header.Phis() {
		var outer []*ir.Block
		for v, from := range phi.Incoming() {
			if v != ir.Value(phi) {
				outer = append(outer, from)
			}
		}
		if len(outer) == phi.NumOperands() || !slices.ContainsFunc(outer, l.Contains) {
			continue
		}
		if hasConvergentCall(l) {
			return nil
		}
		closed := IsLCSSA(s.Dom, l)
		outerHeader := s.split(header, outer, ".outer")
		if outerHeader == nil {
			return nil
		}
		// Subloops of l may have passed to the new loop, and their exits with them.
		around := s.Loops.LoopOf(outerHeader)
		if closed {
			FormLCSSA(s.Dom, around)
		}
		return around
	}
	return nil
}

// hasConvergentCall reports whether the nesting of cycles in l decides which threads run a call together.
func hasConvergentCall(l *loopinfo.Loop) bool {
	for b := range l.AllBlocks() {
		for in := range b.Instrs() {
			if in.IsConvergent() {
				return true
			}
		}
	}
	return false
}

// dropTrivialPhis replaces the header's phis that only ever hold the value from the preheader.
func (s *simplifier) dropTrivialPhis(l *loopinfo.Loop) {
	preheader := l.Preheader()
	if preheader == nil {
		return
	}
	for phi := range l.Header().Phis() {
		start := phi.IncomingFor(preheader)
		trivial := true
		for _, v := range phi.Operands() {
			trivial = trivial && (v == start || v == ir.Value(phi))
		}
		if trivial {
			phi.ReplaceWith(start)
			s.changed = true
		}
	}
}
