package raise

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// A wrap is a remainder that chooses between two affine values, as (i + n - 1) % n does at a periodic border.
type wrap struct {
	// choice has the remainder's value, within the loops around it.
	choice *nest.Expr
	loops  []*nest.Loop
}

// noteWrap makes a choice of a statement that is a wrap.
func (r *raiser) noteWrap(s *nest.Stmt) {
	e := s.Value
	if !e.Is(ir.OpURem) && !e.Is(ir.OpSRem) || e.Origin == nil || !e.MayTrap() || !e.Args[0].Contains(isVariable) {
		return
	}
	var index, period affine.Poly
	isWrap := r.attempt(func() (ok bool) {
		if index, ok = r.exact(e.Args[0], e.Op == ir.OpSRem); !ok {
			return false
		}
		if period, ok = r.exact(e.Args[1], e.Op == ir.OpSRem); !ok || !index.IsAffine() || !period.IsAffine() {
			return false
		}
		if r.holdsForLargeSizes(index.Sub(period)) { // as in (i + 1 + n) % n
			index = index.Sub(period)
		}
		room := period.Scale(2).Sub(index).Plus(-1)
		return r.holdsForLargeSizes(index) && r.holdsForLargeSizes(room) && r.need(index) && r.need(room)
	})
	if isWrap {
		beyond := index.Sub(period)
		s.Value = nest.Select(r.test(beyond), nest.IndexOf(beyond, e.Type), nest.IndexOf(index, e.Type))
		r.wraps[s.Scalar] = wrap{s.Value, r.here.Loops}
	}
}

// holdsForLargeSizes tells a constraint that is safe to assume from one that bets on one size being below another.
func (r *raiser) holdsForLargeSizes(p affine.Poly) bool {
	least, ok := r.least(p)
	if n, isConstant := least.Constant(); isConstant {
		return ok && n >= 0
	}
	return ok && !slices.ContainsFunc(least.Terms(), func(t affine.Term) bool { return t.Of.Degree() > 0 && t.Factor < 0 })
}

// withWraps puts the choices in the place of the wraps that an expression reads.
func (r *raiser) withWraps(e *nest.Expr) *nest.Expr {
	if len(r.wraps) == 0 {
		return e
	}
	return (&nest.Rewriter{Expr: func(e *nest.Expr) *nest.Expr {
		w, ok := r.wraps[e.Scalar]
		if ok && len(w.loops) <= len(r.here.Loops) && slices.Equal(w.loops, r.here.Loops[:len(w.loops)]) {
			return w.choice
		}
		return e
	}}).Rewrite(e)
}
