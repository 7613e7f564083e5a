package alias

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
)

const (
	maxTerms = 4 // variable indices in an address
	maxGEPs  = 6 // steps from a base to an address
	maxPeels = 4 // operations with a constant that are taken off an index
)

// An Address is a pointer taken apart: Base + Offset, plus Index*Scale for each of its terms. The sum wraps at
// the index width. It need not be the value of any instruction.
type Address struct {
	Base   ir.Value
	Offset int64
	terms  [maxTerms]Term
	count  int
	width  int
}

// A Term is a variable part of an address. Its index is sign-extended or truncated to the index width.
type Term struct {
	Index ir.Value
	Scale int64
}

// AddressOf takes a scalar pointer apart, as far as getelementptrs and arithmetic with constants made it.
func AddressOf(layout *ir.DataLayout, ptr ir.Value) Address {
	a := Address{Base: ptr, width: layout.IndexWidth(ptr.Type().AddrSpace())}
	a.expandBase(layout)
	return a
}

// Terms returns the variable parts. The slice is read-only.
func (a *Address) Terms() []Term { return a.terms[:a.count] }

func (a *Address) expandBase(layout *ir.DataLayout) {
	for range maxGEPs {
		if cast := ir.AsInstr(a.Base, ir.OpBitCast); cast != nil && cast.Operand(0).Type() == cast.Type() {
			a.Base = cast.Operand(0)
			continue
		}
		if ir.AsInstr(a.Base, ir.OpGEP) == nil && !ir.IsConstant(a.Base) {
			break
		}
		if base, offset, ok := valuefacts.SplitGEP(layout, a.Base, nil); ok {
			a.Base, a.Offset = base, a.Offset+offset
		} else if !a.expandIndexed(layout) {
			break
		}
	}
	a.Offset = a.wrapped(a.Offset)
}

// expandIndexed takes in a getelementptr with variable indices, if there is room for them.
func (a *Address) expandIndexed(layout *ir.DataLayout) bool {
	wider, fits := *a, true
	base, offset, ok := valuefacts.SplitGEP(layout, a.Base, func(index ir.Value, scale int64) {
		fits = wider.add(index, scale) && fits
	})
	if ok && fits {
		*a = wider
		a.Base, a.Offset = base, a.Offset+offset
	}
	return ok && fits
}

func (a *Address) wrapped(n int64) int64 {
	unused := max(0, 64-a.width)
	return n << unused >> unused
}

// add adds index*scale, and reports whether there was room for it.
func (a *Address) add(index ir.Value, scale int64) bool {
	for range maxPeels {
		inner, factor, addend := a.peel(index)
		if inner == nil {
			break
		}
		index, a.Offset, scale = inner, a.Offset+scale*addend, scale*factor
	}
	if n, ok := ir.IntValue(index); ok {
		a.Offset += scale * n.Int64()
		return true
	}
	for i := range a.Terms() {
		if a.terms[i].Index == index {
			a.terms[i].Scale += scale
			return true
		}
	}
	if a.count == maxTerms {
		return false
	}
	a.terms[a.count] = Term{index, scale}
	a.count++
	return true
}

// peel returns an index as inner*factor + addend, or a nil inner.
func (a *Address) peel(index ir.Value) (inner ir.Value, factor, addend int64) {
	in, ok := index.(*ir.Instr)
	if !ok || in.Type().Width() > 64 {
		return nil, 0, 0
	}
	if in.Op() == ir.OpSExt || in.Op() == ir.OpZExt && in.Has(ir.NonNeg) {
		return in.Operand(0), 1, 0
	}
	wrapsAlike := in.Type().Width() >= a.width || in.Has(ir.NSW) || in.Has(ir.Disjoint)
	if !in.Op().IsBinary() || !wrapsAlike {
		return nil, 0, 0
	}
	c, ok := ir.IntValue(in.Operand(1))
	switch {
	case !ok:
	case in.Op() == ir.OpAdd, in.Op() == ir.OpOr && in.Has(ir.Disjoint):
		return in.Operand(0), 1, c.Int64()
	case in.Op() == ir.OpSub:
		return in.Operand(0), 1, -c.Int64()
	case in.Op() == ir.OpMul:
		return in.Operand(0), c.Int64(), 0
	case in.Op() == ir.OpShl && c.Uint64() < uint64(c.Width()):
		return in.Operand(0), 1 << c.Uint64(), 0
	}
	return nil, 0, 0
}

// From returns how many bytes the address lies beyond another, if the two differ by a constant.
func (a *Address) From(other *Address) (distance int64, ok bool) {
	if a.Base != other.Base || a.count != other.count {
		return 0, false
	}
	for _, t := range a.Terms() {
		if !slices.Contains(other.Terms(), t) {
			return 0, false
		}
	}
	return a.wrapped(a.Offset - other.Offset), true
}

// LatestIn returns the last instruction of b that the address is computed from, or nil.
func (a *Address) LatestIn(b *ir.Block) (latest *ir.Instr) {
	note := func(v ir.Value) {
		if in, ok := v.(*ir.Instr); ok && in.Block() == b && (latest == nil || latest.Before(in)) {
			latest = in
		}
	}
	note(a.Base)
	for _, t := range a.Terms() {
		note(t.Index)
	}
	return latest
}

// Via returns the address with each phi of b replaced by its entry for pred.
func (a *Address) Via(b, pred *ir.Block) (translated Address, ok bool) {
	via := func(v ir.Value) ir.Value {
		if phi := ir.AsInstr(v, ir.OpPhi); phi != nil && phi.Block() == b {
			return phi.IncomingFor(pred)
		}
		return v
	}
	translated = Address{Base: via(a.Base), Offset: a.Offset, width: a.width}
	for _, t := range a.Terms() {
		if !translated.add(via(t.Index), t.Scale) {
			return translated, false
		}
	}
	translated.expandBase(b.Func().Module().DataLayout())
	return translated, true
}
