package raise

import (
	"cmp"
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// shortestRow is the fewest cells for which a constant stride is taken for the length of a row.
const shortestRow = 16

// findRows takes an array's offsets apart into subscripts. For an array that is written, it makes sure
// that what is left beside each subscript spans no more than its stride, so that different subscripts
// mean different cells.
func (r *raiser) findRows(u *use) {
	refs := slices.DeleteFunc(slices.Clone(u.refs), func(ref *nest.Ref) bool { return ref.Cell.Address != nil })
	rests, subscripts := make([]affine.Poly, len(refs)), make([][]affine.Poly, len(refs))
	for i, ref := range refs {
		rests[i] = ref.Cell.Offset
	}
	for _, stride := range r.strides(refs) {
		rows, within := make([]affine.Poly, len(refs)), make([]affine.Poly, len(refs))
		fits := r.attempt(func() bool {
			for i, ref := range refs {
				if rows[i], within[i] = r.divide(rests[i], stride, ref); !rows[i].IsAffine() {
					return false
				}
			}
			if !slices.ContainsFunc(rows, func(row affine.Poly) bool { return !row.Is(0) }) {
				return false
			}
			return !u.isWritten || r.spansOneRow(refs, within, stride)
		})
		if fits {
			u.Strides, rests = append(u.Strides, stride), within
			for i, row := range rows {
				subscripts[i] = append(subscripts[i], row)
			}
		}
	}
	// The accesses are new, and belong to this nest alone.
	for i, ref := range refs {
		ref.Cell.Subscripts = append(subscripts[i], rests[i])
	}
}

// strides returns the candidates for the lengths of an array's rows and planes, the longest first.
func (r *raiser) strides(refs []*nest.Ref) []affine.Poly {
	var strides []affine.Poly
	for _, ref := range refs {
		for _, l := range ref.Loops {
			stride := ref.Cell.Stride(l.Counter)
			if stride.Is(0) {
				continue
			}
			if stride.Terms()[0].Factor < 0 {
				stride = stride.Neg()
			}
			if bytes, isFixed := stride.Constant(); isFixed && (r.isSingle || bytes < shortestRow*ref.Cell.Size) {
				continue
			}
			strides = addStride(strides, stride)
		}
	}
	slices.SortStableFunc(strides, func(a, b affine.Poly) int {
		x, y := a.Terms()[0], b.Terms()[0]
		return cmp.Or(y.Of.Degree()-x.Of.Degree(), cmp.Compare(y.Factor, x.Factor))
	})
	return strides
}

// addStride keeps the common factor of run-time strides that are multiples of one another.
func addStride(strides []affine.Poly, stride affine.Poly) []affine.Poly {
	for i, other := range strides {
		if other.Equal(stride) {
			return strides
		}
		if !isNumber(stride) && other.Scale(stride.Content()).Equal(stride.Scale(other.Content())) {
			unit, _ := stride.Divide(affine.Const(stride.Content()))
			strides[i] = unit.Scale(affine.GCD(stride.Content(), other.Content()))
			return strides
		}
	}
	return append(strides, stride)
}

// divide returns bytes as row*stride + within, where within starts in the row if that can be told.
func (r *raiser) divide(bytes, stride affine.Poly, ref *nest.Ref) (row, within affine.Poly) {
	row, within = bytes.Divide(stride)
	r.here = *ref.Place
	defer func() { r.here = nest.Place{} }()
	var shift int64
	if length, isFixed := stride.Constant(); isFixed {
		shift = affine.FloorDiv(within.Offset()+length/2, length)
		if least, ok := r.least(within); ok && isNumber(least) {
			shift = affine.FloorDiv(least.Offset(), length)
		}
	} else if within.IsAffine() && affine.Implies(r.known(), within.Not()) {
		shift = -1
	}
	return row.Plus(shift), within.AddScaled(-shift, stride)
}

func (r *raiser) spansOneRow(refs []*nest.Ref, within []affine.Poly, stride affine.Poly) bool {
	lows, highs, ok := r.extent(refs, func(i int) affine.Poly { return within[i] })
	for _, low := range lows {
		for _, high := range highs {
			r.need(stride.Sub(high).Add(low))
		}
	}
	return ok
}
