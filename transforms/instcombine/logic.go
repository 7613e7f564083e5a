package instcombine

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// dual exchanges and and or.
func dual(op ir.Opcode) ir.Opcode { return ir.OpAnd + ir.OpOr - op }

// bitwise has the rules for and, or and xor.
func (c *combiner) bitwise(in *ir.Instr, x, y ir.Value) ir.Value {
	op := in.Op()
	if k, ok := match.Int(y); ok {
		return c.bitwiseConstant(in, x, k)
	}
	extension, a := match.Extension(x)
	if b := match.Operand(y, extension); a != nil && b != nil && a.Type() == b.Type() {
		if match.OneUse(x) != nil || match.OneUse(y) != nil {
			return c.b.Cast(extension, 0, c.b.Binary(op, 0, a, b), in.Type())
		}
	}
	// (a & m) | (b & m)
	if m, a, b := commonOperand(match.OneUse(x), match.OneUse(y), ir.OpAnd); a != nil {
		return c.b.And(c.b.Binary(op, 0, a, b), m)
	}
	if op == ir.OpXor {
		return nil
	}
	if a, b := match.Not(match.OneUse(x)), match.Not(match.OneUse(y)); a != nil && b != nil && !isBools(x) {
		return c.b.Not(c.b.Binary(dual(op), 0, a, b))
	}
	if in.Type().IsBool() {
		return c.joinTests(op, x, y, true)
	}
	if op == ir.OpOr {
		return c.rejoin(x, y)
	}
	return nil
}

func (c *combiner) bitwiseConstant(in *ir.Instr, x ir.Value, k apint.Int) ir.Value {
	op := in.Op()
	if a, inner, ok := match.BinaryInt(x, op); ok {
		return c.b.Binary(op, 0, a, c.b.Binary(op, 0, like(a, inner), like(a, k)))
	}
	if bit := match.Operand(match.OneUse(x), ir.OpZExt); bit != nil && isBools(bit) && op == ir.OpXor && k.IsOne() {
		return c.b.Cast(ir.OpZExt, 0, c.not(bit), in.Type())
	}
	switch {
	case op == ir.OpAnd:
		narrow := match.Operand(match.OneUse(x), ir.OpSExt)
		if narrow != nil && k.BitLen() <= widthOf(narrow) {
			return c.b.And(c.b.Cast(ir.OpZExt, 0, narrow, in.Type()), like(x, k))
		}
		return c.dropUnseen(in, k)
	case op == ir.OpOr:
		return c.dropUnseen(in, k.Not())
	case !k.IsAllOnes():
		return nil
	case isInvertible(x, 0):
		return c.not(x)
	}
	if a, inner, _, ok := offset(match.OneUse(x)); ok {
		return c.b.Sub(like(a, inner.Not()), a)
	}
	return nil
}

// rejoin recognises an integer that is put together from its own two halves, as a struct is that was passed in one.
func (c *combiner) rejoin(x, y ir.Value) ir.Value {
	for range 2 {
		high, n, ok := shifted(x, ir.OpShl)
		if ok {
			whole, back, ok := shifted(lowPart(high, widthOf(x)-n), ir.OpLShr)
			if ok && back == n && whole.Type() == x.Type() && y != whole && lowPart(y, n) == whole {
				return whole
			}
		}
		x, y = y, x
	}
	return nil
}

// lowPart returns x if v is the low n bits of x, and else v.
func lowPart(v ir.Value, n int) ir.Value {
	narrow := match.Operand(v, ir.OpZExt)
	if x := match.Operand(narrow, ir.OpTrunc); x != nil && widthOf(narrow) == n {
		return x
	}
	if x, mask, ok := match.BinaryInt(v, ir.OpAnd); ok && mask == apint.LowBits(mask.Width(), n) {
		return x
	}
	return v
}

// isInvertible reports whether the negation of a value takes no more instructions than the value, which then goes.
func isInvertible(v ir.Value, depth int) bool {
	if _, constant := match.Int(v); constant || match.Not(v) != nil {
		return true
	}
	in, ok := match.OneUse(v).(*ir.Instr)
	if !ok || depth > maxDepth {
		return false
	}
	if op, x, y := match.Logical(v); op != ir.OpInvalid {
		return isInvertible(x, depth+1) && isInvertible(y, depth+1)
	}
	return in.Op() == ir.OpICmp || in.Op() == ir.OpFCmp
}

// not returns the negation of a value.
func (c *combiner) not(v ir.Value) ir.Value {
	if x := match.Not(v); x != nil {
		return x
	}
	in, ok := v.(*ir.Instr)
	if !ok || !isInvertible(v, 0) {
		return c.b.Not(v)
	}
	op, x, y := match.Logical(v)
	switch {
	case op == ir.OpInvalid:
		return c.b.Fold(c.b.Plain.Cmp(in.Predicate().Inverse(), in.Operand(0), in.Operand(1)).With(in.Flags()))
	case in.Op() == ir.OpSelect:
		return c.shortCircuit(dual(op), c.not(x), c.not(y))
	}
	return c.b.Binary(dual(op), 0, c.not(x), c.not(y))
}

// shortCircuit returns x && y or x || y, where y may be poison if x decides.
func (c *combiner) shortCircuit(op ir.Opcode, x, y ir.Value) ir.Value {
	if op == ir.OpAnd {
		return c.b.Select(x, y, small(y, 0))
	}
	return c.b.Select(x, small(y, 1), y)
}

// joinTests makes one compare of the conjunction or disjunction of two. Unless both are evaluated, the
// second may be poison where the first decides.
func (c *combiner) joinTests(op ir.Opcode, first, second ir.Value, bothEvaluated bool) ir.Value {
	p, x, y, okFirst := match.ICmp(first)
	q, a, b, okSecond := match.ICmp(second)
	if !okFirst || !okSecond || x.Type() != a.Type() {
		return nil
	}
	if x == b && y == a {
		q, a, b = q.Swapped(), b, a
	}
	if x == a && y == b {
		return c.joinPredicates(op, p, q, x, y)
	}
	if match.OneUse(first) == nil && match.OneUse(second) == nil || !x.Type().IsInt() {
		return nil
	}
	if v := c.joinRanges(op, first, second); v != nil {
		return v
	}
	// What follows is said of a conjunction. A disjunction is the negation of one.
	result := func(p ir.Predicate) ir.Predicate { return p }
	if op == ir.OpOr {
		p, q, result = p.Inverse(), q.Inverse(), ir.Predicate.Inverse
	}
	for i := range 2 {
		isSignTest := p == ir.SGT && match.IsAllOnes(y) || p == ir.SGE && ir.IsZero(y)
		if x == b {
			q, a, b = q.Swapped(), b, a
		}
		// 0 <= x && x < b
		if isSignTest && x == a && match.Strict(q) == ir.SLT && c.nonNegative(b) {
			if bothEvaluated || i == 1 || c.facts.NotPoison(b) {
				return c.b.Cmp(result(q.Unsigned()), x, b)
			}
		}
		p, x, y, q, a, b = q, a, b, p, x, y
	}
	return nil
}

// orders gives the predicate that holds for a set of outcomes: 1 for less, 2 for equal and 4 for greater.
var orders = [...]ir.Predicate{1: ir.ULT, ir.EQ, ir.ULE, ir.UGT, ir.NE, ir.UGE}

func outcomesOf(p ir.Predicate) int {
	set := 1
	for orders[set] != p.Unsigned() {
		set++
	}
	return set
}

// joinPredicates is joinTests for two compares of the same operands.
func (c *combiner) joinPredicates(op ir.Opcode, p, q ir.Predicate, x, y ir.Value) ir.Value {
	if p.IsSigned() && q.IsUnsigned() || p.IsUnsigned() && q.IsSigned() {
		return nil
	}
	set := outcomesOf(p) | outcomesOf(q)
	if op == ir.OpAnd {
		set = outcomesOf(p) & outcomesOf(q)
	}
	switch {
	case set == 0, set == len(orders):
		return truth(x, set != 0)
	case p.IsSigned() || q.IsSigned():
		return c.b.Cmp(orders[set].Signed(), x, y)
	}
	return c.b.Cmp(orders[set], x, y)
}

// testedRange returns a compare with a constant as the test that x lies in a range.
func testedRange(test ir.Value) (x ir.Value, r apint.Range, ok bool) {
	p, x, k, ok := match.ICmpInt(test)
	if !ok {
		return nil, r, false
	}
	r = valuefacts.Satisfying(p, apint.Single(k))
	if base, step, _, ok := offset(x); ok {
		return base, r.Sub(apint.Single(step)), true
	}
	return x, r, true
}

// joinRanges is joinTests for two compares of one value with constants.
func (c *combiner) joinRanges(op ir.Opcode, first, second ir.Value) ir.Value {
	x, r, okFirst := testedRange(first)
	y, s, okSecond := testedRange(second)
	if !okFirst || !okSecond || x != y {
		return nil
	}
	if op == ir.OpOr {
		r, s = r.Complement(), s.Complement()
	}
	both := r.Intersect(s)
	if !r.ContainsRange(both) || !s.ContainsRange(both) { // they meet in two pieces
		return nil
	}
	if op == ir.OpOr {
		both = both.Complement()
	}
	if both.IsEmpty() || both.IsFull() {
		return truth(x, both.IsFull())
	}
	if p, k, ok := testFor(both); ok {
		return c.b.Cmp(p, x, like(x, k))
	}
	lowest, highest := both.Bounds()
	return c.b.Cmp(ir.ULE, c.b.Sub(x, like(x, lowest)), like(x, highest.Sub(lowest)))
}
