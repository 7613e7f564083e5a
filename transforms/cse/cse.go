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
	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/domtree"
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
	f     *ir.Function
	dom   *domtree.Tree
	alias *alias.Info

	// The latest of each computation and access. An entry is good where it dominates.
	results  map[computation]*ir.Instr
	contents map[place]content

	writes  []*ir.Instr // what may have written memory on the way here; nil stands for anything
	heights []int       // the length of writes on entering each block on the way here
	between []*ir.Block
	unused  []ir.Value
}

// A computation is what tells the results of instructions apart, but for details that are rarely needed.
type computation struct {
	op        ir.Opcode
	predicate ir.Predicate
	index     uint32
	typ       *ir.Type
	operands  [4]ir.Value
}

// reusableMap is the size up to which a map is cleared and not dropped.
const reusableMap = 64

func emptied[K comparable, V any](m map[K]V) map[K]V {
	if m == nil || len(m) > reusableMap {
		return map[K]V{}
	}
	clear(m)
	return m
}

func (w *walker) run(f *ir.Function, dom *domtree.Tree) {
	w.f, w.dom, w.alias = f, dom, alias.New(f)
	w.results, w.contents, w.unused = emptied(w.results), emptied(w.contents), w.unused[:0]
	w.writes, w.heights = w.writes[:0], w.heights[:0]
	for b, entering := range dom.Walk(f.Entry()) {
		if last := len(w.heights) - 1; !entering {
			w.writes, w.heights = w.writes[:w.heights[last]], w.heights[:last]
			continue
		}
		w.heights = append(w.heights, len(w.writes))
		w.noteDetours(b)
		for in := range b.Instrs() {
			w.visit(in)
		}
	}
	fold.EraseDead(w.unused...)
}

func (w *walker) visit(in *ir.Instr) {
	var v ir.Value
	switch {
	case in.Op() == ir.OpLoad && isSimple(in):
		v = w.load(in)
	case in.Op() == ir.OpStore && isSimple(in):
		w.store(in)
	case isPure(in):
		if v = fold.Simplify(in); v == nil {
			v = w.compute(in)
		}
	case in.MayWriteMemory():
		w.writes = append(w.writes, in)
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

func isPure(in *ir.Instr) bool {
	switch op := in.Op(); op {
	case ir.OpCall:
		return !in.Type().IsVoid() && !in.Type().IsTokenLike() && in.Access() == ir.NoAccess && !in.HasSideEffects() &&
			!in.IsConvergent() && !in.HasFnAttr(ir.AttrStrictFP) && !in.Has(ir.MustTail) &&
			in.NumBundles() == 0 && !in.Func().HasAttr(ir.AttrPresplitCoroutine)
	case ir.OpFNeg, ir.OpGEP, ir.OpICmp, ir.OpFCmp, ir.OpSelect, ir.OpFreeze,
		ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector, ir.OpExtractValue, ir.OpInsertValue:
		return true
	default:
		return op.IsBinary() || op.IsCast()
	}
}

// compute returns an earlier instruction with the same result, or else remembers this one.
func (w *walker) compute(in *ir.Instr) ir.Value {
	key := computation{op: in.Op(), predicate: in.Predicate(), typ: in.Type()}
	if in.NumOperands() > len(key.operands) {
		return nil
	}
	for i, v := range in.Operands() {
		key.operands[i] = v
	}
	if in.Op() == ir.OpGEP {
		key.typ = in.ElemType()
	} else if path := in.Indices(); len(path) > 0 {
		key.index = path[0]
	} else if in.Op().IsCommutative() && rank(key.operands[0]) < rank(key.operands[1]) {
		key.operands[0], key.operands[1] = key.operands[1], key.operands[0]
	}
	earlier := w.results[key]
	if earlier == nil || !w.reaches(earlier, in) || !earlier.SameOperation(in) {
		w.results[key] = in
		return nil
	}
	weaken(earlier, in)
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

func rank(v ir.Value) int {
	if local, ok := v.(ir.Local); ok {
		return local.ID()
	}
	return -1
}

// weaken takes from an instruction the promises that one whose place it takes does not make.
func weaken(kept, replaced *ir.Instr) {
	kept.SetFlags(kept.Flags() & replaced.Flags())
	if kept.HasAttachments() && kept.Metadata("noundef") == nil {
		kept.KeepMetadata(func(kind string) bool {
			makesPoison := kind == "range" || kind == "nonnull" || kind == "align" || kind == "fpmath"
			return !makesPoison || kept.Metadata(kind) == replaced.Metadata(kind)
		})
	}
}
