package scev

import (
	"math"
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// Count says how many times a loop's back edge is taken: one less than the number of trips.
// The expressions are unsigned and invariant in the loop. Each is nil if unknown.
type Count struct {
	Exact       *Expr
	SymbolicMax *Expr // an upper bound; Exact if that is known
	Max         *Expr // a constant upper bound
}

// Trips returns the number of trips if that is a constant below 2^31, and else 0.
func (c Count) Trips() int { return trips(c.Exact) }

// MaxTrips returns a bound on the number of trips if there is one below 2^31, and else 0.
func (c Count) MaxTrips() int { return trips(c.Max) }

func trips(backedges *Expr) int {
	if v, ok := backedges.Const(); ok && v.Limited(math.MaxInt32) < math.MaxInt32 {
		return int(v.Uint64()) + 1
	}
	return 0
}

// limit is the count that one condition allows.
type limit struct {
	Count
	never bool // the condition never ends the loop
}

type exitCount struct {
	exiting *ir.Block
	limit
}

// BackedgeCount returns how often l repeats before it leaves by one of its exit edges.
// A call that does not return may end it sooner.
func (s *Info) BackedgeCount(l *loopinfo.Loop) Count { return s.counted(l).total }

// ExitCount returns how often l repeats before it leaves from a block, unless it has left
// by another way. Only a block that runs in every iteration has a count.
func (s *Info) ExitCount(l *loopinfo.Loop, exiting *ir.Block) Count {
	exits := s.counted(l).exits
	byPlace := func(e exitCount, b *ir.Block) int { return s.dom.Compare(e.exiting, b) }
	if at, found := slices.BinarySearchFunc(exits, exiting, byPlace); found {
		return exits[at].Count
	}
	return Count{}
}

// TripMultiple returns a number that divides count+1, where count is an exact count of l.
// It is 1 if nothing is known or count is nil.
func (s *Info) TripMultiple(l *loopinfo.Loop, count *Expr) int {
	if count == nil {
		return 1
	}
	if n := trips(count); n != 0 {
		return n
	}
	r := s.ranger(s.guardsOf(l))
	for count.kind == KindZExt && !r.of(count.operands[0]).UMax().IsAllOnes() {
		count = count.operands[0]
	}
	total := s.offset(count, 1)
	multiple := uint64(1) << min(r.trailingZeros(total), 30)
	// Where the sum wraps to zero it stands for a power of two.
	if odd := r.oddDivisor(total); odd <= math.MaxInt32/multiple && !r.of(total).UMin().IsZero() {
		multiple *= odd
	}
	return int(multiple)
}

// countIfIdle returns the count of l as a help to another question, unless working it out now would see
// half-made formulas, nest too deeply or take long.
func (s *Info) countIfIdle(l *loopinfo.Loop) Count {
	state := s.state(l)
	if s.recall(state.countsOrigin) {
		return state.total
	}
	if s.openPhis > 0 || s.nestedCounts >= maxNestedCounts {
		return Count{}
	}
	if state.isLarge = state.isLarge || hasMoreBlocksThan(l, maxCountedBlocks); state.isLarge {
		return Count{}
	}
	return s.BackedgeCount(l)
}

func hasMoreBlocksThan(l *loopinfo.Loop, n int) bool {
	for range l.AllBlocks() {
		if n--; n < 0 {
			return true
		}
	}
	return false
}

func (s *Info) maxCountIfIdle(l *loopinfo.Loop) (apint.Int, bool) {
	return s.countIfIdle(l).Max.Const()
}

// maxExitsInFormula is the most exits whose counts are joined into one expression.
const maxExitsInFormula = 32

func (s *Info) counted(l *loopinfo.Loop) *loopState {
	state := s.state(l)
	if state.counting || s.recall(state.countsOrigin) {
		return state
	}
	state.counting, state.exits, state.total = true, nil, Count{}
	outer := s.begin(state.runsBit | state.instrsBit)
	s.nestedCounts++
	exiting, latches := l.ExitingBlocks(), l.Latches()
	slices.SortFunc(exiting, s.dom.Compare)
	var lastCommon *ir.Block
	for _, latch := range latches {
		if lastCommon == nil {
			lastCommon = latch
		}
		lastCommon = s.dom.CommonDominator(lastCommon, latch)
	}
	exits, total := make([]exitCount, len(exiting)), limit{never: true}
	for i, b := range exiting {
		exits[i].exiting = b
		if s.loops.LoopOf(b) == l && s.dom.Dominates(b, lastCommon) {
			exits[i].limit = exitSolver{s, l, len(exiting) == 1}.ofBlock(b)
		}
		next := exits[i].limit
		if i >= maxExitsInFormula && total.SymbolicMax != nil {
			next.Exact, next.SymbolicMax = nil, nil
		}
		total = s.earlier(total, next, KindUMinSeq)
	}
	s.nestedCounts--
	state.counting, state.exits, state.total = false, exits, total.Count
	state.countsOrigin = s.end(outer)
	return state
}

// earlier returns the limit of whichever of two conditions ends the loop first.
func (s *Info) earlier(a, b limit, kind Kind) limit {
	switch {
	case a.never:
		return b
	case b.never:
		return a
	}
	minimum := func(x, y *Expr) *Expr {
		switch {
		case x == nil:
			return y
		case y == nil:
			return x
		}
		width := max(x.Width(), y.Width())
		return s.MinMax(kind, s.ZExt(x, width), s.ZExt(y, width))
	}
	var result limit
	result.SymbolicMax, result.Max = minimum(a.SymbolicMax, b.SymbolicMax), minimum(a.Max, b.Max)
	if result.Max != nil && result.Max.isZero() {
		result.SymbolicMax = result.Max
	}
	if a.Exact != nil && b.Exact != nil || result.Max != nil && result.Max.isZero() {
		result.Exact = result.SymbolicMax
	}
	return result
}

// behaviour is what a loop's body does, as far as it matters to counting.
type behaviour struct {
	leavesByExits bool // each iteration reaches a back edge or an exit
	finite        bool // running for ever is undefined
}

func (s *Info) behaviourOf(l *loopinfo.Loop) behaviour {
	state := s.state(l)
	if !s.recall(state.behaviourOrigin) {
		outer := s.begin(state.runsBit)
		state.behaviour = s.observe(l)
		state.behaviourOrigin = s.end(outer)
	}
	return state.behaviour
}

func (s *Info) observe(l *loopinfo.Loop) behaviour {
	observable := false
	for b := range l.AllBlocks() {
		for in := range b.Instrs() {
			if !in.TransfersExecution() {
				return behaviour{}
			}
			observable = observable || in.MakesProgress()
		}
	}
	finite := s.fn.HasAttr(ir.AttrWillReturn) || !observable && l.MustProgress()
	// A cycle within the body may spin for ever, unless the same rule forbids that.
	return behaviour{leavesByExits: finite || l.IsInnermost() && !l.HasIrreducibleCycle(), finite: finite}
}
