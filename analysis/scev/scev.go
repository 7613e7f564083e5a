// Package scev describes how integers and pointers evolve in loops, and how often loops run.
//
// [Info.Of] turns a value into an [Expr]: a formula of constants, opaque values and affine
// recurrences, exact under wrap-around at any width. The recurrence {S,+,T}<L> is S + i*T in
// iteration i of loop L. A formula is right whenever the value is not poison.
//
// [Info.BackedgeCount] and [Info.ExitCount] say how often a loop repeats, in a program without
// undefined behaviour. [Info.At] proves comparisons in a block. Package expand turns formulas back into
// instructions.
//
// Everything is worked out on demand, by walks of bounded depth, so a question about one loop
// costs the same in a function of any size. After changing the IR, call [Info.ForgetLoop] or
// [Info.Forget].
package scev

import (
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// Bounds on the work for one question. Beyond them, answers are less precise.
const (
	maxDepth         = 128 // instructions followed from a value to its operands
	maxExprSize      = 96  // nodes in the formula of a value
	maxNestedCounts  = 4   // loops whose counts are being worked out at once
	maxCountedBlocks = 256 // in a loop that is counted only to bound a recurrence
	maxGuardBlocks   = 32  // dominators searched for conditions
	maxGuards        = 24  // conditions kept
	maxSimulated     = 100 // iterations run to find an exit that no formula describes
)

// Analysis provides the [Info] of a function, as "scalar-evolution".
var Analysis = &passmgr.FunctionAnalysis[*Info]{
	Name: "scalar-evolution",
	Doc:  "recurrences and trip counts",
	Run: func(c *passmgr.Context, f *ir.Function) *Info {
		return New(domtree.Analysis.Get(c, f), loopinfo.Analysis.Get(c, f))
	},
	Print:   printInfo,
	Verify:  func(_ *ir.Function, cached *Info) error { return cached.verify() },
	Release: (*Info).release,
}

// Info answers questions about one function and remembers the answers. It is not safe for
// concurrent use.
type Info struct {
	fn     *ir.Function
	layout *ir.DataLayout
	dom    *domtree.Tree
	loops  *loopinfo.Info

	memory
	storage

	provisional  []ir.Value // cached while a phi was open, so perhaps in terms of it
	openPhis     int
	depth        int
	nestedCounts int

	slab      []Expr
	newest    *Expr
	constants [32]*Expr // recent ones, to share
}

// New returns the analysis of the function that dom and loops describe, in constant time.
func New(dom *domtree.Tree, loops *loopinfo.Info) *Info {
	f := dom.Func()
	s := spareInfos.Get().(*Info)
	s.fn, s.layout, s.dom, s.loops = f, f.Module().DataLayout(), dom, loops
	return s
}

// Dominators returns the tree that the analysis reads.
func (s *Info) Dominators() *domtree.Tree { return s.dom }

// Loops returns the loops that the analysis reads.
func (s *Info) Loops() *loopinfo.Info { return s.loops }

// Describes reports whether values of a type have formulas: integers, and pointers
// that are no more than an address.
func (s *Info) Describes(t *ir.Type) bool {
	return t.IsInt() || t.IsPointer() && s.layout.PointerWidth(t.AddrSpace()) == s.layout.IndexWidth(t.AddrSpace())
}

func (s *Info) widthOf(t *ir.Type) int {
	if t.IsPointer() {
		return s.layout.IndexWidth(t.AddrSpace())
	}
	return t.Width()
}
