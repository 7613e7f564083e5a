package interp

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// mayBePoison is for the result of an operation on undef that some choices of
// the undef would turn into poison.
func (m *machine) mayBePoison(v value, may bool) value {
	if may && m.isReference {
		return poison
	}
	return v
}

func (m *machine) binary(op ir.Opcode, flags ir.Flags, t *ir.Type, x, y value) value {
	if !t.IsInt() {
		return m.floatBinary(op, flags, t, x, y)
	}
	width := t.Width()
	if op >= ir.OpUDiv && op <= ir.OpSRem {
		m.checkDivision(op, width, x, y)
	}
	if x.poison || y.poison {
		return poison
	}
	if x.undef|y.undef != 0 {
		return m.mayBePoison(binaryOnUndef(op, width, x, y), flags != 0 || isShift(op) && y.undef != 0)
	}
	result, ok := intBinary(op, flags, x.int(width), y.int(width))
	if !ok {
		return poison
	}
	return ofInt(result)
}

func isShift(op ir.Opcode) bool { return op == ir.OpShl || op == ir.OpLShr || op == ir.OpAShr }

func (m *machine) checkDivision(op ir.Opcode, width int, x, y value) {
	if y.poison {
		m.fail(Undefined, "the divisor is poison")
	}
	if y.int(width).IsZero() {
		m.known(y, "the divisor")
		m.fail(Undefined, "division by zero")
	}
	if (op == ir.OpSDiv || op == ir.OpSRem) && y.int(width).Or(y.mask(width)).IsAllOnes() {
		free := x.mask(width)
		if x.poison || x.int(width).Xor(apint.MinSigned(width)).And(free.Not()).IsZero() {
			m.fail(Undefined, "signed division overflows")
		}
	}
}

// intBinary computes on defined operands. ok is false if the result is poison.
func intBinary(op ir.Opcode, flags ir.Flags, a, b apint.Int) (result apint.Int, ok bool) {
	var overS, overU bool
	switch op {
	case ir.OpAdd:
		result, overS = a.SAddOverflow(b)
		overU = flags&ir.NUW != 0 && result.Cmp(a) < 0
	case ir.OpSub:
		result, overS = a.SSubOverflow(b)
		overU = flags&ir.NUW != 0 && a.Cmp(b) < 0
	case ir.OpMul:
		if result, overS = a.SMulOverflow(b); flags&ir.NUW != 0 {
			_, overU = a.UMulOverflow(b)
		}
	case ir.OpUDiv:
		return a.UDiv(b), flags&ir.Exact == 0 || a.URem(b).IsZero()
	case ir.OpSDiv:
		return a.SDiv(b), flags&ir.Exact == 0 || a.SRem(b).IsZero()
	case ir.OpURem:
		return a.URem(b), true
	case ir.OpSRem:
		return a.SRem(b), true
	case ir.OpAnd:
		return a.And(b), true
	case ir.OpOr:
		return a.Or(b), flags&ir.Disjoint == 0 || a.And(b).IsZero()
	case ir.OpXor:
		return a.Xor(b), true
	default:
		return shift(op, flags, a, b)
	}
	return result, (!overS || flags&ir.NSW == 0) && !overU
}

func shift(op ir.Opcode, flags ir.Flags, a, by apint.Int) (result apint.Int, ok bool) {
	n := int(by.Limited(uint64(a.Width())))
	if n == a.Width() {
		return a, false
	}
	switch op {
	case ir.OpShl:
		result = a.Shl(n)
		return result, (flags&ir.NUW == 0 || result.LShr(n) == a) && (flags&ir.NSW == 0 || result.AShr(n) == a)
	case ir.OpLShr:
		result = a.LShr(n)
	default:
		result = a.AShr(n)
	}
	return result, flags&ir.Exact == 0 || result.Shl(n) == a
}

// binaryOnUndef follows single undefined bits through logic and shifts, as
// bit-fields need. Any other result is wholly undefined.
func binaryOnUndef(op ir.Opcode, width int, x, y value) value {
	a, b, freeA, freeB := x.int(width), y.int(width), x.mask(width), y.mask(width)
	free := freeA.Or(freeB)
	switch {
	case op == ir.OpAnd:
		return partly(a.And(b), free.And(a.Or(freeA)).And(b.Or(freeB)))
	case op == ir.OpOr:
		return partly(a.Or(b), free.And(a.Or(b).Not()))
	case op == ir.OpXor:
		return partly(a.Xor(b), free)
	case isShift(op) && y.undef == 0:
		bits, ok := shift(op, 0, a, b)
		if !ok {
			return poison
		}
		free, _ = shift(op, 0, freeA, b)
		return partly(bits, free)
	}
	return undefOfWidth(width)
}

func (m *machine) compare(p ir.Predicate, flags ir.Flags, t *ir.Type, x, y value) value {
	if isEitherZero(t, x) {
		x = value{}
	}
	if isEitherZero(t, y) {
		y = value{}
	}
	if result, ok := tainted(1, x, y); ok {
		return m.mayBePoison(result, flags != 0)
	}
	if !p.IsInt() {
		return m.floatCompare(p, flags, t, x, y)
	}
	width := m.width(t)
	a, b := x.int(width), y.int(width)
	if flags&ir.SameSign != 0 && a.IsNegative() != b.IsNegative() {
		return poison
	}
	if (m.isReference || m.reversesOrder) && t.IsPointer() {
		return m.comparePointers(p, a, b)
	}
	return ofBool(p.Holds(a, b))
}

// comparePointers leaves open how the address of a dead object compares. Live objects have some order, as
// a test for overlap needs; another execution tries whether the function depends on which.
func (m *machine) comparePointers(p ir.Predicate, a, b apint.Int) value {
	x, y := m.slotOf(a.Uint64()), m.slotOf(b.Uint64())
	if x != nil && y != nil && (!x.isShared() || !y.isShared()) {
		gone := func(o *object, at apint.Int) bool { return o.freed || o.dormant || m.objectAt(at.Uint64()) == nil }
		if m.isReference && (gone(x, a) || gone(y, b)) {
			return undefOfWidth(1)
		}
		if x != y && m.reversesOrder {
			a, b = b, a
		}
	}
	return ofBool(p.Holds(a, b))
}

// cast converts a scalar.
func (m *machine) cast(op ir.Opcode, flags ir.Flags, from, to *ir.Type, x value) value {
	switch {
	case x.poison:
		return poison
	case from.IsFloat() || to.IsFloat():
		return m.floatCast(op, flags, from, to, x)
	case op == ir.OpAddrSpaceCast:
		m.fail(Unsupported, "addrspacecast")
	}
	old, width := m.width(from), m.width(to)
	resize := func(a apint.Int) apint.Int {
		switch {
		case width < old:
			return a.Trunc(width)
		case op == ir.OpSExt:
			return a.SExt(width)
		}
		return a.ZExt(width)
	}
	a := x.int(old)
	if x.undef != 0 {
		return m.mayBePoison(partly(resize(a), resize(x.mask(old))), flags != 0)
	}
	if flags&ir.NonNeg != 0 && a.IsNegative() || flags&ir.NUW != 0 && a.BitLen() > width ||
		flags&ir.NSW != 0 && a.SignificantBits() > width {
		return poison
	}
	return ofInt(resize(a))
}

// bitcast regroups the bits of scalars and vectors. Poison spreads to the lanes that it touches.
func (m *machine) bitcast(from, to *ir.Type, x value) value {
	if !from.IsVector() && !to.IsVector() {
		return x
	}
	source := []value{x}
	if from.IsVector() {
		source = x.elems()
	}
	old, width := m.width(from.Scalar()), m.width(to.Scalar())
	total := old * len(source)
	bits, undef, poisoned := apint.Zero(total), apint.Zero(total), apint.Zero(total)
	for i, lane := range source {
		at := old * m.significance(i, len(source))
		if lane.poison {
			poisoned = poisoned.Or(apint.LowBits(total, old).Shl(at))
			continue
		}
		bits, undef = bits.Or(lane.int(old).ZExt(total).Shl(at)), undef.Or(lane.mask(old).ZExt(total).Shl(at))
	}
	next := 0
	return m.build(to, func(*ir.Type) value {
		at := width * m.significance(next, total/width)
		next++
		if !poisoned.LShr(at).Trunc(width).IsZero() {
			return poison
		}
		return partly(bits.LShr(at).Trunc(width), undef.LShr(at).Trunc(width))
	})
}

func (m *machine) choose(t *ir.Type, cond, ifTrue, ifFalse value) value {
	switch {
	case cond.poison:
		return m.poisonOf(t)
	case cond.undef != 0 && m.isReference && (!ifTrue.defined() || !ifFalse.defined()):
		return m.poisonOf(t)
	case cond.undef != 0 && ifTrue != ifFalse:
		return m.undefOf(t)
	case cond.bits != 0:
		return ifTrue
	}
	return ifFalse
}

func (m *machine) freeze(t *ir.Type, x value) value {
	if x.defined() {
		return x
	}
	return rebuild(t, x, func(t *ir.Type, v value) value {
		width := m.width(t)
		if v.poison {
			v = undefOfWidth(width)
		}
		if m.isReference {
			return v
		}
		var noise int64
		if m.trial != nil {
			noise = m.trial.random.Int64()
		}
		return ofInt(v.int(width).Or(apint.NewSigned(width, noise).And(v.mask(width))))
	})
}
