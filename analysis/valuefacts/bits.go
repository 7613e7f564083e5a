package valuefacts

import (
	"math/bits"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// Bits holds the bits of an integer that are known to be clear, and those known to be set.
type Bits struct{ Zero, One apint.Int }

// KnownBits returns what is known of the bits of an integer. Beyond 64 bits, only constants are known.
func (q Query) KnownBits(v ir.Value) Bits {
	if c, ok := match.Int(v); ok {
		return Bits{c.Not(), c}
	}
	width, k := v.Type().Scalar().Width(), q.bits(v, 0)
	return Bits{apint.New(width, k.zero), apint.New(width, k.one)}
}

// known is Bits for up to 64 bits. Bits beyond the value's width are in neither set.
type known struct{ zero, one uint64 }

func lowMask(n int) uint64 { return 1<<uint(n) - 1 }

func (k known) meet(other known) known { return known{k.zero & other.zero, k.one & other.one} }
func (k known) not() known             { return known{k.one, k.zero} }
func (k known) trailingZeros() int     { return bits.TrailingZeros64(^k.zero) }

// upTo returns what is known of a number that does not exceed limit.
func upTo(limit uint64) known { return known{zero: ^lowMask(bits.Len64(limit))} }

func (q Query) bits(v ir.Value, depth int) known {
	t := v.Type().Scalar()
	if !t.IsInt() || t.Width() > 64 {
		return known{}
	}
	mask := lowMask(t.Width())
	if c, ok := match.Int(v); ok {
		return known{^c.Uint64() & mask, c.Uint64()}
	}
	var k known
	if in, ok := v.(*ir.Instr); ok && depth < maxDepth {
		k = q.instrBits(in, t.Width(), depth+1)
	}
	if r, ok := StatedRange(v); ok {
		k.zero |= upTo(r.UMax().Uint64()).zero
	}
	return known{k.zero &^ k.one & mask, k.one & mask}
}

func (q Query) instrBits(in *ir.Instr, width, depth int) known {
	operand := func(i int) known { return q.bits(in.Operand(i), depth) }
	switch in.Op() {
	case ir.OpAnd:
		x, y := operand(0), operand(1)
		return known{x.zero | y.zero, x.one & y.one}
	case ir.OpOr:
		x, y := operand(0), operand(1)
		return known{x.zero & y.zero, x.one | y.one}
	case ir.OpXor:
		x, y := operand(0), operand(1)
		return known{x.zero&y.zero | x.one&y.one, x.zero&y.one | x.one&y.zero}
	case ir.OpAdd, ir.OpSub:
		y := operand(1)
		if y == (known{}) {
			return y
		} else if in.Op() == ir.OpSub {
			return sumBits(operand(0), y.not(), 1)
		}
		return sumBits(operand(0), y, 0)
	case ir.OpMul:
		return productBits(operand(0), operand(1), lowMask(width))
	case ir.OpUDiv:
		return upTo(^operand(0).zero & lowMask(width) / max(1, operand(1).one))
	case ir.OpURem:
		return upTo(^operand(1).zero&lowMask(width) - 1)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return shiftBits(in, operand(0), width)
	case ir.OpTrunc:
		return operand(0)
	case ir.OpZExt:
		x := operand(0)
		return known{x.zero | ^lowMask(in.Operand(0).Type().Scalar().Width()), x.one}
	case ir.OpSExt:
		return operand(0).signExtended(in.Operand(0).Type().Scalar().Width())
	case ir.OpPtrToInt, ir.OpPtrToAddr:
		if in.Type().IsInt() {
			return known{zero: q.Alignment(in.Operand(0)) - 1}
		}
	case ir.OpSelect:
		if x := operand(1); x != (known{}) {
			return x.meet(operand(2))
		}
	case ir.OpPhi:
		return q.phiBits(in, depth)
	case ir.OpCall:
		switch in.Intrinsic() {
		case ir.IntrinsicCtpop, ir.IntrinsicCtlz, ir.IntrinsicCttz:
			return upTo(uint64(width))
		case ir.IntrinsicUMin, ir.IntrinsicUMax, ir.IntrinsicSMin, ir.IntrinsicSMax:
			return operand(0).meet(operand(1))
		case ir.IntrinsicExpect:
			return operand(0)
		}
	}
	return known{}
}

func (k known) signExtended(width int) known {
	n := 64 - width
	return known{uint64(int64(k.zero<<n) >> n), uint64(int64(k.one<<n) >> n)}
}

// sumBits adds once with all unknown bits clear and once with them set. A carry that is the same both
// times is known.
func sumBits(x, y known, carry uint64) known {
	least, most := x.one+y.one+carry, ^x.zero+^y.zero+carry
	sameCarry := ^((least ^ x.one ^ y.one) ^ (most ^ x.zero ^ y.zero))
	sure := sameCarry & (x.zero | x.one) & (y.zero | y.one)
	return known{^least & sure, least & sure}
}

func productBits(x, y known, mask uint64) known {
	k := known{zero: lowMask(x.trailingZeros() + y.trailingZeros())}
	if high, most := bits.Mul64(^x.zero&mask, ^y.zero&mask); high == 0 && most <= mask {
		k.zero |= upTo(most).zero
	}
	return k
}

func shiftBits(in *ir.Instr, x known, width int) known {
	amount, constant := match.Int(in.Operand(1))
	n := int(amount.Limited(64))
	switch {
	case !constant && in.Op() == ir.OpShl:
		return known{zero: lowMask(x.trailingZeros())}
	case !constant && in.Op() == ir.OpLShr:
		return upTo(^x.zero & lowMask(width))
	case !constant || n >= width:
		return known{}
	case in.Op() == ir.OpShl:
		return known{x.zero<<n | lowMask(n), x.one << n}
	case in.Op() == ir.OpLShr:
		return known{x.zero>>n | ^lowMask(width-n), x.one >> n}
	}
	return known{x.zero >> n, x.one >> n}.signExtended(width - n)
}

func (q Query) phiBits(phi *ir.Instr, depth int) known {
	if !q.entersPhi(phi, depth) {
		return known{}
	}
	k := known{^uint64(0), ^uint64(0)}
	for v, from := range phi.Incoming() {
		entry := q.from(from)
		if step := stepOf(phi, v); step != nil {
			k = k.meet(known{zero: lowMask(entry.bits(step, maxDepth-1).trailingZeros())})
		} else if v != ir.Value(phi) {
			k = k.meet(entry.bits(v, maxDepth-2))
		}
		if k == (known{}) {
			break
		}
	}
	return k
}

// stepOf returns s if v is phi + s.
func stepOf(phi *ir.Instr, v ir.Value) ir.Value {
	if add := ir.AsInstr(v, ir.OpAdd); add != nil && add.Operand(0) == ir.Value(phi) {
		return add.Operand(1)
	}
	return nil
}
