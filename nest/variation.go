package nest

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest/affine"
)

// A Variation tells what differs between trips of a loop that run in lockstep.
type Variation struct {
	Loop *Loop

	nest    *Nest
	scalars map[*Scalar]bool
	exprs   map[*Expr]bool
}

// Variation finds what changes with a loop's counter.
func (s *Survey) Variation(l *Loop) *Variation {
	v := &Variation{Loop: l, nest: s.Nest, scalars: map[*Scalar]bool{}}
	for _, scalar := range s.Outliving(l) {
		v.scalars[scalar] = true
	}
	for changed := true; changed; {
		changed, v.exprs = false, map[*Expr]bool{}
		for _, r := range s.In(l) {
			if !r.Write || r.Scalar == nil || v.scalars[r.Scalar] {
				continue
			}
			if v.Varies(r.Node.(*Stmt).Value) || s.Definition(r.Scalar) == nil && v.Diverges(r.Place) {
				v.scalars[r.Scalar], changed = true, true
			}
		}
	}
	return v
}

// Varies reports whether an expression may differ between trips.
func (v *Variation) Varies(e *Expr) bool {
	switch e.Kind {
	case Outer, Early:
		return false
	case Index, Test:
		return e.Poly.Has(v.Loop.Counter)
	case Read:
		return v.scalars[e.Scalar]
	case Load:
		return v.CellVaries(e.Cell)
	}
	varies, ok := v.exprs[e]
	if !ok {
		varies = slices.ContainsFunc(e.Args, v.Varies)
		v.exprs[e] = varies
	}
	return varies
}

// ScalarVaries reports whether a scalar may differ between trips.
func (v *Variation) ScalarVaries(s *Scalar) bool { return v.scalars[s] }

// CellVaries reports whether an access may name another cell in each trip.
func (v *Variation) CellVaries(a *Access) bool {
	if a.Address != nil {
		return v.Varies(a.Address)
	}
	return a.Offset.Has(v.Loop.Counter)
}

// Diverges reports whether some trips may reach a place while others do not.
func (v *Variation) Diverges(at *Place) bool {
	return slices.ContainsFunc(at.Guards, func(guard *If) bool { return v.Varies(guard.Cond) }) ||
		slices.ContainsFunc(at.Loops, func(l *Loop) bool { return l != v.Loop && l.BoundsHave(v.Loop.Counter) })
}

// A Pattern is how the cells of successive trips lie in memory.
type Pattern uint8

// The patterns.
const (
	Uniform     Pattern = iota // one cell
	Forward                    // each behind the last
	Backward                   // each ahead of the last
	Interleaved                // a few cells apart
	Scattered                  // anywhere
)

// maxInterleave is the greatest distance, in cells, at which whole vectors are read for a few lanes each.
const maxInterleave = 8

// Pattern returns how an access moves with the loop, and for Interleaved by how many cells.
func (v *Variation) Pattern(a *Access) (pattern Pattern, cells int) {
	if !v.CellVaries(a) {
		return Uniform, 0
	}
	stride, isFixed := a.Stride(v.Loop.Counter).Constant()
	if a.Address != nil {
		row, offset, isInRow := a.InRow()
		slope, _ := offset.Split(v.Loop.Counter)
		stride, isFixed = slope.Constant()
		isFixed = isFixed && isInRow && !v.Varies(row) && max(stride, -stride) == a.Size
	}
	switch {
	case !isFixed || !v.packs(a.Type) || stride%a.Size != 0:
	case stride == a.Size:
		return Forward, 1
	case stride == -a.Size:
		return Backward, 1
	case stride > 0 && stride <= maxInterleave*a.Size && !v.nest.Func.ChecksAccesses():
		return Interleaved, int(stride / a.Size)
	}
	return Scattered, 0
}

// packs reports whether a vector of a type lies in memory as an array of it does.
func (v *Variation) packs(t *ir.Type) bool {
	layout := v.nest.Func.Module().DataLayout()
	return layout.SizeInBits(t) == 8*layout.AllocSize(t)
}

// Stride returns the bytes that an affine access moves with each trip of a loop.
func (a *Access) Stride(counter affine.Var) affine.Poly {
	stride, _ := a.Offset.Split(counter)
	return stride
}
