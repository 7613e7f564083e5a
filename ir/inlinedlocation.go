package ir

import (
	"sync/atomic"
	"unsafe"
)

// location is the memory of a DILocation that was not read from a file. Inlining makes many, so it is
// one allocation, and an inlined one shares the numbers of its original.
type location struct {
	Metadata
	refs [locationRefs]*Metadata
	// unlisted links the uniqued locations that are inlined at one distinct location, starting from
	// that. They enter the module's table only when another is asked for there, which is rare.
	unlisted atomic.Pointer[location]
}

func (m *Module) newLocation(refs []*Metadata, nums []uint64) *location {
	both := new(struct {
		location
		nums [locationNums]uint64
	})
	both.init(m, refs, append(both.nums[:0], nums...))
	return &both.location
}

// init copies the references, and keeps the numbers.
func (loc *location) init(m *Module, refs []*Metadata, nums []uint64) {
	loc.fill(DILocation, append(loc.refs[:0], refs...), nums)
	loc.id, loc.isLocation = m.metadataIDs(1), true
}

// asCallSite returns the memory of a location that may have unlisted ones inlined at it, or nil.
func (md *Metadata) asCallSite() *location {
	if md == nil || !md.distinct || !md.isLocation {
		return nil
	}
	return (*location)(unsafe.Pointer(md))
}

// InlinedLocation returns a location that is like loc, but inlined at site. It is distinct if loc is.
// It serves an inliner, and is faster than [Module.Node] as it does not search for an equal: site must
// be new, unknown to other goroutines, and have no such location yet.
func (m *Module) InlinedLocation(loc, site *Metadata) *Metadata {
	refs, owner := [...]*Metadata{loc.Scope(), site}, site.asCallSite()
	if owner == nil && !loc.distinct {
		return m.Node(DILocation, refs[:], loc.Nums())
	}
	inlined := new(location)
	inlined.init(m, refs[:], loc.Nums())
	if inlined.distinct = loc.distinct; !inlined.distinct {
		inlined.unlisted.Store(owner.unlisted.Swap(inlined))
	}
	return &inlined.Metadata
}

// listInlinedAt enters the locations that are inlined at site in the table. Several goroutines may do so at once.
func (m *Module) listInlinedAt(site *Metadata) {
	owner := site.asCallSite()
	if owner == nil || owner.unlisted.Load() == nil {
		return
	}
	for loc := owner.unlisted.Load(); loc != nil; loc = loc.unlisted.Load() {
		m.unique(&loc.Metadata)
	}
	owner.unlisted.Store(nil)
}
