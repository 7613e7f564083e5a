package scev

import (
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// exitSolver finds the first iteration in which a condition, tested once in each, ends a loop.
// Branching on poison is undefined, so the flags of the formulas in the condition hold until then.
type exitSolver struct {
	*Info
	loop *loopinfo.Loop
	sole bool // no other branch or condition leaves the loop
}

// decides reports whether the loop goes on for as long as the condition lets it.
func (x exitSolver) decides() bool { return x.sole && x.behaviourOf(x.loop).leavesByExits }

// mustFire reports whether the condition is certain to end the loop some time.
func (x exitSolver) mustFire() bool { return x.decides() && x.behaviourOf(x.loop).finite }

func (x exitSolver) guarded() ranger { return x.ranger(x.guardsOf(x.loop)) }

func (x exitSolver) proves(pred ir.Predicate, a, b *Expr) bool { return x.Proves(pred, a, b, x.loop) }

// exactly returns the limit of a known count.
func (x exitSolver) exactly(count *Expr) limit {
	most := count
	if count.kind != KindConst {
		values := x.guarded().of(count)
		if most = x.Const(values.UMax()); values.UMax() == values.UMin() {
			count = most
		}
	}
	return limit{Count: Count{Exact: count, SymbolicMax: count, Max: most}}
}

// capped adds a constant bound to a limit.
func (x exitSolver) capped(l limit, most apint.Int) limit {
	if old, ok := l.Max.Const(); !ok || most.Cmp(old) < 0 {
		l.Max = x.Const(most)
	}
	if most.IsZero() {
		return x.exactly(l.Max)
	}
	if l.SymbolicMax == nil {
		l.SymbolicMax = l.Max
	}
	return l
}

func (x exitSolver) ofBlock(b *ir.Block) limit {
	switch branch := b.Terminator(); branch.Op() {
	case ir.OpCondBr:
		return x.ofCondition(branch.Cond(), x.loop.Contains(branch.Succ(0)), 0)
	case ir.OpSwitch:
		if result := x.ofSwitch(branch); result.Exact != nil || result.never {
			return result
		}
		return x.simulate(branch.Cond(), func(v apint.Int) bool {
			return x.loop.Contains(branch.SuccFor(ir.NewBits(branch.Cond().Type(), v)))
		})
	}
	return limit{}
}

func (x exitSolver) ofSwitch(branch *ir.Instr) limit {
	if !x.loop.Contains(branch.Succ(0)) {
		return limit{}
	}
	var leaving []*Expr
	for i := range branch.NumCases() {
		if label, dest := branch.Case(i); !x.loop.Contains(dest) {
			if leaving = append(leaving, x.Of(label)); len(leaving) > maxExitsInFormula {
				return limit{}
			}
		}
	}
	x.sole = x.sole && len(leaving) == 1
	result := limit{never: true}
	for _, label := range leaving {
		result = x.earlier(result, x.ofRelation(relation{ir.NE, x.OfIn(branch.Cond(), x.loop), label}), KindUMin)
	}
	return result
}

// ofCondition solves a loop that goes on while cond equals stay.
func (x exitSolver) ofCondition(cond ir.Value, stay bool, depth int) limit {
	if constant, ok := ir.IntValue(cond); ok {
		if constant.IsOne() == stay {
			return limit{never: true}
		}
		return x.exactly(x.Const(apint.Zero(1)))
	}
	in, ok := cond.(*ir.Instr)
	if !ok || depth > maxConditionDepth {
		return limit{}
	}
	if inner := match.Not(in); inner != nil {
		return x.ofCondition(inner, !stay, depth+1)
	}
	var result limit
	if parts, ok := asLogic(in); ok {
		result = x.ofLogic(parts, stay, depth)
	} else if r, ok := x.relationOf(in, stay, x.loop); ok {
		if result = x.ofRelation(r); result.Exact == nil && !result.never && in.Has(ir.SameSign) && r.pred.IsUnsigned() {
			result = x.ofRelation(relation{r.pred.Signed(), r.a, r.b})
		}
	}
	if result.Exact != nil || result.never {
		return result
	}
	if simulated := x.simulate(cond, func(v apint.Int) bool { return v.IsOne() == stay }); simulated.Exact != nil {
		return simulated
	}
	if result.Max == nil && in.Op() == ir.OpICmp {
		return x.ofShifting(in, stay)
	}
	return result
}

func (x exitSolver) ofLogic(parts logic, stay bool, depth int) limit {
	x.sole = false
	a, b := x.ofCondition(parts.a, stay, depth+1), x.ofCondition(parts.b, stay, depth+1)
	switch {
	case parts.isAnd == stay && parts.sequential:
		return x.earlier(a, b, KindUMinSeq)
	case parts.isAnd == stay:
		return x.earlier(a, b, KindUMin)
	case a.never || b.never:
		return limit{never: true}
	case a.Exact != nil && b.Exact != nil && a.Exact.Equal(b.Exact) && (!parts.sequential || a.Exact.kind == KindConst):
		return a // both must fail at once
	}
	return limit{}
}

// ofRelation solves a loop that goes on while a relation holds.
func (x exitSolver) ofRelation(r relation) limit {
	if r.a.IsInvariant(x.loop) || r.b.Loop() == x.loop && r.a.Loop() != x.loop {
		r = r.swapped()
	}
	if r.a.IsInvariant(x.loop) {
		return x.ofUnchanging(r)
	}
	r = x.narrowed(r)
	if r.a.Loop() == x.loop && r.a.Start().kind == KindConst && r.a.Step().kind == KindConst && r.b.kind == KindConst {
		staying := valuefacts.Satisfying(r.pred, apint.Single(r.b.constant))
		if n, ok := firstInside(r.a.Start().constant, r.a.Step().constant, staying.Complement()); ok {
			return x.exactly(x.Const(n))
		}
		return limit{never: true}
	}
	var result limit
	switch {
	case r.pred == ir.NE:
		result = x.untilEqual(r.a, r.b)
	case r.pred == ir.EQ:
		result = x.whileEqual(x.Sub(r.a, r.b))
	case r.a.Loop() == x.loop:
		result = x.whileOrdered(r)
	}
	if result.Max == nil && !result.never && r.a.Loop() == x.loop {
		return x.ofUnchanging(r)
	}
	return result
}

// ofUnchanging solves a relation that is provably always or never true.
func (x exitSolver) ofUnchanging(r relation) limit {
	switch {
	case x.proves(r.pred, r.a, r.b):
		return limit{never: true}
	case x.proves(r.pred.Inverse(), r.a, r.b),
		r.a.Loop() == x.loop && r.b.IsInvariant(x.loop) && x.proves(r.pred.Inverse(), r.a.Start(), r.b):
		return x.exactly(x.small(r.a, 0))
	}
	return limit{}
}

// narrowed compares an extended counter in its own width, if the other side fits that.
func (x exitSolver) narrowed(r relation) relation {
	for r.a.kind == KindZExt || r.a.kind == KindSExt {
		inner, signed := r.a.operands[0], r.a.kind == KindSExt
		possible := apint.FullRange(inner.Width()).ZExt(r.a.Width())
		if signed {
			possible = apint.FullRange(inner.Width()).SExt(r.a.Width())
		}
		if !possible.ContainsRange(x.quick().of(r.b)) && !possible.ContainsRange(x.guarded().of(r.b)) {
			break
		}
		if !signed {
			r.pred = r.pred.Unsigned()
		}
		r.a, r.b = inner, x.Trunc(r.b, inner.Width())
	}
	return r
}

// whileEqual solves a loop that goes on while difference is zero.
func (x exitSolver) whileEqual(difference *Expr) limit {
	if difference.Loop() != x.loop || !x.proves(ir.NE, difference.Step(), x.small(difference, 0)) {
		return limit{}
	}
	one := x.small(difference, 1)
	return x.exactly(x.Sub(one, x.MinMax(KindUMin, one, difference.Start())))
}

// untilEqual solves a loop that goes on while a differs from b.
func (x exitSolver) untilEqual(a, b *Expr) limit {
	difference := x.Sub(a, b)
	if difference.Loop() != x.loop {
		return limit{}
	}
	distance, stride := x.neg(difference.Start()), difference.Step()
	steps := x.quick().of(stride)
	if steps.SMax().IsNegative() {
		distance, stride = difference.Start(), x.neg(stride)
	}
	if stride.isOne() {
		return x.exactly(distance)
	}
	// A counter that must not wrap cannot step over the bound, if nothing else would then stop it.
	neverLaps := a.Loop() == x.loop && b.IsInvariant(x.loop) &&
		(a.flags&(NSW|NUSW) != 0 && (steps.SMax().IsNegative() || steps.SMin().IsPositive()) ||
			a.flags&NUW != 0 && steps.SMin().IsPositive())
	if neverLaps && x.decides() {
		return x.exactly(x.UDiv(distance, stride))
	}
	step, ok := stride.Const()
	if !ok {
		return limit{}
	}
	// Solve n*step = distance modulo 2^width, which needs as many factors of two in distance as in step.
	twos := step.TrailingZeros()
	if x.quick().trailingZeros(distance) < twos && x.guarded().trailingZeros(distance) < twos && !x.mustFire() {
		return limit{}
	}
	scaled := x.Mul(distance, x.Const(step.LShr(twos).Inverse()))
	return x.exactly(x.UDiv(scaled, x.Const(apint.OneBit(step.Width(), twos))))
}

// ofShifting bounds a loop whose counter is shifted in each iteration, and that stops once all bits are gone.
func (x exitSolver) ofShifting(cmp *ir.Instr, stay bool) limit {
	bound, ok := ir.IntValue(cmp.Operand(1))
	phi, isInstr := cmp.Operand(0).(*ir.Instr)
	if !ok || !isInstr {
		return limit{}
	}
	if phi.Op() != ir.OpPhi && phi.NumOperands() > 0 {
		phi, isInstr = phi.Operand(0).(*ir.Instr)
	}
	if !isInstr || phi.Op() != ir.OpPhi || phi.Block() != x.loop.Header() {
		return limit{}
	}
	first, next := x.loop.PhiInputs(phi)
	shift, ok := next.(*ir.Instr)
	if !ok || first == nil || !shift.Op().IsBinary() || shift.Operand(0) != ir.Value(phi) ||
		cmp.Operand(0) != ir.Value(phi) && cmp.Operand(0) != next {
		return limit{}
	}
	amount, ok := ir.IntValue(shift.Operand(1))
	if !ok || amount.IsZero() || cmp.Predicate().Holds(apint.Zero(bound.Width()), bound) == stay {
		return limit{}
	}
	width := uint64(bound.Width())
	switch op := shift.Op(); {
	case op == ir.OpShl, op == ir.OpLShr, op == ir.OpAShr && x.isNonNegative(x.Of(first)):
		perTrip := amount.Limited(width)
		return x.capped(limit{}, apint.New(bound.Width(), (width+perTrip-1)/perTrip))
	}
	return limit{}
}
