package loopidiom

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/induction"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/target"
	"github.com/loopopt/loopopt/utils/expand"
	"github.com/loopopt/loopopt/utils/fold"
)

// A bitScan is a loop that goes on until the bits of a word are used up:
//
//	while (x) x >>= 1;        while (x) x &= x - 1;        while (x >> i) i++;
//
// One instruction tells how often it repeats. With that count, its other counters have final values.
type bitScan struct {
	branch    *ir.Instr
	test      induction.ExitTest
	intrinsic string
	// repeats computes the count ahead of the loop.
	repeats func(b *fold.Builder) ir.Value
}

// counterOf gives the intrinsic that counts the bits which a shift need not move out.
var counterOf = map[ir.Opcode]string{
	ir.OpLShr: ir.IntrinsicCtlz, ir.OpAShr: ir.IntrinsicCtlz, ir.OpShl: ir.IntrinsicCttz,
}

func (r *recognizer) findBitScan() (bitScan, bool) {
	const maxUops = 4
	for _, b := range [...]*ir.Block{r.loop.Latch(), r.loop.Header()} {
		test, ok := induction.ExitTestOf(r.loop, b)
		if !ok || test.While != ir.NE || !ir.IsZero(test.Limit) || !test.Varying.Type().IsInt() {
			continue
		}
		scan := bitScan{branch: b.Terminator(), test: test}
		if !r.shiftsByCounter(&scan) && !r.consumesWord(&scan) {
			continue
		}
		t := test.Varying.Type()
		return scan, t.Width() <= 64 && target.Of(r.loop.Func()).IntrinsicCost(scan.intrinsic, t, 1).Uops <= maxUops
	}
	return bitScan{}, false
}

// shiftsByCounter matches x >> i. A negative x needs no care: the loop would branch on a shift beyond the width.
func (r *recognizer) shiftsByCounter(scan *bitScan) bool {
	shift := scan.test.Varying.(*ir.Instr)
	scan.intrinsic = counterOf[shift.Op()]
	if scan.intrinsic == "" || !r.loop.IsInvariant(shift.Operand(0)) {
		return false
	}
	amount := r.s.RecurrenceOf(shift.Operand(1), r.loop)
	if amount == nil {
		return false
	}
	expander, at := expand.New(r.s), r.loop.Preheader().Terminator()
	if step, ok := amount.Step().Const(); !ok || !step.IsOne() || !expander.CanExpand(amount.Start(), at) {
		return false
	}
	scan.repeats = func(b *fold.Builder) ir.Value {
		bits := bitsToShiftOut(b, scan.intrinsic, shift.Operand(0))
		return b.Intrinsic(ir.IntrinsicUSubSat, bits, expander.Expand(amount.Start(), at))
	}
	return true
}

// consumesWord matches a phi that loses a bit in each trip, and serves for nothing but the test.
func (r *recognizer) consumesWord(scan *bitScan) bool {
	for _, v := range induction.All(r.loop) {
		next, ok := v.Next.(*ir.Instr)
		if !ok || scan.test.Varying != ir.Value(v.Phi) && scan.test.Varying != v.Next {
			continue
		}
		web := []*ir.Instr{v.Phi, next, scan.test.Compare}
		less := decrementIn(next, v.Phi)
		switch {
		case less != nil:
			scan.intrinsic, web = ir.IntrinsicCtpop, append(web, less)
		case counterOf[next.Op()] == "" || next.Operand(0) != ir.Value(v.Phi) || !match.IsOne(next.Operand(1)):
			return false
		case next.Op() == ir.OpAShr && valuefacts.At(v.Phi, r.s.Dominators()).Range(v.Start).SMin().IsNegative():
			return false
		default:
			scan.intrinsic = counterOf[next.Op()]
		}
		scan.repeats = func(b *fold.Builder) ir.Value {
			var trips ir.Value
			if less != nil {
				trips = b.Intrinsic(scan.intrinsic, v.Start)
			} else {
				trips = bitsToShiftOut(b, scan.intrinsic, v.Start)
			}
			if scan.test.Varying == v.Next {
				return b.Intrinsic(ir.IntrinsicUSubSat, trips, ir.NewInt(trips.Type(), 1))
			}
			return trips
		}
		return onlyUsedAmong(web, scan.branch)
	}
	return false
}

// decrementIn returns x - 1 if v is x & (x - 1), and else nil.
func decrementIn(v, x ir.Value) *ir.Instr {
	less := ir.AsInstr(match.Other(v, ir.OpAnd, x), ir.OpAdd)
	if less == nil || less.Operand(0) != x || !match.IsAllOnes(less.Operand(1)) {
		return nil
	}
	return less
}

func onlyUsedAmong(web []*ir.Instr, branch *ir.Instr) bool {
	for _, in := range web {
		for use := range in.Uses() {
			if use.User() != branch && !slices.Contains(web, use.User()) {
				return false
			}
		}
	}
	return true
}

// bitsToShiftOut returns the width of x less its zeros at the end that the intrinsic counts from.
func bitsToShiftOut(b *fold.Builder, intrinsic string, x ir.Value) ir.Value {
	zeros := b.Intrinsic(intrinsic, x, x.Type().Context().Bool(false))
	return b.Binary(ir.OpSub, ir.NUW, ir.NewInt(x.Type(), int64(x.Type().Width())), zeros)
}

// countAhead makes the loop of a scan end by a counter.
func (r *recognizer) countAhead(scan bitScan) {
	l := r.loop
	repeats := scan.repeats(fold.Before(l.Preheader().Terminator()))
	t := repeats.Type()
	trip := ir.Before(l.Header().First()).Phi(t).Named("trip")
	trip.AddIncoming(ir.Zero(t), l.Preheader())
	trip.AddIncoming(ir.Before(l.Latch().Terminator()).Add(trip, ir.NewInt(t, 1)).Named("trip.next"), l.Latch())
	pred := ir.EQ
	if l.Contains(scan.branch.Succ(0)) {
		pred = ir.NE
	}
	scan.branch.SetOperand(0, ir.Before(scan.branch).Cmp(pred, trip, repeats))
	fold.EraseDead(scan.test.Compare)
}
