package lower

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
	"github.com/loopopt/loopopt/nest/depend"
)

// A place is the memory that one load or store touches.
type place struct {
	cell    *nest.Access
	address ir.Value
	typ     *ir.Type
	align   int64
	// offset and size are in bytes. A size of 0 says that the place may be anywhere in its array.
	// rows holds all subscripts but the last, if the place lies in one row.
	offset affine.Poly
	size   int64
	rows   []affine.Poly
	// hasGaps says that it takes in cells of other accesses, or of none.
	hasGaps bool
}

// isAt reports whether p is like another place, but for lying at an offset.
func (p *place) isAt(like place, offset affine.Poly) bool {
	return p.size > 0 && p.cell.Array == like.cell.Array && p.typ == like.typ && p.offset.Equal(offset)
}

// A held value is what a place is known to contain, in the lanes of a mask.
type held struct {
	place
	value, mask ir.Value
	// unread is the store that put it there, as long as no load may have seen that.
	unread   *ir.Instr
	depth    int
	isStored bool
}

// memory is what the emitter knows of the cells.
type memory struct {
	held []*held
	// waiting holds interleaved stores until the others of their group come.
	waiting []waitingStore
	// near lists the pairs of arrays that pass the guard although they overlap.
	near []nest.Pair
	// distant lists accesses to such arrays. Within a round, the first touches nothing that the second has in earlier trips.
	distant [][2]*nest.Access
	// picks tells which vectors are lanes of an interleaved load.
	picks map[ir.Value]pick
	// turned holds the vectors that are others in reverse.
	turned map[ir.Value]ir.Value
	// meetings keeps the answers that the dependences have given.
	dependences *depend.Info
	meetings    map[[2]*nest.Access]bool
	// round is set in an innermost loop.
	round *round
}

// maxHeld limits the search for a cell.
const maxHeld = 256

func (x *emitter) mayShare(a, b *nest.Array) bool {
	return x.n.MayOverlap(a, b) || slices.ContainsFunc(x.near, func(p nest.Pair) bool { return p.Is(a, b) })
}

func (x *emitter) mayOverlap(a, b place) bool {
	if a.cell.Array != b.cell.Array || a.size == 0 || b.size == 0 {
		return x.mayShare(a.cell.Array, b.cell.Array)
	}
	if gap, ok := b.offset.Sub(a.offset).Constant(); ok {
		return -b.size < gap && gap < a.size
	}
	for i := range min(len(a.rows), len(b.rows)) {
		if gap, ok := b.rows[i].Sub(a.rows[i]).Constant(); ok && gap != 0 {
			return false
		}
	}
	return a.hasGaps || b.hasGaps || x.mayMeet(a.cell, b.cell)
}

// mayMeet reports whether two accesses to an array can touch the same byte, in any of the trips that run together.
func (x *emitter) mayMeet(a, b *nest.Access) bool {
	meet, isKnown := x.meetings[[2]*nest.Access{a, b}]
	if isKnown {
		return meet
	}
	for _, from := range x.Refs {
		for _, to := range x.Refs {
			if meet || from.Cell != a || to.Cell != b {
				continue
			}
			around := from.Loops[:from.Shared(to.Place)]
			if marked := slices.IndexFunc(around, func(l *nest.Loop) bool { return l.Marks != nest.Plain }); marked >= 0 {
				around = around[:marked]
			}
			meet = x.dependences.Overlap(from, to).Where(depend.Same(around)...) != nil
		}
	}
	x.meetings[[2]*nest.Access{a, b}] = meet
	return meet
}

// placeOf returns where a cell is for a copy, in one lane. Its size is 0 if the address comes from data.
func (ev *evaluator) placeOf(cell *nest.Access, lane int) place {
	p := place{cell: cell, typ: cell.Type, align: cell.Align}
	if cell.Address != nil {
		p.address = ev.addressIn(cell.Address, lane)
		return p
	}
	at := func(q affine.Poly) affine.Poly {
		if q = ev.shifted(q); lane != 0 {
			return advanced(q, ev.lanes.Loop, int64(lane))
		}
		return q
	}
	p.offset, p.size = at(cell.Offset), cell.Size
	for _, subscript := range cell.Subscripts[:len(cell.Subscripts)-1] {
		p.rows = append(p.rows, at(subscript))
	}
	p.address = ev.addressOf(cell.Array, p.offset)
	return p
}

// addressIn computes one lane of an address from data. A load for each lane costs less than taking a vector apart.
func (ev *evaluator) addressIn(e *nest.Expr, lane int) ir.Value {
	switch {
	case !ev.varies(e):
	case e.Kind == nest.Index:
		return ev.resize(ev.poly(advanced(ev.shifted(e.Poly), ev.lanes.Loop, int64(lane))), e.Type)
	case e.Is(ir.OpGEP):
		return ev.offset(ev.addressIn(e.Args[0], lane), ev.addressIn(e.Args[1], lane))
	case ev.mask != nil:
	case e.Kind == nest.Load && e.Cell.Address == nil:
		return ev.fetch(ev.placeOf(e.Cell, lane), nil)
	case e.Kind == nest.Apply && (e.Op.IsCast() || e.Op.IsBinary() && !ev.varies(e.Args[1]) && !e.MayTrap()):
		return ev.apply(e, e.Type, nil, mapped(e.Args, func(arg *nest.Expr) ir.Value { return ev.addressIn(arg, lane) }))
	}
	return ev.inLane(e, lane)
}

// cellsFrom returns the place of so many cells in a row, which start some bytes from one place.
func (x *emitter) cellsFrom(p place, bytes int64, cells int) place {
	p.typ, p.align = x.vectorOf(p.cell.Type, cells), min(p.align, p.cell.Size&-p.cell.Size)
	if p.cell.Address != nil {
		p.address = x.offset(p.address, x.int(bytes))
		return p
	}
	p.offset, p.size = p.offset.Plus(bytes), int64(cells)*p.cell.Size
	p.address = x.addressOf(p.cell.Array, p.offset)
	if slices.ContainsFunc(p.rows, func(row affine.Poly) bool { return row.Has(x.lanes.Loop.Counter) }) {
		p.rows = nil
	}
	return p
}

func (x *emitter) addressOf(a *nest.Array, offset affine.Poly) ir.Value {
	address := x.baseOf(a)
	t := x.f.Module().DataLayout().IndexType(address.Type())
	for _, summand := range append(x.summands(offset), x.int(offset.Offset())) {
		address = x.offset(address, x.resize(summand, t))
	}
	return address
}

func (x *emitter) baseOf(a *nest.Array) ir.Value {
	if a.Buffer == nil {
		base, flags := x.evaluator(copyOf{}).value(a.Base), x.noWrap
		// No check limits the origin.
		x.noWrap = 0
		base = x.offset(base, x.resize(x.poly(a.Origin), x.f.Module().DataLayout().IndexType(base.Type())))
		x.noWrap = flags
		return base
	}
	return x.buffers[a]
}

func (x *emitter) hold(h *held) {
	h.depth = x.top()
	x.held = append(x.held[max(len(x.held)-maxHeld, 0):], h)
}

// forgetPlacesAlong is for when a loop's counter loses its value. The offsets that have it then compare with no others.
func (x *emitter) forgetPlacesAlong(l *nest.Loop) {
	for _, h := range x.held {
		if h.offset.Has(l.Counter) {
			h.size = 0
		}
	}
}

// reading notes that a place is about to be loaded.
func (x *emitter) reading(p place) {
	for _, h := range x.held {
		if h.unread != nil && x.mayOverlap(h.place, p) {
			h.unread = nil
		}
	}
}

// writing notes that a place is about to be stored to.
func (x *emitter) writing(p place) {
	if x.round != nil {
		x.round.written = append(x.round.written, p)
	}
	x.held = slices.DeleteFunc(x.held, func(h *held) bool { return x.mayOverlap(h.place, p) })
}

// fetch returns what a place holds. The mask may be nil.
func (x *emitter) fetch(p place, mask ir.Value) ir.Value {
	for _, h := range x.held {
		if h.address == p.address && h.typ == p.typ && (h.mask == nil || h.mask == mask) {
			return h.value
		}
	}
	x.reading(p)
	var load *ir.Instr
	if mask == nil {
		load = x.here().Plain.Load(p.typ, p.address)
		load.SetAlign(uint64(p.align))
	} else {
		load = x.maskedAccess(ir.IntrinsicMaskedLoad, p, 0, p.address, mask, ir.Poison(p.typ))
	}
	x.describe(x.pinned(load), p)
	x.noteTouch(load, p)
	h := &held{place: p, value: load, mask: mask}
	x.hold(h)
	x.noteLoad(h)
	return load
}

// put stores a value at a place, and takes back a store there that nothing has seen. The mask may be nil.
func (x *emitter) put(p place, value, mask ir.Value) {
	for _, h := range x.held {
		if h.unread != nil && h.address == p.address && h.typ == p.typ && h.mask == mask && h.unread.Block() == x.block() {
			h.unread.Erase()
			h.unread = nil
		}
	}
	x.writing(p)
	var store *ir.Instr
	if mask == nil {
		store = x.here().Plain.Store(value, p.address)
		store.SetAlign(uint64(p.align))
	} else {
		store = x.maskedAccess(ir.IntrinsicMaskedStore, p, 1, value, p.address, mask)
	}
	x.describe(store, p)
	x.noteTouch(store, p)
	x.hold(&held{place: p, value: value, mask: mask, unread: store, isStored: true})
}

// maskedAccess calls an intrinsic whose argument at an index is the address.
func (x *emitter) maskedAccess(name string, p place, address int, args ...ir.Value) *ir.Instr {
	call := x.here().Plain.Call(x.f.Module().DeclareIntrinsic(name, p.typ, args[address].Type()), args...)
	params := make([]*ir.AttrSet, address+1)
	params[address] = x.ctx.AttrSet(ir.Attr{Kind: ir.AttrAlign, Int: uint64(p.align)})
	call.SetAttrs(x.ctx.AttrList(nil, nil, params...))
	return x.pinned(call)
}
