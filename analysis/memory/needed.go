package memory

import (
	"math/bits"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
)

// parts is a set of up to 64 equal parts of what a write covers.
type parts = uint64

// A pending is a block that the search reaches with parts that have not been overwritten.
type pending struct {
	block *ir.Block
	live  parts
}

// A future is the search for those who read what one instruction wrote.
type future struct {
	*Walker
	write   *ir.Instr
	loc     alias.Location
	object  ir.Value
	address alias.Address
	exact   bool   // address still names the written bytes
	grain   uint64 // bytes of a part
	all     parts
	needed  parts
	reader  Obstacle
	// meetsEnd says that some path overwrites the bytes or ends their object.
	meetsEnd bool
}

// A Need is the bytes of a write that may be read, from Start up to End. They are equal if there are none, and
// End is alias.Onwards or more if the write has no fixed size.
type Need struct {
	Start, End uint64
	// Reader is the first instruction that was found to read them, or to leave the function with them.
	Reader Obstacle
}

// Needed searches forwards from an instruction that writes loc, for the bytes that may be read before they are
// overwritten or their object dies. The function must not have [ir.Function.HasHiddenEntries].
func (w *Walker) Needed(write *ir.Instr, loc alias.Location) Need {
	loc.Scope, loc.NoAlias = nil, nil
	f := future{Walker: w, write: write, loc: loc, exact: loc.Size != alias.Anywhere, grain: loc.Size, all: 1}
	f.object, f.address = valuefacts.UnderlyingObject(loc.Ptr), alias.AddressOf(w.layout, loc.Ptr)
	if loc.Size == 0 {
		return Need{}
	}
	if f.hasSize() {
		f.grain = (loc.Size + 63) / 64
		f.all = partsOf(0, (loc.Size+f.grain-1)/f.grain)
	}
	if !f.search() {
		// The address is computed anew on the way, so only the object is certain.
		f.exact, f.loc.Ptr, f.loc.Size = false, f.object, alias.Anywhere
		f.search()
	}
	switch {
	case f.needed == 0 && !f.meetsEnd && !f.diesOnReturn(): // the program spins, and a debugger may yet look
		return Need{0, loc.Size, Obstacle{GaveUp: true}}
	case f.needed == 0:
		return Need{}
	case f.needed == f.all:
		return Need{0, loc.Size, f.reader}
	}
	first, end := uint64(bits.TrailingZeros64(f.needed)), uint64(bits.Len64(f.needed))
	return Need{first * f.grain, min(end*f.grain, loc.Size), f.reader}
}

func (f *future) hasSize() bool { return f.loc.Size < 1<<62 }

// partsOf returns the parts from first up to end.
func partsOf(first, end uint64) parts {
	if first >= end {
		return 0
	}
	return 1<<end - 1<<first
}

// search follows all paths. It returns false if it has to start again without the exact address.
func (f *future) search() bool {
	f.begin()
	f.needed, f.ahead = 0, f.ahead[:0]
	f.scan(f.write.Block(), f.write.Next(), f.all)
	for i := 0; i < len(f.ahead) && f.needed != f.all; i++ {
		next := f.ahead[i]
		if def, ok := f.object.(*ir.Instr); ok && def.Block() == next.block {
			f.need(next.live, Obstacle{By: def})
		} else if f.exact && f.address.LatestIn(next.block) != nil {
			return false
		} else {
			f.scan(next.block, next.block.FirstNonPhi(), next.live)
		}
	}
	return true
}

func (f *future) need(some parts, by Obstacle) {
	if f.needed == 0 {
		f.reader = by
	}
	f.needed |= some
}

func (f *future) scan(b *ir.Block, from *ir.Instr, live parts) {
	for in := from; in != nil && live != 0; in = in.Next() {
		if !f.spend(1) {
			f.need(live, Obstacle{GaveUp: true})
			return
		}
		if in.Access() != ir.NoAccess || in.Op().IsCall() || in.Op().IsTerminator() {
			live = f.pass(in, live) &^ f.needed
		}
	}
	for next := range b.Succs() {
		if live == 0 {
			return
		}
		if !f.spend(stepsPerEdge) {
			f.need(live, Obstacle{GaveUp: true})
			return
		}
		if seen := f.noteOf(next); live&^*seen != 0 {
			f.ahead = append(f.ahead, pending{next, live &^ *seen})
			*seen |= live
		}
	}
}

// pass notes what an instruction reads, and returns the parts that are still live behind it.
func (f *future) pass(in *ir.Instr, live parts) parts {
	if f.ends(in) {
		f.meetsEnd = true
		return 0
	}
	mayStop := in.MayUnwindToCaller() || in.Op().IsCall() && !in.WillReturn()
	if in.Op() == ir.OpRet && !f.diesOnReturn() || mayStop && !DiesWithFrame(f.Aliases, f.object) {
		f.need(live, Obstacle{By: in})
		return 0
	}
	// A byval argument is read whatever the callee does.
	if in.MayReadMemory() || in.Op().IsCall() {
		f.spend(stepsPerQuery)
		if read := live & f.readBy(in); read != 0 {
			f.need(read, Obstacle{By: in})
		}
	}
	if f.exact && in.MayWriteMemory() {
		f.spend(stepsPerQuery / 4)
		overwritten := f.overwrittenBy(in)
		live, f.meetsEnd = live&^overwritten, f.meetsEnd || overwritten != 0 && in != f.write
	}
	return live
}

// ends reports whether an instruction ends the life of the object.
func (f *future) ends(in *ir.Instr) bool {
	if in.HasTrait(ir.EndsLifetime) {
		return in.Operand(0) == f.object
	}
	if in.Op() != ir.OpCall || in.AllocKind()&ir.AllocFree == 0 {
		return false
	}
	for i := range in.NumArgs() {
		if in.HasArgAttr(i, ir.AttrAllocPtr) && in.Operand(i) == f.object {
			return true
		}
	}
	return false
}

func (f *future) diesOnReturn() bool {
	if f.write.Func().HasAttr(ir.AttrPresplitCoroutine) {
		return false
	}
	if param, ok := f.object.(*ir.Param); ok {
		return param.Attrs().Has(ir.AttrByVal) || param.Attrs().Has(ir.AttrDeadOnReturn)
	}
	return ir.AsInstr(f.object, ir.OpAlloca) != nil || f.Aliases.IsConfined(f.object)
}

// span returns which of the written bytes another access touches, if both have a fixed size and place.
func (f *future) span(other alias.Location) (start, end uint64, ok bool) {
	if !f.exact || !f.hasSize() || other.Size >= 1<<62 {
		return 0, 0, false
	}
	at := alias.AddressOf(f.layout, other.Ptr)
	offset, ok := at.From(&f.address)
	if !ok || !overlaps(f.loc.Size, offset, other.Size) {
		return 0, 0, ok
	}
	return uint64(max(offset, 0)), min(uint64(offset)+other.Size, f.loc.Size), true
}

func (f *future) readBy(in *ir.Instr) parts {
	if in.Op() == ir.OpLoad && in.IsPlainAccess() {
		if start, end, ok := f.span(alias.LocationOf(in)); ok {
			return partsOf(start/f.grain, (end+f.grain-1)/f.grain)
		}
	}
	if in.HasTrait(ir.Lifetime) || f.Aliases.ModRef(in, f.loc)&ir.Reads == 0 {
		return 0
	}
	return f.all
}

func (f *future) overwrittenBy(in *ir.Instr) parts {
	written := simpleFootprint(in)
	if in.Op() == ir.OpStore && in.IsUnordered() {
		written = alias.LocationOf(in)
	}
	if written.Ptr == nil {
		return 0
	}
	if start, end, ok := f.span(written); ok && end == f.loc.Size {
		return f.all &^ partsOf(0, (start+f.grain-1)/f.grain)
	} else if ok {
		return partsOf((start+f.grain-1)/f.grain, end/f.grain)
	}
	if size, ok := valuefacts.ObjectSize(f.layout, f.object); ok && written.Size == size && f.isWholeObject(written) {
		return f.all
	}
	if written.Ptr == f.loc.Ptr && hasSameLength(in, f.write) {
		return f.all
	}
	return 0
}

func (f *future) isWholeObject(written alias.Location) bool {
	base, offset := valuefacts.ConstantOffset(f.layout, written.Ptr)
	return base == f.object && offset == 0
}

// hasSameLength reports whether two copies or fills have one length, which cannot change between them.
func hasSameLength(later, earlier *ir.Instr) bool {
	a, okA := later.BulkAccess()
	b, okB := earlier.BulkAccess()
	if !okA || !okB || a.Length != b.Length {
		return false
	}
	_, isParam := a.Length.(*ir.Param)
	return isParam || later.Block() == earlier.Block() && earlier.Before(later)
}
