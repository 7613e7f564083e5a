package indvars

import (
	"math"

	"github.com/loopopt/loopopt/ir"
)

// signedFor gives the predicate on integers that agrees with one on numbers that are not NaN.
var signedFor = map[ir.Predicate]ir.Predicate{
	ir.FloatOEQ: ir.EQ, ir.FloatONE: ir.NE, ir.FloatOLT: ir.SLT, ir.FloatOLE: ir.SLE, ir.FloatOGT: ir.SGT,
	ir.FloatUEQ: ir.EQ, ir.FloatUNE: ir.NE, ir.FloatULT: ir.SLT, ir.FloatULE: ir.SLE, ir.FloatUGT: ir.SGT,
	ir.FloatOGE: ir.SGE, ir.FloatUGE: ir.SGE,
}

// countInIntegers replaces a floating-point counter that runs over whole numbers to a constant bound.
func (x *simplifier) countInIntegers() {
	l := x.loop
	branch := l.Latch().Terminator()
	if branch.Op() != ir.OpCondBr || !l.IsRotated() {
		return
	}
	test := ir.AsInstr(branch.Cond(), ir.OpFCmp)
	if test == nil {
		return
	}
	next := ir.AsInstr(test.Operand(0), ir.OpFAdd)
	if next == nil {
		return
	}
	phi := ir.AsInstr(next.Operand(0), ir.OpPhi)
	if phi == nil || phi.Block() != l.Header() || phi.IncomingFor(l.Latch()) != ir.Value(next) {
		return
	}
	start, startIsWhole := wholeNumber(phi.IncomingFor(l.Preheader()))
	step, stepIsWhole := wholeNumber(next.Operand(1))
	bound, boundIsWhole := wholeNumber(test.Operand(1))
	pred, isOrdering := signedFor[test.Predicate()]
	goesOn := pred
	if branch.Succ(0) != l.Header() {
		goesOn = pred.Inverse()
	}
	if !startIsWhole || !stepIsWhole || !boundIsWhole || !isOrdering || !stopsAt(start, step, bound, goesOn) {
		return
	}

	i32 := phi.Type().Context().Int(32)
	counter := ir.Before(phi).Phi(i32).Named(phi.Name())
	following := ir.Before(next).Add(counter, ir.NewInt(i32, step)).With(ir.NSW).Named(next.Name())
	counter.AddIncoming(ir.NewInt(i32, start), l.Preheader())
	counter.AddIncoming(following, l.Latch())
	test.ReplaceAllUses(ir.Before(test).Cmp(pred, following, ir.NewInt(i32, bound)).Named(test.Name()))
	current := ir.Before(l.Header().InsertionPoint()).Cast(ir.OpSIToFP, counter, phi.Type())
	phi.ReplaceAllUses(current)
	x.c.Passed(l.Site(), "IntegerCounter", "the loop counts in integers instead of floating-point numbers")
	x.did("floating-point counters replaced", test, phi, current)
}

// wholeNumber returns a constant that is a whole number, and so small that sums of two are exact in its type and in i32.
func wholeNumber(v ir.Value) (int64, bool) {
	c, ok := v.(*ir.Const)
	if !ok || v.Type().Kind() != ir.TypeFloat && v.Type().Kind() != ir.TypeDouble {
		return 0, false
	}
	limit := float64(1 << 29)
	if v.Type().Kind() == ir.TypeFloat {
		limit = 1 << 23
	}
	number, ok := c.Float()
	isNegativeZero := number == 0 && math.Signbit(number)
	return int64(number), ok && number == math.Trunc(number) && math.Abs(number) <= limit && !isNegativeZero
}

// stopsAt reports whether a counter that goes on while "next goesOn bound" holds stops at the bound or just past it.
func stopsAt(start, step, bound int64, goesOn ir.Predicate) bool {
	switch goesOn {
	case ir.SLT, ir.SLE:
		return step > 0
	case ir.SGT, ir.SGE:
		return step < 0
	case ir.NE:
		return step != 0 && (bound-start)%step == 0 && (bound-start)/step > 0
	}
	return false
}
