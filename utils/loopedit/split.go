package loopedit

import (
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/cloning"
	"github.com/loopopt/loopopt/utils/expand"
	"github.com/loopopt/loopopt/utils/fold"
	"github.com/loopopt/loopopt/utils/loopform"
)

// SplitRange has a copy of l make the first trips, and returns the copy. l makes those that are left, if any:
//
//	for (i = 0; i < n; i++) body    =>    for (i = 0; i < min(n, trips); i++) copy; for (; i < n; i++) body
//
// trips is an unsigned integer that is available at the end of the preheader. It may be 0, and is frozen if it
// may be poison. If [Editor.CountsLatch], the copy's latch has one test for both limits, and else one for each.
func (e Editor) SplitRange(l *loopinfo.Loop, trips ir.Value, how Copy) (*loopinfo.Loop, error) {
	if err := CanCopy(l); err != nil {
		return nil, err
	}
	if how.Values == nil {
		how.Values = new(cloning.Map)
	}
	test := l.Preheader()
	at := test.Terminator()
	trips = e.frozen(trips, at)
	limit, sharesTest := trips, e.CountsLatch(l)
	if sharesTest {
		limit = e.tripsWithin(l, trips)
	}
	some := fold.Before(at).Cmp(ir.NE, trips, ir.Zero(trips.Type()))
	added, _ := e.fork(l, []Case{{Copy: how}}, branchOn(some))
	first := added[0]

	// The copy ends in a block that decides whether l has anything left to do.
	rest, id := l.Preheader(), first.ID()
	latch := first.Latch()
	if !sharesTest {
		latch = e.SplitEdge(latch, first.Header())
	}
	done := e.SplitBlock(latch.Terminator(), cfgedit.Suffixed(first.Header(), ".done"))
	done.Terminator().SetMetadata(ir.LoopIDKind, nil)
	done.Terminator().ReplaceSucc(first.Header(), rest)
	first.Header().ReplacePhiPred(done, latch)
	for phi := range l.Header().Phis() {
		entry := phi.OperandUse(phi.IncomingIndex(rest))
		resumed := ir.Before(rest.Terminator()).Phi(phi.Type()).Named(cfgedit.Suffixed(phi, ".resume"))
		resumed.AddIncoming(entry.Value(), test)
		resumed.AddIncoming(how.Values.Value(phi.IncomingFor(l.Latch())), done)
		entry.Set(resumed)
	}
	countTrips(first.Header(), how.Values.Block(rest), latch, done, limit)
	e.Update(latch, done)
	if sharesTest {
		e.sinkTest(done.Terminator())
	}
	first.SetID(id)
	loopform.Canonicalize(e.Dom, first)
	e.rejoin(l)
	return first, nil
}

// CountsLatch reports whether the latch of l is an exit whose count can be computed in the preheader.
func (e Editor) CountsLatch(l *loopinfo.Loop) bool {
	if !l.IsRotated() || l.Preheader() == nil || l.Latch().Terminator().Op() != ir.OpCondBr {
		return false
	}
	count := e.Evolution.ExitCount(l, l.Latch()).Exact
	return count != nil && expand.New(e.Evolution).CanExpand(count, l.Preheader().Terminator())
}

// tripsWithin returns the lesser of trips and the number of trips after which the latch of l leaves. It has no
// particular value where trips is 0.
func (e Editor) tripsWithin(l *loopinfo.Loop, trips ir.Value) ir.Value {
	s, at := e.Evolution, l.Preheader().Terminator()
	b, place := fold.Before(at), s.At(l.Preheader())
	repeats := s.ExitCount(l, l.Latch()).Exact
	width := max(repeats.Width(), trips.Type().Width())
	repeats = s.ZExt(repeats, width)
	t := s.Type(repeats)
	trips = b.Resize(ir.OpZExt, trips, t)
	one := ir.NewInt(t, 1)
	if place.Fits(ir.OpAdd, false, repeats, s.Of(one)) {
		own := expand.New(s).Expand(place.Simplify(s.Add(repeats, s.Of(one))), at)
		if own != nil && valuefacts.At(at, e.Dom).NotPoison(own) {
			return b.MinMax(ir.ULT, trips, own)
		}
	}
	last := e.frozen(expand.New(s).Expand(repeats, at), at)
	return b.Add(b.MinMax(ir.ULT, b.Sub(trips, one), last), one)
}

// countTrips gives a loop a counter, by which its latch leaves to done after limit trips. limit is not 0.
func countTrips(header, preheader, latch, done *ir.Block, limit ir.Value) {
	t := limit.Type()
	trip := ir.Before(header.First()).Phi(t).Named("trip")
	b := replaceTerminator(latch)
	next := b.Add(trip, ir.NewInt(t, 1)).With(ir.NUW).Named("trip.next")
	b.CondBr(b.Cmp(ir.NE, next, limit), header, done)
	trip.AddIncoming(ir.Zero(t), preheader)
	trip.AddIncoming(next, latch)
}

// sinkTest moves the compare that only a branch uses to that branch.
func (e Editor) sinkTest(branch *ir.Instr) {
	if test := ir.AsInstr(branch.Cond(), ir.OpICmp); test != nil && test.HasOneUse() {
		test.MoveBefore(branch)
		e.mendDebugUsers(test)
	}
}
