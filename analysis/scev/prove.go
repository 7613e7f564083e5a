package scev

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// Proves reports whether "a pred b" is certain to hold unless a or b is poison. If l is not
// nil, the claim is made for the inside of l, and the conditions that guard l count.
func (s *Info) Proves(pred ir.Predicate, a, b *Expr, l *loopinfo.Loop) bool {
	claim := relation{pred, s.PtrToInt(a), s.PtrToInt(b)}
	if a.kind == KindConst && b.kind == KindConst {
		return pred.Holds(a.constant, b.constant)
	}
	return s.ranger(s.guardsOf(l)).proves(claim)
}

func (r ranger) proves(claim relation) bool {
	if r.provesAsWritten(claim) {
		return true
	}
	isExtension := func(e *Expr) bool { return e.kind == KindZExt || e.kind == KindSExt }
	if r.guards == nil || !claim.a.contains(isExtension) && !claim.b.contains(isExtension) {
		return false
	}
	simpler := relation{claim.pred, r.simplified(claim.a), r.simplified(claim.b)}
	return simpler != claim && r.provesAsWritten(simpler)
}

func (r ranger) provesAsWritten(claim relation) bool {
	if valuefacts.Satisfying(claim.pred.Inverse(), r.of(claim.b)).Intersect(r.of(claim.a)).IsEmpty() {
		return true
	}
	if r.guards != nil && slices.ContainsFunc(r.guards.relations, func(known relation) bool {
		return known.implies(claim) || known.swapped().implies(claim)
	}) {
		return true
	}
	switch claim.pred {
	case ir.EQ:
		return claim.a.Equal(claim.b)
	case ir.NE:
		if !r.of(r.info.Sub(claim.a, claim.b)).Contains(apint.Zero(claim.a.Width())) {
			return true
		}
		// Only an ordering that is known can tell more, and it has to be about a counter.
		if r.guards == nil || claim.a.kind != KindRec && claim.b.kind != KindRec {
			return false
		}
		return slices.ContainsFunc([]ir.Predicate{ir.ULT, ir.UGT, ir.SLT, ir.SGT}, func(pred ir.Predicate) bool {
			return r.provesOrdering(relation{pred, claim.a, claim.b})
		})
	}
	return r.provesOrdering(claim)
}

func (r ranger) provesOrdering(claim relation) bool {
	goal, p := r.orderingOf(claim), prover{r, maxProofGoals}
	return p.atMost(goal.low, goal.high, maxProofSteps)
}

func (known relation) implies(claim relation) bool {
	isAsStrong := known.pred == claim.pred || claim.pred == ir.NE && isStrict(known.pred)
	return isAsStrong && known.a.Equal(claim.a) && known.b.Equal(claim.b)
}

// Orderings are proved on mathematical integers, where nothing wraps.
const (
	maxProofSteps = 3
	maxProofGoals = 64
	offsetBits    = 40 // constants beyond this stay in the base, so that offsets cannot overflow
)

// linear is the number base+offset, with base read as signed or unsigned. A nil base is zero.
type linear struct {
	base   *Expr
	signed bool
	offset int64
}

// ordering says that low <= high.
type ordering struct{ low, high linear }

func (x linear) plus(offset int64) linear {
	x.offset += offset
	return x
}

func (x linear) sameBase(y linear) bool {
	if x.base == nil || y.base == nil {
		return x.base == y.base
	}
	return x.signed == y.signed && x.base.Equal(y.base)
}

// lead returns a number by which the base of x exceeds that of y at most, if they are the same or are
// recurrences that run side by side.
func (r ranger) lead(x, y linear) (int64, bool) {
	if x.sameBase(y) || x.base == nil || y.base == nil {
		return 0, x.sameBase(y)
	}
	gap, ok := gapBetween(x.base, y.base)
	if !ok || gap.SignificantBits() > offsetBits {
		return 0, false
	}
	// x is y+gap unless that wraps. Wrapping at the top only makes x less; at the bottom it must not happen.
	width := gap.Width()
	least := lower(r.of(y.base), y.signed)
	if y.signed {
		least = least.SExt(width + 2)
	}
	isSigned := x.signed || !r.of(x.base).SMin().IsNegative()
	bottom := smallest(width, isSigned).SExt(width + 2)
	return gap.Int64(), least.ZExt(width+2).Add(gap.SExt(width+2)).SCmp(bottom) >= 0
}

// gapBetween returns a-b for two recurrences of one loop that differ by a constant.
func gapBetween(a, b *Expr) (apint.Int, bool) {
	if a.kind != KindRec || a.Loop() != b.Loop() || !a.Step().Equal(b.Step()) {
		return apint.Int{}, false
	}
	if a.Start().kind == KindRec {
		return gapBetween(a.Start(), b.Start())
	}
	x, restOfA := splitConstant(a.operands[:1])
	y, restOfB := splitConstant(b.operands[:1])
	return x.Sub(y), slices.EqualFunc(restOfA, restOfB, (*Expr).Equal)
}

// splitConstant returns the constant among the summands of one expression, and the others.
func splitConstant(one []*Expr) (apint.Int, []*Expr) {
	if one[0].kind == KindAdd {
		one = one[0].operands
	}
	if one[0].kind == KindConst {
		return one[0].constant, one[1:]
	}
	return apint.Zero(one[0].Width()), one
}

func (r ranger) orderingOf(rel relation) ordering {
	if isGreater(rel.pred) {
		rel = rel.swapped()
	}
	result := ordering{r.linear(rel.a, rel.pred.IsSigned()), r.linear(rel.b, rel.pred.IsSigned())}
	if isStrict(rel.pred) {
		result.low.offset++
	}
	return result
}

func smallValue(v apint.Int, signed bool) (int64, bool) {
	if signed {
		return v.Int64(), v.SignificantBits() <= offsetBits
	}
	return int64(v.Uint64()), v.BitLen() < offsetBits
}

// linear takes extensions and constants that do not wrap off e.
func (r ranger) linear(e *Expr, signed bool) linear {
	nonNegative := !r.of(e).SMin().IsNegative()
	switch e.kind {
	case KindConst:
		if v, ok := smallValue(e.constant, signed); ok {
			return linear{offset: v}
		}
	case KindZExt:
		return r.linear(e.operands[0], false)
	case KindSExt:
		if signed || nonNegative {
			return r.linear(e.operands[0], true)
		}
	case KindAdd:
		if constant, ok := e.operands[0].Const(); ok && constant.SignificantBits() <= offsetBits {
			rest := r.info.without(e, 0)
			if r.addsExactly(e, rest, signed) {
				return r.linear(rest, signed).plus(constant.Int64())
			}
			if nonNegative && r.addsExactly(e, rest, !signed) {
				return r.linear(rest, !signed).plus(constant.Int64())
			}
		}
	}
	return linear{base: e, signed: signed && !nonNegative}
}

// addsExactly reports whether sum is rest plus its first operand, a constant read as signed.
func (r ranger) addsExactly(sum, rest *Expr, signed bool) bool {
	constant := sum.operands[0]
	switch {
	case signed:
		return sum.flags&NSW != 0 && len(sum.operands) == 2 || r.fits(KindAdd, true, constant, rest)
	case constant.constant.IsNegative():
		return r.of(rest).UMin().Cmp(constant.constant.Neg()) >= 0
	}
	return sum.flags&NUW != 0 || r.fits(KindAdd, false, constant, rest)
}

// extreme returns the largest or smallest value of x, if that is a small number.
func (r ranger) extreme(x linear, end func(apint.Range, bool) apint.Int) (int64, bool) {
	if x.base == nil {
		return x.offset, true
	}
	v, ok := smallValue(end(r.of(x.base), x.signed), x.signed)
	return v + x.offset, ok
}

// prover is the search for one proof.
type prover struct {
	ranger
	goalsLeft int
}

// atMost tries to prove x <= y in a number of steps.
func (r *prover) atMost(x, y linear, steps int) bool {
	if x.sameBase(y) {
		return x.offset <= y.offset
	}
	if lead, ok := r.lead(x, y); ok && x.offset+lead <= y.offset {
		return true
	}
	if most, ok := r.extreme(x, upper); ok {
		if least, ok := r.extreme(y, lower); ok && most <= least {
			return true
		}
	}
	if r.goalsLeft--; steps == 0 {
		return false
	}
	if r.guards != nil && x.base != nil {
		for _, known := range r.orderings() {
			lead, ok := r.lead(x, known.low)
			if ok && r.goalsLeft > 0 && r.atMost(known.high.plus(lead+x.offset-known.low.offset), y, steps-1) {
				return true
			}
		}
	}
	for _, above := range r.bounds(x, true) {
		if r.atMost(r.linear(above, x.signed).plus(x.offset), y, steps-1) {
			return true
		}
	}
	for _, below := range r.bounds(y, false) {
		if r.atMost(x, r.linear(below, y.signed).plus(y.offset), steps-1) {
			return true
		}
	}
	return false
}

// bounds returns parts of the base of x that it never exceeds (if above is set) or never falls below.
func (r ranger) bounds(x linear, above bool) []*Expr {
	e := x.base
	switch {
	case e == nil:
	case e.kind == extremeKind(x.signed, !above):
		return e.operands
	case e.kind == KindUDiv && above && !x.signed:
		return e.operands[:1]
	case e.kind == KindRec && r.isMonotonic(e, x.signed, above):
		return e.operands[:1]
	}
	return nil
}

// isMonotonic reports whether a recurrence never rises (if down is set) or never falls.
func (r ranger) isMonotonic(rec *Expr, signed, down bool) bool {
	flag, step := NUSW, r.of(rec.Step())
	if signed {
		flag = NSW
	}
	if down {
		return rec.flags&flag != 0 && !step.SMax().IsPositive()
	}
	return rec.flags&flag != 0 && !step.SMin().IsNegative() || !signed && rec.flags&NUW != 0
}

// NeverWraps reports whether a recurrence moves in one direction and never passes the end of
// the signed or unsigned range while its loop runs.
func (s *Info) NeverWraps(rec *Expr, signed bool) bool {
	if signed {
		return s.recFlags(rec, NSW)&NSW != 0
	}
	return s.recFlags(rec, NUW|NUSW)&(NUW|NUSW) != 0
}
