package valuefacts

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// Range returns a range that holds the value of an integer. It is never empty.
func (q Query) Range(v ir.Value) apint.Range { return q.valueRange(v, 0) }

// conditionDepth is how deep into a definition the conditions at the query's place are still applied.
const conditionDepth = 3

func (q Query) valueRange(v ir.Value, depth int) apint.Range {
	if c, ok := Int(v); ok {
		return apint.Single(c)
	}
	full := apint.FullRange(v.Type().Scalar().Width())
	r, ok := statedRange(v)
	if !ok {
		r = full
		if in, ok := v.(*ir.Instr); ok && depth < maxDepth-1 {
			r = q.instrRange(in, full, depth+1)
		}
	}
	if depth < conditionDepth {
		for p, other := range q.relations(v) {
			bound := full
			if c, ok := Int(other); ok {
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

// statedRange returns what a range attribute or range metadata says.
func statedRange(v ir.Value) (r apint.Range, ok bool) {
	if attr, ok := valueAttr(v, ir.AttrRange); ok {
		return apint.HalfOpen(attr.Bounds[0], attr.Bounds[1]), true
	}
	in, isInstr := v.(*ir.Instr)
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
	operand := func(i int) apint.Range { return q.valueRange(in.Operand(i), depth) }
	width := full.Width()
	switch in.Op() {
	case ir.OpAdd:
		x, y := operand(0), operand(1)
		r := x.Add(y)
		if in.Has(ir.NUW) {
			r = r.Intersect(x.AddNUW(y))
		}
		if in.Has(ir.NSW) {
			r = r.Intersect(x.AddNSW(y))
		}
		return r
	case ir.OpSub:
		x := operand(0)
		if in.Has(ir.NUW) {
			return x.Sub(operand(1)).Intersect(Satisfying(ir.ULE, x))
		} else if !x.IsFull() {
			return x.Sub(operand(1))
		}
	case ir.OpMul:
		if y := operand(1); !y.IsFull() {
			return operand(0).Mul(y)
		}
	case ir.OpAnd:
		return operand(0).And(operand(1))
	case ir.OpOr:
		return operand(0).Or(operand(1))
	case ir.OpUDiv:
		return operand(0).UDiv(operand(1))
	case ir.OpURem:
		return operand(0).URem(operand(1))
	case ir.OpSDiv, ir.OpSRem:
		if c, ok := Int(in.Operand(1)); ok && c.IsPositive() {
			return signedDivisionRange(in.Op(), operand(0), c)
		}
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return shiftRange(in, operand(0))
	case ir.OpZExt:
		return operand(0).ZExt(width)
	case ir.OpSExt:
		return operand(0).SExt(width)
	case ir.OpTrunc:
		return operand(0).Trunc(width)
	case ir.OpSelect:
		if x := operand(1); !x.IsFull() {
			return x.Union(operand(2))
		}
	case ir.OpPhi:
		return q.phiRange(in, full, depth)
	case ir.OpCall:
		return q.intrinsicRange(in, full, depth)
	}
	return full
}

func signedDivisionRange(op ir.Opcode, x apint.Range, divisor apint.Int) apint.Range {
	switch {
	case op == ir.OpSDiv:
		return apint.Between(x.SMin().SDiv(divisor), x.SMax().SDiv(divisor))
	case x.SMin().IsNegative():
		return apint.Between(divisor.Dec().Neg(), divisor.Dec())
	}
	return x.URem(apint.Single(divisor))
}

func shiftRange(in *ir.Instr, x apint.Range) apint.Range {
	amount, ok := Int(in.Operand(1))
	if !ok || amount.Limited(ir.MaxIntWidth) >= uint64(x.Width()) {
		if in.Op() == ir.OpLShr {
			return Satisfying(ir.ULE, x)
		}
		return apint.FullRange(x.Width())
	}
	switch n := int(amount.Uint64()); in.Op() {
	case ir.OpShl:
		return x.Mul(apint.Single(apint.OneBit(x.Width(), n)))
	case ir.OpLShr:
		return x.LShr(n)
	default:
		return x.AShr(n)
	}
}

func (q Query) intrinsicRange(in *ir.Instr, full apint.Range, depth int) apint.Range {
	operand := func(i int) apint.Range { return q.valueRange(in.Operand(i), depth) }
	width := full.Width()
	switch in.Intrinsic() {
	case "llvm.umin":
		return operand(0).UMinWith(operand(1))
	case "llvm.umax":
		return operand(0).UMaxWith(operand(1))
	case "llvm.smin":
		return operand(0).SMinWith(operand(1))
	case "llvm.smax":
		return operand(0).SMaxWith(operand(1))
	case "llvm.usub.sat":
		return Satisfying(ir.ULE, operand(0))
	case "llvm.ctpop", "llvm.ctlz", "llvm.cttz":
		return apint.Between(apint.Zero(width), apint.New(width, uint64(width)))
	case "llvm.abs":
		if minIsPoison, _ := Int(in.Operand(1)); minIsPoison.IsOne() {
			return apint.Between(apint.Zero(width), apint.MaxSigned(width))
		}
	case "llvm.scmp", "llvm.ucmp":
		return apint.Between(apint.AllOnes(width), apint.One(width))
	case "llvm.expect":
		return operand(0)
	}
	return full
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
			if c, ok := Int(step); !ok || c.IsNegative() {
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
