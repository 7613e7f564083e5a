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
		isOuter := param.Value != nil && param.Value.Kind == nest.Outer
		x.defined[affine.Param(i)] = isOuter && x.facts.NotPoison(param.Value.Value)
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
				both := slices.Concat(outer.Bounds, around.Bounds)
				outer.Bounds = affine.Prune(nil, affine.Eliminate(both, around.Counter))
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
