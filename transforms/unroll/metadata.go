package unroll

import (
	"math"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
)

const (
	unrollPrefix = "llvm.loop.unroll."
	peeledCount  = "llvm.loop.peeled.count"
	followUpAll  = unrollPrefix + "followup_all"

	estimatedTrips = "llvm.loop.estimated_trip_count"
)

// pragmas are the wishes in a loop's metadata.
type pragmas struct {
	disable, enable, full, noRuntime bool
	count                            int
}

func readPragmas(l *loopinfo.Loop) (p pragmas) {
	if l.ID() != nil {
		count, _ := l.Uint(unrollPrefix + "count")
		p = pragmas{
			disable: l.Flag(unrollPrefix+"disable") || count == 1, enable: l.Flag(unrollPrefix + "enable"),
			full: l.Flag(unrollPrefix + "full"), noRuntime: l.Flag(unrollPrefix + "runtime.disable"),
			count: int(min(count, math.MaxInt32)),
		}
		// A vectoriser has chosen how many trips to make at once, for the vector loop and for its remainder.
		isSettled := l.Flag(loopinfo.OnlyForced) || l.Flag(loopinfo.IsVectorized)
		p.disable = p.disable || isSettled && !p.asks()
	}
	// Unroll-and-jam, which a later tool may do, needs the nest as it is.
	p.disable = p.disable || !p.asks() && (wantsJam(l) || l.Parent() != nil && wantsJam(l.Parent()))
	return p
}

func wantsJam(l *loopinfo.Loop) bool {
	if l.ID() == nil {
		return false
	}
	count, _ := l.Uint("llvm.loop.unroll_and_jam.count")
	return count > 1 || l.Flag("llvm.loop.unroll_and_jam.enable")
}

// asks reports whether the loop asks to be unrolled.
func (p pragmas) asks() bool { return p.enable || p.full || p.count > 1 }

// heritage is the metadata of a loop as it was, from which that of the resulting loops is made.
type heritage struct {
	module      *ir.Module
	id          *ir.Metadata
	estimate    uint64 // of the trips
	hasEstimate bool
}

func (b *body) heritage() heritage {
	h := heritage{module: b.module(), id: b.loop.ID()}
	h.estimate, h.hasEstimate = b.loop.Uint(estimatedTrips)
	return h
}

// unrolledID returns the ID for a loop that now makes so many trips at a time.
func (h heritage) unrolledID(count int) *ir.Metadata {
	return h.followUpID("followup_unrolled", (h.estimate+uint64(count)-1)/uint64(count))
}

// dividedID is like unrolledID, for a loop that leaves some trips to a remainder.
func (h heritage) dividedID(count int) *ir.Metadata {
	return h.followUpID("followup_unrolled", h.estimate/uint64(count))
}

// remainderID returns the ID for the loop that makes the left-over trips.
func (h heritage) remainderID(count int) *ir.Metadata {
	return h.followUpID("followup_remainder", h.estimate%uint64(count))
}

// followUpID returns the properties that the loop names for the result, or else its own with unrolling switched off.
func (h heritage) followUpID(name string, estimate uint64) *ir.Metadata {
	m := h.module
	id, found := loopinfo.FollowUpID(m, h.id, followUpAll, unrollPrefix+name)
	if !found {
		id = loopinfo.NewID(m, h.id, unrollPrefix, loopinfo.NewProperty(m, unrollPrefix+"disable"))
	}
	if !h.hasEstimate {
		return id
	}
	return loopinfo.NewID(m, id, estimatedTrips, loopinfo.NewProperty(m, estimatedTrips, number(m, estimate)))
}

func number(m *ir.Module, n uint64) ir.Constant { return ir.NewInt(m.Context().Int(32), int64(n)) }

func (b *body) alreadyPeeled() int {
	count, _ := b.loop.Uint(peeledCount)
	return int(min(count, MaxInstrs))
}

func (b *body) notePeeled(count int) {
	b.loop.SetProperty(peeledCount, number(b.module(), uint64(b.alreadyPeeled()+count)))
	if trips, ok := b.loop.Uint(estimatedTrips); ok {
		b.loop.SetProperty(estimatedTrips, number(b.module(), trips-min(trips, uint64(count))))
	}
}

// profile is what the weights of the latch's branch say about a loop. It is zero without any.
type profile struct {
	trips   int    // on average
	entries uint64 // the weight of leaving
}

func (b *body) profile() profile {
	branch, stay, _ := b.exitBranch(b.latch)
	if branch == nil {
		return profile{}
	}
	weights := branch.BranchWeights()
	if weights == nil {
		return profile{}
	}
	staying, leaving := weights[0], weights[1]
	if branch.Succ(0) != stay {
		staying, leaving = leaving, staying
	}
	leaving = min(max(leaving, 1), math.MaxUint32)
	return profile{1 + int(min((staying+leaving/2)/leaving, math.MaxInt32-1)), leaving}
}

// apply gives a latch the weights of a loop that makes so many trips.
func (p profile) apply(latch *ir.Instr, header *ir.Block, trips int) {
	p.setWeights(latch, header, uint64(max(trips-1, 0))*p.entries, p.entries)
}

// applyToGuard gives weights to the branch that skips an unrolled loop of count copies or goes on to entry.
func (p profile) applyToGuard(guard *ir.Instr, entry *ir.Block, count int) {
	if p.trips >= count {
		p.setWeights(guard, entry, uint64(p.trips), uint64(count)/2)
	} else {
		p.setWeights(guard, entry, uint64(p.trips)/2, uint64(count))
	}
}

// applyToExtra gives weights to the branch that goes to remainder unless count divides the trips.
func (p profile) applyToExtra(guard *ir.Instr, remainder *ir.Block, count int) {
	p.setWeights(guard, remainder, uint64(count-1), 1)
}

// setWeights weighs a conditional branch's edge to dest against its other one.
func (p profile) setWeights(branch *ir.Instr, dest *ir.Block, taken, other uint64) {
	if p.trips == 0 || branch.Op() != ir.OpCondBr {
		return
	}
	if branch.Succ(0) != dest {
		taken, other = other, taken
	}
	branch.SetBranchWeights(max(taken, 1), max(other, 1))
}
