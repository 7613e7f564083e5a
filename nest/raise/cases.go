package raise

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/nest"
)

// maxChoices is how many choices in one address are taken apart: a clamp has two for each dimension.
const maxChoices = 4

// byCases makes an If of a load whose address chooses by a test on counters, as that of a clamped or
// periodic index does. It returns nil unless the address is affine in each case.
func (r *raiser) byCases(s *nest.Stmt, choices int) nest.Node {
	address := s.Value.Cell.Address
	var choice, test, x, y *nest.Expr
	nest.Walk(func(e *nest.Expr) {
		if choice == nil && e.Contains(isVariable) {
			if test, x, y = r.asChoice(e); test != nil {
				choice = e
			}
		}
	}, address)
	if choice == nil || choices == maxChoices {
		if choices == 0 {
			return nil
		}
		cell := r.access(s.Value.Cell)
		if cell.Address != nil {
			return nil
		}
		return &nest.Stmt{Scalar: s.Scalar, Value: nest.LoadOf(cell)}
	}
	branch, outside := &nest.If{Cond: nest.Decided(test, r.known())}, r.here
	defer func() { r.here = outside }()
	for i, arm := range branch.Lists() {
		if branch.Cond.IsBool(i != 0) {
			continue
		}
		r.here = inArm(outside, test, i == 0)
		chosen := &nest.Stmt{Scalar: s.Scalar, Value: replacing(choice, []*nest.Expr{x, y}[i]).Rewrite(s.Value)}
		node := r.byCases(chosen, choices+1)
		if node == nil {
			return nil
		}
		*arm = []nest.Node{node}
	}
	return branch
}

func replacing(old, with *nest.Expr) *nest.Rewriter {
	return &nest.Rewriter{Expr: func(e *nest.Expr) *nest.Expr {
		if e == old {
			return with
		}
		return e
	}}
}

// asChoice takes a select, a minimum, a maximum or an absolute value apart as "test ? x : y", with an
// affine test. That is nil for all else.
func (r *raiser) asChoice(e *nest.Expr) (test, x, y *nest.Expr) {
	var compare *nest.Expr
	switch {
	case e.Is(ir.OpSelect) && e.Args[0].Kind == nest.Test:
		return e.Args[0], e.Args[1], e.Args[2]
	case e.Is(ir.OpSelect) && e.Args[0].Is(ir.OpICmp):
		compare, x, y = e.Args[0], e.Args[1], e.Args[2]
	case e.Intrinsic == ir.IntrinsicAbs:
		zero := nest.Number(e.Type, 0)
		compare, x, y = nest.Compare(ir.SGE, e.Args[0], zero), e.Args[0], nest.Operation(ir.OpSub, e.Type, zero, e.Args[0])
	}
	for _, pred := range []ir.Predicate{ir.SLT, ir.SGT, ir.ULT, ir.UGT} {
		if e.Intrinsic == match.MinMaxName(pred) {
			compare, x, y = nest.Compare(pred, e.Args[0], e.Args[1]), e.Args[0], e.Args[1]
		}
	}
	if compare == nil {
		return nil, nil, nil
	}
	if test = r.asTest(compare); test != nil && compare.Pred.IsEquality() {
		// At an end of a counter's range, an equality is one test.
		if test = nest.Decided(test, r.known()); test.Kind == nest.Apply {
			return nil, nil, nil
		}
	}
	return test, x, y
}
