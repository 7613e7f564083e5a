package nest

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest/affine"
)

// A Rewriter maps expressions from the leaves up, and keeps what was shared shared. Any hook may be nil.
type Rewriter struct {
	// Expr gets each expression but the constants, after its operands have been rewritten.
	Expr func(*Expr) *Expr
	// Cell gets each access after its address and polynomials have been.
	Cell func(*Access) *Access
	// Poly gets each bound, index, test, offset and subscript.
	Poly func(affine.Poly) affine.Poly

	done map[*Expr]*Expr
}

// Rewrite returns what e becomes.
func (r *Rewriter) Rewrite(e *Expr) *Expr {
	if _, isConstant := e.Value.(ir.Constant); isConstant && e.Kind == Outer {
		return e
	}
	if result, ok := r.done[e]; ok {
		return result
	}
	result := r.rewriteParts(e)
	if r.Expr != nil {
		result = r.Expr(result)
	}
	if r.done == nil {
		r.done = map[*Expr]*Expr{}
	}
	r.done[e] = result
	return result
}

func (r *Rewriter) rewriteParts(e *Expr) *Expr {
	switch {
	case e.Kind == Index && r.Poly != nil:
		return IndexOf(r.Poly(e.Poly), e.Type)
	case e.Kind == Test && r.Poly != nil:
		return TestOf(e.Type.Context(), r.Poly(e.Poly))
	case e.Kind == Load:
		if cell := r.Access(e.Cell); cell != e.Cell {
			return LoadOf(cell)
		}
	case e.Kind == Apply:
		args := e.Args
		for i, arg := range e.Args {
			if rewritten := r.Rewrite(arg); rewritten != arg {
				if &args[0] == &e.Args[0] {
					args = slices.Clone(args)
				}
				args[i] = rewritten
			}
		}
		return e.With(args...)
	}
	return e
}

// With returns e with other arguments.
func (e *Expr) With(args ...*Expr) *Expr {
	if slices.Equal(args, e.Args) {
		return e
	}
	changed := *e
	changed.Args = args
	return &changed
}

// Access returns what an access becomes.
func (r *Rewriter) Access(a *Access) *Access {
	if a.Address != nil {
		if address := r.Rewrite(a.Address); address != a.Address {
			changed := *a
			changed.Address = address
			a = &changed
		}
	} else if r.Poly != nil {
		changed := *a
		changed.Offset, changed.Subscripts = r.Poly(a.Offset), r.polys(a.Subscripts)
		a = &changed
	}
	if r.Cell != nil {
		return r.Cell(a)
	}
	return a
}

func (r *Rewriter) polys(polys []affine.Poly) []affine.Poly {
	mapped := make([]affine.Poly, len(polys))
	for i, p := range polys {
		mapped[i] = r.Poly(p)
	}
	return mapped
}

// Node rewrites what a node itself holds, in place.
func (r *Rewriter) Node(node Node) {
	switch node := node.(type) {
	case *Loop:
		if r.Poly != nil {
			node.Bounds = r.polys(node.Bounds)
		}
	case *If:
		node.Cond = r.Rewrite(node.Cond)
	case *Stmt:
		node.Value = r.Rewrite(node.Value)
		if node.Cell != nil {
			node.Cell = r.Access(node.Cell)
		}
	}
}

// Tree rewrites the nodes and all below them, in place.
func (r *Rewriter) Tree(nodes ...Node) {
	for node := range All(nodes...) {
		r.Node(node)
	}
}

// Nest rewrites a whole nest with its results, in place.
func (r *Rewriter) Nest(n *Nest) {
	r.Tree(n.Body...)
	r.Results(n)
}

// Results rewrites the values that a nest hands to the code after it and to its old loop, in place.
func (r *Rewriter) Results(n *Nest) {
	for _, results := range [][]Result{n.Results, n.Resume} {
		for i := range results {
			results[i].Value = r.Rewrite(results[i].Value)
		}
	}
}

// Substitution returns the rewriter that puts p in the place of v.
func Substitution(v affine.Var, p affine.Poly) *Rewriter {
	return &Rewriter{Poly: func(q affine.Poly) affine.Poly { return q.Substitute(v, p) }}
}

// Replacing returns the rewriter that puts expressions in the place of scalars' values.
func Replacing(values map[*Scalar]*Expr) *Rewriter {
	return &Rewriter{Expr: func(e *Expr) *Expr {
		if value := values[e.Scalar]; value != nil {
			return value
		}
		return e
	}}
}

// Rename puts scalars in the place of others, where they are read and where they are set.
func Rename(nodes []Node, names map[*Scalar]*Scalar) {
	values := map[*Scalar]*Expr{}
	for old, scalar := range names {
		values[old] = ReadOf(scalar)
	}
	Replacing(values).Tree(nodes...)
	for stmt := range Stmts(nodes) {
		if scalar := names[stmt.Scalar]; scalar != nil {
			stmt.Scalar = scalar
		}
	}
}
