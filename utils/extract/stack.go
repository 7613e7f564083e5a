package extract

import "github.com/loopopt/loopopt/ir"

// maxLifetimeBlocks bounds the search for the end of a slot's lifetime.
const maxLifetimeBlocks = 256

// sortSlots chooses the allocas that move with the region. A lifetime marker must name an alloca of
// its own function, so a slot whose markers would be parted from it loses them all.
func (x *extraction) sortSlots() {
	var used []*ir.Instr
	marked := map[*ir.Instr]bool{} // in the region
	for in := range x.instrs {
		for _, v := range in.Operands() {
			if slot := ir.AsInstr(v, ir.OpAlloca); slot != nil {
				before, seen := marked[slot]
				if marked[slot] = before || in.HasTrait(ir.Lifetime); !seen {
					used = append(used, slot)
				}
			}
		}
	}
	for _, slot := range used {
		private, markedOutside := x.usesOf(slot)
		moves := private && slot.IsStaticAlloca() && (x.final || marked[slot] && !markedOutside && x.diesInside(slot))
		if moves {
			x.slots = append(x.slots, slot)
		}
		if moves && markedOutside || !moves && marked[slot] {
			for use := range slot.Uses() {
				if use.User().HasTrait(ir.Lifetime) {
					use.User().Erase()
				}
			}
		}
	}
}

// usesOf reports whether nothing but lifetime markers uses a slot outside the region, and if so
// whether any does.
func (r *region) usesOf(slot *ir.Instr) (private, markedOutside bool) {
	for use := range slot.Uses() {
		if user := use.User(); !r.has(user.Block()) {
			if !user.HasTrait(ir.Lifetime) {
				return false, false
			}
			markedOutside = true
		}
	}
	return true, markedOutside
}

// diesInside reports whether each lifetime of a slot ends before the region is left.
func (r *region) diesInside(slot *ir.Instr) bool {
	last := map[*ir.Block]*ir.Instr{} // marker of each block
	for use := range slot.Uses() {
		in := use.User()
		if other := last[in.Block()]; in.HasTrait(ir.Lifetime) && (other == nil || other.Before(in)) {
			last[in.Block()] = in
		}
	}
	var live []*ir.Block // at their end
	starts := false
	for use := range slot.Uses() {
		if in := use.User(); in.HasTrait(ir.StartsLifetime) {
			if starts = true; last[in.Block()] == in {
				live = append(live, in.Block())
			}
		}
	}
	seen := map[*ir.Block]bool{}
	for i := 0; i < len(live); i++ {
		for succ := range live[i].Succs() {
			if !r.has(succ) || len(seen) > maxLifetimeBlocks {
				return false
			}
			if last[succ] == nil && !seen[succ] {
				live, seen[succ] = append(live, succ), true
			}
		}
	}
	return starts
}
