package lower

import (
	"math/bits"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// A trip is one copy of a loop's body within one copy of each loop around it. It is nil outside all loops.
type trip struct {
	outer *trip
	loop  *nest.Loop
	// shift is how far its counter lies beyond that of the first copy.
	shift int64
}

// in returns the trip of a loop that t lies in, or nil.
func (t *trip) in(l *nest.Loop) *trip {
	for t != nil && t.loop != l {
		t = t.outer
	}
	return t
}

// shifted returns a polynomial in terms of the counters of the first copies.
func (t *trip) shifted(p affine.Poly) affine.Poly {
	for ; t != nil; t = t.outer {
		p = advanced(p, t.loop, t.shift)
	}
	return p
}

// advanced returns what p is so many trips of a loop later.
func advanced(p affine.Poly, l *nest.Loop, trips int64) affine.Poly {
	if trips == 0 || !p.Has(l.Counter) {
		return p
	}
	slope, _ := p.Split(l.Counter)
	return p.AddScaled(trips, slope)
}

// variable returns a counter or a parameter.
func (x *emitter) variable(v affine.Var) ir.Value {
	if x.numbers[v] != nil {
		return x.numbers[v]
	}
	param := x.n.Params[v.Index()]
	if param.Value == nil {
		return x.floorDiv(x.poly(param.Dividend), param.Divisor)
	}
	value := x.evaluator(copyOf{}).value(param.Value)
	if !x.defined[v] {
		value = x.freeze(value)
	}
	return x.resize(value, x.i64)
}

// summands takes a polynomial apart by its counters, so that what changes least often comes first.
func (x *emitter) summands(p affine.Poly) []ir.Value {
	var latest affine.Var
	for v := range p.Vars() {
		if v.IsCounter() && (!latest.IsCounter() || x.depth[x.numbers[v]] > x.depth[x.numbers[latest]]) {
			latest = v
		}
	}
	if latest.IsCounter() {
		slope, rest := p.Split(latest)
		return append(x.summands(rest), x.binary(ir.OpMul, x.noWrap, x.numbers[latest], x.poly(slope)))
	}
	sum := x.int(0)
	for _, term := range p.Terms() {
		if term.Of.Degree() == 0 {
			continue
		}
		product := x.int(1)
		for _, v := range term.Of.Vars() {
			product = x.binary(ir.OpMul, x.noWrap, product, x.variable(v))
		}
		sum = x.binary(ir.OpAdd, x.noWrap, sum, x.binary(ir.OpMul, x.noWrap, product, x.int(term.Factor)))
	}
	return []ir.Value{sum}
}

// poly computes a polynomial as an i64.
func (x *emitter) poly(p affine.Poly) ir.Value {
	if value, ok := p.Constant(); ok {
		return x.int(value)
	}
	sum := x.int(0)
	for _, summand := range x.summands(p) {
		sum = x.binary(ir.OpAdd, x.noWrap, sum, summand)
	}
	return x.plus(sum, p.Offset())
}

// holds computes p >= 0.
func (x *emitter) holds(p affine.Poly) ir.Value {
	p = p.Tightened()
	negative := p.Filter(func(t affine.Term) bool { return t.Factor < 0 })
	return x.compare(ir.SGE, x.poly(p.Sub(negative)), x.poly(negative.Neg()))
}

func (x *emitter) floorDiv(v ir.Value, divisor int64) ir.Value {
	if divisor&(divisor-1) == 0 {
		return x.binary(ir.OpAShr, 0, v, x.int(int64(bits.TrailingZeros64(uint64(divisor)))))
	}
	// A negative number's complement is positive, and the quotient's complement is rounded down.
	sign := x.binary(ir.OpAShr, 0, v, x.int(63))
	return x.binary(ir.OpXor, 0, x.binary(ir.OpUDiv, 0, x.binary(ir.OpXor, 0, v, sign), x.int(divisor)), sign)
}

// limit returns a loop's first value in a trip for the sign 1, and its last for -1. Each bound passes through
// adjust, unless that is nil.
func (x *emitter) limit(l *nest.Loop, sign int64, in *trip, adjust func(affine.Poly) affine.Poly) ir.Value {
	var limit ir.Value
	for _, bound := range l.Side(sign) {
		if bound = in.shifted(bound); adjust != nil {
			bound = adjust(bound)
		}
		divisor := sign * bound.Slope(l.Counter)
		_, rest := bound.Split(l.Counter)
		if sign > 0 {
			rest = rest.Neg().Plus(divisor - 1)
		}
		limit = x.extreme(sign, limit, x.floorDiv(x.poly(rest), divisor))
	}
	return limit
}

// index computes a polynomial for each lane, wrapped to a type.
func (x *emitter) index(p affine.Poly, t *ir.Type) ir.Value {
	if t.Width() > 64 {
		return x.resize(x.index(p, x.i64), x.vectorOf(t, x.lanes.width))
	}
	slope, _ := p.Split(x.lanes.Loop.Counter)
	step, isFixed := slope.Constant()
	steps := ir.Value(x.series(t, x.lanes.width, func(lane int) int64 { return p.Offset() + step*int64(lane) }))
	if !isFixed {
		lanes := x.series(t, x.lanes.width, func(lane int) int64 { return int64(lane) })
		scaled := x.binary(ir.OpMul, 0, lanes, x.spread(slope, t))
		steps = x.binary(ir.OpAdd, 0, scaled, x.splat(ir.NewInt(t, p.Offset())))
	}
	base := x.spread(p.Plus(-p.Offset()), t)
	if isFixed {
		x.noteCount(base, p.Plus(-p.Offset()))
	}
	return x.binary(ir.OpAdd, 0, base, steps)
}

// spread puts a polynomial, wrapped to a type, into all lanes.
func (x *emitter) spread(p affine.Poly, t *ir.Type) ir.Value { return x.splat(x.resize(x.poly(p), t)) }

// laneTest computes p >= 0 for each lane.
func (x *emitter) laneTest(p affine.Poly) ir.Value {
	slope, _ := p.Split(x.lanes.Loop.Counter)
	if step, ok := slope.Constant(); ok && max(step, -step) < 1<<20 {
		return x.atLeast(x.poly(p), -step)
	}
	return x.compare(ir.SGE, x.index(p, x.i64), x.splat(x.int(0)))
}

// atLeast computes v >= step*lane for each lane, in 32 bits.
func (x *emitter) atLeast(v ir.Value, step int64) ir.Value {
	i32 := x.ctx.Int(32)
	clamped := x.resize(x.extreme(1, x.extreme(-1, v, x.int(1<<30)), x.int(-1<<30)), i32)
	steps := x.series(i32, x.lanes.width, func(lane int) int64 { return step * int64(lane) })
	return x.compare(ir.SGE, x.splat(clamped), steps)
}
