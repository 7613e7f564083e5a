package irce

import (
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/utils/expand"
	"github.com/loopopt/loopopt/utils/fold"
	"github.com/loopopt/loopopt/utils/loopedit"
)

// A counter computes ahead of a loop for how many trips limits hold. The arithmetic is exact under wrap-around
// and relies on no flags, so that it is right also for a check that some trips skip.
type counter struct {
	s        *scev.Info
	place    scev.Place
	expander *expand.Expander
	at       *ir.Instr
	*fold.Builder
}

// safeTrips returns the number of first trips of l in which all the checks pass.
func safeTrips(e loopedit.Editor, l *loopinfo.Loop, checks []check) (least ir.Value) {
	s, at := e.Evolution, l.Preheader().Terminator()
	c := counter{s, s.At(at.Block()), expand.New(s), at, fold.Before(at)}
	width := 0
	for _, check := range checks {
		width = max(width, check.limits[0].counter.Width())
	}
	for _, check := range checks {
		for _, lim := range check.limits {
			// A check that is never reached may be poison, and must not spoil the others.
			trips := c.Resize(ir.OpZExt, c.Freeze(c.tripsWithin(lim)), at.Func().Context().Int(width))
			if least != nil {
				trips = c.MinMax(ir.ULT, least, trips)
			}
			least = trips
		}
	}
	return least
}

func (c counter) value(e *scev.Expr) ir.Value { return c.expander.Expand(e, c.at) }

func (c counter) tripsWithin(lim limit) ir.Value {
	s, start, stride := c.s, lim.counter.Start(), lim.counter.Step()
	step, isConst := stride.Const()
	descends := isConst && step.IsNegative()
	if descends {
		stride = s.Const(step.Neg())
	}
	distanceTo := func(end *scev.Expr) ir.Value {
		if descends {
			return c.Sub(c.value(start), c.value(end))
		}
		return c.Sub(c.value(end), c.value(start))
	}
	if lim.pred == ir.NE {
		return distanceTo(lim.bound)
	}

	// The limit holds from the start up to the bound, or up to the end of the type if the counter moves away from it.
	t := s.Type(start)
	one := ir.NewInt(t, 1)
	var trips ir.Value
	switch approaches := descends == (lim.pred.Unsigned() == ir.UGT); {
	case !approaches:
		trips = c.Add(c.steps(distanceTo(s.Const(endOfType(start.Width(), lim.pred.IsSigned(), descends))), stride), one)
	case isConst && step.Abs().IsOne():
		trips = distanceTo(lim.bound)
		if c.place.Proves(match.OrEqual(lim.pred), start, lim.bound) {
			return trips
		}
	default:
		trips = c.Add(c.steps(c.Sub(distanceTo(lim.bound), one), stride), one)
	}
	if c.place.Proves(lim.pred, start, lim.bound) {
		return trips
	}
	return c.Select(c.Cmp(lim.pred, c.value(start), c.value(lim.bound)), trips, ir.Zero(t))
}

// steps returns how many strides fit into a distance. A stride of 0 counts as 1.
func (c counter) steps(distance ir.Value, stride *scev.Expr) ir.Value {
	divisor := c.value(stride)
	if _, isConst := stride.Const(); !isConst {
		divisor = c.MinMax(ir.UGT, c.Freeze(divisor), ir.NewInt(divisor.Type(), 1))
	}
	return c.Binary(ir.OpUDiv, 0, distance, divisor)
}

func endOfType(width int, signed, lowest bool) apint.Int {
	end := apint.AllOnes(width)
	if signed {
		end = apint.MaxSigned(width)
	}
	if lowest {
		return end.Not()
	}
	return end
}
