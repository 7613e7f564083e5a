package lower

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
)

// Done is the property of a loop that no planner, ours or LLVM's, is to look at again.
const Done = loopinfo.IsVectorized

// The names of follow-up properties start with these.
const (
	vectorize = "llvm.loop.vectorize.followup_"
	jam       = "llvm.loop.unroll_and_jam.followup_"
)

const noUnrolling = "llvm.loop.unroll.disable"

// loopID returns the metadata for a stage of a loop.
func (x *emitter) loopID(l *nest.Loop, stage Stage) *ir.Metadata {
	m := x.f.Module()
	isMarked := func(l *nest.Loop) bool { return l.Marks != nest.Plain }
	around := x.Place(l).Loops
	if !isMarked(l) && !slices.ContainsFunc(around, isMarked) {
		return withoutFulfilled(m, l.ID)
	}
	id, found := x.followUp(l, stage, around)
	if !found {
		id = loopinfo.NewID(m, l.ID, "llvm.loop.", loopinfo.NewProperty(m, noUnrolling))
	}
	return MarkedDone(m, id)
}

// RemainderID returns the ID for an old loop that has been left the last trips of a vector loop.
func RemainderID(m *ir.Module, old *ir.Metadata) *ir.Metadata {
	id, found := loopinfo.FollowUpID(m, old, vectorize+"all", vectorize+"epilogue")
	if !found {
		id = loopinfo.NewID(m, old, "llvm.loop.unroll.", loopinfo.NewProperty(m, noUnrolling))
	}
	return MarkedDone(m, id)
}

// MarkedDone returns a loop ID with the property [Done], in place of any wishes for vectors.
func MarkedDone(m *ir.Module, id *ir.Metadata) *ir.Metadata {
	id = loopinfo.NewID(m, withoutFulfilled(m, id), "llvm.loop.vectorize.")
	id = loopinfo.NewID(m, id, "llvm.loop.interleave.")
	return loopinfo.NewID(m, id, Done, loopinfo.NewProperty(m, Done, ir.NewInt(m.Context().Int(32), 1)))
}

// withoutFulfilled drops the properties that speak of the old nest's shape or accesses.
func withoutFulfilled(m *ir.Module, id *ir.Metadata) *ir.Metadata {
	for _, prefix := range []string{loopinfo.ParallelAccesses, "llvm.loop.distribute.", "llvm.loop.unroll_and_jam."} {
		id = loopinfo.NewID(m, id, prefix)
	}
	return id
}

// followUp returns what the source asks for the loop that a stage is.
func (x *emitter) followUp(l *nest.Loop, stage Stage, around []*nest.Loop) (*ir.Metadata, bool) {
	m := x.f.Module()
	switch {
	case stage.Width > 1:
		return loopinfo.FollowUpID(m, l.ID, vectorize+"all", vectorize+"vectorized")
	case l.Width > 1:
		return loopinfo.FollowUpID(m, l.ID, vectorize+"all", vectorize+"epilogue")
	case stage.Jam > 1:
		return loopinfo.FollowUpID(m, l.ID, jam+"all", jam+"outer")
	case l.Jam > 1:
		return loopinfo.FollowUpID(m, l.ID, jam+"all", jam+"remainder_outer")
	case len(around) > 0:
		return loopinfo.FollowUpID(m, around[len(around)-1].ID, jam+"all", jam+"inner")
	}
	return nil, false
}

// describe gives a new access the source position and the promises of the cell's.
func (x *emitter) describe(in *ir.Instr, p place) {
	origin := p.cell.Origin
	if origin == nil {
		return
	}
	in.SetLoc(origin.Loc())
	kinds := nest.AliasMetadata
	if x.n.DeclaresScopes {
		kinds = kinds[:1]
	}
	for _, kind := range kinds {
		if node := origin.Metadata(kind); node != nil && !p.hasGaps {
			in.SetMetadata(kind, node)
		}
	}
}
