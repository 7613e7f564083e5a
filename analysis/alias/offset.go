package alias

import (
	"math/bits"

	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
)

const (
	maxTerms  = 8 // variable indices in two addresses
	maxGEPs   = 6 // steps from a base to an address
	spareBits = 5 // of the index width, so that a sum of maxTerms terms and an offset cannot overflow
)

// A difference is the distance between two addresses: offset plus each term's index*scale.
type difference struct {
	offset int64
	terms  [maxTerms]term
	count  int
	lost   bool // there were too many terms
}

type term struct {
	index ir.Value
	scale int64
}

// byOffsets relates two locations in one object by the distance between their addresses.
func (a *Info) byOffsets(x, y Location) Result {
	if x.Ptr.Type() != y.Ptr.Type() || x.Size == Anywhere || y.Size == Anywhere {
		return MayAlias
	}
	width := a.layout.IndexWidth(x.Ptr.Type().AddrSpace())
	var d difference
	base := a.addAddress(&d, x.Ptr, 1, width)
	if a.addAddress(&d, y.Ptr, -1, width) != base || !a.isSteady(base) || d.lost || width < 16 {
		return MayAlias
	}
	least, most, bounded := d.bounds(width)
	switch {
	case bounded && least == 0 && most == 0:
		return MustAlias
	case bounded && least >= 0 && uint64(least) >= y.Size, bounded && most <= 0 && uint64(-most) >= x.Size:
		return NoAlias
	}
	// Whatever the indices are, and even if the sum wraps, they move the address by a multiple of stride.
	stride := d.stride(width)
	if within := uint64(d.offset) & (stride - 1); stride > 0 && within >= y.Size && stride-within >= x.Size {
		return NoAlias
	}
	return MayAlias
}

// addAddress adds sign times the distance of ptr from its base, and returns the base.
func (a *Info) addAddress(d *difference, ptr ir.Value, sign int64, width int) ir.Value {
	for range maxGEPs {
		before := *d
		base, offset, ok := valuefacts.SplitGEP(a.layout, ptr, func(index ir.Value, scale int64) {
			if add := ir.AsInstr(index, ir.OpAdd); add != nil && (add.Type().Width() == width || add.Has(ir.NSW)) {
				if c, ok := ir.IntValue(add.Operand(1)); ok {
					index, d.offset = add.Operand(0), d.offset+sign*scale*c.Int64()
				}
			}
			d.addTerm(index, sign*scale, a.isSteady(index))
		})
		if !ok {
			*d = before
			break
		}
		ptr, d.offset = base, d.offset+sign*offset
	}
	return ptr
}

func (d *difference) addTerm(index ir.Value, scale int64, mayCancel bool) {
	for i := range d.terms[:d.count] {
		if mayCancel && d.terms[i].index == index {
			d.terms[i].scale += scale
			return
		}
	}
	if d.lost = d.lost || d.count == maxTerms; !d.lost {
		d.terms[d.count] = term{index, scale}
		d.count++
	}
}

// bounds returns the least and the greatest distance, if they are known and far from wrapping.
func (d *difference) bounds(width int) (least, most int64, ok bool) {
	least, most = d.offset, d.offset
	room := min(width, 64) - spareBits
	if magnitude(d.offset) > room {
		return 0, 0, false
	}
	for _, t := range d.terms[:d.count] {
		if t.scale == 0 {
			continue
		}
		index, isLocal := t.index.(ir.Local)
		if !isLocal {
			return 0, 0, false
		}
		r := valuefacts.In(index.Func()).Range(index)
		low, high := r.SMin(), r.SMax()
		if max(low.SignificantBits(), high.SignificantBits())+magnitude(t.scale) > room {
			return 0, 0, false
		}
		least += min(low.Int64()*t.scale, high.Int64()*t.scale)
		most += max(low.Int64()*t.scale, high.Int64()*t.scale)
	}
	return least, most, true
}

// magnitude returns the bits of a number's absolute value.
func magnitude(n int64) int { return bits.Len64(uint64(max(n, -n))) }

// stride returns the greatest power of two that divides all scales; 0 if there are none.
func (d *difference) stride(width int) uint64 {
	var scales uint64
	for _, t := range d.terms[:d.count] {
		scales |= uint64(t.scale)
	}
	if scales == 0 {
		return 0
	}
	return 1 << min(bits.TrailingZeros64(scales), width-1)
}
