// Package gvn removes what is computed or loaded again, across blocks:
//
//	  br i1 %c, label %then, label %join         br i1 %c, label %then, label %edge
//	then:                                      then:
//	  store i32 %x, ptr %p                       store i32 %x, ptr %p
//	  br label %join                     =>      br label %join
//	join:                                      edge:
//	  %v = load i32, ptr %p                      %v.pre = load i32, ptr %p
//	                                             br label %join
//	                                           join:
//	                                             %v = phi i32 [ %x, %then ], [ %v.pre, %edge ]
//
// It makes one walk of the dominator tree, on which it also uses what branches and assumptions show to be equal.
package gvn

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/memory"
	"github.com/loopopt/loopopt/analysis/valuenum"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/fold"
)

// Pass is gvn.
var Pass = passmgr.FunctionPass{
	Name:  "gvn",
	Doc:   "reuse results and loaded values across blocks, with phis where paths differ",
	Setup: setup,
}

type options struct{ loads, movesLoads, crossesLoops bool }

func setup(s *passmgr.Setup) passmgr.FunctionFunc {
	for _, name := range []string{"pre", "split-backedge-load-pre", "memoryssa"} {
		s.Params.Bool(name, false, "accepted for LLVM's pipelines; no effect")
	}
	opts := options{
		loads:        s.Params.Bool("memdep", true, "reuse loaded and stored values"),
		movesLoads:   s.Params.Bool("load-pre", true, "move a load into the one predecessor that lacks its value"),
		crossesLoops: s.Params.Bool("loop-carried", true, "carry values from memory round loops and out of them"),
	}
	return func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		n := passmgr.Scratch[numberer](c)
		n.reset(c, f, opts)
		n.run()
		if n.splitsEdges {
			return passmgr.Changed(domtree.Analysis), nil
		}
		return passmgr.ChangedIf(n.changed, passmgr.CFG), nil
	}
}

type numberer struct {
	options
	c     *passmgr.Context
	f     *ir.Function
	dom   *domtree.Tree
	loops *loopinfo.Info // only where values must stay in their iteration

	results valuenum.Table
	equal   equalities
	memory  memory.Walker

	tour    []stop
	sources []*memory.Stretch
	phis    []*ir.Instr // those that may have become trivial
	unused  []ir.Value

	changed, splitsEdges bool
}

// A stop is where the walk of the dominator tree enters or leaves a block.
type stop struct {
	block    *ir.Block
	entering bool
}

func (n *numberer) reset(c *passmgr.Context, f *ir.Function, opts options) {
	n.options, n.c, n.f, n.dom, n.loops = opts, c, f, domtree.Analysis.Get(c, f), nil
	if !n.crossesLoops && loopinfo.MayHaveLoops(f) {
		n.loops = loopinfo.Analysis.Get(c, f)
	}
	n.results.Reset()
	n.equal.reset(f)
	n.memory.Reset(f)
	n.tour, n.phis, n.unused = slices.Grow(n.tour[:0], 2*f.NumBlocks()), n.phis[:0], n.unused[:0]
	n.changed, n.splitsEdges = false, false
}

func (n *numberer) run() {
	for b, entering := range n.dom.Walk(n.f.Entry()) { // splitting an edge edits the tree
		n.tour = append(n.tour, stop{b, entering})
	}
	for _, at := range n.tour {
		if !at.entering {
			n.equal.leave()
			continue
		}
		n.equal.enter(at.block)
		for in := range at.block.Instrs() {
			n.visit(in)
		}
		n.changed = n.equal.rewriteEdges(at.block) || n.changed
	}
	for i := 0; i < len(n.phis); i++ {
		if phi := n.phis[i]; phi.Block() != nil {
			n.replace(phi, fold.Folder{Dom: n.dom}.Simplify(phi))
		}
	}
	n.changed = fold.EraseDead(n.unused...) || n.changed
}

func (n *numberer) visit(in *ir.Instr) {
	if in.Op() != ir.OpPhi && n.equal.rewriteOperands(in, &n.unused) {
		n.changed = true
	}
	if in.Intrinsic() == ir.IntrinsicAssume {
		n.equal.learn(in.Operand(0), true)
	}
	if !in.HasUses() {
		if !in.Op().IsTerminator() {
			n.unused = append(n.unused, in)
		}
		return
	}
	v := fold.Folder{Dom: n.dom}.Simplify(in)
	switch {
	case v != nil:
	case in.Op() == ir.OpLoad:
		v = n.load(in)
	case in.CanMove():
		v = n.twin(in)
	}
	n.replace(in, v)
}

// twin returns an earlier instruction with the same result, or nil.
func (n *numberer) twin(in *ir.Instr) ir.Value {
	twin := n.results.Twin(in, func(earlier *ir.Instr) bool {
		return n.dom.Dominates(earlier.Block(), in.Block()) && n.readsTheSame(earlier, in)
	})
	if twin == nil {
		return nil
	}
	twin.WeakenTo(in)
	return twin
}

func (n *numberer) readsTheSame(earlier, call *ir.Instr) bool {
	if call.Access() == ir.NoAccess {
		return true
	}
	disturbs := func(writer *ir.Instr) bool { return memory.Disturbs(n.memory.Aliases, writer, call) }
	return n.loads && !n.memory.Between(earlier, call, disturbs).Exists()
}

// replace hands the uses of an instruction to v, unless that is nil.
func (n *numberer) replace(in *ir.Instr, v ir.Value) {
	if v == nil {
		return
	}
	for u := range in.Uses() {
		if user := u.User(); user.Op() == ir.OpPhi && user.NumOperands() <= maxRevisitedPhi {
			n.phis = append(n.phis, user)
		}
	}
	in.ReplaceAllUses(v)
	n.c.Count("instructions replaced", 1)
	n.changed = true
	if fold.Removable(in) {
		for _, operand := range in.Operands() {
			n.unused = append(n.unused, operand)
		}
		in.Erase()
	}
}

// maxRevisitedPhi is the most entries of a phi that is looked at again each time that one of them changes.
const maxRevisitedPhi = 16
