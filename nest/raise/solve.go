package raise

import (
	"cmp"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// solving is the state of the second stage.
type solving struct {
	// resolver puts the values of inductions in the place of their stand-ins.
	resolver *nest.Rewriter
	// here is the place whose conditions may be used in proofs.
	here nest.Place
	// needs are constraints that must hold here, and wide polynomials that must fit in 64 bits.
	needs, wide []affine.Poly
	// likely holds what is true when the nest is worth a guard: its loops have several trips.
	likely []affine.Poly
	// isFrugal forbids new assumptions.
	isFrugal bool
	budget   int
	// depths tells how far ahead of the nest a value is defined.
	depths  map[*nest.Expr]int
	hoisted []*hoisted
	steady  []steady
	bases   []*nest.Array
	wraps   map[*nest.Scalar]wrap
	// leave is a branch by which data may end the loop, or nil.
	leave *ir.Instr
}

// solve is the second stage.
func (r *raiser) solve() {
	r.resolver, r.depths = &nest.Rewriter{Expr: r.resolve}, map[*nest.Expr]int{}
	r.wraps = map[*nest.Scalar]wrap{}
	r.n.Body = r.solveList(r.n.Body, nest.Place{})
	r.here = nest.Place{}
	if r.leave != nil {
		// A search always ends in the old loop.
		r.n.Body, r.n.Results = r.n.Body[:r.afterLoop()], nil
	}
	r.resolver.Results(r.n)
	if affine.Solve(r.n.Facts(), r.likely) == affine.No {
		fail(nil, "what the nest must assume would hold for very few trips only")
	}
	r.replaceHoisted()
	r.decideInvariants()
	r.simplify()
	if _, endsWithLoop := r.n.Body[len(r.n.Body)-1].(*nest.Loop); !endsWithLoop {
		r.n.Resumable, r.n.Resume = false, nil
	}
	if r.leave != nil && (!r.n.Resumable || !r.n.IsSearch()) {
		fail(r.leave, "the loop may be left early")
	}
}

// simplify refuses a nest of which no loop is left.
func (r *raiser) simplify() {
	r.n.Simplify()
	if !nest.HasLoop(r.n.Body...) {
		fail(nil, "the nest does nothing")
	}
}

// afterLoop returns the index of the first node after the loop of a nest that has one.
func (r *raiser) afterLoop() int {
	return 1 + slices.IndexFunc(r.n.Body, func(node nest.Node) bool { return nest.HasLoop(node) })
}

func (r *raiser) resolve(e *nest.Expr) *nest.Expr {
	ind := r.inductions[e.Scalar]
	switch {
	case ind == nil:
		return e
	case ind.value == nil:
		fail(ind.phi, "a bound depends on the counter of an inner loop")
	case e.Scalar == ind.during.Scalar:
		return ind.value
	case !ind.loop.hasLast:
		fail(ind.phi, "the last value of a counter is needed, and is not affine")
	}
	last := ind.loop.last
	return (&nest.Rewriter{Expr: func(e *nest.Expr) *nest.Expr {
		if e.Kind != nest.Index {
			return e
		}
		index := *e
		index.Poly = e.Poly.Substitute(ind.loop.node.Counter, last)
		return &index
	}}).Rewrite(ind.value)
}

// inLoop returns the place of a loop's body, for proofs.
func inLoop(at nest.Place, l *nest.Loop) nest.Place {
	return nest.Place{Loops: append(slices.Clip(at.Loops), l), Context: slices.Concat(at.Context, l.Bounds)}
}

// inArm returns the place where a condition has a value, for proofs.
func inArm(at nest.Place, cond *nest.Expr, holds bool) nest.Place {
	return nest.Place{Loops: at.Loops, Context: slices.Concat(at.Context, cond.Implied(holds))}
}

func (r *raiser) solveList(nodes []nest.Node, at nest.Place) []nest.Node {
	var kept []nest.Node
	for _, node := range nodes {
		r.here = at
		switch node := node.(type) {
		case *nest.Loop:
			r.solveLoop(r.sources[node])
			node.Body = r.solveList(node.Body, inLoop(at, node))
		case *nest.If:
			node.Cond = r.withTests(r.resolver.Rewrite(node.Cond), false)
			for i, arm := range node.Lists() {
				*arm = r.solveList(*arm, inArm(at, node.Cond, i == 0))
			}
		case *nest.Stmt:
			if solved := r.solveStmt(node); solved != nil {
				kept = append(kept, solved)
			}
			continue
		}
		kept = append(kept, node)
	}
	return kept
}

// solveStmt returns what takes the statement's place, or nil.
func (r *raiser) solveStmt(s *nest.Stmt) nest.Node {
	r.resolver.Node(s)
	switch {
	case s.Leaves && r.attempt(func() bool { return r.always(s.Value, false) }):
		return nil
	case s.Leaves && !r.isSingle:
		fail(r.branches[s], "the nest may be left early, on a condition that no guard can rule out")
	case s.Value.Kind == nest.Load:
		var cases nest.Node
		load := &nest.Stmt{Scalar: s.Scalar, Value: r.withWraps(s.Value)}
		if r.attempt(func() bool { cases = r.byCases(load, 0); return cases != nil }) {
			delete(r.loads, s.Scalar) // it is no longer set by one load
			return cases
		}
		s.Value = nest.LoadOf(r.access(s.Value.Cell))
		return s
	case s.Cell != nil:
		s.Cell = r.access(s.Cell)
	case s.Scalar != nil:
		r.noteWrap(s)
	}
	r.leave = cmp.Or(r.leave, r.branches[s])
	s.Value = r.withTests(s.Value, true)
	return s
}

func (r *raiser) test(p affine.Poly) *nest.Expr { return nest.TestOf(r.ctx, p) }

// withTests turns the compares of counters in an expression into affine tests.
func (r *raiser) withTests(e *nest.Expr, isFrugal bool) *nest.Expr {
	r.isFrugal = isFrugal
	defer func() { r.isFrugal = false }()
	hasCounter := func(e *nest.Expr) bool { return e.Kind == nest.Index && e.Poly.HasCounter() }
	converted := (&nest.Rewriter{Expr: func(e *nest.Expr) *nest.Expr {
		if !e.Is(ir.OpICmp) || !e.Contains(hasCounter) {
			return e
		}
		return cmp.Or(r.asTest(e), e)
	}}).Rewrite(e)
	if converted == e {
		return e
	}
	return nest.Decided(converted, r.known())
}

// asTest returns an icmp as affine tests, or nil.
func (r *raiser) asTest(compare *nest.Expr) *nest.Expr {
	var test *nest.Expr
	ok := r.attempt(func() bool {
		p, ok := r.comparison(compare.Pred, compare.Args[0], compare.Args[1])
		test = r.test(p)
		if compare.Pred.IsEquality() {
			test = nest.And(test, r.test(p.Neg()))
		}
		if compare.Pred == ir.NE {
			test = nest.Or(r.test(p.Not()), r.test(p.Plus(-1)))
		}
		return ok && p.IsAffine()
	})
	if !ok {
		return nil
	}
	return test
}

// decideInvariants settles the compares of parameters that follow from the assumptions, such as the guards of loops.
func (r *raiser) decideInvariants() {
	r.isFrugal = true
	defer func() { r.isFrugal = false }()
	(&nest.Rewriter{Expr: r.decideInvariant}).Nest(r.n)
}

func (r *raiser) decideInvariant(e *nest.Expr) *nest.Expr {
	compare := e
	if in, ok := e.Value.(*ir.Instr); ok && e.Kind == nest.Outer && in.Op() == ir.OpICmp && e.Type.IsBool() {
		compare = r.operation(in, nest.ValueOf)
	}
	if !compare.Is(ir.OpICmp) || compare.Contains(isVariable) {
		return e
	}
	undo := r.mark()
	if test := r.asTest(compare); test != nil {
		if decided := nest.Decided(test, r.known()); decided.Kind == nest.Outer {
			return decided
		}
	}
	undo()
	return e
}

// isVariable reports whether e is a leaf that may change in the nest.
func isVariable(e *nest.Expr) bool {
	isAffine := e.Kind == nest.Index || e.Kind == nest.Test
	return isAffine && e.Poly.HasCounter() || e.Kind == nest.Load || e.Kind == nest.Read
}

// always adds to the needs that a condition has a value.
func (r *raiser) always(cond *nest.Expr, holds bool) bool {
	op, x, y := cond.Logical()
	both := op == ir.OpAnd && holds || op == ir.OpOr && !holds
	isOverflow := cond.Is(ir.OpExtractValue) && isChecked(cond.Args[0])
	switch {
	case cond.IsBool(holds):
		return true
	case r.spend():
		return false
	case cond.Negated() != nil:
		return r.always(cond.Negated(), !holds)
	case both:
		return r.always(x, holds) && r.always(y, holds)
	case op != ir.OpInvalid:
		return r.attempt(func() bool { return r.always(x, holds) }) || r.always(y, holds)
	case cond.Is(ir.OpICmp) && r.attempt(func() bool { return r.alwaysCompares(cond, holds) }):
		return true
	case isOverflow && !holds && r.attempt(func() bool { return r.neverOverflows(cond.Args[0]) }):
		return true
	}
	check := r.invariant(cond)
	if check == nil || check.IsBool(!holds) {
		return false
	}
	if !holds {
		check = nest.Not(check)
	}
	r.n.Checks = append(r.n.Checks, check)
	return true
}

// neverOverflows adds to the needs that the true result of checked arithmetic fits its type.
func (r *raiser) neverOverflows(checked *nest.Expr) bool {
	isSigned := checked.Origin.HasTrait(ir.Signed)
	x, hasX := r.exact(checked.Args[0], isSigned)
	y, hasY := r.exact(checked.Args[1], isSigned)
	result := combined(checked.Origin.Traits().Op(), x, y)
	return hasX && hasY && isTame(result) && r.needInRange(form{poly: result}, checked.Args[0].Type.Width(), isSigned)
}

func (r *raiser) alwaysCompares(compare *nest.Expr, holds bool) bool {
	pred := compare.Pred
	if !holds {
		pred = pred.Inverse()
	}
	p, ok := r.comparison(pred, compare.Args[0], compare.Args[1])
	switch {
	case !ok:
		return false
	case pred == ir.NE:
		return r.attempt(func() bool { return r.need(p.Plus(-1)) }) || r.need(p.Not())
	case pred == ir.EQ:
		r.need(p.Neg())
	}
	return r.need(p)
}
