package cse

import (
	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/memory"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/fold"
)

// A place is some bytes of memory, read as one type.
type place struct {
	base   ir.Value
	offset int64
	typ    *ir.Type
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
func (w *walker) lastAccess(at place, access *ir.Instr, loc alias.Location) *ir.Instr {
	known := w.accesses[at]
	if known == nil || !w.dom.Dominates(known.Block(), access.Block()) {
		return nil
	}
	if w.memory.WriterBetween(known, access, loc).Exists() {
		return nil
	}
	return known
}

// load returns the value that a load is known to read, or else remembers the load.
func (w *walker) load(in *ir.Instr) ir.Value {
	if v := fold.Simplify(in); v != nil {
		return v
	}
	at := w.placeOf(in)
	earlier := w.lastAccess(at, in, alias.LocationOf(in))
	if earlier == nil {
		w.accesses[at] = in
		return nil
	}
	if earlier.Op() == ir.OpLoad {
		earlier.WeakenTo(in)
	}
	return valueOf(earlier)
}

// store erases a store of what is there already, or else remembers it.
func (w *walker) store(in *ir.Instr) {
	at := w.placeOf(in)
	known := w.accesses[at]
	repeats := known != nil && valueOf(known) == in.Operand(0) && memory.Restates(in, known)
	if repeats && w.lastAccess(at, in, alias.LocationOf(in).Untagged()) != nil {
		w.erase(in)
		return
	}
	w.accesses[at] = in
}
