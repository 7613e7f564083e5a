package irce

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/utils/expand"
	"github.com/loopopt/loopopt/utils/loopedit"
)

// maxChecks bounds the work for one loop.
const maxChecks = 32

// A check is a compare of a counter with an invariant that must pass for the loop to go on.
type check struct {
	compare  *ir.Instr
	passesIf bool
	exit     *ir.Block
	// It passes for as long as all of these hold.
	limits []limit
	// isExact says that the loop is sure to leave in the first trip beyond the limits.
	isExact bool
}

// A limit holds while "counter pred bound" does. The predicate is strict or NE, and both sides are integers.
type limit struct {
	counter, bound *scev.Expr
	pred           ir.Predicate
	isLoose        bool // the check may pass where the limit does not hold
}

// isFatal reports whether failing the check leads to no return.
func (c check) isFatal() bool {
	const reach = 4
	b := c.exit
	for n := 0; b != nil && n < reach; n++ {
		switch term := b.Terminator(); term.Op() {
		case ir.OpUnreachable:
			return true
		case ir.OpInvoke:
			b = term.Succ(0)
		default:
			b = b.SingleSucc()
		}
	}
	return false
}

type finder struct {
	s        *scev.Info
	loop     *loopinfo.Loop
	place    scev.Place // the preheader
	expander *expand.Expander
	checks   []check
}

// findChecks returns the checks of l, and how many compares fewer a trip makes without them.
func findChecks(e loopedit.Editor, l *loopinfo.Loop) (checks []check, saved int) {
	f := finder{s: e.Evolution, loop: l, place: e.Evolution.At(l.Preheader()), expander: expand.New(e.Evolution)}
	countsLatch := e.CountsLatch(l)
	for _, b := range l.BlocksRPO() {
		if b.Terminator().Op() != ir.OpCondBr || !l.IsExiting(b) || b == l.Latch() && countsLatch {
			continue
		}
		staysIf, exit := l.Contains(b.Succ(0)), b.Succ(0)
		if staysIf {
			exit = b.Succ(1)
		}
		inEachTrip := e.Dom.Dominates(b, l.Latch())
		match.EachPart(b.Terminator().Cond(), staysIf, func(part ir.Value, holds bool) {
			if compare := ir.AsInstr(part, ir.OpICmp); compare != nil {
				f.add(check{compare: compare, passesIf: holds, exit: exit, isExact: inEachTrip})
			}
		})
	}
	if !countsLatch {
		return f.checks, len(f.checks) - 1 // the main loop needs a test of its own
	}
	return f.checks, len(f.checks)
}

// add takes a check that is new, if it has limits.
func (f *finder) add(c check) {
	isKnown := slices.ContainsFunc(f.checks, func(other check) bool { return other.compare == c.compare })
	if isKnown || len(f.checks) == maxChecks || f.loop.IsInvariant(c.compare) {
		return
	}
	if f.s.Describes(c.compare.Operand(0).Type()) && f.describe(&c) {
		f.checks = append(f.checks, c)
	}
}

// describe gives a check its limits, and reports whether it has any.
func (f *finder) describe(c *check) bool {
	s, l := f.s, f.loop
	side := func(i int) *scev.Expr { return s.PtrToInt(s.OfIn(c.compare.Operand(i), l)) }
	lim := limit{counter: side(0), bound: side(1), pred: c.compare.Predicate()}
	if !c.passesIf {
		lim.pred = lim.pred.Inverse()
	}
	if lim.counter.IsInvariant(l) {
		lim.counter, lim.bound, lim.pred = lim.bound, lim.counter, lim.pred.Swapped()
	}
	if kind := lim.counter.Kind(); kind == scev.KindZExt || kind == scev.KindSExt {
		unwrapped, ok := f.beforeWrapping(lim.counter)
		if !ok {
			return false
		}
		lim.counter, c.limits, c.isExact = unwrapped.counter, []limit{unwrapped}, false
	}
	if lim.counter.Loop() != l || !lim.bound.IsInvariant(l) || lim.pred == ir.EQ {
		return false
	}
	if match.Strict(lim.pred) != lim.pred {
		f.makeStrict(&lim)
	}
	step, isConst := lim.counter.Step().Const()
	isUnit := isConst && step.Abs().IsOne()
	if lim.pred == ir.NE && !isUnit || !isConst && lim.pred.Unsigned() != ir.ULT {
		return false
	}
	at := l.Preheader().Terminator()
	for _, e := range [...]*scev.Expr{lim.counter.Start(), lim.counter.Step(), lim.bound} {
		if !f.expander.CanExpand(e, at) {
			return false
		}
	}
	// One that fails at first, as under "if (i > 0)", would leave the main loop no trips.
	if f.place.Proves(lim.pred.Inverse(), lim.counter.Start(), lim.bound) {
		return false
	}
	c.limits, c.isExact = append(c.limits, lim), c.isExact && isUnit && !lim.isLoose
	return true
}

// makeStrict turns "i <= n" into "i < n+1". If that wraps, the limit holds in no trip, although the check does.
func (f *finder) makeStrict(lim *limit) {
	op, one := ir.OpAdd, f.s.Const(apint.One(lim.bound.Width()))
	beyond := f.s.Add(lim.bound, one)
	if lim.pred.Unsigned() == ir.UGE {
		op, beyond = ir.OpSub, f.s.Sub(lim.bound, one)
	}
	lim.isLoose = lim.bound.Width() == 1 || !f.place.Fits(op, lim.pred.IsSigned(), lim.bound, one)
	lim.bound, lim.pred = beyond, match.Strict(lim.pred)
}

// beforeWrapping returns a wide counter that equals the extension of a narrow one, with the limit within which it does.
func (f *finder) beforeWrapping(extension *scev.Expr) (limit, bool) {
	s, narrow, width := f.s, extension.Operands()[0], extension.Width()
	if narrow.Loop() != f.loop || width < narrow.Width()+2 {
		return limit{}, false
	}
	step, ok := narrow.Step().Const()
	if !ok {
		return limit{}, false
	}
	start, values := s.ZExt(narrow.Start(), width), apint.FullRange(narrow.Width()).ZExt(width)
	if extension.Kind() == scev.KindSExt {
		start, values = s.SExt(narrow.Start(), width), apint.FullRange(narrow.Width()).SExt(width)
	}
	wide := s.Rec(start, s.Const(step.SExt(width)), f.loop)
	if step.IsNegative() {
		return limit{counter: wide, bound: s.Const(values.SMin().Dec()), pred: ir.SGT}, true
	}
	return limit{counter: wide, bound: s.Const(values.SMax().Inc()), pred: ir.SLT}, true
}
