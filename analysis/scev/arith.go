package scev

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir/apint"
)

// Add returns a+b. The widths must agree, here and in the other operations.
func (s *Info) Add(a, b *Expr) *Expr { return s.add(0, a, b) }

// Sub returns a-b. The difference of two pointers is an integer.
func (s *Info) Sub(a, b *Expr) *Expr {
	if b.IsPointer() {
		a, b = s.PtrToInt(a), s.PtrToInt(b)
	}
	return s.add(0, a, s.neg(b))
}

// Mul returns a*b.
func (s *Info) Mul(a, b *Expr) *Expr { return s.mul(0, a, b) }

func (s *Info) neg(e *Expr) *Expr { return s.mul(0, s.small(e, -1), e) }

func (s *Info) offset(e *Expr, by int64) *Expr { return s.add(0, s.small(e, by), e) }

// Rec returns the recurrence {start,+,step} of l. Both must be invariant in l.
func (s *Info) Rec(start, step *Expr, l *loopinfo.Loop) *Expr { return s.rec(0, start, step, l) }

func (s *Info) rec(flags Flags, start, step *Expr, l *loopinfo.Loop) *Expr {
	if step.isZero() {
		return start
	}
	if flags != 0 && s.isNonNegative(step) {
		if flags&(NUW|NUSW) != 0 || s.isNonNegative(start) {
			flags |= NUW | NUSW
		}
	}
	e := s.node(KindRec, flags, start.Width(), start, step)
	e.loop, e.varies, e.hash = l, true, mix(e.hash, uint64(l.Header().ID()))
	return e
}

// AtIteration returns the value of a recurrence in iteration n, an unsigned count of any width.
// The flags of the result hold if the loop reaches that iteration.
func (s *Info) AtIteration(rec, n *Expr) *Expr {
	var flags Flags
	count, step := s.ZExt(n, rec.Width()), rec.Step()
	if n.Width() <= rec.Width() && s.isNonNegative(count) && s.quick().fits(KindMul, true, count, step) {
		flags = rec.flags & (NUW | NSW)
	}
	return s.add(flags, rec.Start(), s.Mul(count, step))
}

// term is a summand, seen as a constant times the product of some factors.
type term struct {
	whole   *Expr // nil once the scale has changed
	scale   apint.Int
	factors []*Expr
}

func (s *Info) add(flags Flags, a, b *Expr) *Expr {
	switch {
	case a.kind == KindConst && b.kind == KindConst:
		return s.Const(a.constant.Add(b.constant))
	case a.isZero():
		return b
	case b.isZero():
		return a
	case a.kind == KindRec && b.IsInvariant(a.loop):
		return s.shiftRec(flags, a, b)
	case b.kind == KindRec && a.IsInvariant(b.loop):
		return s.shiftRec(flags, b, a)
	}
	return s.sum(flags, a, b)
}

// shiftRec adds an invariant to a recurrence.
func (s *Info) shiftRec(flags Flags, rec, by *Expr) *Expr {
	// A signed sum that fits in a later iteration may still wrap in the first, which
	// cannot happen if the recurrence moves in the direction of the shift.
	if flags &= rec.flags; !rec.IsPointer() {
		flags &^= NUSW
	}
	if flags&(NSW|NUSW) != 0 && !s.sameSign(rec.Step(), by) {
		flags &^= NUSW
		if !s.quick().fits(KindAdd, true, rec.Start(), by) {
			flags &^= NSW
		}
	}
	return s.rec(flags, s.add(flags&^NUSW, rec.Start(), by), rec.Step(), rec.loop)
}

func (s *Info) sameSign(a, b *Expr) bool {
	if a.Equal(b) {
		return true
	}
	x, y := s.quick().of(a), s.quick().of(b)
	return !x.SMin().IsNegative() && !y.SMin().IsNegative() || !x.SMax().IsPositive() && !y.SMax().IsPositive()
}

// sum flattens the operands, gathers like terms and folds what it can into a recurrence.
func (s *Info) sum(flags Flags, operands ...*Expr) *Expr {
	flags &^= NUSW
	var flatBuffer, partBuffer [8]*Expr
	var termBuffer [8]term
	width := operands[0].Width()
	flat := flatBuffer[:0]
	for _, operand := range operands {
		if operand.kind == KindAdd {
			flags &= operand.flags
			flat = append(flat, operand.operands...)
		} else {
			flat = append(flat, operand)
		}
	}
	constant, terms := apint.Zero(width), termBuffer[:0]
	for i, e := range flat {
		if e.kind == KindConst {
			constant, flags = foldWithFlags(KindAdd, constant, e.constant, flags)
			continue
		}
		t := term{e, apint.One(width), flat[i : i+1]}
		if e.kind == KindMul {
			if t.factors = e.operands; t.factors[0].kind == KindConst {
				t.scale, t.factors = t.factors[0].constant, t.factors[1:]
			}
		}
		like := slices.IndexFunc(terms, func(u term) bool { return slices.EqualFunc(u.factors, t.factors, (*Expr).Equal) })
		if like < 0 {
			terms = append(terms, t)
		} else {
			terms[like].whole, terms[like].scale, flags = nil, terms[like].scale.Add(t.scale), 0
		}
	}
	parts := partBuffer[:0]
	if !constant.IsZero() {
		parts = append(parts, s.Const(constant))
	}
	for _, t := range terms {
		if t.whole == nil {
			t.whole = s.Const(t.scale)
			for _, factor := range t.factors {
				t.whole = s.Mul(t.whole, factor)
			}
		}
		if !t.whole.isZero() {
			parts = append(parts, t.whole)
		}
	}
	switch len(parts) {
	case 0:
		return s.Const(constant)
	case 1:
		return parts[0]
	}
	if folded := s.foldIntoRec(parts); folded != nil {
		return folded
	}
	slices.SortStableFunc(parts, order)
	return s.node(KindAdd, flags, width, parts...)
}

// foldIntoRec merges summands into the recurrence of the innermost loop among them.
// It returns nil if none can be.
func (s *Info) foldIntoRec(parts []*Expr) *Expr {
	host := -1
	for i, e := range parts {
		if e.kind == KindRec && (host < 0 || e.loop != parts[host].loop && parts[host].loop.ContainsLoop(e.loop)) {
			host = i
		}
	}
	if host < 0 {
		return nil
	}
	l, start, step := parts[host].loop, parts[host].Start(), parts[host].Step()
	var rest []*Expr
	for i, e := range parts {
		switch {
		case i == host:
		case e.Loop() == l:
			start, step = s.Add(start, e.Start()), s.Add(step, e.Step())
		case e.IsInvariant(l):
			start = s.Add(start, e)
		default:
			rest = append(rest, e)
		}
	}
	if len(rest) == len(parts)-1 {
		return nil
	}
	return s.sum(0, append(rest, s.Rec(start, step, l))...)
}

// foldWithFlags adds or multiplies two constants, and drops the flags that doing so breaks.
func foldWithFlags(kind Kind, a, b apint.Int, flags Flags) (apint.Int, Flags) {
	unsigned, signed := apint.Int.UAddOverflow, apint.Int.SAddOverflow
	if kind == KindMul {
		unsigned, signed = apint.Int.UMulOverflow, apint.Int.SMulOverflow
	}
	result, wrapped := unsigned(a, b)
	if wrapped {
		flags &^= NUW
	}
	if _, wrapped = signed(a, b); wrapped {
		flags &^= NSW
	}
	return result, flags
}

func (s *Info) mul(flags Flags, a, b *Expr) *Expr {
	if b.kind == KindConst {
		a, b = b, a
	}
	switch {
	case b.kind == KindConst:
		return s.Const(a.constant.Mul(b.constant))
	case a.isZero():
		return a
	case a.isOne():
		return b
	case a.kind == KindRec && b.IsInvariant(a.loop):
		return s.scaleRec(flags, a, b)
	case b.kind == KindRec && a.IsInvariant(b.loop):
		return s.scaleRec(flags, b, a)
	case a.kind == KindConst && b.kind == KindAdd:
		flags &= b.flags & NUW
		parts := make([]*Expr, len(b.operands))
		for i, operand := range b.operands {
			parts[i] = s.mul(flags, a, operand)
		}
		return s.sum(flags, parts...)
	}
	return s.product(flags, a, b)
}

// scaleRec multiplies a recurrence by an invariant.
func (s *Info) scaleRec(flags Flags, rec, by *Expr) *Expr {
	flags &= rec.flags &^ NUSW
	if r := s.quick(); flags&NSW != 0 && (!r.fits(KindMul, true, rec.Start(), by) || !r.fits(KindMul, true, rec.Step(), by)) {
		flags &^= NSW
	}
	return s.rec(flags, s.Mul(rec.Start(), by), s.Mul(rec.Step(), by), rec.loop)
}

func (s *Info) product(flags Flags, operands ...*Expr) *Expr {
	var buffer [8]*Expr
	factors, constant := buffer[:0], apint.One(operands[0].Width())
	for i, operand := range operands {
		flat := operands[i : i+1]
		if operand.kind == KindMul {
			flat, flags = operand.operands, flags&operand.flags
		}
		for _, e := range flat {
			if e.kind == KindConst {
				constant, flags = foldWithFlags(KindMul, constant, e.constant, flags)
			} else {
				factors = append(factors, e)
			}
		}
	}
	switch {
	case constant.IsZero():
		return s.Const(constant)
	case !constant.IsOne():
		factors = append(factors, s.Const(constant))
	case len(factors) == 1:
		return factors[0]
	}
	slices.SortStableFunc(factors, order)
	return s.node(KindMul, flags, constant.Width(), factors...)
}

// UDiv returns the unsigned quotient a/b, which has no particular value where b is zero.
func (s *Info) UDiv(a, b *Expr) *Expr {
	divisor, isConst := b.Const()
	switch {
	case b.isOne() || a.isZero():
		return a
	case !isConst || divisor.IsZero():
	case a.kind == KindConst:
		return s.Const(a.constant.UDiv(divisor))
	case a.kind == KindUDiv && a.operands[1].kind == KindConst:
		if both, wrapped := divisor.UMulOverflow(a.operands[1].constant); !wrapped {
			return s.UDiv(a.operands[0], s.Const(both))
		}
	default:
		if quotient := s.divideExactly(a, divisor); quotient != nil {
			return quotient
		}
	}
	return s.node(KindUDiv, 0, a.Width(), a, b)
}

// divideExactly divides an expression that does not wrap and whose constants are all
// multiples of the divisor. It returns nil for any other.
func (s *Info) divideExactly(e *Expr, divisor apint.Int) *Expr {
	switch {
	case e.kind == KindConst && e.constant.URem(divisor).IsZero():
		return s.Const(e.constant.UDiv(divisor))
	case e.flags&NUW == 0:
		return nil
	}
	operands := slices.Clone(e.operands)
	for i, operand := range operands {
		if operands[i] = s.divideExactly(operand, divisor); operands[i] == nil {
			return nil
		}
		if e.kind == KindMul {
			break
		}
	}
	return s.rebuild(e, NUW, operands)
}

func (s *Info) urem(a, b *Expr) *Expr {
	if divisor, ok := b.Const(); ok && divisor.IsPowerOfTwo() {
		return s.lowBits(a, divisor.TrailingZeros())
	}
	return s.Sub(a, s.mul(NUW, s.UDiv(a, b), b))
}

// lowBits returns e with all but its lowest n bits cleared.
func (s *Info) lowBits(e *Expr, n int) *Expr {
	if n == 0 {
		return s.small(e, 0)
	}
	return s.ZExt(s.Trunc(e, n), e.Width())
}

// MinMax returns the minimum or maximum of two integers. kind is KindUMax, KindSMax,
// KindUMin, KindSMin or KindUMinSeq.
func (s *Info) MinMax(kind Kind, a, b *Expr) *Expr {
	if kind == KindUMinSeq && (a.kind == KindConst || b.kind == KindConst) {
		kind = KindUMin
	}
	signed := kind == KindSMax || kind == KindSMin
	smaller, larger := a, b
	switch x, y := s.quick().of(a), s.quick().of(b); {
	case a.Equal(b):
		return a
	case compareInts(upper(x, signed), lower(y, signed), signed) <= 0:
	case kind != KindUMinSeq && compareInts(upper(y, signed), lower(x, signed), signed) <= 0:
		smaller, larger = b, a
	default:
		if kind != KindUMinSeq && order(a, b) > 0 {
			a, b = b, a
		}
		return s.node(kind, 0, a.Width(), a, b)
	}
	if kind == KindUMax || kind == KindSMax {
		return larger
	}
	return smaller
}

// rebuild returns the operation of e on other operands.
func (s *Info) rebuild(e *Expr, flags Flags, operands []*Expr) *Expr {
	switch e.kind {
	case KindTrunc, KindZExt:
		return s.ZExt(operands[0], e.Width())
	case KindSExt:
		return s.SExt(operands[0], e.Width())
	case KindPtrToInt:
		return s.PtrToInt(operands[0])
	case KindAdd:
		if len(operands) == 2 {
			return s.add(flags, operands[0], operands[1])
		}
		return s.sum(flags, operands...)
	case KindMul:
		if len(operands) > 2 {
			flags = 0
		}
		result := operands[0]
		for _, operand := range operands[1:] {
			result = s.mul(flags, result, operand)
		}
		return result
	case KindUDiv:
		return s.UDiv(operands[0], operands[1])
	case KindRec:
		return s.rec(flags, operands[0], operands[1], e.loop)
	}
	return s.MinMax(e.kind, operands[0], operands[1])
}

// mapOperands returns the operation of e on the images of its operands, or nil if one has none.
func (s *Info) mapOperands(e *Expr, flags Flags, image func(*Expr) *Expr) *Expr {
	operands := make([]*Expr, len(e.operands))
	for i, operand := range e.operands {
		if operands[i] = image(operand); operands[i] == nil {
			return nil
		}
	}
	return s.rebuild(e, flags, operands)
}
