package valuefacts

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// Range returns a range that holds the value of an integer. It is never empty.
func (q Query) Range(v ir.Value) apint.Range { return q.valueRange(v, 0) }

// conditionDepth is how deep into a definition the conditions at the query's place are still applied.
const conditionDepth = 3

func (q Query) valueRange(v ir.Value, depth int) apint.Range {
	if c, ok := match.Int(v); ok {
		return apint.Single(c)
	}
	full := apint.FullRange(v.Type().Scalar().Width())
	r, ok := StatedRange(v)
	if !ok {
		r = full
		if in, ok := v.(*ir.Instr); ok && depth < maxDepth-1 {
			r = q.instrRange(in, full, depth+1)
		}
	}
	if depth < conditionDepth {
		for p, other := range q.relations(v) {
			bound := full
			if c, ok := match.Int(other); ok {
				bound = apint.Single(c)
			} else if depth == 0 {
				bound = q.valueRange(other, conditionDepth)
			}
			r = r.Intersect(Satisfying(p, bound))
		}
	}
	if r.IsEmpty() {
		return full
	}
	return r
}

// StatedRange returns what a range attribute or range metadata says of an integer.
func StatedRange(v ir.Value) (r apint.Range, ok bool) {
	in, isInstr := v.(*ir.Instr)
	if !isInstr || in.Op().IsCall() {
		if attr, ok := valueAttr(v, ir.AttrRange); ok {
			return apint.HalfOpen(attr.Bounds[0], attr.Bounds[1]), true
		}
	}
	if !isInstr || !in.HasAttachments() {
		return r, false
	}
	width := in.Type().Scalar().Width()
	r = apint.EmptyRange(width)
	for bounds := in.Metadata("range").Refs(); len(bounds) >= 2; bounds = bounds[2:] {
		lower, _ := ir.IntValue(bounds[0].Value())
		upper, _ := ir.IntValue(bounds[1].Value())
		if lower.Width() != width || upper.Width() != width {
			return r, false
		}
		r = r.Union(apint.HalfOpen(lower, upper))
	}
	return r, !r.IsEmpty()
}

func (q Query) instrRange(in *ir.Instr, full apint.Range, depth int) apint.Range {
	if in.Op() == ir.OpPhi {
		return q.phiRange(in, full, depth)
	}
	return ResultRange(in, func(i int) apint.Range { return q.valueRange(in.Operand(i), depth) })
}

// phiRange unites the entries. One that only counts upwards without wrapping opens the range upwards.
func (q Query) phiRange(phi *ir.Instr, full apint.Range, depth int) apint.Range {
	if !q.entersPhi(phi, depth) {
		return full
	}
	r, rising, counts := apint.EmptyRange(full.Width()), ir.NUW|ir.NSW, false
	for v, from := range phi.Incoming() {
		if step := stepOf(phi, v); step != nil {
			counts, rising = true, rising&v.(*ir.Instr).Flags()
			if c, ok := match.Int(step); !ok || c.IsNegative() {
				rising &^= ir.NSW
			}
		} else if v != ir.Value(phi) {
			r = r.Union(q.from(from).valueRange(v, maxDepth-2))
		}
		if r.IsFull() || rising == 0 {
			return full
		}
	}
	switch {
	case !counts || r.IsEmpty():
		return r
	case rising&ir.NSW != 0:
		return Satisfying(ir.SGE, r)
	}
	return Satisfying(ir.UGE, r)
}

// Satisfying returns the values x for which "x p y" holds with some y in a range that is not empty.
func Satisfying(p ir.Predicate, y apint.Range) apint.Range {
	width := y.Width()
	if p == ir.EQ {
		return y
	}
	if p == ir.NE {
		if _, single := y.SingleValue(); single {
			return y.Complement()
		}
		return apint.FullRange(width)
	}
	bottom, top, least, most := apint.Zero(width), apint.AllOnes(width), y.UMin(), y.UMax()
	if p.IsSigned() {
		bottom, top, least, most = apint.MinSigned(width), apint.MaxSigned(width), y.SMin(), y.SMax()
	}
	switch p = p.Unsigned(); {
	case p == ir.ULE:
		return apint.Between(bottom, most)
	case p == ir.UGE:
		return apint.Between(least, top)
	case p == ir.ULT && most != bottom:
		return apint.Between(bottom, most.Dec())
	case p == ir.UGT && least != top:
		return apint.Between(least.Inc(), top)
	}
	return apint.EmptyRange(width)
}
