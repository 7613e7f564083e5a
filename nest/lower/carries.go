package lower

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// lanes describes the vector stage at hand. Its methods may be called on nil.
type lanes struct {
	*nest.Variation
	width int
	// mask is that of a masked stage, and first the counter's first value.
	mask, first ir.Value
	carries     []*nest.Carry
	// whens holds, for a chosen scalar, the one that numbers the trip in which each lane was set.
	whens map[*nest.Scalar]*nest.Scalar
	// upcoming holds the values that recurrences get in the copy at hand.
	upcoming map[*nest.Carry]ir.Value
}

func (v *lanes) carry(s *nest.Scalar) *nest.Carry {
	if v == nil {
		return nil
	}
	return nest.CarryOf(v.carries, s)
}

func (v *lanes) whenOf(s *nest.Scalar) *nest.Scalar {
	if v == nil {
		return nil
	}
	return v.whens[s]
}

// isSplit reports whether each copy of the body has its own vector for a scalar.
func isSplit(c *nest.Carry) bool { return c.Role == nest.Reduced || c.Role == nest.Chosen }

// leads reports whether a chosen scalar decides for itself, and for those that go along with it.
func leads(c *nest.Carry) bool { return c.Role == nest.Chosen && (c.Leader == nil || c.Leader == c) }

// maxNumbered is how many trips a stage may run if it numbers them in 32 bits.
const maxNumbered = 1 << 30

// isCapped reports whether a stage may have to stop early, as it could not number more trips.
func (x *emitter) isCapped(l *nest.Loop, stage Stage, all span) bool {
	if stage.Width == 1 || all.most <= maxNumbered {
		return false
	}
	carries, _ := x.Carries(l)
	return slices.ContainsFunc(carries, leads)
}

// openLanes starts a vector stage, and spreads the scalars that outlive its trips over vectors.
func (x *emitter) openLanes(l *nest.Loop, stage Stage, inner []copyOf, all span) {
	v := &lanes{Variation: x.Variation(l), width: stage.Width, first: all.first, whens: map[*nest.Scalar]*nest.Scalar{}}
	v.carries, _ = x.Carries(l)
	starts := make([][]ir.Value, len(inner))
	for i, c := range inner {
		for _, carry := range v.carries {
			starts[i] = append(starts[i], x.read(x.variableOf(carry.Scalar, c.trip)))
		}
	}
	x.lanes = v
	if stage.Masked {
		v.mask = x.atLeast(x.binary(ir.OpSub, x.noWrap, all.last, all.first), 1)
	}
	i32 := x.ctx.Int(32)
	for j, carry := range v.carries {
		if leads(carry) {
			v.whens[carry.Scalar] = &nest.Scalar{Type: i32}
		}
		for i, c := range inner {
			start, key := starts[i][j], x.variableOf(carry.Scalar, c.trip)
			if identity := identityOf(carry); identity != nil {
				start = identity
			}
			if carry.Role != nest.Serial {
				x.variables[key] = x.splat(start)
			}
			if leads(carry) {
				x.variables[variable{v.whens[carry.Scalar], key.trip}] = x.splat(x.resize(x.plus(all.first, -1), i32))
			}
		}
	}
}

// identityOf returns the value that a reduction's lanes start from, or nil if the scalar's own will do.
func identityOf(c *nest.Carry) ir.Value {
	t := c.Scalar.Type
	switch op := c.Combine.Op; {
	case c.Role != nest.Reduced:
	case op == ir.OpAdd, op == ir.OpXor:
		return ir.Zero(t)
	case op == ir.OpMul:
		return ir.NewInt(t, 1)
	case op == ir.OpFAdd:
		return ir.NewFloat(t, math.Copysign(0, -1))
	case op == ir.OpFMul:
		return ir.NewFloat(t, 1)
	}
	return nil
}

// closeLanes ends a vector stage, and brings each scalar back from its vectors.
func (x *emitter) closeLanes(inner []copyOf) {
	v := x.lanes
	var outers []*trip
	for _, c := range inner {
		if !slices.Contains(outers, c.outer) {
			outers = append(outers, c.outer)
		}
	}
	x.lanes = nil
	for _, outer := range outers {
		var trips []*trip
		for _, c := range inner {
			if c.outer == outer {
				trips = append(trips, c.trip)
			}
		}
		for _, carry := range v.carries {
			switch key := x.variableOf(carry.Scalar, outer); {
			case carry.Role == nest.Reduced:
				x.variables[key] = x.reduce(carry, trips, x.read(key))
			case leads(carry):
				x.elect(v, carry, trips)
			case carry.Role != nest.Chosen && x.read(key).Type() != carry.Scalar.Type:
				x.variables[key] = x.extract(x.read(key), v.width-1)
			}
		}
	}
}

func (x *emitter) combine(c nest.Combiner, a, b ir.Value) ir.Value {
	if c.Intrinsic != "" {
		return x.intrinsic(c.Intrinsic, c.Flags, a, b)
	}
	return x.binary(c.Op, c.Flags, a, b)
}

// reduce folds the partial results of the trips into a value.
func (x *emitter) reduce(c *nest.Carry, trips []*trip, start ir.Value) ir.Value {
	all := x.variables[variable{c.Scalar, trips[0]}]
	for _, t := range trips[1:] {
		all = x.combine(c.Combine, x.variables[variable{c.Scalar, t}], all)
	}
	name := ir.ReductionIntrinsic(c.Combine.Op, c.Combine.Intrinsic)
	if c.Combine.Op == ir.OpFAdd || c.Combine.Op == ir.OpFMul {
		return x.intrinsic(name, c.Combine.Flags, start, all)
	}
	return x.combine(c.Combine, x.intrinsic(name, c.Combine.Flags, all), start)
}

// noteWhen numbers the lanes in which the statement at hand chooses a new value for a scalar.
func (ev *evaluator) noteWhen(s *nest.Scalar) {
	when := ev.lanes.whenOf(s)
	if when == nil {
		return
	}
	key := variable{when, ev.in(ev.lanes.Loop)}
	now := ev.index(ev.shifted(affine.Of(ev.lanes.Loop.Counter)), when.Type)
	carry := ev.lanes.carry(s)
	chooses := ev.wide(carry.When)
	if carry.Leader == nil && !ir.IsConstant(chooses) {
		chooses = ev.freeze(chooses) // a later choice makes up for poison, even in another lane
	}
	ev.variables[key] = ev.choose(ev.and(ev.mask, chooses), now, ev.variables[key])
}

// elect finds the lane whose choice the old loop would have ended with, for a scalar and those that go along.
func (x *emitter) elect(v *lanes, leader *nest.Carry, trips []*trip) {
	// A candidate holds the trip's number, the leader's value, and the others.
	scalars := []*nest.Scalar{v.whens[leader.Scalar], leader.Scalar}
	for _, c := range v.carries {
		if c != leader && c.Leader == leader {
			scalars = append(scalars, c.Scalar)
		}
	}
	x.lanes = v
	origin := x.splat(x.resize(v.first, scalars[0].Type))
	x.lanes = nil
	var best []ir.Value
	for _, t := range trips {
		var candidate []ir.Value
		for _, s := range scalars {
			candidate = append(candidate, x.variables[variable{s, t}])
		}
		candidate[0] = x.binary(ir.OpSub, 0, candidate[0], origin)
		best = x.winner(leader, best, candidate)
	}
	for width := v.width / 2; width > 0; width /= 2 {
		var halves [2][]ir.Value
		for h := range halves {
			for _, vector := range best {
				halves[h] = append(halves[h], x.shuffle(vector, nil, width, func(lane int) int { return h*width + lane }))
			}
		}
		best = x.winner(leader, halves[0], halves[1])
	}
	when, outer := x.extract(best[0], 0), trips[0].outer
	for i, s := range scalars[1:] {
		key, value := x.variableOf(s, outer), x.extract(best[i+1], 0)
		// What follows from the trip's number needs no vector of its own.
		if choice := v.carry(s).Choice; choice.IsFixed() && !choice.Contains((*nest.Expr).MayTrap) {
			x.numbers[v.Loop.Counter] = x.binary(ir.OpAdd, 0, v.first, x.resize(when, x.i64))
			isChosen := x.compare(ir.SGE, when, ir.Zero(when.Type()))
			value = x.choose(isChosen, x.evaluator(copyOf{trip: outer}).value(choice), x.read(key))
		}
		x.variables[key] = value
	}
}

var strictly = map[ir.Predicate]ir.Predicate{
	ir.SLE: ir.SLT, ir.SGE: ir.SGT, ir.ULE: ir.ULT, ir.UGE: ir.UGT,
	ir.FloatOLE: ir.FloatOLT, ir.FloatOGE: ir.FloatOGT,
}

// winner picks between two candidates in each lane. The first may be nil.
func (x *emitter) winner(c *nest.Carry, a, b []ir.Value) []ir.Value {
	if a == nil {
		return b
	}
	takeB := x.compare(ir.SGT, b[0], a[0])
	if c.Leader != nil {
		strict := cmp.Or(strictly[c.Better], c.Better)
		if strict == c.Better {
			takeB = x.compare(ir.SLT, b[0], a[0])
		}
		winsTie := x.and(x.not(x.compare(strict, a[1], b[1])), takeB)
		takeB = x.choose(x.compare(strict, b[1], a[1]), splatLike(takeB.Type(), x.ctx.Bool(true)), winsTie)
	}
	picked := make([]ir.Value, len(a))
	for i := range picked {
		picked[i] = x.choose(takeB, b[i], a[i])
	}
	return picked
}

// advanceRecurrences computes, ahead of the first node that reads one, what the recurrences will be set
// to. Each lane then reads the value of the lane before.
func (x *emitter) advanceRecurrences(node nest.Node, c copyOf) {
	isDue := func(carry *nest.Carry) bool { return carry.Ahead == node }
	if x.lanes == nil || !slices.ContainsFunc(x.lanes.carries, isDue) {
		return
	}
	x.lanes.upcoming = map[*nest.Carry]ir.Value{}
	var advance func(carry *nest.Carry)
	advance = func(carry *nest.Carry) {
		if carry == nil || carry.Role != nest.Recurrent || x.lanes.upcoming[carry] != nil {
			return
		}
		for _, r := range x.In(carry.Stmt) {
			if !r.Write {
				advance(x.lanes.carry(r.Scalar))
			}
		}
		key, width := x.variableOf(carry.Scalar, c.trip), x.lanes.width
		x.lanes.upcoming[carry] = x.evaluator(c).wide(carry.Stmt.Value)
		laneBefore := func(lane int) int { return width - 1 + lane }
		x.variables[key] = x.shuffle(x.read(key), x.lanes.upcoming[carry], width, laneBefore)
	}
	for _, carry := range x.lanes.carries {
		advance(carry)
	}
}

// serially runs a statement lane by lane. The parts that do not need its scalar are computed as vectors.
func (ev *evaluator) serially(s *nest.Stmt) {
	onTheWay := map[*nest.Expr]bool{}
	isOnTheWay := func(e *nest.Expr) bool { return onTheWay[e] }
	nest.Walk(func(e *nest.Expr) {
		onTheWay[e] = e.Reads(s.Scalar) || slices.ContainsFunc(e.Operands(), isOnTheWay)
	}, s.Value)
	key := ev.variableOf(s.Scalar, ev.trip)
	for lane := range ev.lanes.width {
		done := map[*nest.Expr]ir.Value{}
		var value func(e *nest.Expr) ir.Value
		value = func(e *nest.Expr) ir.Value {
			switch {
			case !onTheWay[e]:
				return ev.inLane(e, lane)
			case e.Kind == nest.Read:
				return ev.read(key)
			case done[e] == nil:
				done[e] = ev.apply(e, e.Type, ev.callee(e), mapped(e.Args, value))
			}
			return done[e]
		}
		next := value(s.Value)
		if ev.mask != nil {
			next = ev.choose(ev.extract(ev.mask, lane), next, ev.read(key))
		}
		ev.variables[key] = next
	}
}
