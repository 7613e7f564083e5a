package nest

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest/affine"
)

// Simplify decides the tests that follow from their places, and drops redundant bounds, loops without
// trips, guards that a loop's bounds imply, and scalars that nothing needs.
func (n *Nest) Simplify() {
	facts := n.Facts()
	n.Body = n.simplifyList(n.Body, facts)
	for i, r := range n.Results {
		n.Results[i].Value = Decided(r.Value, facts)
	}
	if n.dropDeadScalars() {
		n.Body = n.simplifyList(n.Body, facts)
	}
}

// Decided returns e with constants in the place of the tests that the facts decide.
func Decided(e *Expr, facts []affine.Poly) *Expr { return deciding(facts).Rewrite(e) }

func deciding(facts []affine.Poly) *Rewriter {
	return &Rewriter{Expr: func(e *Expr) *Expr {
		op, x, y := e.Logical()
		isSettled := op != ir.OpInvalid && (x.IsBool(true) || x.IsBool(false) || y.IsBool(true) || y.IsBool(false))
		switch {
		case e.Kind == Test && affine.Implies(facts, e.Poly):
			return ValueOf(e.Type.Context().Bool(true))
		case e.Kind == Test && affine.Implies(facts, e.Poly.Not()):
			return ValueOf(e.Type.Context().Bool(false))
		case isSettled && op == ir.OpAnd:
			return And(x, y)
		case isSettled && op == ir.OpOr:
			return Or(x, y)
		case e.Negated() != nil && e.Negated().Kind != Apply:
			return Not(e.Negated())
		case e.Is(ir.OpSelect) && (e.Args[0].IsBool(true) || e.Args[0].IsBool(false)):
			return Select(e.Args[0], e.Args[1], e.Args[2])
		}
		return e
	}}
}

func (n *Nest) simplifyList(nodes []Node, facts []affine.Poly) []Node {
	var kept []Node
	decide := deciding(facts)
	for _, node := range nodes {
		decide.Node(node)
		switch node := node.(type) {
		case *Stmt:
			kept = append(kept, node)
		case *If:
			kept = append(kept, n.simplifyIf(node, facts)...)
		case *Loop:
			if n.simplifyLoop(node, facts) {
				kept = append(kept, node)
			}
		}
	}
	return kept
}

func (n *Nest) simplifyIf(node *If, facts []affine.Poly) []Node {
	if node.Cond.IsBool(true) {
		return n.simplifyList(node.Then, facts)
	}
	if node.Cond.IsBool(false) {
		return n.simplifyList(node.Else, facts)
	}
	node.Then = n.simplifyList(node.Then, slices.Concat(facts, node.Cond.Implied(true)))
	node.Else = n.simplifyList(node.Else, slices.Concat(facts, node.Cond.Implied(false)))
	if len(node.Then) == 0 {
		node.Cond, node.Then, node.Else = Not(node.Cond), node.Else, nil
	}
	if len(node.Else) == 0 && isNeedlessGuard(node, facts) {
		return node.Then
	}
	return []Node{node}
}

// isNeedlessGuard reports whether an If holds only loops that have no trips where its condition is false.
func isNeedlessGuard(guard *If, facts []affine.Poly) bool {
	return !slices.ContainsFunc(guard.Then, func(node Node) bool {
		l, ok := node.(*Loop)
		return !ok || !Decided(guard.Cond, slices.Concat(facts, l.Bounds)).IsBool(true)
	})
}

// simplifyLoop reports whether anything is left of the loop.
func (n *Nest) simplifyLoop(l *Loop, facts []affine.Poly) bool {
	if affine.Solve(facts, l.Bounds) == affine.No {
		return false
	}
	l.Body = n.simplifyList(l.Body, slices.Concat(facts, l.Bounds))
	for !n.Resumable && len(l.Body) == 1 {
		guard, ok := l.Body[0].(*If)
		if !ok || len(guard.Else) > 0 || guard.Cond.Kind != Test || guard.Cond.Poly.Slope(l.Counter) == 0 {
			break
		}
		l.Bounds, l.Body = append(l.Bounds, guard.Cond.Poly), guard.Then
	}
	if len(l.Bounds) > 2 {
		pruned := Loop{Counter: l.Counter, Bounds: affine.Prune(facts, l.Bounds)}
		if len(pruned.Side(1)) > 0 && len(pruned.Side(-1)) > 0 {
			l.Bounds = pruned.Bounds
		}
	}
	return len(l.Body) > 0
}

// hasEffect reports whether a statement does more than set a scalar.
func (s *Stmt) hasEffect() bool {
	return s.Scalar == nil || s.Value.Is(ir.OpCall) && s.Value.Origin != nil && !s.Value.Origin.IsPure()
}

func (n *Nest) dropDeadScalars() (dropped bool) {
	s := n.Survey()
	live := map[*Scalar]bool{}
	var mark func(r *Ref)
	mark = func(r *Ref) {
		if r.Scalar == nil || r.Write || live[r.Scalar] {
			return
		}
		live[r.Scalar] = true
		for _, use := range s.Uses(r.Scalar) {
			if use.Write {
				for _, read := range s.In(use.Node) {
					mark(read)
				}
			}
		}
	}
	for _, r := range s.Refs {
		if stmt, ok := r.Node.(*Stmt); !ok || stmt.hasEffect() {
			mark(r)
		}
	}
	n.Remove(func(stmt *Stmt) bool {
		isDead := !stmt.hasEffect() && !live[stmt.Scalar]
		dropped = dropped || isDead
		return isDead
	})
	return dropped
}

// Remove deletes the statements that drop accepts.
func (n *Nest) Remove(drop func(*Stmt) bool) {
	filter := func(list *[]Node) {
		*list = slices.DeleteFunc(*list, func(node Node) bool {
			stmt, ok := node.(*Stmt)
			return ok && drop(stmt)
		})
	}
	filter(&n.Body)
	for node := range All(n.Body...) {
		for _, list := range node.Lists() {
			filter(list)
		}
	}
}
