package alias

import (
	"math/bits"

	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
)

// spareBits of the index width stay unused, so that a sum of terms and an offset cannot overflow.
const spareBits = 5

// A difference is the distance between two addresses: offset plus its terms.
type difference struct {
	offset int64
	terms  [2 * maxTerms]Term
	count  int
}

// byOffsets relates two locations in one object by the distance between their addresses.
func (a *Info) byOffsets(x, y Location) Result {
	if x.Ptr.Type() != y.Ptr.Type() || x.Size == Anywhere || y.Size == Anywhere {
		return MayAlias
	}
	from, to := AddressOf(a.layout, y.Ptr), AddressOf(a.layout, x.Ptr)
	width := from.width
	if from.Base != to.Base || !a.isSteady(from.Base) || width < 16 {
		return MayAlias
	}
	d := difference{offset: to.wrapped(to.Offset - from.Offset)}
	d.count = copy(d.terms[:], to.Terms())
	for _, t := range from.Terms() {
		d.subtract(t, a.isSteady(t.Index))
	}
	least, most, bounded := d.bounds(width)
	switch {
	case bounded && least == 0 && most == 0:
		return MustAlias
	case bounded && least >= 0 && uint64(least) >= y.Size, bounded && most <= 0 && uint64(-most) >= x.Size:
		return NoAlias
	case bounded && least == most && max(x.Size, y.Size) < Onwards:
		return overlapping
	}
	// Whatever the indices are, and even if the sum wraps, they move the address by a multiple of stride.
	stride := d.stride(width)
	if within := uint64(d.offset) & (stride - 1); stride > 0 && within >= y.Size && stride-within >= x.Size {
		return NoAlias
	}
	return MayAlias
}

func (d *difference) subtract(t Term, mayCancel bool) {
	for i := range d.terms[:d.count] {
		if mayCancel && d.terms[i].Index == t.Index {
			d.terms[i].Scale -= t.Scale
			return
		}
	}
	d.terms[d.count] = Term{t.Index, -t.Scale}
	d.count++
}

// bounds returns the least and the greatest distance, if they are known and far from wrapping.
func (d *difference) bounds(width int) (least, most int64, ok bool) {
	least, most = d.offset, d.offset
	room := min(width, 64) - spareBits
	if magnitude(d.offset) > room {
		return 0, 0, false
	}
	for _, t := range d.terms[:d.count] {
		if t.Scale == 0 {
			continue
		}
		index, isLocal := t.Index.(ir.Local)
		if !isLocal {
			return 0, 0, false
		}
		r := valuefacts.In(index.Func()).Range(index)
		low, high := r.SMin(), r.SMax()
		if max(low.SignificantBits(), high.SignificantBits())+magnitude(t.Scale) > room {
			return 0, 0, false
		}
		least += min(low.Int64()*t.Scale, high.Int64()*t.Scale)
		most += max(low.Int64()*t.Scale, high.Int64()*t.Scale)
	}
	return least, most, true
}

// magnitude returns the bits of a number's absolute value.
func magnitude(n int64) int { return bits.Len64(uint64(max(n, -n))) }

// stride returns the greatest power of two that divides all scales; 0 if there are none.
func (d *difference) stride(width int) uint64 {
	var scales uint64
	for _, t := range d.terms[:d.count] {
		scales |= uint64(t.Scale)
	}
	if scales == 0 {
		return 0
	}
	return 1 << min(bits.TrailingZeros64(scales), width-1)
}
