package cse

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/fold"
)

const (
	// maxWrites is how many writes are checked between two accesses of one place.
	maxWrites = 48
	// The most blocks and instructions that are searched for writes between a join and its dominator.
	maxDetourBlocks, maxDetourInstrs = 24, 400
)

// A place is some bytes of memory, read as one type.
type place struct {
	base   ir.Value
	offset int64
	typ    *ir.Type
}

// A content is the load or store that shows what a place holds.
type content struct {
	access *ir.Instr
	writes int // the length of walker.writes behind it
}

func isSimple(access *ir.Instr) bool {
	return !access.Has(ir.Volatile) && access.Ordering() == ir.NotAtomic
}

func valueOf(access *ir.Instr) ir.Value {
	if access.Op() == ir.OpStore {
		return access.Operand(0)
	}
	return access
}

func (w *walker) placeOf(access *ir.Instr) place {
	base, offset := valuefacts.ConstantOffset(w.f.Module().DataLayout(), access.Address())
	return place{base, offset, valueOf(access).Type()}
}

// lastAccess returns an earlier load or store whose value the place of an access still holds, or nil.
func (w *walker) lastAccess(at place, access *ir.Instr) *ir.Instr {
	known, ok := w.contents[at]
	if !ok || !w.dom.Dominates(known.access.Block(), access.Block()) || len(w.writes)-known.writes > maxWrites {
		return nil
	}
	// Scopes speak of one iteration, and a write may be from another. A store's type says nothing of what it replaces.
	loc := alias.LocationOf(access)
	if loc.Scope, loc.NoAlias = nil, nil; access.Op() == ir.OpStore {
		loc.TBAA = nil
	}
	for _, write := range w.writes[known.writes:] {
		if write == nil || write.Block() != nil && w.alias.ModRef(write, loc)&ir.Writes != 0 {
			return nil
		}
	}
	return known.access
}

// load returns the value that a load is known to read, or else remembers the load.
func (w *walker) load(in *ir.Instr) ir.Value {
	if v := fold.Simplify(in); v != nil {
		return v
	}
	at := w.placeOf(in)
	earlier := w.lastAccess(at, in)
	if earlier == nil {
		w.contents[at] = content{in, len(w.writes)}
		return nil
	}
	if earlier.Op() == ir.OpLoad {
		weaken(earlier, in)
	}
	return valueOf(earlier)
}

// store erases a store of what is there already, or else remembers it.
func (w *walker) store(in *ir.Instr) {
	at := w.placeOf(in)
	if known, ok := w.contents[at]; ok && valueOf(known.access) == in.Operand(0) && w.lastAccess(at, in) != nil {
		w.erase(in)
		return
	}
	w.writes = append(w.writes, in)
	w.contents[at] = content{in, len(w.writes)}
}

// noteDetours records the writes on the paths from the immediate dominator of a block to it.
func (w *walker) noteDetours(b *ir.Block) {
	if b.HasOneUse() || len(w.contents) == 0 {
		return
	}
	idom, size, edges := w.dom.IDom(b), 0, 0
	w.between = w.between[:0]
	for i, to := 0, b; ; i, to = i+1, w.between[i] {
		for from := range to.Preds() {
			if from != idom && !slices.Contains(w.between, from) {
				w.between, size = append(w.between, from), size+from.Len()
			}
			if edges++; edges > 2*maxDetourBlocks || len(w.between) > maxDetourBlocks || size > maxDetourInstrs {
				w.writes = append(w.writes, nil)
				return
			}
		}
		if i == len(w.between) {
			break
		}
	}
	for _, detour := range w.between {
		for in := detour.First(); in != nil; in = in.Next() {
			if in.MayWriteMemory() {
				w.writes = append(w.writes, in)
			}
		}
	}
}
