package ssaupdate

import "github.com/loopopt/loopopt/ir"

// In a ladder of blocks, each rung is in the frontier of the one before, although most variables live for a rung or
// two. So beyond manyJoins, joins are looked for only where the queries so far need the variable, while that is cheap.
const manyJoins, maxLiveEdges, maxPlacings = 32, 256, 16

// liveness holds the blocks at whose start the variable is needed.
type liveness struct {
	blocks          map[*ir.Block]bool
	edges, placings int
}

// prepare places the joins that a query at the start or the end of b may meet.
func (u *Updater) prepare(b *ir.Block, atEnd bool) {
	if u.placed && u.live == nil {
		return
	}
	if atEnd && u.defines(b) {
		b = nil
	}
	if !u.placed {
		u.place(b)
	} else if b != nil && !u.live.blocks[b] {
		u.need(b)
		u.place(nil)
	}
}

// defines needs a current index, which a final placing does not leave.
func (u *Updater) defines(b *ir.Block) bool {
	i, ok := u.index[b]
	return ok && u.sites[i].out != nil
}

// need makes the variable live at the start of b, which may be nil, and back to the definitions. Beyond the limits
// it gives up liveness, so that all joins are placed.
func (u *Updater) need(b *ir.Block) {
	live := u.live
	if live.placings++; live.placings > maxPlacings {
		u.live = nil
		return
	}
	if b == nil {
		return
	}
	live.blocks[b] = true
	for work := []*ir.Block{b}; len(work) > 0; work = work[1:] {
		for p := range work[0].Preds() {
			if live.edges++; live.edges > maxLiveEdges {
				u.live = nil
				return
			}
			if !live.blocks[p] && !u.defines(p) {
				live.blocks[p], work = true, append(work, p)
			}
		}
	}
}

// mayJoin reports whether a block of the iterated frontier can be asked for a phi.
func (u *Updater) mayJoin(b *ir.Block) bool {
	return (u.top == nil || u.dom.StrictlyDominates(u.top, b)) && (u.live == nil || u.live.blocks[b])
}
