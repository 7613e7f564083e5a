// Package raise turns a run of sibling loops into a [nest.Nest], or says what stands in the way.
//
// It works in three stages. The first follows the CFG, and makes a tree in which every load has a
// statement of its own. The second finds bounds and subscripts, from the outside in, and notes what it
// must assume for them. The third tidies up: it finds arrays and their rows, and moves loads to their uses.
// None changes the IR.
package raise

import (
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/utils/loopform"
)

// The limits of a nest.
const (
	MaxDepth  = 8
	MaxInstrs = 1500
	maxParts  = 3 * MaxInstrs
)

// An Obstacle is the reason why a nest cannot be raised.
type Obstacle struct {
	// At is the instruction that is to blame, or nil.
	At     *ir.Instr
	Reason string
}

func (o *Obstacle) Error() string { return o.Reason + nest.Where(o.At) }

func fail(at *ir.Instr, format string, args ...any) {
	panic(&Obstacle{at, fmt.Sprintf(format, args...)})
}

type raiser struct {
	*Function
	n      *nest.Nest
	ctx    *ir.Context
	layout *ir.DataLayout
	facts  valuefacts.Query
	alias  *alias.Info
	// isSingle says that the nest is one loop with no other in it.
	isSingle bool

	reading
	solving
	// names holds those that are taken, and loopNames those that loops of the tree have.
	names, loopNames map[string]int
}

// Nest raises the sibling loops from first to last, which may be the same. They must be simplified and in
// LCSSA form. The error is an *[Obstacle].
func (f *Function) Nest(first, last *loopinfo.Loop) (n *nest.Nest, err error) {
	defer func() {
		if caught := recover(); caught != nil {
			obstacle, ok := caught.(*Obstacle)
			if !ok {
				panic(caught)
			}
			n, err = nil, obstacle
		}
	}()
	if !first.IsSimplified() {
		fail(nil, "the loop cannot be given a preheader, one latch and exits of its own")
	}
	r := newRaiser(f, first, last)
	r.read(first, last)
	r.solve()
	r.findArrays()
	r.tidy()
	r.limitRepeats()
	if err := r.n.Verify(); err != nil {
		fail(nil, "%v", err)
	}
	return r.n, nil
}

// limitRepeats refuses a nest in which many statements repeat one long expression, as each is read on its own.
func (r *raiser) limitRepeats() {
	parts := 0
	for node := range nest.All(r.n.Body...) {
		if nest.Walk(func(*nest.Expr) { parts++ }, nest.Roots(node)...); parts > maxParts {
			fail(nil, "the statements of the nest have more than %d parts", maxParts)
		}
	}
}

func newRaiser(f *Function, first, last *loopinfo.Loop) *raiser {
	fn, entry := first.Func(), first.Preheader()
	r := &raiser{
		Function: f, ctx: fn.Context(), layout: fn.Module().DataLayout(),
		n:        &nest.Nest{Source: &nest.Source{Func: fn, Entry: entry, Loc: first.Loc()}},
		facts:    valuefacts.At(entry.Terminator(), f.dom),
		alias:    alias.New(fn),
		isSingle: first == last && first.IsInnermost(),
		names:    map[string]int{}, loopNames: map[string]int{},
	}
	r.values, r.loads = map[ir.Value]*nest.Expr{}, map[*nest.Scalar]*load{}
	r.inductions, r.carried = map[*nest.Scalar]*induction{}, map[*nest.Scalar]*carried{}
	r.variables, r.firstLoads = map[*nest.Scalar]*carried{}, map[ir.Value]*load{}
	r.sources, r.mainExits = map[*nest.Loop]*source{}, map[*loopinfo.Loop]*ir.Block{}
	r.inside, r.branches = map[*ir.Block]bool{}, map[*nest.Stmt]*ir.Instr{}
	return r
}

// read is the first stage.
func (r *raiser) read(first, last *loopinfo.Loop) {
	blocks := r.between(first.Header(), last.Header(), first.Parent())
	for _, b := range blocks {
		members := []*ir.Block{b}
		if l := r.loops.LoopOf(b); l != first.Parent() {
			if err := Screen(l); err != nil {
				panic(err)
			}
			if !loopform.IsLCSSA(r.dom, l) {
				fail(nil, "the loop is not in LCSSA form")
			}
			members = l.Blocks()
			for _, inner := range l.Preorder() {
				r.names[r.Name(inner)], r.names[r.Label(inner)] = 1, 1
			}
		}
		for _, member := range members {
			r.inside[member] = true
		}
		r.n.Blocks = append(r.n.Blocks, members...)
	}
	r.region(blocks, first.Parent(), newPath(&r.n.Body, nil))
	r.n.Exiting = r.mainExit(last)
	r.n.Exit, _ = exitOf(last, r.n.Exiting)
	for phi := range r.n.Exit.Phis() {
		r.addResult(phi, r.value(phi.IncomingFor(r.n.Exiting)))
	}
	for _, b := range blocks {
		if r.loops.LoopOf(b) != first.Parent() || !r.dom.Dominates(b, r.n.Exit) {
			continue
		}
		for in := range b.Instrs() {
			if r.isUsedOutside(in) {
				r.addResult(in, r.value(in))
			}
		}
	}
}

func (r *raiser) addResult(of *ir.Instr, value *nest.Expr) {
	r.n.Results = append(r.n.Results, nest.Result{Of: of, Value: value})
}

func (r *raiser) isUsedOutside(in *ir.Instr) bool {
	for use := range in.Uses() {
		if !r.inside[use.Block()] {
			return true
		}
	}
	return false
}

// Screen is the quick part of raising: it finds instructions that no nest can hold, and needs no canonical form.
func Screen(l *loopinfo.Loop) error {
	f := l.Func()
	switch {
	case l.NestsDeeperThan(MaxDepth):
		return &Obstacle{Reason: fmt.Sprintf("the nest is more than %d loops deep", MaxDepth)}
	case f.HasAttr(ir.AttrStrictFP), f.HasAttr(ir.AttrPresplitCoroutine), f.CatchesFaults():
		return &Obstacle{Reason: "the function may observe the order of its operations"}
	}
	size := 0
	for b := range l.AllBlocks() {
		for in := range b.Instrs() {
			if size++; size > MaxInstrs {
				return &Obstacle{Reason: fmt.Sprintf("the nest has more than %d instructions", MaxInstrs)}
			}
			if reason := unsupported(in); reason != "" {
				return &Obstacle{in, reason}
			}
		}
	}
	return nil
}

// A Function raises the nests of one function, and names its loops.
type Function struct {
	dom   *domtree.Tree
	loops *loopinfo.Info
	// labels holds each loop's name and label, by header.
	labels map[*ir.Block][2]string
}

// In prepares to raise the nests of a function. The caller keeps dom and loops up to date. Loops that are
// made later get no names, and cannot be raised.
func In(dom *domtree.Tree, loops *loopinfo.Info) *Function {
	f := &Function{dom: dom, loops: loops, labels: map[*ir.Block][2]string{}}
	f.nameLoops()
	return f
}

// maxGap is how many blocks may lie between two loops of a run.
const maxGap = 8

// Follower returns the sibling loop that runs soon after l, or nil.
func (f *Function) Follower(l *loopinfo.Loop) *loopinfo.Loop {
	exiting := f.chooseExit(l)
	if exiting == nil {
		return nil
	}
	exit, _ := exitOf(l, exiting)
	queue := []*ir.Block{exit}
	for i := 0; i < min(len(queue), maxGap); i++ {
		b := queue[i]
		at := f.loops.LoopOf(b)
		switch {
		case at != l && at != nil && at.Parent() == l.Parent() && f.Name(at) != "":
			return at
		case at != l.Parent() || at != nil && at.Header() == b || b.NumSuccs() > 2:
			continue
		}
		for succ := range b.Succs() {
			if !slices.Contains(queue, succ) {
				queue = append(queue, succ)
			}
		}
	}
	return nil
}
