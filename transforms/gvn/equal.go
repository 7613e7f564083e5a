package gvn

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

// equalities holds what the branches and assumptions on the way to a block show to be equal.
type equalities struct {
	standIn []ir.Value // by value ID: a constant or an older value that is equal here
	learnt  []int      // the IDs that have one
	heights []int      // the length of learnt on entering each block on the way here
}

func (e *equalities) reset(f *ir.Function) {
	e.standIn = append(e.standIn[:0], make([]ir.Value, f.ValueIDLimit())...)
	e.learnt, e.heights = e.learnt[:0], e.heights[:0]
}

// enter learns what the only edge to b shows.
func (e *equalities) enter(b *ir.Block) {
	e.heights = append(e.heights, len(e.learnt))
	if !b.HasOneUse() {
		return
	}
	edge := b.FirstUse()
	switch term := edge.User(); {
	case term.Op() == ir.OpCondBr:
		e.learn(term.Cond(), term.Succ(0) == b)
	case term.Op() == ir.OpSwitch && term.Succ(0) != b:
		e.equate(term.Cond(), term.Operand(edge.Index()-1))
	}
}

func (e *equalities) leave() {
	height := e.heights[len(e.heights)-1]
	for _, id := range e.learnt[height:] {
		e.standIn[id] = nil
	}
	e.learnt, e.heights = e.learnt[:height], e.heights[:len(e.heights)-1]
}

// learn notes that a condition has a value, and what follows from that.
func (e *equalities) learn(cond ir.Value, holds bool) {
	match.EachPart(cond, holds, func(part ir.Value, holds bool) {
		e.equate(part, part.Type().Context().Bool(holds))
		if in, ok := part.(*ir.Instr); ok && makesInterchangeable(in, holds) {
			e.equate(in.Operand(0), in.Operand(1))
		}
	})
}

// makesInterchangeable reports whether the outcome of a compare lets one operand stand for the other. Equal
// pointers may differ in what they can access, and equal numbers in the sign of their zero.
func makesInterchangeable(cmp *ir.Instr, holds bool) bool {
	if cmp.Op() != ir.OpICmp && cmp.Op() != ir.OpFCmp {
		return false
	}
	p, y := cmp.Predicate(), cmp.Operand(1)
	if !holds {
		p = p.Inverse()
	}
	if t := y.Type(); p == ir.EQ {
		return t.IsInt() || ir.IsZero(y) && !valuefacts.NullIsValid(cmp.Func(), t)
	}
	c, ok := y.(*ir.Const)
	if !ok || p != ir.FloatOEQ {
		return false
	}
	const leastNormal = 0x1p-126 // a smaller number may be taken for zero
	number, ok := c.Float()
	return ok && max(number, -number) >= leastNormal
}

// equate makes the older of two equal values stand for the other.
func (e *equalities) equate(x, y ir.Value) {
	x, y = e.lookUp(x), e.lookUp(y)
	if ir.ValueID(x) < ir.ValueID(y) {
		x, y = y, x
	}
	if id := ir.ValueID(x); id >= 0 && id < len(e.standIn) && x != y && !ir.IsUndefined(y) && !mentionsGlobal(y) {
		e.standIn[id], e.learnt = y, append(e.learnt, id)
	}
}

// mentionsGlobal reports whether v is a constant that the linker computes, and so no simpler than a register.
func mentionsGlobal(v ir.Value) bool {
	c, ok := v.(*ir.Const)
	return ok && c.MentionsGlobal()
}

func (e *equalities) lookUp(v ir.Value) ir.Value {
	if id := ir.ValueID(v); id >= 0 && id < len(e.standIn) && e.standIn[id] != nil {
		return e.standIn[id]
	}
	return v
}

// rewriteOperands replaces the operands that have a stand-in, and adds the old ones to a list.
func (e *equalities) rewriteOperands(in *ir.Instr, old *[]ir.Value) (changed bool) {
	if len(e.learnt) == 0 {
		return false
	}
	for i, v := range in.Operands() {
		if with := e.lookUp(v); with != v && !in.HasTrait(ir.Lifetime) {
			in.SetOperand(i, with)
			*old, changed = append(*old, v), true
		}
	}
	return changed
}

// rewriteEdges does the same for the entries that phis have for b, where the branch's own condition is known too.
func (e *equalities) rewriteEdges(b *ir.Block) (changed bool) {
	term := b.Terminator()
	if term.Op() != ir.OpBr && (term.Op() != ir.OpCondBr || term.Succ(0) == term.Succ(1)) {
		return false
	}
	for edge := range term.NumSuccs() {
		for phi := range term.Succ(edge).Phis() {
			i := phi.IncomingIndex(b)
			v := e.lookUp(phi.Operand(i))
			if v == term.Cond() {
				v = v.Type().Context().Bool(edge == 0)
			}
			if v != phi.Operand(i) {
				phi.SetOperand(i, v)
				changed = true
			}
		}
	}
	return changed
}
