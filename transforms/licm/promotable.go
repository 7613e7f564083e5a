package licm

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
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

func accessType(in *ir.Instr) *ir.Type {
	if in.Op() == ir.OpStore {
		return in.Operand(0).Type()
	}
	return in.Type()
}

func isLoad(in *ir.Instr) bool { return in.Op() == ir.OpLoad }

func (p *promoter) isPlainAccess(in *ir.Instr) bool {
	return (isLoad(in) || in.Op() == ir.OpStore) && in.IsUnordered() && p.loop.IsInvariant(in.Address())
}

// gather finds the cell that a store writes, unless something else may write it too.
func (p *promoter) gather(store *ir.Instr) (*cell, obstacle) {
	mem, loc, c := p.memory(), alias.LocationOf(store), &cell{}
	if o := mem.usualWriterOf(loc); o.exists() {
		return nil, o
	}
	sort := func(in *ir.Instr) (inTheWay bool) {
		if !p.isPlainAccess(in) || accessType(in) != accessType(store) || in.Ordering() != store.Ordering() ||
			mem.aliases.Alias(alias.LocationOf(in), loc) != alias.MustAlias {
			c.others = append(c.others, in)
			return in.MayWriteMemory() && mem.aliases.ModRef(in, loc)&ir.Writes != 0
		}
		c.members, p.tried[in] = append(c.members, in), true
		own := alias.LocationOf(in)
		own.Ptr = loc.Ptr
		if mem.queries -= len(c.locations); !slices.Contains(c.locations, own) {
			c.locations = append(c.locations, own)
		}
		return false
	}
	if o := mem.find(&mem.writers, loc.Ptr, sort); o.exists() {
		return nil, o
	}
	if o := mem.find(&mem.readers, loc.Ptr, sort); o.exists() {
		return nil, o
	}
	return c, p.rival(c, ir.Writes, c.locations...)
}

// rival finds another access that may touch a cell, seen as any of the locations, in one of some ways.
func (p *promoter) rival(c *cell, ways ir.ModRef, locations ...alias.Location) obstacle {
	mem := p.memory()
	for _, loc := range locations {
		if mem.queries -= len(c.others); mem.isSpent() {
			return obstacle{tooBig: true}
		}
		for _, other := range c.others {
			if other.Access()&ways != 0 && mem.aliases.ModRef(other, loc)&ways != 0 {
				return obstacle{by: other}
			}
		}
	}
	return obstacle{}
}

// planLoad finds a member whose address can be read before the loop.
func (p *promoter) planLoad(plan *promotion) {
	if at := slices.IndexFunc(plan.members, p.alwaysRuns); at >= 0 {
		plan.load = plan.members[at]
		return
	}
	first, f := plan.members[0], p.loop.Func()
	sanitized := f.HasAttr(ir.AttrSanitizeAddress) || f.HasAttr(ir.AttrSanitizeHWAddress) || f.HasAttr(ir.AttrSanitizeThread)
	if p.speculate && !sanitized && valuefacts.At(p.entry, p.Dom).Dereferenceable(first.Address(), plan.locations[0].Size, first.Align()) {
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
	case exits.hidden && !p.diesWithFrame(object):
		return "a call may leave the function and let the caller see the memory"
	}
	if o := p.rival(plan.cell, ir.Reads, plan.locations...); o.exists() {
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
	if plan.load == nil || !p.isOwnWritable(object, loc) || p.rival(plan.cell, ir.Writes, alias.Location{Ptr: loc.Ptr, Size: loc.Size}).exists() {
		return "the loop may not reach a store, and the memory may be shared or read-only"
	}
	plan.store, plan.guessedStore = plan.load, true
	return ""
}

// diesWithFrame reports whether nobody can read an object once a call has unwound through the function.
func (p *promoter) diesWithFrame(object ir.Value) bool {
	if param, ok := object.(*ir.Param); ok {
		return param.Attrs().Has(ir.AttrByVal) || param.Attrs().Has(ir.AttrDeadOnUnwind)
	}
	return ir.AsInstr(object, ir.OpAlloca) != nil || p.memory().aliases.IsPrivate(object)
}

// isOwnWritable reports whether a readable location may be written, unseen by other threads.
func (p *promoter) isOwnWritable(object ir.Value, loc alias.Location) bool {
	if param, ok := object.(*ir.Param); ok && !param.Attrs().Has(ir.AttrByVal) {
		if !param.Attrs().Has(ir.AttrWritable) || !valuefacts.At(p.entry, p.Dom).Dereferenceable(loc.Ptr, loc.Size, 1) {
			return false
		}
	}
	return p.memory().aliases.IsPrivate(object)
}

// exits describes the ways out of a loop.
type exits struct {
	blocks    []*ir.Block // none unless all are dedicated and can hold a store
	dominator *ir.Block   // of all blocks that branch to them
	hidden    bool        // a call may unwind or jump out without passing through any of them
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
		for in := b.First(); in != nil && !e.hidden; in = in.Next() {
			e.hidden = leavesUnseen(in)
		}
	}
	return e
}

// leavesUnseen reports whether an instruction may pass control to a caller without taking an edge.
func leavesUnseen(in *ir.Instr) bool {
	if in.Op().IsCall() && !in.WillReturn() && in.MemoryEffects().With(ir.InaccessibleMemory, ir.NoAccess).Overall() != ir.NoAccess {
		return true // as longjmp does
	}
	if in.Op() == ir.OpInvoke && in.UnwindDest().FirstNonPhi().Has(ir.Cleanup) {
		return false // other pads are skipped by the exceptions that they do not catch
	}
	return in.MayThrow()
}
