package dse

import (
	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/memory"
	"github.com/loopopt/loopopt/ir"
)

// changesNothing reports whether a write puts in memory what is there already.
func (e *eliminator) changesNothing(write *ir.Instr) bool {
	if bulk, ok := write.BulkAccess(); ok {
		return bulk.Dest == bulk.Source
	}
	if !write.IsPlainAccess() || alias.LocationOf(write).Size >= alias.Onwards {
		return false
	}
	v := write.Operand(0)
	if load := ir.AsInstr(v, ir.OpLoad); load != nil {
		return e.storesBack(load, write)
	}
	// Other values are left to early-cse, as a search for each store costs more than it finds.
	if !ir.IsConstant(v) {
		return false
	}
	holdsIt := func(source *ir.Instr, _ int64) bool { return source != write && leaves(source, write) }
	return e.memory.Trace(write, holdsIt).Stretches[0].Known
}

// storesBack reports whether a store puts a value back where it was loaded from, and still is.
func (e *eliminator) storesBack(load, store *ir.Instr) bool {
	loc := alias.LocationOf(store).Untagged()
	if !load.IsPlainAccess() || !memory.Restates(store, load) {
		return false
	}
	if e.memory.Aliases.Alias(alias.LocationOf(load), loc) != alias.MustAlias {
		return false
	}
	return !e.memory.WriterBetween(load, store, loc).Exists()
}

// leaves reports whether a source leaves in memory the constant that a store writes.
func leaves(source, store *ir.Instr) bool {
	v := store.Operand(0)
	if source.Op() == ir.OpStore {
		return source.Operand(0) == v && memory.Restates(store, source)
	}
	bulk, _ := source.BulkAccess()
	isZeroed := ir.IsZero(bulk.Byte) || source.AllocKind()&ir.AllocZeroed != 0
	return isZeroed && ir.IsZero(v) && memory.Restates(store, source)
}
