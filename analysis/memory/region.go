package memory

import (
	"iter"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
)

// A region allows baseQueries alias queries, and queriesPerAccess more for each access in it.
const (
	baseQueries      = 100_000
	queriesPerAccess = 64
)

// A Region lists the instructions of a loop that access memory, and compares accesses of any two iterations.
// It overlooks an access that has since been erased or left the loop, and does not see new ones.
type Region struct {
	// Aliases answers for single pairs.
	Aliases *alias.Info

	loop           *loopinfo.Loop
	readers        accesses // those that only read
	writers        accesses
	opaqueCall     *ir.Instr // the first that may write memory without being handed it
	queries        int       // how many are left
	declaresScopes bool
	verdicts       map[alias.Location]Obstacle
}

// accesses are sorted by the object that they touch, so that a query skips other objects.
type accesses struct {
	all      []*ir.Instr
	byObject map[ir.Value][]*ir.Instr
	anywhere []*ir.Instr // those that are not tied to one identified object
}

func (a *accesses) add(aliases *alias.Info, in *ir.Instr) {
	a.all = append(a.all, in)
	address := in.Address()
	if in.Op() == ir.OpCall {
		address = onlyArgument(in)
	}
	object := aliases.ObjectOf(address)
	if object == nil || in.Synchronizes() {
		a.anywhere = append(a.anywhere, in)
		return
	}
	if a.byObject == nil {
		a.byObject = map[ir.Value][]*ir.Instr{}
	}
	a.byObject[object] = append(a.byObject[object], in)
}

// InLoop collects the accesses of a loop and its subloops.
func InLoop(l *loopinfo.Loop) *Region { return InBlocks(l, l.AllBlocks()) }

// InBlocks collects the accesses of some blocks of a loop.
func InBlocks(l *loopinfo.Loop, blocks iter.Seq[*ir.Block]) *Region {
	r := &Region{loop: l, Aliases: alias.Across(l)}
	for b := range blocks {
		for in := b.First(); in != nil; in = in.Next() {
			r.add(in)
		}
	}
	r.queries = baseQueries + queriesPerAccess*(len(r.readers.all)+len(r.writers.all))
	return r
}

func (r *Region) add(in *ir.Instr) {
	switch access := in.Access(); {
	case access == ir.NoAccess:
	case access == ir.Reads:
		r.readers.add(r.Aliases, in)
	case isInert(in):
		r.declaresScopes = r.declaresScopes || declaresScope(in)
	default:
		r.writers.add(r.Aliases, in)
		if r.opaqueCall == nil && in.Op().IsCall() && in.MemoryEffects().On(ir.OtherMemory)&ir.Writes != 0 {
			r.opaqueCall = in
		}
	}
}

// Writers returns the instructions that may write, as they were collected. The slice is read-only.
func (r *Region) Writers() []*ir.Instr { return r.writers.all }

// DeclaresScopes reports whether noalias scopes begin in the region. An access that leaves it must then drop
// its alias.scope and noalias metadata.
func (r *Region) DeclaresScopes() bool { return r.declaresScopes }

// Spend counts alias queries that the caller makes itself, and reports whether the budget allows them.
func (r *Region) Spend(queries int) bool {
	r.queries -= queries
	return r.queries > 0
}

// Forget drops the answers that the region remembers. Call it when a writer has left.
func (r *Region) Forget() { r.verdicts = nil }

// Find returns the first access that inTheWay accepts, of those that may touch what ptr points into; a nil ptr
// stands for all memory. ir.Writes in kinds selects the accesses that may write, and ir.Reads all others.
func (r *Region) Find(kinds ir.ModRef, ptr ir.Value, inTheWay func(*ir.Instr) bool) Obstacle {
	if kinds&ir.Writes != 0 {
		if o := r.findAmong(&r.writers, ptr, inTheWay); o.Exists() {
			return o
		}
	}
	if kinds&ir.Reads != 0 {
		return r.findAmong(&r.readers, ptr, inTheWay)
	}
	return Obstacle{}
}

func (r *Region) findAmong(among *accesses, ptr ir.Value, inTheWay func(*ir.Instr) bool) Obstacle {
	lists := [2][]*ir.Instr{among.all}
	if object := r.Aliases.ObjectOf(ptr); object != nil {
		lists = [2][]*ir.Instr{among.byObject[object], among.anywhere}
	}
	for _, list := range lists {
		for _, in := range list {
			if !r.Spend(1) {
				return Obstacle{GaveUp: true}
			}
			if in.Block() != nil && r.loop.Contains(in.Block()) && inTheWay(in) {
				return Obstacle{By: in}
			}
		}
	}
	return Obstacle{}
}

// OpaqueWriter is a quick test that finds most obstacles: it asks only about the first call that may write
// memory without being handed it.
func (r *Region) OpaqueWriter(loc alias.Location) Obstacle {
	if r.opaqueCall != nil && r.Aliases.ModRef(r.opaqueCall, loc)&ir.Writes != 0 {
		return Obstacle{By: r.opaqueCall}
	}
	return Obstacle{}
}

// Writer finds something that may write a location.
func (r *Region) Writer(loc alias.Location) Obstacle {
	if len(r.writers.all) == 0 || r.Aliases.IsConstant(loc) {
		return Obstacle{}
	}
	if o := r.OpaqueWriter(loc); o.Exists() {
		return o
	}
	verdict, known := r.verdicts[loc]
	if !known {
		verdict = r.Find(ir.Writes, loc.Ptr, func(in *ir.Instr) bool { return r.Aliases.ModRef(in, loc)&ir.Writes != 0 })
		if r.verdicts == nil {
			r.verdicts = map[alias.Location]Obstacle{}
		}
		r.verdicts[loc] = verdict
	}
	return verdict
}

// Reader finds something that may read a location.
func (r *Region) Reader(loc alias.Location) Obstacle {
	return r.Find(ir.ReadsWrites, loc.Ptr, func(in *ir.Instr) bool { return r.Aliases.ModRef(in, loc)&ir.Reads != 0 })
}

// Disturber finds something that may change the result of a load, or of a call that writes nothing.
func (r *Region) Disturber(reader *ir.Instr) Obstacle {
	switch {
	case reader.Access() == ir.NoAccess:
		return Obstacle{}
	case reader.Op() == ir.OpLoad:
		return r.Writer(alias.LocationOf(reader))
	}
	disturbs := func(writer *ir.Instr) bool { return Disturbs(r.Aliases, writer, reader) }
	return r.Find(ir.Writes, onlyArgument(reader), disturbs)
}
