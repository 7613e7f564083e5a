package interp

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// watch is what a machine keeps for exceptions and for a comparison.
type watch struct {
	invokes    []*ir.Instr // that are under way
	exceptions map[uint64]*exception
	jump       int // the successor that a callbr chose

	bodies func(*ir.Function) *ir.Function
	// The reference execution stands for all that the old function may do, so it
	// errs towards undefined. The other takes one course, and errs towards defined.
	isReference bool
	course
	mayFuse    bool // it met an llvm.fmuladd
	wasInexact bool // it met a result that fast-math flags leave open
	reached    []*blockCode
	follows    *machine // the reference, which this execution must match
	events     []*event
	nextEvent  int
	// A function that has no way to end is run up to a number of events.
	isEndless, wasCutShort bool

	written  []*object // the shared objects written
	dirty    []*object // those written since an external call last could see them
	lastLoad rewrite   // an integer that an external call could change
	sealed   uint64    // a call that writes no memory is under way: only objects born from then on may be written
	claims   []claim
}

// course holds the choices that the language leaves to an execution.
type course struct {
	salt          uint64 // moves the local objects
	reversesOrder bool   // of pointers to different objects
	fuses         bool   // llvm.fmuladd rounds once, and not twice
}

// watched is what an object keeps for a comparison.
type watched struct {
	lead                       uint64 // where the pointer to an input points
	initial                    []cell // what has been chosen of an input
	exclusive                  bool   // only its one pointer leads to it
	deadOnUnwind, deadOnReturn bool
	// isUnpublished marks the result of a noalias call until the reference stores, returns or gives away its address.
	isUnpublished bool

	isWritten          bool
	dirtyFrom, dirtyTo uint64
	accesses           []lastClaims // by byte
}

// claim is what the metadata of an access says about the other accesses to its bytes.
type claim struct {
	tbaa, scopes, noalias *ir.Metadata
	invariant             bool
}

// lastClaims holds indices into claims, plus one.
type lastClaims struct{ read, write uint16 }

func (m *machine) noteAccess(o *object, offset, size uint64, write bool) {
	if write && o.isShared() {
		if !o.isWritten {
			o.isWritten, m.written = true, append(m.written, o)
		}
		if o.dirtyTo == 0 {
			o.dirtyFrom, m.dirty = offset, append(m.dirty, o)
		}
		o.dirtyFrom, o.dirtyTo = min(o.dirtyFrom, offset), max(o.dirtyTo, offset+size, 1)
	}
	if !m.isReference || m.at == nil {
		return
	}
	if write && o.born < m.sealed {
		m.fail(Undefined, "a call that promises not to write memory does so")
	}
	in := m.at
	c := claim{in.Metadata("tbaa"), in.Metadata("alias.scope"), in.Metadata("noalias"), in.Metadata("invariant.load") != nil}
	if in.Op() == ir.OpLoad && in.Type().IsInt() && o.isShared() && !o.readOnly && !o.exclusive && !c.invariant && c.scopes == nil {
		m.lastLoad = rewrite{arg: -1, address: o.base + offset, typ: in.Type()}
	}
	if c != (claim{}) || o.accesses != nil {
		m.checkClaim(c, o, offset, size, write)
	}
}

// publish notes that code outside the function may come by the addresses that a value holds.
func (m *machine) publish(v value) {
	if !m.isReference {
		return
	}
	if o := m.objectAt(v.bits); o != nil {
		o.isUnpublished = false
	}
	if v.more != nil {
		for _, elem := range v.more.elems {
			m.publish(elem)
		}
	}
}

// checkClaim gives up an input that breaks what alias metadata promises, as
// overlapping buffers and wild indices easily do. It errs towards giving up.
func (m *machine) checkClaim(c claim, o *object, offset, size uint64, write bool) {
	index := slices.Index(m.claims, c)
	if index < 0 {
		index, m.claims = len(m.claims), append(m.claims, c)
	}
	m.span(o, offset, size) // for the limit on memory
	if grow := int(offset+size) - len(o.accesses); grow > 0 {
		o.accesses = append(o.accesses, make([]lastClaims, grow)...)
	}
	var checked lastClaims
	for i := range o.accesses[offset : offset+size] {
		last := &o.accesses[offset+uint64(i)]
		if *last != checked {
			checked = *last
			if last.write != 0 && c.conflicts(m.claims[last.write-1]) || write && last.read != 0 && c.conflicts(m.claims[last.read-1]) {
				m.fail(Undefined, "accesses overlap that metadata says do not")
			}
		}
		if write {
			last.write = uint16(index + 1)
		} else {
			last.read = uint16(index + 1)
		}
	}
}

func (a claim) conflicts(b claim) bool {
	share := func(x, y *ir.Metadata) bool {
		return slices.ContainsFunc(x.Refs(), func(scope *ir.Metadata) bool { return slices.Contains(y.Refs(), scope) })
	}
	return a.invariant || b.invariant || share(a.scopes, b.noalias) || share(b.scopes, a.noalias) || !tagsAgree(a.tbaa, b.tbaa)
}

// tagsAgree reports whether two TBAA tags surely may alias: one is a plain
// access to the other's type or to an ancestor of it, such as char.
func tagsAgree(a, b *ir.Metadata) bool {
	covers := func(plain, other *ir.Metadata) bool {
		const maxDepth = 16
		t := other.Ref(1)
		for depth := 0; plain.Ref(0) == plain.Ref(1) && t != nil && depth < maxDepth; depth++ {
			if t == plain.Ref(1) {
				return true
			}
			t = t.Ref(1)
		}
		return false
	}
	isConstant := func(tag *ir.Metadata) bool {
		flag, _ := tag.Ref(3).Uint()
		return flag != 0 && len(tag.Refs()) == 4
	}
	return !isConstant(a) && !isConstant(b) && (a == nil || b == nil || a == b || covers(a, b) || covers(b, a))
}
