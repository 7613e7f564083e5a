package instcombine

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// shifted matches a shift by a constant that is less than the width.
func shifted(v ir.Value, op ir.Opcode) (x ir.Value, amount int, ok bool) {
	x, k, ok := match.BinaryInt(v, op)
	if !ok {
		return nil, 0, false
	}
	amount = int(k.Limited(ir.MaxIntWidth))
	return x, amount, amount < k.Width()
}

func (c *combiner) shift(in *ir.Instr, x, y ir.Value) ir.Value {
	op, width := in.Op(), widthOf(in)
	if op == ir.OpAShr && !c.possibleBits(x, 0).IsNegative() {
		return c.b.Binary(ir.OpLShr, in.Flags(), x, y)
	}
	_, n, ok := shifted(in, op)
	if !ok {
		return nil
	}
	if a, inner, ok := shifted(x, op); ok {
		switch {
		case inner+n < width:
			return c.b.Binary(op, in.Flags()&match.Flags(x), a, small(a, inner+n))
		case op == ir.OpAShr:
			return c.b.Binary(op, 0, a, small(a, width-1))
		}
		return small(a, 0)
	}
	if op == ir.OpShl {
		return c.shiftLeft(in, x, n)
	}
	return c.shiftRight(in, x, n)
}

func (c *combiner) shiftLeft(in *ir.Instr, x ir.Value, n int) ir.Value {
	width := widthOf(in)
	if n < width-1 {
		if v := c.rescale(x, apint.OneBit(width, n), in.Flags()); v != nil {
			return v
		}
	}
	for _, right := range [...]ir.Opcode{ir.OpLShr, ir.OpAShr} {
		if a, inner, ok := shifted(match.Flagged(x, ir.Exact), right); ok && inner > n {
			return c.b.Binary(right, ir.Exact, a, small(a, inner-n))
		}
	}
	return c.dropUnseen(in, apint.LowBits(width, width-n))
}

func (c *combiner) shiftRight(in *ir.Instr, x ir.Value, n int) ir.Value {
	width, signed := widthOf(in), in.Op() == ir.OpAShr
	if a, inner, ok := shifted(x, ir.OpShl); ok {
		lossless := match.Flags(x)&wrapFlag(signed) != 0 || !signed && c.possibleBits(a, 0).LeadingZeros() >= inner
		narrow := match.Operand(a, ir.OpZExt)
		switch {
		case lossless && inner >= n:
			return c.b.Binary(ir.OpShl, wrapFlag(signed), a, small(a, inner-n))
		case lossless:
			return c.b.Binary(in.Op(), in.Flags(), a, small(a, n-inner))
		case inner == n && signed && narrow != nil && widthOf(narrow) == width-n:
			return c.b.Cast(ir.OpSExt, 0, narrow, in.Type())
		case inner == n && !signed:
			return c.b.And(a, like(a, apint.LowBits(width, width-n)))
		}
	}
	if ir.AsInstr(x, ir.OpMul) != nil && n < width-1 && (!signed || in.Has(ir.Exact)) {
		if v := c.quotient(x, apint.OneBit(width, n), signed, in.Flags()); v != nil {
			return v
		}
	}
	if v := c.shiftOfCopy(in, x, n); v != nil {
		return v
	}
	return c.dropUnseen(in, apint.LowBits(width, n).Not())
}

// shiftOfCopy lets the copies of an unrolled loop share a shift of their counter: (i + 3) >> 1 is (i >> 1) + 1 if 4 divides i.
func (c *combiner) shiftOfCopy(in *ir.Instr, x ir.Value, n int) ir.Value {
	if wide := match.Operand(match.OneUse(x), ir.OpTrunc); wide != nil {
		x = wide
	}
	counter, k, ok := match.BinaryInt(x, ir.OpAdd)
	if !ok || n == 0 || ir.AsInstr(counter, ir.OpPhi) == nil || k.BitLen() >= widthOf(in) ||
		k.BitLen() > c.possibleBits(counter, 0).TrailingZeros() {
		return nil
	}
	shared := c.b.Binary(in.Op(), 0, c.b.Resize(ir.OpZExt, counter, in.Type()), in.Operand(1))
	return c.b.Binary(ir.OpAdd, ir.NUW|ir.NSW, shared, like(shared, k.LShr(n).Trunc(widthOf(in))))
}
