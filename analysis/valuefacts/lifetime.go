package valuefacts

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

const (
	maxSlotUses       = 64 // uses of a stack slot that are searched for its markers
	maxLifetimeBlocks = 32 // blocks that are searched for the start of a lifetime
)

// lifetimeMarkers returns the markers of a stack slot, and whether those are all.
func lifetimeMarkers(slot *ir.Instr) (markers []*ir.Instr, complete bool) {
	u := slot.FirstUse()
	for n := 0; u != nil && n < maxSlotUses; u, n = u.Next(), n+1 {
		if user := u.User(); user.HasTrait(ir.Lifetime) && user.Block() != nil {
			markers = append(markers, user)
		}
	}
	return markers, u == nil
}

// IsLiveAt reports whether a stack slot is sure to be within its lifetime just before an instruction.
func IsLiveAt(slot, at *ir.Instr) bool {
	markers, complete := lifetimeMarkers(slot)
	return complete && slot.IsStaticAlloca() && (len(markers) == 0 || startedOnAllPaths(markers, at))
}

func startedOnAllPaths(markers []*ir.Instr, at *ir.Instr) bool {
	if marker := lastMarker(markers, at.Block(), at); marker != nil {
		return marker.HasTrait(ir.StartsLifetime)
	}
	unmarked := []*ir.Block{at.Block()}
	for i, edges := 0, 0; i < len(unmarked); i++ {
		if !unmarked[i].HasUses() {
			return false
		}
		for pred := range unmarked[i].Preds() {
			marker := lastMarker(markers, pred, nil)
			if edges++; edges > 2*maxLifetimeBlocks || marker != nil && marker.HasTrait(ir.EndsLifetime) {
				return false
			}
			if marker == nil && !slices.Contains(unmarked, pred) {
				unmarked = append(unmarked, pred)
			}
		}
	}
	return true
}

// lastMarker returns the last of the markers that lies in b, and ahead of limit unless that is nil.
func lastMarker(markers []*ir.Instr, b *ir.Block, limit *ir.Instr) (last *ir.Instr) {
	for _, marker := range markers {
		if marker.Block() == b && (limit == nil || marker.Before(limit)) && (last == nil || last.Before(marker)) {
			last = marker
		}
	}
	return last
}

// mayShareAddress reports whether x and y are stack slots that the code generator may put in one place, as they
// are not seen to be live at the same time.
func (q Query) mayShareAddress(x, y ir.Value) bool {
	a, b := ir.AsInstr(x, ir.OpAlloca), ir.AsInstr(y, ir.OpAlloca)
	if a == nil || b == nil {
		return false
	}
	if q.unfinished { // markers and edges may be yet to come
		return true
	}
	ofA, completeA := lifetimeMarkers(a)
	ofB, completeB := lifetimeMarkers(b)
	if completeA && len(ofA) == 0 || completeB && len(ofB) == 0 {
		return false
	}
	return !completeA || !completeB || !startsWithin(ofA, ofB) && !startsWithin(ofB, ofA)
}

// startsWithin reports whether one slot's lifetime starts, and only ever within that of another.
func startsWithin(inner, outer []*ir.Instr) bool {
	starts := false
	for _, marker := range inner {
		if marker.HasTrait(ir.StartsLifetime) {
			if !startedOnAllPaths(outer, marker) {
				return false
			}
			starts = true
		}
	}
	return starts
}
