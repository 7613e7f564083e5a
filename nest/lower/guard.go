package lower

import (
	"math/bits"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// readParams notes the parameters that cannot be poison, while the function is still whole.
func (x *emitter) readParams() {
	x.defined = map[affine.Var]bool{}
	for i, param := range x.n.Params {
		x.defined[affine.Param(i)] = param.Value != nil && param.Value.Kind == nest.Outer && x.facts.NotPoison(param.Value.Value)
	}
}

// guard leaves for the old nest unless all assumptions hold, and the loops are long enough to gain.
func (x *emitter) guard() {
	for _, e := range x.n.Early {
		if reached := x.evaluator(copyOf{}).value(e.Args[1]); !e.Args[1].IsBool(true) {
			x.leaveUnless(x.freeze(reached))
		}
		load := x.here().Plain.Load(e.Type, x.evaluator(copyOf{}).value(e.Args[0]))
		load.SetAlign(e.Origin.Align())
		load.SetLoc(e.Origin.Loc())
		x.early[e] = load
	}
	if long := x.isLongEnough(); long != nil {
		x.leaveUnless(long)
	}
	conds := x.magnitudeChecks()
	for _, p := range x.n.Assumed {
		conds = append(conds, x.holds(p))
	}
	for _, check := range x.n.Checks {
		conds = append(conds, x.freeze(x.evaluator(copyOf{}).value(check)))
	}
	for _, pair := range x.n.Apart {
		if pair.B.Table == nil {
			conds = append(conds, x.areApart(pair))
		}
	}
	all := ir.Value(x.ctx.Bool(true))
	for _, cond := range conds {
		all = x.binary(ir.OpAnd, 0, all, cond)
	}
	x.leaveUnless(all)
	// Only now is it sure that the old nest would read the tables.
	for _, pair := range x.n.Apart {
		if pair.B.Table != nil {
			x.leaveUnless(x.rowsAreApart(pair))
		}
	}
	// What has been computed so far may be used from any frame.
	for i := range x.n.Params {
		x.numbers[affine.Param(i)] = x.variable(affine.Param(i))
	}
}

// isLongEnough returns the condition that a vector loop gets to use its vectors, or nil if that cannot be told here.
func (x *emitter) isLongEnough() ir.Value {
	var some ir.Value
	for l := range nest.Loops(x.n.Body) {
		least := max(l.Width/2, min(l.Width, 4))
		if l == x.resumed {
			stages := Stages(x.Survey, l)
			least = stages[len(stages)-1].Trips()
		} else if l.Width == 1 {
			continue
		}
		// The range of the counter over all runs of the loop.
		outer := nest.Loop{Counter: l.Counter, Bounds: l.Bounds}
		for _, around := range slices.Backward(x.Place(l).Loops) {
			if outer.BoundsHave(around.Counter) {
				outer.Bounds = affine.Prune(nil, affine.Eliminate(slices.Concat(outer.Bounds, around.Bounds), around.Counter))
			}
		}
		outer.Bounds = slices.DeleteFunc(slices.Clone(outer.Bounds), func(b affine.Poly) bool { return !b.Valid() })
		if len(outer.Side(1)) == 0 || len(outer.Side(-1)) == 0 {
			return nil
		}
		long := x.compare(ir.SGE, x.limit(&outer, -1, nil, nil), x.plus(x.limit(&outer, 1, nil, nil), int64(least-1)))
		if some != nil {
			long = x.binary(ir.OpOr, 0, some, long)
		}
		some = long
	}
	return some
}

// magnitudes returns sums over the parameters' absolute values that bound all numbers of the new nest.
func (x *emitter) magnitudes() []affine.Poly {
	all := slices.Concat(x.n.Magnitudes, x.n.Assumed)
	for _, param := range x.n.Params {
		all = append(all, param.Dividend)
	}
	for _, pair := range x.n.Apart {
		all = slices.Concat(all, pair.A.Low, pair.A.High, pair.B.Low, pair.B.High)
	}
	for node := range nest.All(x.n.Body...) {
		loops := x.Place(node).Loops
		if l, ok := node.(*nest.Loop); ok {
			loops = append(slices.Clip(loops), l)
		}
		for _, p := range nest.Polys(node) {
			all = append(all, nest.Magnitude(p, loops))
		}
	}
	for _, r := range slices.Concat(x.n.Results, x.n.Resume) {
		for _, p := range nest.Polys(&nest.Stmt{Value: r.Value}) {
			all = append(all, nest.Magnitude(p, nest.Outermost(x.n.Body)))
		}
	}
	return all
}

func bitsOf(n int64) int { return bits.Len64(uint64(max(n, -(n + 1)))) }

// magnitudeChecks limit the parameters so that no sum over them overflows.
func (x *emitter) magnitudeChecks() (checks []ir.Value) {
	natural := func(v affine.Var) int {
		param := x.n.Params[v.Index()]
		return max(bitsOf(param.Min), bitsOf(param.Max))
	}
	allowed := make([]int, len(x.n.Params))
	for i := range allowed {
		allowed[i] = natural(affine.Param(i))
	}
	for _, p := range x.magnitudes() {
		if !p.Valid() {
			return []ir.Value{x.ctx.Bool(false)}
		}
		for _, term := range p.Terms() {
			room, needed := 61-bitsOf(term.Factor)-bitsOf(int64(len(p.Terms()))), 0
			for _, v := range term.Of.Vars() {
				needed += natural(v)
			}
			for _, v := range term.Of.Vars() {
				if room < 0 {
					return []ir.Value{x.ctx.Bool(false)}
				}
				if needed > room {
					allowed[v.Index()] = min(allowed[v.Index()], room/term.Of.Degree())
				}
			}
		}
	}
	for i, size := range allowed {
		if v := affine.Param(i); size < natural(v) {
			checks = append(checks, x.compare(ir.ULT, x.plus(x.variable(v), 1<<size), x.int(2<<size)))
		}
	}
	return checks
}

// startOf returns the address of a byte of an array as an integer.
func (x *emitter) startOf(a *nest.Array, offset ir.Value) ir.Value {
	base := x.evaluator(copyOf{}).value(a.Base)
	t := x.f.Module().DataLayout().IndexType(base.Type())
	address := x.freeze(x.cast(ir.OpPtrToInt, base, t))
	return x.binary(ir.OpAdd, 0, address, x.resize(x.binary(ir.OpAdd, 0, x.poly(a.Origin), offset), t))
}

func (x *emitter) extent(a *nest.Array) (start, size ir.Value) {
	var low, high ir.Value
	for _, p := range a.Low {
		low = x.extreme(-1, low, x.poly(p))
	}
	for _, p := range a.High {
		high = x.extreme(1, high, x.poly(p))
	}
	start = x.startOf(a, low)
	return start, x.resize(x.binary(ir.OpSub, 0, high, low), start.Type())
}

// outside returns whether a distance lies outside the open range from -below to above.
func (x *emitter) outside(distance, below, above ir.Value) ir.Value {
	below = x.binary(ir.OpAdd, 0, below, ir.NewInt(below.Type(), -1))
	return x.compare(ir.UGE, x.binary(ir.OpAdd, 0, distance, below), x.binary(ir.OpAdd, 0, above, below))
}

// areApart returns the condition that two arrays do not get in each other's way.
func (x *emitter) areApart(pair nest.Pair) ir.Value {
	if refs := x.abreast(pair); refs != nil {
		x.near = append(x.near, pair)
		return x.keepDistance(refs)
	}
	a, sizeA := x.extent(pair.A)
	b, sizeB := x.extent(pair.B)
	return x.outside(x.binary(ir.OpSub, 0, b, a), sizeB, sizeA)
}

// rowsAreApart goes through a table of rows, and returns the condition that none overlaps an array.
func (x *emitter) rowsAreApart(pair nest.Pair) ir.Value {
	table := pair.B.Table
	start, size := x.extent(pair.A)
	low := x.poly(pair.B.Low[0])
	length, first, last := x.binary(ir.OpSub, 0, x.poly(pair.B.High[0]), low), x.poly(table.First), x.poly(table.Last)

	preheader, header, exit := x.block(), x.newBlock("nest.rows"), x.newBlock("nest.done")
	x.here().Plain.Br(header)
	x.push(header, true)
	offset, soFar := x.phi(x.i64), x.phi(x.ctx.Int(1))
	row := x.pinned(x.here().Plain.Load(table.Cell.Type, x.offset(x.baseOf(table.Cell.Array), offset)))
	row.SetAlign(uint64(table.Cell.Align))
	rowStart := x.binary(ir.OpAdd, 0, x.freeze(x.cast(ir.OpPtrToInt, row, x.i64)), low)
	all := x.binary(ir.OpAnd, 0, soFar, x.outside(x.binary(ir.OpSub, 0, rowStart, start), length, size))
	next := x.plus(offset, table.Step)
	x.here().Plain.CondBr(x.compare(ir.SLE, next, last), header, exit).SetMetadata("llvm.loop", RemainderID(x.f.Module(), nil))
	x.pop()
	offset.AddIncoming(first, preheader)
	offset.AddIncoming(next, header)
	soFar.AddIncoming(x.ctx.Bool(true), preheader)
	soFar.AddIncoming(all, header)

	x.enter(exit)
	closed := x.phi(all.Type())
	closed.AddIncoming(all, header)
	return closed
}

// abreast returns the references to two arrays if a single loop walks forwards through both at one
// pace. Such arrays may overlap, as they do when a loop works in place.
func (x *emitter) abreast(pair nest.Pair) (refs []*nest.Ref) {
	const most = 4
	l := x.resumed
	if l == nil || pair.Strict {
		return nil
	}
	carries, _ := x.Carries(l)
	if slices.ContainsFunc(carries, func(c *nest.Carry) bool { return c.Role == nest.Recurrent }) {
		return nil
	}
	variation := x.Variation(l)
	for _, r := range x.Refs {
		if r.Cell == nil || r.Cell.Array != pair.A && r.Cell.Array != pair.B {
			continue
		}
		refs = append(refs, r)
		if pattern, _ := variation.Pattern(r.Cell); pattern != nest.Forward || r.Cell.Size != refs[0].Cell.Size || len(refs) > most {
			return nil
		}
	}
	return refs
}

// keepDistance returns the condition that no lane touches what an earlier lane touches later in the body.
func (x *emitter) keepDistance(refs []*nest.Ref) ir.Value {
	start := func(r *nest.Ref) ir.Value {
		_, rest := r.Cell.Offset.Split(x.resumed.Counter)
		return x.startOf(r.Cell.Array, x.poly(rest))
	}
	all := ir.Value(x.ctx.Bool(true))
	for i, later := range refs {
		for _, earlier := range refs[:i] {
			if earlier.Cell.Array == later.Cell.Array || !earlier.Write && !later.Write {
				continue
			}
			distance := x.binary(ir.OpSub, 0, start(later), start(earlier))
			span := ir.NewInt(distance.Type(), later.Cell.Size*int64(x.resumed.Width))
			all = x.binary(ir.OpAnd, 0, all, x.outside(distance, ir.Zero(distance.Type()), span))
		}
	}
	return all
}
