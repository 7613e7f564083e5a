package cloning

import (
	"unsafe"

	"github.com/loopopt/loopopt/ir"
)

// Map leads from originals to what stands for them in a copy: values, and metadata. The zero
// value is empty. All its costs follow the number of entries, not the size of any function.
//
// A map does not watch the IR: an entry stays when either side is erased or replaced.
type Map struct {
	locals   table[ir.Value, ir.Value]
	shared   map[ir.Value]ir.Value // globals and constants
	metadata table[*ir.Metadata, *ir.Metadata]
	pruner   *pruner
	// hasAddresses says that a block in the map has its address taken, so constants may change.
	hasAddresses bool
}

// hashLocal goes by address, since one map may hold the locals of many functions, whose IDs clash.
func hashLocal(v ir.Value) (hash uint32, isLocal bool) {
	var address unsafe.Pointer
	switch v := v.(type) {
	case *ir.Instr:
		address = unsafe.Pointer(v)
	case *ir.Block:
		address = unsafe.Pointer(v)
	case *ir.Param:
		address = unsafe.Pointer(v)
	default:
		return 0, false
	}
	return spread(uint64(uintptr(address)) >> 3), true
}

// Set makes to stand for from.
func (m *Map) Set(from, to ir.Value) {
	if hash, isLocal := hashLocal(from); isLocal {
		m.locals.set(from, hash, to)
		if b, ok := from.(*ir.Block); ok && b.HasAddressTaken() {
			m.hasAddresses = true
		}
		return
	}
	if m.shared == nil {
		m.shared = map[ir.Value]ir.Value{}
	}
	m.shared[from] = to
}

// Lookup returns what stands for v, or nil if the map has no entry.
func (m *Map) Lookup(v ir.Value) ir.Value {
	if hash, isLocal := hashLocal(v); isLocal {
		to, _ := m.locals.get(v, hash)
		return to
	}
	if len(m.shared) == 0 {
		return nil
	}
	return m.shared[v]
}

// Value returns what stands for v, or v itself if the map has no entry.
func (m *Map) Value(v ir.Value) ir.Value {
	if to := m.Lookup(v); to != nil {
		return to
	}
	return v
}

// Block returns the copy of b, or b itself if the map has no entry.
func (m *Map) Block(b *ir.Block) *ir.Block { return m.Value(b).(*ir.Block) }

// SetMetadata makes to, which may be nil, stand for from.
func (m *Map) SetMetadata(from, to *ir.Metadata) { m.metadata.set(from, spread(uint64(from.ID())), to) }

// LookupMetadata returns what stands for md, and whether the map has an entry.
func (m *Map) LookupMetadata(md *ir.Metadata) (*ir.Metadata, bool) {
	if md == nil {
		return nil, false
	}
	return m.metadata.get(md, spread(uint64(md.ID())))
}

// Reset empties the map and keeps its memory for the next copy.
func (m *Map) Reset() {
	m.locals.reset()
	m.metadata.reset()
	m.shared, m.hasAddresses = nil, false
}

// orNew lets callers pass nil for a map that they do not need.
func (m *Map) orNew() *Map {
	if m == nil {
		return new(Map)
	}
	return m
}
