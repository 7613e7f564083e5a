package licm

import (
	"path"
	"slices"

	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/fold"
)

// regroup rewrites an expression so that its invariant parts combine in the preheader.
func (m *mover) regroup(in *ir.Instr) {
	site, op, done := passmgr.At(in), in.Op(), false
	switch op {
	case ir.OpGEP:
		done = m.regroupAddress(in)
	case ir.OpICmp:
		done = m.regroupComparison(in)
	case ir.OpFDiv:
		done = m.multiplyByReciprocal(in)
	case ir.OpAnd, ir.OpOr, ir.OpSelect:
		done = m.combineBounds(in) || m.regroupOperands(in)
	case ir.OpAdd, ir.OpMul, ir.OpXor, ir.OpFAdd, ir.OpFMul:
		done = m.regroupOperands(in)
	}
	if done {
		m.Passed(site, "Regrouped", "hoisting the invariant part of {Inst}", op)
		m.Count("expressions regrouped", 1)
		m.changed = true
	}
}

// ahead returns a builder for the preheader.
func (m *mover) ahead() *ir.Builder {
	b := ir.Before(m.entry)
	b.Loc = nil
	return b
}

// simplified returns a new instruction, or what it folds to.
func simplified(in *ir.Instr) ir.Value {
	if v := fold.Simplify(in); v != nil {
		in.Erase()
		return v
	}
	return in
}

// split returns the two operands of an instruction if exactly one of them is invariant, and else nil.
func (m *mover) split(in *ir.Instr) (varying, fixed ir.Value) {
	x, y := in.Operand(0), in.Operand(1)
	switch first := m.loop.IsInvariant(x); {
	case first == m.loop.IsInvariant(y):
		return nil, nil
	case first:
		return y, x
	}
	return x, y
}

// feeder returns v if it is an instruction of the loop with the opcode and one use.
func (m *mover) feeder(v ir.Value, op ir.Opcode) *ir.Instr {
	if in := ir.AsInstr(v, op); in != nil && in.HasOneUse() && !m.loop.IsInvariant(in) {
		return in
	}
	return nil
}

// regroupOperands turns (x op a) op b into x op (a op b).
func (m *mover) regroupOperands(outer *ir.Instr) bool {
	op := outer.Op()
	if op == ir.OpSelect {
		return false
	}
	v, b := m.split(outer)
	inner := m.feeder(v, op)
	if inner == nil {
		return false
	}
	x, a := m.split(inner)
	flags := outer.Flags() & inner.Flags()
	const mayReorder = ir.Reassoc | ir.NoSignedZeros
	if x == nil || (op == ir.OpFAdd || op == ir.OpFMul) && flags&mayReorder != mayReorder {
		return false
	}
	switch {
	case op == ir.OpAdd && flags == ir.NSW && isExtended(outer):
		return false // without its flag, the sum could not be widened as an index
	case op == ir.OpMul, op == ir.OpAdd && flags&ir.NUW == 0:
		flags = 0 // a op b may overflow where the whole did not
	case op == ir.OpFAdd, op == ir.OpFMul:
		flags &^= ir.PoisonFlags
	}
	outer.SetOperand(0, x)
	outer.SetOperand(1, simplified(m.ahead().Binary(op, a, b).With(flags).Named("invariant.op")))
	outer.SetFlags(flags)
	fold.Erase(inner)
	return true
}

func isExtended(in *ir.Instr) bool {
	return in.HasOneUse() && (in.FirstUse().User().Op() == ir.OpSExt || in.FirstUse().User().Op() == ir.OpZExt)
}

// regroupAddress turns (base + varying) + fixed into (base + fixed) + varying. Constant offsets stay, as
// they cost nothing in an access.
func (m *mover) regroupAddress(outer *ir.Instr) bool {
	inner := m.feeder(outer.Operand(0), ir.OpGEP)
	if inner == nil || !outer.Type().IsPointer() || !m.loop.IsInvariant(inner.Operand(0)) {
		return false
	}
	fixed, varying := indicesOf(outer), indicesOf(inner)
	isLocal := func(v ir.Value) bool { _, ok := v.(ir.Local); return ok }
	varies := func(v ir.Value) bool { return !m.loop.IsInvariant(v) }
	if slices.ContainsFunc(fixed, varies) || !slices.ContainsFunc(fixed, isLocal) || !slices.ContainsFunc(varying, varies) {
		return false
	}
	// The new middle address lies between the base and the end only if no offset is negative.
	flags, facts := outer.Flags()&inner.Flags(), valuefacts.At(outer, m.Dom)
	mayBeNegative := func(v ir.Value) bool { return facts.Range(v).SMin().IsNegative() }
	if flags&ir.NUW == 0 && (slices.ContainsFunc(fixed, mayBeNegative) || slices.ContainsFunc(varying, mayBeNegative)) {
		flags = 0
	}
	base := m.ahead().GEP(outer.ElemType(), inner.Operand(0), fixed...).With(flags).Named("invariant.gep")
	outer.ReplaceWith(ir.Before(outer).GEP(inner.ElemType(), base, varying...).With(flags).Named(outer.Name()))
	fold.Erase(inner)
	return true
}

func indicesOf(gep *ir.Instr) []ir.Value {
	indices := make([]ir.Value, gep.NumOperands()-1)
	for i := range indices {
		indices[i] = gep.Operand(i + 1)
	}
	return indices
}

// bounded reads an ordered comparison of integers as "x p bound" with an invariant bound; x is nil if it is none.
func (m *mover) bounded(cmp *ir.Instr) (x ir.Value, p ir.Predicate, bound ir.Value) {
	if cmp == nil || cmp.Predicate().IsEquality() || !cmp.Operand(0).Type().IsInt() {
		return nil, 0, nil
	}
	if x, bound = m.split(cmp); x == cmp.Operand(0) {
		return x, cmp.Predicate(), bound
	}
	return x, cmp.Predicate().Swapped(), bound
}

// regroupComparison turns x + a < b into x < b - a, and likewise for x - a and a - x, where nothing overflows.
func (m *mover) regroupComparison(cmp *ir.Instr) bool {
	v, p, b := m.bounded(cmp)
	sum := m.feeder(v, ir.OpAdd)
	if sum == nil {
		sum = m.feeder(v, ir.OpSub)
	}
	noWrap := ir.NUW
	if p.IsSigned() {
		noWrap = ir.NSW
	}
	if sum == nil || !sum.Has(noWrap) {
		return false
	}
	x, a := m.split(sum)
	op, left, right := ir.OpSub, b, a
	switch {
	case x == nil:
		return false
	case sum.Op() == ir.OpAdd:
	case x == sum.Operand(0):
		op = ir.OpAdd
	default:
		left, right, p = a, b, p.Swapped()
	}
	facts := valuefacts.At(m.entry, m.Dom)
	if valuefacts.NoWrapFlags(op, facts.Range(left), facts.Range(right))&noWrap == 0 {
		return false
	}
	cmp.SetOperand(0, x)
	cmp.SetOperand(1, simplified(m.ahead().Binary(op, left, right).With(noWrap).Named("invariant.op")))
	cmp.SetPredicate(p)
	cmp.SetFlags(0)
	fold.Erase(sum)
	return true
}

// combineBounds turns x < a && x < b into x < min(a, b), and likewise for || and other orderings.
func (m *mover) combineBounds(in *ir.Instr) bool {
	op, left, right := match.Logical(in)
	first, second := m.feeder(left, ir.OpICmp), m.feeder(right, ir.OpICmp)
	x, p, a := m.bounded(first)
	y, q, b := m.bounded(second)
	if x == nil || x != y || p != q {
		return false
	}
	picks := p // the tighter bound where both must hold, and else the looser
	if op == ir.OpOr {
		picks = p.Swapped()
	}
	if in.Op() == ir.OpSelect { // which hid a poison b whenever the first comparison decided
		b = simplified(m.ahead().Freeze(b))
	}
	name := match.MinMaxName(picks)
	bound := simplified(m.ahead().Call(m.Module().DeclareIntrinsic(name, x.Type()), a, b).Named("invariant" + path.Ext(name)))
	in.ReplaceWith(ir.Before(in).Cmp(p, x, bound).Named(in.Name()))
	fold.Erase(first)
	fold.Erase(second)
	return true
}

// multiplyByReciprocal turns x / a into x * (1 / a) where the flags allow that.
func (m *mover) multiplyByReciprocal(div *ir.Instr) bool {
	t, divisor := div.Type(), div.Operand(1)
	if kind := t.Scalar().Kind(); !div.Has(ir.AllowReciprocal) || !m.loop.IsInvariant(divisor) || kind != ir.TypeFloat && kind != ir.TypeDouble {
		return false
	}
	reciprocal := simplified(m.ahead().Binary(ir.OpFDiv, ir.NewFloat(t, 1), divisor).With(div.Flags() &^ ir.PoisonFlags))
	div.ReplaceWith(ir.Before(div).Binary(ir.OpFMul, div.Operand(0), reciprocal).With(div.Flags()).Named(div.Name()))
	return true
}
