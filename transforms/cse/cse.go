// Package cse replaces an instruction by an earlier one that gives the same result, and a load by the value
// that its address is known to hold:
//
//	%a = add i32 %x, 1                 %a = add i32 %x, 1
//	store i32 %a, ptr %p         =>    store i32 %a, ptr %p
//	%b = load i32, ptr %p              ret i32 0
//	%c = add i32 %x, 1
//	%d = sub i32 %b, %c
//	ret i32 %d
//
// It makes one walk of the dominator tree.
package cse

import (
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/memory"
	"github.com/loopopt/loopopt/analysis/valuenum"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/fold"
)

// Pass is early-cse.
var Pass = passmgr.FunctionPass{
	Name:  "early-cse",
	Doc:   "reuse earlier results, loads and stored values",
	Setup: setup,
}

func setup(s *passmgr.Setup) passmgr.FunctionFunc {
	s.Params.Bool("memssa", false, "accepted for LLVM's pipelines; alias analysis is always used")
	return func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		w := passmgr.Scratch[walker](c)
		before := f.NumInstrs()
		w.run(f, domtree.Analysis.Get(c, f))
		c.Count("instructions erased", before-f.NumInstrs())
		return passmgr.ChangedIf(f.NumInstrs() != before, passmgr.CFG), nil
	}
}

type walker struct {
	f   *ir.Function
	dom *domtree.Tree

	// The latest of each computation and access. An entry is good where it dominates.
	results  valuenum.Table
	accesses map[place]*ir.Instr

	memory memory.Walker
	unused []ir.Value
}

// reusableMap is the size up to which a map is cleared and not dropped.
const reusableMap = 64

func (w *walker) run(f *ir.Function, dom *domtree.Tree) {
	w.f, w.dom, w.unused = f, dom, w.unused[:0]
	w.results.Reset()
	w.memory.Reset(f)
	if w.accesses == nil || len(w.accesses) > reusableMap {
		w.accesses = map[place]*ir.Instr{}
	}
	clear(w.accesses)
	for b := range dom.Preorder(f.Entry()) {
		for in := range b.Instrs() {
			w.visit(in)
		}
	}
	fold.EraseDead(w.unused...)
}

func (w *walker) visit(in *ir.Instr) {
	var v ir.Value
	switch {
	case in.Op() == ir.OpLoad && in.IsPlainAccess():
		v = w.load(in)
	case in.Op() == ir.OpStore && in.IsPlainAccess():
		w.store(in)
	case in.IsPure():
		if v = fold.Simplify(in); v == nil {
			v = w.compute(in)
		}
	}
	if v != nil {
		in.ReplaceAllUses(v)
		w.erase(in)
	}
}

func (w *walker) erase(in *ir.Instr) {
	for _, operand := range in.Operands() {
		w.unused = append(w.unused, operand)
	}
	in.Erase()
}

// compute returns an earlier instruction with the same result, or else remembers this one.
func (w *walker) compute(in *ir.Instr) ir.Value {
	earlier := w.results.Twin(in, func(twin *ir.Instr) bool { return w.reaches(twin, in) })
	if earlier == nil {
		return nil
	}
	earlier.WeakenTo(in)
	return earlier
}

// reaches reports whether an earlier result is available, and worth keeping, at an instruction. Holding the
// outcome of a compare from one block to another costs more than comparing again.
func (w *walker) reaches(earlier, in *ir.Instr) bool {
	if in.Op() == ir.OpICmp || in.Op() == ir.OpFCmp {
		return earlier.Block() == in.Block()
	}
	return w.dom.Dominates(earlier.Block(), in.Block())
}
