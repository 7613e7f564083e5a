package unroll

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/expand"
)

// latchCount is the number of trips after which the latch leaves the loop, ready to be computed ahead of it.
type latchCount struct {
	*body
	branch   *ir.Instr
	exit     *ir.Block
	trips    *scev.Expr // zero stands for 2^width
	expander *expand.Expander
}

func (b *body) latchCount() (latchCount, error) {
	c := latchCount{body: b}
	if c.branch, _, c.exit = b.exitBranch(b.latch); c.branch == nil {
		return c, errors.New("its latch does not test for the end of the loop; loop-rotate may help")
	}
	backedges := b.evolution.ExitCount(b.loop, b.latch).Exact
	if backedges == nil {
		return c, errors.New("its trip count is not known on entry")
	}
	c.trips, c.expander = b.evolution.Add(backedges, b.evolution.Const(apint.One(backedges.Width()))), expand.New(b.evolution)
	if cmp := ir.AsInstr(c.branch.Cond(), ir.OpICmp); cmp != nil {
		c.expander.Offer(cmp.Operand(0))
		c.expander.Offer(cmp.Operand(1))
	}
	if !c.expander.CanExpand(c.trips, b.preheader.Terminator()) {
		return c, errors.New("its trip count cannot be computed ahead of it")
	}
	return c, nil
}

// holds reports whether a factor fits the type of the count.
func (c latchCount) holds(count int) bool { return bits.Len(uint(count)) <= c.trips.Width() }

func (c latchCount) cost() int { return c.expander.Cost(c.trips, c.preheader.Terminator()) }

// emit computes the number of trips in the preheader.
func (c latchCount) emit() ir.Value {
	at := c.preheader.Terminator()
	trips := c.expander.Expand(c.trips, at)
	// Branching on a poison count is no worse than what the latch does, provided that it is reached.
	if _, isConst := ir.IntValue(trips); !isConst && !c.alwaysReachesLatch() {
		return ir.Before(at).Freeze(trips)
	}
	return trips
}

func (b *body) alwaysReachesLatch() bool {
	return b.loop.IsInnermost() && len(b.loop.ExitingBlocks()) == 1 && !b.loop.HasIrreducibleCycle() &&
		!b.contains(func(in *ir.Instr) bool { return in.MayThrow() || !in.WillReturn() })
}

func (b *body) isConvergent() bool {
	return b.contains((*ir.Instr).IsConvergent)
}

// split is a loop that is being divided into an unrolled part and a remainder.
type split struct {
	*editor
	exit      *ir.Block // of the latch
	remainder *ir.Block // the header of that loop, if there is one
	count     int
	trips     ir.Value
	extra     ir.Value // trips modulo count
	tooFew    ir.Value // whether trips is less than count
	weights   profile
	inherited heritage
}

func (b *body) unrollAtRuntime(options Options) (Result, error) {
	count := options.Count
	latchCount, err := b.latchCount()
	switch {
	case err != nil:
		return Result{}, err
	case b.isConvergent():
		return Result{}, errors.New("a convergent call cannot be divided between a loop and its remainder")
	case !latchCount.holds(count):
		return Result{}, fmt.Errorf("its %d-bit trip count is too narrow for a factor of %d", latchCount.trips.Width(), count)
	}
	if err := b.checkGrowth(count + 1); err != nil {
		return Result{}, err
	}
	s := split{exit: latchCount.exit, count: count, weights: b.profile(), inherited: b.heritage()}
	s.trips = latchCount.emit()
	s.editor = b.startEditing()
	s.countExtraTrips()
	var latch *ir.Instr
	if options.Remainder == Prolog {
		latch = s.withProlog()
	} else {
		latch = s.withEpilog()
	}
	if latch != nil {
		latch.SetMetadata(ir.LoopIDKind, s.inherited.dividedID(count))
		s.weights.apply(latch, b.header, s.weights.trips/count)
	}
	result := s.finish(Result{Count: count, Runtime: true})
	for _, l := range result.NewLoops {
		if l.Header() == s.remainder {
			result.Remainder = l
		}
	}
	if options.UnrollRemainder && result.Remainder != nil {
		result = b.flattenRemainder(result)
	}
	return result, nil
}

// flattenRemainder replaces the remainder loop with copies. If a limit forbids that, the loop stays.
func (b *body) flattenRemainder(result Result) Result {
	remainder, err := newBody(b.evolution, result.Remainder)
	if err != nil {
		return result
	}
	inner, err := remainder.unrollCompletely(result.Count - 1)
	if err == nil {
		result.Remainder, result.NewLoops = nil, living(append(result.NewLoops, inner.NewLoops...))
	}
	return result
}

func (s *split) constant(v int) ir.Value { return ir.NewInt(s.trips.Type(), int64(v)) }

func (s *split) countExtraTrips() {
	at := ir.Before(s.preheader.Terminator())
	backedges := at.Add(s.trips, s.constant(-1))
	if s.count&(s.count-1) == 0 {
		s.extra = at.Binary(ir.OpAnd, s.trips, s.constant(s.count-1)).Named("xtraiter")
	} else {
		// The number of trips may have wrapped to zero, which only a power of two can ignore.
		short := at.Add(at.Binary(ir.OpURem, backedges, s.constant(s.count)), s.constant(1))
		s.extra = at.Binary(ir.OpURem, short, s.constant(s.count)).Named("xtraiter")
	}
	s.tooFew = at.Cmp(ir.ULT, backedges, s.constant(s.count-1))
}

// withEpilog builds
//
//	preheader:  if tooFew goto epilog
//	loop:       count trips at a time, trips-extra in all
//	            if extra == 0 goto exit
//	epilog:     the loop as it was
//
// and returns the terminator of the unrolled loop's latch.
func (s *split) withEpilog() *ir.Instr {
	s.cursor = s.latch
	afterLoop, epilog := s.newBlock(s.exit, ".unr-lcssa"), s.newBlock(s.header, ".epil.preheader")
	resumed := s.newPhis(".epil.init")
	prepend(epilog, resumed)
	addEntries(resumed, s.inputsFrom(s.preheader), s.preheader)
	s.copyEpilog(epilog, values(resumed))

	entry := s.guardLoop(s.tooFew, epilog)
	s.weights.applyToGuard(s.preheader.Terminator(), entry, s.count)
	total := ir.Before(entry.Terminator()).Sub(s.trips, s.extra).Named("unroll_iter")
	next, outputs := s.chain(s.count, func(_, exiting int) verdict { return s.atLatch(exiting, stays) })

	counter := ir.Before(s.header.FirstNonPhi()).Phi(s.trips.Type()).Named("niter")
	counter.SetLoc(nil)
	at := s.builder(next)
	counted := at.Add(counter, s.constant(s.count)).Named("niter.next")
	latch := at.CondBr(at.Cmp(ir.NE, counted, total).Named("niter.ncmp"), s.header, afterLoop)
	counter.AddIncoming(s.constant(0), entry)
	counter.AddIncoming(counted, next)
	addEntries(s.phis, outputs, next)

	at = s.builder(afterLoop)
	s.weights.applyToExtra(at.CondBr(s.hasExtra(at), epilog, s.exit), epilog, s.count)
	addEntries(resumed, outputs, afterLoop)
	for _, exit := range s.exits {
		if exit.from == s.latchIndex {
			exit.phi.AddIncoming(s.copies.Value(exit.value), afterLoop)
		}
	}
	return latch
}

// copyEpilog ends entry with a copy of the loop. A single extra trip needs no loop.
func (s *split) copyEpilog(entry *ir.Block, inputs []ir.Value) {
	header := s.newBlock(s.header, "")
	s.builder(entry).Br(header)
	if s.count == 2 {
		s.copyTrip(header, inputs, ".epil", func(exiting int) verdict { return s.atLatch(exiting, leaves) })
		return
	}
	phis := s.newPhis(".epil")
	addEntries(phis, inputs, entry)
	outputs := values(phis)
	next := s.copyTrip(header, outputs, ".epil", func(int) verdict { return undecided })
	if prepend(header, phis); next != nil {
		s.markRemainder(closeLoop(next, header, phis, outputs), header)
	}
}

// withProlog builds
//
//	preheader:  if extra == 0 goto join
//	prolog:     extra trips
//	join:       if tooFew goto exit
//	loop:       count trips at a time, with the loop's own test
//
// and returns the terminator of the unrolled loop's latch, if it has one.
func (s *split) withProlog() *ir.Instr {
	prolog, join := s.newBlock(s.header, ".prol.preheader"), s.newBlock(s.header, ".prol.loopexit")
	resumed, inputs := s.newPhis(".unr"), s.inputsFrom(s.preheader)
	prepend(join, resumed)
	addEntries(resumed, inputs, s.preheader)
	s.cursor = prolog
	last := s.copyProlog(prolog, inputs, join)
	addEntries(resumed, inputs, last)
	for _, exit := range s.exits {
		if exit.from == s.latchIndex {
			result := ir.AtEnd(join).Phi(exit.phi.Type()).Named(cfgedit.Suffixed(exit.phi, ".unr"))
			result.AddIncoming(ir.Poison(result.Type()), s.preheader)
			result.AddIncoming(s.copies.Value(exit.value), last)
			exit.phi.AddIncoming(result, join)
		}
	}

	entry := s.guardLoop(s.hasExtra(ir.Before(s.preheader.Terminator())), prolog)
	s.preheader.Terminator().ReplaceSucc(entry, join)
	s.weights.applyToExtra(s.preheader.Terminator(), prolog, s.count)
	s.weights.applyToGuard(s.builder(join).CondBr(s.tooFew, s.exit, entry), entry, s.count)
	for i, phi := range s.phis {
		phi.SetOperand(phi.IncomingIndex(entry), resumed[i])
	}
	return s.repeat(s.count, func(copyIndex, exiting int) verdict {
		if copyIndex == s.count-1 {
			return undecided
		}
		return s.atLatch(exiting, stays)
	})
}

// copyProlog ends entry with the extra trips, and returns the block that goes on to then.
// inputs become those of the trip that follows.
func (s *split) copyProlog(entry *ir.Block, inputs []ir.Value, then *ir.Block) *ir.Block {
	goesOn := func(exiting int) verdict { return s.atLatch(exiting, stays) }
	header := s.newBlock(s.header, "")
	s.builder(entry).Br(header)
	if s.count == 2 {
		next := s.copyTrip(header, inputs, ".prol", goesOn)
		s.builder(next).Br(then)
		return next
	}
	phis := s.newPhis(".prol")
	addEntries(phis, inputs, entry)
	copy(inputs, values(phis))
	next := s.copyTrip(header, inputs, ".prol", goesOn)
	addEntries(phis, inputs, next)

	counter := header.Func().NewInstr(ir.OpPhi, s.trips.Type()).Named("prol.iter")
	prepend(header, append(phis, counter))
	at := s.builder(next)
	counted := at.Add(counter, s.constant(1)).Named("prol.iter.next")
	counter.AddIncoming(s.constant(0), entry)
	counter.AddIncoming(counted, next)
	s.markRemainder(at.CondBr(at.Cmp(ir.NE, counted, s.extra).Named("prol.iter.cmp"), header, then), header)
	return next
}

func (s *split) hasExtra(at *ir.Builder) ir.Value {
	return at.Cmp(ir.NE, s.extra, s.constant(0)).Named("lcmp.mod")
}

func (s *split) markRemainder(latch *ir.Instr, header *ir.Block) {
	s.remainder = header
	latch.SetMetadata(ir.LoopIDKind, s.inherited.remainderID(s.count))
	s.weights.apply(latch, header, s.count/2)
}
