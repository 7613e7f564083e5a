// Package expand turns the formulas of package scev into instructions.
//
// The new instructions carry no flags and never divide by zero, so they may run where the code
// that the formula was read from does not. Their result is poison only if a value that the
// formula was derived from is. The CFG is not changed, and LCSSA form is kept.
package expand

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
)

// An Expander emits formulas of one function, and uses what it has emitted again.
// Drop it when any of that code, or an offered value, is erased.
type Expander struct {
	info  *scev.Info
	known []knownValue
}

type knownValue struct {
	expr    *scev.Expr
	value   ir.Value
	offered bool
}

// servesFor reports whether the value computes e, and is poison only where e is.
func (k knownValue) servesFor(e *scev.Expr) bool {
	return k.expr.Equal(e) && (k.offered || hasSourcesOf(e, k.expr))
}

// hasSourcesOf reports whether e was derived from all the instructions that an equal formula was.
func hasSourcesOf(e, other *scev.Expr) bool {
	if source := other.Source(); source != nil {
		return source == e.Source()
	}
	return slices.EqualFunc(e.Operands(), other.Operands(), hasSourcesOf)
}

// maxKnown bounds the search among earlier results.
const maxKnown = 256

// New returns an expander for the function that info describes.
func New(info *scev.Info) *Expander { return &Expander{info: info} }

// Offer lets the expander use v wherever its formula is needed and v is available. The caller
// accepts that results are then poison if v is.
func (x *Expander) Offer(v ir.Value) {
	if _, ok := v.(*ir.Instr); ok && x.info.Describes(v.Type()) {
		x.remember(knownValue{x.info.Of(v), v, true})
	}
}

func (x *Expander) remember(known knownValue) {
	if len(x.known) == maxKnown {
		x.known = slices.Delete(x.known, 0, maxKnown/2)
	}
	x.known = append(x.known, known)
}

// isAvailable reports whether v can be used just before at, in LCSSA form.
func (x *Expander) isAvailable(v ir.Value, at *ir.Instr) bool {
	in, ok := v.(*ir.Instr)
	if !ok {
		return true
	}
	isVisible := in.Block() != nil && x.info.Loops().IsVisibleIn(in, at.Block())
	return isVisible && x.info.Dominators().DominatesInstr(in, at)
}

// existing returns a value that holds e just before at, or nil.
func (x *Expander) existing(e *scev.Expr, at *ir.Instr) ir.Value {
	if c, ok := e.Const(); ok {
		return ir.NewBits(x.info.Type(e), c)
	}
	if v := e.Value(); v != nil && x.isAvailable(v, at) {
		return v
	}
	if source := e.Source(); source != nil && x.isAvailable(source, at) {
		return source
	}
	for _, known := range x.known {
		if known.servesFor(e) && x.isAvailable(known.value, at) {
			return known.value
		}
	}
	return nil
}

// CanExpand reports whether e can be computed just before at: its values are available there,
// and its recurrences belong to loops around at that have a preheader and one latch.
func (x *Expander) CanExpand(e *scev.Expr, at *ir.Instr) bool {
	if at.Op() == ir.OpPhi || at.Op().IsPad() {
		return false
	}
	if x.existing(e, at) != nil {
		return true
	}
	switch e.Kind() {
	case scev.KindValue:
		return false
	case scev.KindPtrToInt:
		if at.Func().Module().DataLayout().IsNonIntegral(x.info.Type(e.Operands()[0]).AddrSpace()) {
			return false
		}
	case scev.KindRec:
		l := e.Loop()
		if !l.Contains(at.Block()) || l.Preheader() == nil || l.Latch() == nil || l.Latch().Terminator().Op().IsPad() {
			return false
		}
		at = l.Preheader().Terminator()
	}
	return !slices.ContainsFunc(e.Operands(), func(operand *scev.Expr) bool { return !x.CanExpand(operand, at) })
}

// Expand returns a value that holds e just before at, or nil, with nothing changed, unless
// [Expander.CanExpand]. Parts that do not vary are computed ahead of the loops around at.
func (x *Expander) Expand(e *scev.Expr, at *ir.Instr) ir.Value {
	if !x.CanExpand(e, at) {
		return nil
	}
	return x.expand(e, at)
}

func (x *Expander) expand(e *scev.Expr, at *ir.Instr) ir.Value {
	if v := x.existing(e, at); v != nil {
		return v
	}
	v := x.emit(e, x.hoisted(e, at))
	x.remember(knownValue{expr: e, value: v})
	return v
}

// hoisted returns the place outside the most loops around at where e has the same value.
func (x *Expander) hoisted(e *scev.Expr, at *ir.Instr) *ir.Instr {
	for l := x.info.Loops().LoopOf(at.Block()); l != nil && e.IsInvariant(l); l = l.Parent() {
		preheader := l.Preheader()
		if preheader == nil || !x.CanExpand(e, preheader.Terminator()) {
			break
		}
		at = preheader.Terminator()
	}
	return at
}

var castOps = map[scev.Kind]ir.Opcode{
	scev.KindTrunc: ir.OpTrunc, scev.KindZExt: ir.OpZExt, scev.KindSExt: ir.OpSExt, scev.KindPtrToInt: ir.OpPtrToInt,
}

var keepsFirstIf = map[scev.Kind]ir.Predicate{
	scev.KindUMax: ir.UGT, scev.KindSMax: ir.SGT, scev.KindUMin: ir.ULT, scev.KindSMin: ir.SLT, scev.KindUMinSeq: ir.ULT,
}

func (x *Expander) emit(e *scev.Expr, at *ir.Instr) ir.Value {
	b, operands := ir.Before(at), e.Operands()
	switch e.Kind() {
	case scev.KindAdd:
		return x.sum(operands, at)
	case scev.KindMul:
		return x.product(operands, at)
	case scev.KindUDiv:
		return x.quotient(operands[0], operands[1], at)
	case scev.KindRec:
		return x.counter(e, e.Loop())
	}
	first := x.expand(operands[0], at)
	if op, isCast := castOps[e.Kind()]; isCast {
		return b.Cast(op, first, x.info.Type(e))
	}
	second := x.expand(operands[1], at)
	if e.Kind() == scev.KindUMinSeq {
		second = b.Freeze(second)
	}
	return b.Select(b.Cmp(keepsFirstIf[e.Kind()], first, second), first, second)
}

// negation returns -e if that is the simpler of the two.
func (x *Expander) negation(e *scev.Expr) *scev.Expr {
	if e.Kind() == scev.KindMul {
		if scale, ok := e.Operands()[0].Const(); ok && scale.IsAllOnes() {
			return x.info.Mul(e.Operands()[0], e)
		}
	}
	return nil
}

func (x *Expander) sum(operands []*scev.Expr, at *ir.Instr) ir.Value {
	b := ir.Before(at)
	var base, total ir.Value
	var subtracted []*scev.Expr
	for _, operand := range slices.Backward(operands) {
		if positive := x.negation(operand); positive != nil {
			subtracted = append(subtracted, positive)
			continue
		}
		switch v := x.expand(operand, at); {
		case operand.IsPointer():
			base = v
		case total == nil:
			total = v
		default:
			total = b.Add(total, v)
		}
	}
	for _, operand := range subtracted {
		if total == nil {
			total = ir.Zero(x.info.Type(operand))
		}
		total = b.Sub(total, x.expand(operand, at))
	}
	if base != nil {
		return advance(b, base, total)
	}
	return total
}

// advance adds an integer to an integer or a pointer.
func advance(b *ir.Builder, v, by ir.Value) *ir.Instr {
	if v.Type().IsPointer() {
		return b.GEP(v.Type().Context().Int(8), v, by).Named("scevgep")
	}
	return b.Add(v, by)
}

func (x *Expander) product(operands []*scev.Expr, at *ir.Instr) ir.Value {
	b, last := ir.Before(at), len(operands)-1
	total := x.expand(operands[last], at)
	for _, operand := range slices.Backward(operands[:last]) {
		switch scale, isConst := operand.Const(); {
		case isConst && scale.IsAllOnes():
			total = b.Sub(ir.Zero(total.Type()), total)
		case isConst && scale.IsPowerOfTwo():
			total = b.Binary(ir.OpShl, total, ir.NewInt(total.Type(), int64(scale.TrailingZeros())))
		default:
			total = b.Mul(total, x.expand(operand, at))
		}
	}
	return total
}

func (x *Expander) quotient(dividend, divisor *scev.Expr, at *ir.Instr) ir.Value {
	b, t := ir.Before(at), x.info.Type(dividend)
	left, right := x.expand(dividend, at), x.expand(divisor, at)
	switch constant, isConst := divisor.Const(); {
	case isConst && constant.IsPowerOfTwo():
		return b.Binary(ir.OpLShr, left, ir.NewInt(t, int64(constant.TrailingZeros())))
	case !isConst || constant.IsZero():
		frozen := b.Freeze(right)
		right = b.Select(b.Cmp(ir.EQ, frozen, ir.Zero(t)), ir.NewInt(t, 1), frozen)
	}
	return b.Binary(ir.OpUDiv, left, right)
}

// counter adds a phi that follows a recurrence.
func (x *Expander) counter(rec *scev.Expr, l *loopinfo.Loop) ir.Value {
	entry := l.Preheader().Terminator()
	start, step := x.expand(rec.Start(), entry), x.expand(rec.Step(), entry)
	phi := ir.Before(l.Header().First()).Phi(start.Type()).Named("indvar")
	next := advance(ir.Before(l.Latch().Terminator()), phi, step).Named("indvar.next")
	for from := range l.Header().Preds() {
		if l.Contains(from) {
			phi.AddIncoming(next, from)
		} else {
			phi.AddIncoming(start, from)
		}
	}
	return phi
}

// Cost estimates the work that expanding e just before at adds, where a simple instruction counts 1.
func (x *Expander) Cost(e *scev.Expr, at *ir.Instr) int {
	var seen []*scev.Expr
	var cost func(e *scev.Expr) int
	cost = func(e *scev.Expr) int {
		if e.Kind() == scev.KindConst || x.existing(e, at) != nil || slices.ContainsFunc(seen, e.Equal) {
			return 0
		}
		seen = append(seen, e)
		total := ownCost(e)
		for _, operand := range e.Operands() {
			if positive := x.negation(operand); positive != nil && e.Kind() == scev.KindAdd {
				operand = positive
			}
			total += cost(operand)
		}
		return total
	}
	return cost(e)
}

func ownCost(e *scev.Expr) int {
	const constantDivision, division = 4, 16
	switch e.Kind() {
	case scev.KindValue, scev.KindTrunc, scev.KindPtrToInt:
		return 0
	case scev.KindZExt, scev.KindSExt:
		return 1
	case scev.KindAdd, scev.KindMul:
		return len(e.Operands()) - 1
	case scev.KindUDiv:
		if divisor, ok := e.Operands()[1].Const(); !ok {
			return division
		} else if !divisor.IsPowerOfTwo() {
			return constantDivision
		}
		return 1
	}
	return 2
}
