package licm

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/memory"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
)

// A loop's exits may gain baseExitStores stores, and exitStoresPerWriter more for each write in the loop.
const (
	baseExitStores      = 1024
	exitStoresPerWriter = 4
)

// A cell is memory at an invariant address, with all loads and stores of it in the loop.
type cell struct {
	members   []*ir.Instr
	others    []*ir.Instr // the other accesses that are near it
	locations []alias.Location
}

// A promotion is how a cell can be kept in a register.
type promotion struct {
	*cell
	// The load in the preheader and the stores in the exits take address and alignment from these members.
	// Without a store the loop's stores stay; without a load nothing needs the first value.
	load, store *ir.Instr
	// guessedLoad and guessedStore say that the loop might not have accessed the cell in that way.
	guessedLoad, guessedStore bool
}

func isLoad(in *ir.Instr) bool { return in.Op() == ir.OpLoad }

func (p *promoter) isCandidate(in *ir.Instr) bool {
	return (isLoad(in) || in.Op() == ir.OpStore) && in.IsUnordered() && p.loop.IsInvariant(in.Address())
}

// gather finds the cell that a store writes, unless something else may write it too.
func (p *promoter) gather(store *ir.Instr) (*cell, memory.Obstacle) {
	mem, loc, c := p.memory(), alias.LocationOf(store), &cell{}
	if o := mem.OpaqueWriter(loc); o.Exists() {
		return nil, o
	}
	sort := func(in *ir.Instr) (inTheWay bool) {
		if !p.isCandidate(in) || in.AccessType() != store.AccessType() || in.Ordering() != store.Ordering() ||
			mem.Aliases.Alias(alias.LocationOf(in), loc) != alias.MustAlias {
			c.others = append(c.others, in)
			return in.MayWriteMemory() && mem.Aliases.ModRef(in, loc)&ir.Writes != 0
		}
		c.members, p.tried[in] = append(c.members, in), true
		own := alias.LocationOf(in)
		own.Ptr = loc.Ptr
		mem.Spend(len(c.locations))
		if !slices.Contains(c.locations, own) {
			c.locations = append(c.locations, own)
		}
		return false
	}
	if o := mem.Find(ir.ReadsWrites, loc.Ptr, sort); o.Exists() {
		return nil, o
	}
	return c, p.rival(c, ir.Writes, c.locations...)
}

// rival finds another access that may touch a cell, seen as any of the locations, in one of some ways.
func (p *promoter) rival(c *cell, ways ir.ModRef, locations ...alias.Location) memory.Obstacle {
	mem := p.memory()
	for _, loc := range locations {
		if !mem.Spend(len(c.others)) {
			return memory.Obstacle{GaveUp: true}
		}
		for _, other := range c.others {
			if other.Access()&ways != 0 && mem.Aliases.ModRef(other, loc)&ways != 0 {
				return memory.Obstacle{By: other}
			}
		}
	}
	return memory.Obstacle{}
}

// planLoad finds a member whose address can be read before the loop.
func (p *promoter) planLoad(plan *promotion) {
	if at := slices.IndexFunc(plan.members, p.alwaysRuns); at >= 0 {
		plan.load = plan.members[at]
		return
	}
	first := plan.members[0]
	mayGuess := p.speculate && !p.loop.Func().ChecksAccesses()
	if mayGuess && valuefacts.At(p.entry, p.Dom).Dereferenceable(first.Address(), plan.locations[0].Size, first.Align()) {
		plan.load, plan.guessedLoad = first, true
	}
}

// planStore finds a member whose store can be made in all exits instead, or returns why there is none.
func (p *promoter) planStore(plan *promotion) (whyNot string) {
	loc, exits := plan.locations[0], p.exits()
	object := valuefacts.UnderlyingObject(loc.Ptr)
	switch {
	case len(exits.blocks) == 0:
		return "the loop has no exits that can hold a store"
	case len(exits.blocks) > p.exitStores:
		return "the loop has too many exits"
	case exits.hidden && !memory.DiesWithFrame(p.memory().Aliases, object):
		return "a call may leave the function and let the caller see the memory"
	case exits.hidden && p.hasHiddenEntries():
		return "a call may jump back into the function, which may then read the memory"
	case exits.releases && !p.memory().Aliases.IsConfined(object):
		return "a call may release the memory to another thread"
	case p.mayBeRetyped(plan.cell):
		return "a later store may give the memory another type"
	}
	if o := p.rival(plan.cell, ir.Reads, plan.locations...); o.Exists() {
		return o.String()
	}
	precedesExits := func(in *ir.Instr) bool { return !isLoad(in) && p.Dom.Dominates(in.Block(), exits.dominator) }
	alwaysStores := func(in *ir.Instr) bool { return !isLoad(in) && p.alwaysRuns(in) }
	at := slices.IndexFunc(plan.members, precedesExits)
	if at < 0 && plan.load != nil {
		at = slices.IndexFunc(plan.members, alwaysStores)
	}
	if at >= 0 {
		plan.store = plan.members[at]
		return ""
	}
	// Writing back what was read must neither trap nor race. A store that may never run vouches for no type or scope.
	if plan.load == nil || !p.isOwnWritable(object, loc) || p.rival(plan.cell, ir.Writes, alias.Location{Ptr: loc.Ptr, Size: loc.Size}).Exists() {
		return "the loop may not reach a store, and the memory may be shared or read-only"
	}
	plan.store, plan.guessedStore = plan.load, true
	return ""
}

// mayBeRetyped reports whether the loop's last write to a cell may be one that only its type keeps apart.
func (p *promoter) mayBeRetyped(c *cell) bool {
	mem := p.memory()
	for _, other := range c.others {
		if !other.MayWriteMemory() {
			continue
		}
		if !mem.Spend(len(c.locations) + len(c.members)) {
			return true
		}
		mayWrite := func(loc alias.Location) bool { return mem.Aliases.ModRef(other, untyped(loc))&ir.Writes != 0 }
		follows := func(member *ir.Instr) bool {
			return p.runsBefore(other, member) && p.Dom.Dominates(member.Block(), p.exits().dominator)
		}
		if slices.ContainsFunc(c.locations, mayWrite) && !slices.ContainsFunc(c.members, follows) {
			return true
		}
	}
	return false
}

// runsBefore reports whether each path from a to an exit leads through b, given that b dominates the exits.
func (p *promoter) runsBefore(a, b *ir.Instr) bool {
	if a.Block() == b.Block() {
		return a.Before(b)
	}
	return !p.Dom.Dominates(b.Block(), a.Block())
}

// hiddenEntries remembers for all loops of a function whether it [ir.Function.HasHiddenEntries].
type hiddenEntries struct{ known, exist bool }

func (p *promoter) hasHiddenEntries() bool {
	entries := looppass.State[hiddenEntries](p.Context)
	if !entries.known {
		*entries = hiddenEntries{known: true, exist: p.loop.Func().HasHiddenEntries()}
	}
	return entries.exist
}

// isOwnWritable reports whether a readable location may be written, unseen by other threads.
func (p *promoter) isOwnWritable(object ir.Value, loc alias.Location) bool {
	if param, ok := object.(*ir.Param); ok && !param.Attrs().Has(ir.AttrByVal) {
		if !param.Attrs().Has(ir.AttrWritable) || !valuefacts.At(p.entry, p.Dom).Dereferenceable(loc.Ptr, loc.Size, 1) {
			return false
		}
	}
	return p.memory().Aliases.IsPrivate(object) && p.isLive(object, loc)
}

// isLive reports whether an object cannot have died by the time the loop is entered.
func (p *promoter) isLive(object ir.Value, loc alias.Location) bool {
	origin, ok := object.(*ir.Instr)
	switch {
	case !ok:
		return true
	case origin.Op() == ir.OpAlloca:
		return valuefacts.IsLiveAt(origin, p.entry)
	}
	mayFree := func(in *ir.Instr) bool {
		return in.Op().IsCall() && !in.HasFnAttr(ir.AttrNoFree) && p.memory().Aliases.ModRef(in, loc.Untagged())&ir.Writes != 0
	}
	walker := passmgr.Scratch[memory.Walker](p.Context)
	walker.Reset(origin.Func())
	return !walker.Between(origin, p.entry, mayFree).Exists()
}

// exits describes the ways out of a loop.
type exits struct {
	blocks    []*ir.Block // none unless all are dedicated and can hold a store
	dominator *ir.Block   // of all blocks that branch to them
	hidden    bool        // a call may unwind or jump out without passing through any of them
	releases  bool        // a call may synchronise with another thread
}

func (p *promoter) exits() *exits {
	if p.knownExits != nil {
		return p.knownExits
	}
	e := &exits{}
	p.knownExits = e
	blocks := p.loop.ExitBlocks()
	if !p.loop.HasDedicatedExits() || slices.ContainsFunc(blocks, func(b *ir.Block) bool { return b.InsertionPoint() == nil }) {
		return e
	}
	e.blocks = blocks
	for from := range p.loop.ExitEdges() {
		e.dominator = p.Dom.CommonDominator(e.dominator, from)
	}
	for b := range p.loop.AllBlocks() {
		for in := b.First(); in != nil; in = in.Next() {
			e.hidden = e.hidden || memory.LeavesUnseen(in)
			e.releases = e.releases || mayRelease(in)
		}
	}
	return e
}

// mayRelease reports whether a call may make earlier stores visible to another thread. One that touches no memory
// of the program, such as malloc or sqrt, cannot be relied on for that.
func mayRelease(in *ir.Instr) bool {
	if !in.Op().IsCall() || !in.MaySynchronize() {
		return false
	}
	effects := in.MemoryEffects()
	return in.IsConvergent() || (effects.On(ir.OtherMemory)|effects.On(ir.ArgMemory))&ir.Writes != 0
}
