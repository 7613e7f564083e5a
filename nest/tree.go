package nest

import (
	"iter"
	"math"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest/affine"
)

// A Node is a *[Loop], an *[If] or a *[Stmt].
type Node interface {
	// Lists returns the lists of nodes directly below the node.
	Lists() []*[]Node
}

// A Loop runs its body for each value of its counter that satisfies all its bounds, in rising order.
type Loop struct {
	// Name is unique in the nest. Label is L1, L2, ..., and another name for a loop that the function has.
	Name, Label string
	Counter     affine.Var
	// Bounds are affine constraints: lower bounds where the counter's slope is positive, else upper ones.
	Bounds []affine.Poly
	Body   []Node
	Marks
	// Down says that the source counts downwards: its variable is minus the counter.
	Down bool
	// Independent is the source's promise that no trip touches memory that another writes.
	Independent bool
	// ID is the old loop's metadata, and Loc its place in the source. Either may be nil.
	ID, Loc *ir.Metadata
}

// Marks say how many trips of a loop run together. Each is 1 for a plain loop.
type Marks struct {
	// Width trips share the lanes of vectors.
	Width int
	// Jam copies of the body share its inner loops.
	Jam int
	// Unroll copies of the body follow one another. Only one of Jam and Unroll is above 1.
	Unroll int
}

// Plain is the marks of a loop that runs a trip at a time.
var Plain = Marks{1, 1, 1}

// Lockstep returns how many trips may overlap.
func (m Marks) Lockstep() int { return m.Width * m.Jam }

// Copies returns how many copies of the body there are.
func (m Marks) Copies() int { return m.Jam * m.Unroll }

// Trips returns how many trips one round of the loop takes.
func (m Marks) Trips() int { return m.Width * m.Copies() }

// An If runs one of two lists.
type If struct {
	Cond       *Expr
	Then, Else []Node
}

// A Stmt computes a value, and gives it to a cell or a scalar. With neither, it is run for its effect.
type Stmt struct {
	Cell   *Access
	Scalar *Scalar
	Value  *Expr
	// Leaves marks the test of a search loop: where Value is true, the old loop takes over.
	Leaves bool
}

// Lists implements [Node].
func (l *Loop) Lists() []*[]Node { return []*[]Node{&l.Body} }

// Lists implements [Node].
func (i *If) Lists() []*[]Node { return []*[]Node{&i.Then, &i.Else} }

// Lists implements [Node].
func (*Stmt) Lists() []*[]Node { return nil }

// Lower returns the loop's lower bound, if it has just one and that needs no division.
func (l *Loop) Lower() (affine.Poly, bool) { return l.limit(1) }

// Upper returns the counter's last value, if the loop has just one upper bound and that needs no division.
func (l *Loop) Upper() (affine.Poly, bool) { return l.limit(-1) }

func (l *Loop) limit(sign int64) (limit affine.Poly, ok bool) {
	bounds := l.Side(sign)
	if len(bounds) != 1 || bounds[0].Slope(l.Counter) != sign {
		return limit, false
	}
	return affine.Of(l.Counter).AddScaled(-sign, bounds[0]), true
}

// Side returns the lower bounds for the sign 1, and the upper ones for -1.
func (l *Loop) Side(sign int64) []affine.Poly {
	return slices.DeleteFunc(slices.Clone(l.Bounds), func(b affine.Poly) bool { return b.Slope(l.Counter)*sign <= 0 })
}

// MostTrips returns a limit to the number of trips, which is the greatest int64 if the bounds alone show none.
func (l *Loop) MostTrips() (most int64, isExact bool) {
	most = math.MaxInt64
	for _, lower := range l.Side(1) {
		for _, upper := range l.Side(-1) {
			if room, ok := lower.Add(upper).Constant(); ok {
				most = min(most, max(affine.FloorDiv(room, lower.Slope(l.Counter))+1, 0))
				isExact = len(l.Bounds) == 2 && lower.Slope(l.Counter) == 1
			}
		}
	}
	return most, isExact
}

// BoundsHave reports whether a bound mentions v.
func (l *Loop) BoundsHave(v affine.Var) bool {
	return slices.ContainsFunc(l.Bounds, func(b affine.Poly) bool { return b.Has(v) })
}

// IsInnermost reports whether the loop holds no other.
func (l *Loop) IsInnermost() bool { return !HasLoop(l.Body...) }

// Inner returns the loop that is all of l's body, or nil.
func (l *Loop) Inner() *Loop {
	if len(l.Body) != 1 {
		return nil
	}
	inner, _ := l.Body[0].(*Loop)
	return inner
}

// All yields the nodes and all below them, each before its children.
func All(nodes ...Node) iter.Seq[Node] {
	return func(yield func(Node) bool) { visit(nodes, yield) }
}

func visit(nodes []Node, yield func(Node) bool) bool {
	for _, node := range nodes {
		if !yield(node) {
			return false
		}
		switch node := node.(type) {
		case *Loop:
			if !visit(node.Body, yield) {
				return false
			}
		case *If:
			if !visit(node.Then, yield) || !visit(node.Else, yield) {
				return false
			}
		}
	}
	return true
}

func only[N Node](nodes []Node) iter.Seq[N] {
	return func(yield func(N) bool) {
		visit(nodes, func(node Node) bool {
			wanted, ok := node.(N)
			return !ok || yield(wanted)
		})
	}
}

// Loops yields the loops among and below the nodes, each before those in it.
func Loops(nodes []Node) iter.Seq[*Loop] { return only[*Loop](nodes) }

// Stmts yields the statements among and below the nodes, in order.
func Stmts(nodes []Node) iter.Seq[*Stmt] { return only[*Stmt](nodes) }

// HasLoop reports whether a loop is among or below the nodes.
func HasLoop(nodes ...Node) bool {
	for range Loops(nodes) {
		return true
	}
	return false
}

// Outermost returns the loops among and below the nodes that lie in none of the others.
func Outermost(nodes []Node) []*Loop {
	var loops []*Loop
	for _, node := range nodes {
		switch node := node.(type) {
		case *Loop:
			loops = append(loops, node)
		case *If:
			loops = slices.Concat(loops, Outermost(node.Then), Outermost(node.Else))
		}
	}
	return loops
}

// CloneNodes copies nodes and all below them. Expressions are immutable, and stay shared.
func CloneNodes(nodes []Node) []Node {
	clones := make([]Node, len(nodes))
	for i, node := range nodes {
		switch node := node.(type) {
		case *Loop:
			clone := *node
			clone.Body, clone.Bounds = CloneNodes(node.Body), slices.Clone(node.Bounds)
			clones[i] = &clone
		case *If:
			clones[i] = &If{node.Cond, CloneNodes(node.Then), CloneNodes(node.Else)}
		case *Stmt:
			clone := *node
			clones[i] = &clone
		}
	}
	return clones
}

// Locate returns the list that holds a node of the nest, and the node's index there.
func (n *Nest) Locate(node Node) (list *[]Node, index int) {
	if index = slices.Index(n.Body, node); index >= 0 {
		return &n.Body, index
	}
	for parent := range All(n.Body...) {
		for _, list := range parent.Lists() {
			if index = slices.Index(*list, node); index >= 0 {
				return list, index
			}
		}
	}
	panic("nest: the node is not in the nest")
}

// Replace puts any number of nodes in the place of one.
func (n *Nest) Replace(old Node, with ...Node) {
	list, index := n.Locate(old)
	*list = slices.Concat((*list)[:index], with, (*list)[index+1:])
}
