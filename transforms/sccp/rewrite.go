package sccp

import (
	"github.com/loopopt/loopopt/analysis/constprop"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
)

// A rewriter changes one function by its facts. Several may run at once.
type rewriter struct {
	fn     *ir.Function
	facts  *constprop.Facts
	dom    *domtree.Tree          // or nil
	module *constprop.ModuleFacts // or nil

	// Replacements wait until all facts have been read, since there are none for a new instruction.
	pending []replacement
	unused  []ir.Value

	constants, cheaper, flagged, blocks int
	erased                              bool
	branches                            []passmgr.Site
}

type replacement struct {
	old   *ir.Instr
	build form // nil to erase it
}

func (r *rewriter) rewrite() {
	for _, param := range r.fn.Params() {
		r.putConstant(param, r.facts.Constant(param))
	}
	var forks []*ir.Instr
	anyDead := false
	for b := r.fn.Entry(); b != nil; b = b.Next() {
		if !r.facts.IsLive(b) {
			anyDead = true
			continue
		}
		for in := b.First(); in != nil; in = in.Next() {
			r.rewriteInstr(in)
		}
		if term := b.Terminator(); term.Cond() != nil || term.Op() == ir.OpIndirectBr {
			forks = append(forks, term)
		}
	}
	for _, term := range forks {
		r.pruneEdges(term)
	}
	for _, p := range r.pending {
		r.replace(p)
	}
	if before := r.fn.NumBlocks(); anyDead && (cfgedit.Editor{}).DeleteUnreachable(r.fn) {
		r.blocks = before - r.fn.NumBlocks()
	}
	r.erased = fold.EraseDead(r.unused...)
}

func (r *rewriter) putConstant(v ir.Local, c ir.Constant) {
	if c != nil && v.HasUses() {
		v.ReplaceAllUses(c)
		r.constants++
	}
}

func (r *rewriter) rewriteInstr(in *ir.Instr) {
	if c := r.constantOf(in); c != nil {
		r.putConstant(in, c)
		r.unused = append(r.unused, in)
		if fold.Removable(in) {
			return
		}
	}
	r.putConstantOperands(in)
	if in.Op() == ir.OpStore {
		r.dropIdleStore(in)
	} else if build := r.cheaperForm(in); build != nil {
		r.pending = append(r.pending, replacement{in, build})
	} else if flags := in.Flags() | r.provenFlags(in); flags != in.Flags() {
		in.SetFlags(flags)
		r.flagged++
	}
}

// constantOf also decides the comparisons that ranges cannot: those of pointers, and of two values that were
// compared before.
func (r *rewriter) constantOf(in *ir.Instr) ir.Constant {
	if c := r.facts.Constant(in); c != nil || r.dom == nil || in.Op() != ir.OpICmp || !in.Type().IsBool() {
		return c
	}
	if x, y := in.Operand(0), in.Operand(1); x.Type().IsPointer() || !ir.IsConstant(y) {
		if value, ok := valuefacts.At(in, r.dom).Compare(in.Predicate(), x, y); ok {
			return in.Type().Context().Bool(value)
		}
	}
	return nil
}

// putConstantOperands replaces the operands that a test on the way has shown to be constants.
func (r *rewriter) putConstantOperands(in *ir.Instr) {
	n := in.NumOperands()
	if in.Op().IsCall() {
		n = in.NumArgs()
	}
	for i := range n {
		c, old := r.facts.ConstantAt(in, i), in.Operand(i)
		// A value that is constant everywhere gets its own turn.
		if c != nil && r.facts.Constant(old) == nil && !repeatsEntry(in, i) {
			in.SetOperand(i, c)
			r.unused = append(r.unused, old)
			r.constants++
		}
	}
}

// repeatsEntry reports whether a small phi takes an entry's value from another block too, and so may need no copy.
func repeatsEntry(phi *ir.Instr, i int) bool {
	const fewEntries = 8
	if phi.Op() != ir.OpPhi || phi.NumOperands() > fewEntries {
		return false
	}
	for k, v := range phi.Operands() {
		if k != i && v == phi.Operand(i) {
			return true
		}
	}
	return false
}

// dropIdleStore removes a store to a variable whose loads all become one constant.
func (r *rewriter) dropIdleStore(store *ir.Instr) {
	if v, ok := store.Address().(*ir.Variable); ok && r.module != nil && r.module.Stored(v) != nil {
		r.pending = append(r.pending, replacement{old: store})
	}
}

func (r *rewriter) replace(p replacement) {
	if p.build != nil {
		b := fold.Before(p.old)
		var last *ir.Instr
		b.Made = func(in *ir.Instr) { last = in }
		with := p.build(b)
		if with == ir.Value(last) {
			last.SetName(p.old.Name())
		}
		p.old.ReplaceAllUses(with)
	}
	for _, operand := range p.old.Operands() {
		r.unused = append(r.unused, operand)
	}
	p.old.Erase()
	r.cheaper++
}

// report gives the remarks and statistics, and returns what is preserved.
func (r *rewriter) report(c *passmgr.Context) passmgr.Preserved {
	for _, site := range r.branches {
		c.Passed(site, "EdgesRemoved", "removed the edges of a branch that are never taken")
	}
	if r.constants+r.cheaper > 0 {
		c.Passed(passmgr.In(r.fn), "Propagated", "replaced {Constants} values by constants and simplified {Simplified} operations",
			r.constants, r.cheaper)
	}
	c.Count("values replaced by constants", r.constants)
	c.Count("operations simplified", r.cheaper)
	c.Count("operations given flags", r.flagged)
	c.Count("branches pruned", len(r.branches))
	c.Count("blocks deleted", r.blocks)
	if len(r.branches)+r.blocks > 0 {
		return passmgr.Changed()
	}
	return passmgr.ChangedIf(r.erased || r.constants+r.cheaper+r.flagged > 0, passmgr.CFG)
}
