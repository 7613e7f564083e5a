package raise

import (
	"cmp"
	"slices"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// maxPairs is how many pairs of arrays a guard may check.
const maxPairs = 64

// access finds the array and the offset of an access that has only its address.
func (r *raiser) access(raw *nest.Access) *nest.Access {
	a := *raw
	var base *nest.Expr
	isAffine := r.attempt(func() (ok bool) {
		base, a.Offset, ok = r.pointer(raw.Address)
		if width := r.layout.IndexType(raw.Address.Type).Width(); ok && width < 64 {
			r.need(a.Offset.Plus(1 << (width - 2)))
			r.need(a.Offset.Neg().Plus(1 << (width - 2)))
		}
		return ok && a.Offset.IsStrided()
	})
	if isAffine {
		a.Address, a.Subscripts = nil, []affine.Poly{a.Offset}
	} else {
		root := raw.Address
		for root.Is(ir.OpGEP) {
			root = root.Args[0]
		}
		a.Offset, a.Address = affine.Poly{}, r.withAffineEnd(raw.Address)
		if !r.attempt(func() (ok bool) { base, _, ok = r.pointer(root); return ok && root.Kind == nest.Outer }) {
			a.Array = &nest.Array{Name: r.nameOf(root)}
			return &a
		}
	}
	i := slices.IndexFunc(r.bases, func(array *nest.Array) bool { return array.Base.Equal(base) })
	if i < 0 {
		i, r.bases = len(r.bases), append(r.bases, &nest.Array{Name: r.nameOf(base), Base: base})
	}
	a.Array = r.bases[i]
	return &a
}

// A use is an array with the references to it.
type use struct {
	*nest.Array
	refs      []*nest.Ref
	isWritten bool
	isHoisted bool
	// isMeasured says that measure has run, and isBounded that it has set Low and High.
	isMeasured, isBounded bool
}

// findArrays settles what the arrays are, how they are laid out and which may overlap.
func (r *raiser) findArrays() {
	if r.leave != nil {
		r.checkSearch()
	}
	r.separateOrigins()
	var uses []*use
	for _, ref := range r.n.Survey().Refs {
		if ref.Cell == nil {
			continue
		}
		r.checkErrno(ref.Cell)
		i := slices.IndexFunc(uses, func(u *use) bool { return u.Array == ref.Cell.Array })
		if i < 0 {
			i, uses = len(uses), append(uses, &use{Array: ref.Cell.Array})
		}
		uses[i].refs, uses[i].isWritten = append(uses[i].refs, ref), uses[i].isWritten || ref.Write
	}
	for _, u := range uses {
		r.findRows(u)
	}
	uses = append(uses, r.hoistedUses()...)
	// Rows come last, as they rest on what has been found of their tables.
	isRow := func(u *use) bool { return u.Base == nil && !u.isWritten }
	rows := slices.DeleteFunc(slices.Clone(uses), func(u *use) bool { return !isRow(u) })
	uses = slices.DeleteFunc(uses, isRow)
	for i, a := range uses {
		for _, b := range uses[:i] {
			if a.isWritten || b.isWritten {
				r.relate(b, a)
			}
		}
	}
	for _, a := range uses {
		for _, b := range rows {
			if a.isWritten {
				r.relate(a, b)
			}
		}
	}
}

// hoistedUses makes an array of the hoisted loads from each base.
func (r *raiser) hoistedUses() []*use {
	var uses []*use
	for _, h := range r.hoisted {
		i := slices.IndexFunc(uses, func(u *use) bool { return u.Base.Equal(h.base) })
		if i < 0 {
			array := &nest.Array{Name: h.loads[0].Array.Name, Base: h.base}
			i, uses = len(uses), append(uses, &use{Array: array, isHoisted: true})
		}
		for _, cell := range h.loads {
			r.checkErrno(cell)
			uses[i].refs = append(uses[i].refs, &nest.Ref{Place: &nest.Place{}, Cell: cell})
		}
	}
	return uses
}

// separateOrigins makes arrays of their own of the places from one base that lie an unknown distance
// apart, so that the guard compares them.
func (r *raiser) separateOrigins() {
	structural := map[affine.Var]bool{}
	for node := range nest.All(r.n.Body...) {
		_, isLoop := node.(*nest.Loop)
		for _, p := range nest.Polys(node) {
			for v := range p.Filter(func(t affine.Term) bool { return isLoop || t.Of.HasCounter() }).Vars() {
				structural[v] = !r.isSingle
			}
		}
	}
	isForeign := func(t affine.Term) bool {
		return !t.Of.HasCounter() && slices.ContainsFunc(t.Of.Vars(), func(v affine.Var) bool { return !structural[v] })
	}
	var parts []*nest.Array
	(&nest.Rewriter{Cell: func(a *nest.Access) *nest.Access {
		if a.Array.Base == nil {
			return a
		}
		origin := a.Offset.Filter(isForeign)
		isSibling := func(part *nest.Array) bool { return part.Base == a.Array.Base }
		i := slices.IndexFunc(parts, func(part *nest.Array) bool { return isSibling(part) && part.Origin.Equal(origin) })
		if i < 0 {
			part := &nest.Array{Name: a.Array.Name, Base: a.Array.Base, Origin: origin}
			if slices.ContainsFunc(parts, isSibling) {
				part.Name = unique(r.names, part.Name)
			}
			i, parts = len(parts), append(parts, part)
		}
		moved := *a
		moved.Array, moved.Offset = parts[i], a.Offset.Sub(origin)
		moved.Subscripts = []affine.Poly{moved.Offset}
		return &moved
	}}).Nest(r.n)
}

// relate records that two arrays, of which one is written, are apart, assumed apart, or entangled.
func (r *raiser) relate(a, b *use) {
	if !r.mayConflict(a, b) {
		return
	}
	isComparable := r.measure(a)
	if b.Base == nil {
		isComparable = isComparable && r.measureRows(r.n.Survey(), b) && a.Base.Type == b.Table.Cell.Type
	} else {
		isComparable = isComparable && r.measure(b) && a.Base.Type == b.Base.Type
	}
	switch {
	case isComparable && len(r.n.Apart) == maxPairs:
		fail(nil, "the guard would have to compare more than %d pairs of arrays", maxPairs)
	case isComparable:
		r.n.Apart = append(r.n.Apart, nest.Pair{A: a.Array, B: b.Array, Strict: b.isHoisted})
	case b.isHoisted:
		fail(b.refs[0].Cell.Origin, "a store through an index from memory may change a size or a base")
	default:
		r.n.Entangled = append(r.n.Entangled, [2]*nest.Array{a.Array, b.Array})
	}
}

func (r *raiser) mayConflict(a, b *use) bool {
	for _, x := range a.refs {
		for _, y := range b.refs {
			if (x.Write || y.Write) && r.mayAlias(x.Cell.Origin, y.Cell.Origin, a.Array, b.Array) {
				return true
			}
		}
	}
	return false
}

// mayAlias compares two accesses in any two trips. Their arrays may be nil.
func (r *raiser) mayAlias(x, y *ir.Instr, a, b *nest.Array) bool {
	first, second := r.location(x, a), r.location(y, b)
	if x.Op() == ir.OpStore && y.Op() == ir.OpStore {
		first.TBAA = nil // a store may change the type of memory
	}
	for _, object := range []ir.Value{first.Ptr, second.Ptr} {
		// A choice between objects need not be the same in both trips.
		if in, ok := object.(*ir.Instr); ok && r.inside[in.Block()] && in.Op() != ir.OpLoad {
			return true
		}
	}
	return r.alias.Alias(first, second) != alias.NoAlias
}

// location returns all the memory that an access may touch in any trip.
func (r *raiser) location(in *ir.Instr, array *nest.Array) alias.Location {
	loc := alias.LocationOf(in)
	loc.Ptr, loc.Size = valuefacts.UnderlyingObject(loc.Ptr), alias.Anywhere
	if array != nil && array.Base != nil && array.Base.Kind != nest.Apply {
		loc.Ptr = cmp.Or(array.Base.Value, ir.Value(array.Base.Origin))
	}
	if r.n.DeclaresScopes {
		loc.Scope, loc.NoAlias = nil, nil
	}
	return loc
}

// measure finds the bytes that an array's references stay within, and reports whether it could.
func (r *raiser) measure(u *use) bool {
	if !u.isMeasured {
		u.isMeasured = true
		u.isBounded = u.Base != nil && !r.layout.IsNonIntegral(u.Base.Type.AddrSpace()) && r.attempt(func() (ok bool) {
			u.Low, u.High, ok = r.extent(u.refs, func(i int) affine.Poly { return u.refs[i].Cell.Offset })
			return ok && r.needNarrowExtent(u.Array)
		})
	}
	return u.isBounded
}

// needNarrowExtent adds to the needs that an array's extent is at most half of a narrow address space, in
// which the guard adds up two. An extent may be far wider than the offsets that the nest reaches.
func (r *raiser) needNarrowExtent(a *nest.Array) bool {
	if width := r.layout.IndexType(a.Base.Type).Width(); width < 64 {
		for _, low := range a.Low {
			for _, high := range a.High {
				r.need(low.Sub(high).Plus(1 << (width - 1)))
			}
		}
	}
	return true
}

// extent returns the candidates for the first byte, and for the byte after the last, that references touch.
func (r *raiser) extent(refs []*nest.Ref, offset func(i int) affine.Poly) (lows, highs []affine.Poly, ok bool) {
	defer func() { r.here = nest.Place{} }()
	for i, ref := range refs {
		r.here = *ref.Place
		low, hasLow := r.least(offset(i))
		high, hasHigh := r.greatest(offset(i))
		if ref.Cell.Address != nil || !hasLow || !hasHigh {
			return nil, nil, false
		}
		lows, highs = r.envelope(lows, low, 1), r.envelope(highs, high.Plus(ref.Cell.Size), -1)
	}
	return lows, highs, true
}
