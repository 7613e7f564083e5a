// Package nest describes loop nests as trees, which can be reordered without touching the IR.
//
//	IR ── raise ──> tree + assumptions ── schedule ──> tree ── lower ──> guard ? new nest : old nest
//
// A [Nest] is a list of [Loop], [If] and [Stmt] nodes. Its bounds and subscripts are polynomials over
// counters and parameters, and mean what the IR means as long as the nest's assumptions hold.
//
// Package raise makes a tree, depend finds its dependences, schedule changes it by checked steps, plan
// chooses steps, and lower writes it back. A pass that names its own steps is a nestopt.Pass.
package nest

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest/affine"
)

// A Nest is a run of sibling loops with all that lies in and between them.
type Nest struct {
	*Source
	Body []Node
	// Assumed holds the constraints on parameters that the guard checks.
	Assumed []affine.Poly
	// Results are the values that the code after the nest uses.
	Results []Result
	// Resumable says that the nest is one loop with its trips in their old order. The old loop can then
	// run the last of them, starting from Resume: the values of its phis, in terms of the counter.
	Resumable bool
	Resume    []Result
	// Counters is how many counters have been given out.
	Counters int
}

// Source is what raising found out about a nest, and no step changes.
type Source struct {
	Func *ir.Function
	// Entry is the preheader of the first loop. The nest ends with the edge from Exiting to Exit.
	Entry, Exiting, Exit *ir.Block
	// Blocks are those of the old nest.
	Blocks []*ir.Block
	// Loc is the first loop's place in the source, or nil.
	Loc    *ir.Metadata
	Params []Param
	// Known holds the constraints on parameters that need no check.
	Known []affine.Poly
	// Checks are further conditions that the guard tests.
	Checks []*Expr
	// Early lists the loads that the guard makes, each after those that it needs.
	Early []*Expr
	// Apart lists the arrays that are assumed not to overlap.
	Apart []Pair
	// Entangled lists the arrays that may overlap in ways that no guard can rule out.
	Entangled [][2]*Array
	// Magnitudes are sums over the parameters' absolute values that must fit in 62 bits.
	Magnitudes []affine.Poly
	// DeclaresScopes says that noalias scopes start anew in the old nest, so that they mean nothing in the new one.
	DeclaresScopes bool
}

// AliasMetadata lists the kinds of metadata by which accesses promise to be apart: first by type, then by scope.
var AliasMetadata = []string{"tbaa", "alias.scope", "noalias"}

// FollowsFromTypes reports whether a linear constraint holds for all values that the parameters can have.
func (s *Source) FollowsFromTypes(p affine.Poly) bool {
	const exactUpTo = 1 << 52
	least := float64(0)
	for _, t := range p.Terms() {
		value := float64(t.Factor)
		if t.Of.Degree() > 1 || t.Of.HasCounter() {
			return false
		}
		for _, v := range t.Of.Vars() {
			param := s.Params[v.Index()]
			value = min(value*float64(param.Min), value*float64(param.Max))
		}
		if least += value; max(value, -value) > exactUpTo {
			return false
		}
	}
	return p.Valid() && least >= 0
}

// A Param is an integer that stays the same throughout a nest.
type Param struct {
	Name string
	// Value is taken as signed. Without one, the parameter is Dividend / Divisor, rounded down.
	Value    *Expr
	Dividend affine.Poly
	Divisor  int64
	// Min and Max are limits that need no check.
	Min, Max int64
}

// A Result gives an instruction of the old nest its value in the new one.
type Result struct {
	Of    *ir.Instr
	Value *Expr
}

// A Pair is two arrays that the guard checks for overlap.
type Pair struct {
	A, B *Array
	// Strict says that the tree itself is only right if they are apart, not just its new order.
	Strict bool
}

// Is reports whether the pair is of two arrays, in either order.
func (p Pair) Is(a, b *Array) bool { return p.A == a && p.B == b || p.A == b && p.B == a }

// An Array is the memory that a nest reaches from one pointer.
type Array struct {
	Name string
	// The array starts Origin bytes from Base. Base is nil if the nest computes the pointers from data.
	Base   *Expr
	Origin affine.Poly
	// Buffer, if not nil, is the type of a new stack slot that takes the place of Base.
	Buffer *ir.Type
	// Strides holds the bytes per unit of each subscript but the last, which counts bytes.
	Strides []affine.Poly
	// The nest stays between the least of Low and the greatest of High, in bytes. They are set for
	// the arrays of [Source.Apart].
	Low, High []affine.Poly
	// Table, if not nil, is where the array's rows come from, each with a pointer of its own. Low and High
	// then hold for each row. Such an array is only read, and is the second of a [Pair].
	Table *Table
}

// A Table is pointers to rows, at the offsets from First to Last of the array of Cell, Step bytes apart.
type Table struct {
	Cell        *Access
	First, Last affine.Poly
	Step        int64
}

// An Access names a cell of an array. It is immutable.
type Access struct {
	Array *Array
	// Offset counts bytes from the array's start. Subscripts are the same, taken apart by its Strides.
	Offset     affine.Poly
	Subscripts []affine.Poly
	// Address is set in place of both if the cell depends on data, and so may be any of the array's.
	Address *Expr
	Type    *ir.Type
	// Size and Align are in bytes.
	Size, Align int64
	// Origin is the load or store that the access stands for. It is nil for a buffer.
	Origin *ir.Instr
}

// SameCell reports whether two accesses are sure to touch the same cell at the same values of the counters.
func (a *Access) SameCell(b *Access) bool {
	isAffine := a.Address == nil && b.Address == nil
	return isAffine && a.Array == b.Array && a.Type == b.Type && a.Offset.Equal(b.Offset)
}

// InRow takes an address from data apart as a pointer and an affine offset from that.
func (a *Access) InRow() (row *Expr, offset affine.Poly, ok bool) {
	if a.Address == nil || !a.Address.Is(ir.OpGEP) || a.Address.Args[1].Kind != Index {
		return nil, offset, false
	}
	return a.Address.Args[0], a.Address.Args[1].Poly, true
}

// Has reports whether the cell may change with a counter.
func (a *Access) Has(counter affine.Var) bool { return a.Address != nil || a.Offset.Has(counter) }

// A Scalar is a variable in a register. It is private to each trip of the innermost loop around all its uses.
type Scalar struct {
	Name string
	Type *ir.Type
}

// Clone returns a copy whose nodes can be changed.
func (n *Nest) Clone() *Nest {
	clone := *n
	clone.Body = CloneNodes(n.Body)
	clone.Assumed = slices.Clip(n.Assumed)
	clone.Results, clone.Resume = slices.Clone(n.Results), slices.Clone(n.Resume)
	return &clone
}

// NewCounter returns a counter that no loop has had.
func (n *Nest) NewCounter() affine.Var {
	n.Counters++
	return affine.Counter(n.Counters - 1)
}

// Facts returns all that is known or assumed of the parameters.
func (n *Nest) Facts() []affine.Poly { return slices.Concat(n.Known, n.Assumed) }

// MayOverlap reports whether two arrays may share memory although the guard has passed.
func (n *Nest) MayOverlap(a, b *Array) bool {
	return a == b || slices.Contains(n.Entangled, [2]*Array{a, b}) || slices.Contains(n.Entangled, [2]*Array{b, a})
}

// IsSearch reports whether data may end the nest's loop early.
func (n *Nest) IsSearch() bool {
	for stmt := range Stmts(n.Body) {
		if stmt.Leaves {
			return true
		}
	}
	return false
}

// Loop returns the loop with a name, or nil.
func (n *Nest) Loop(name string) *Loop {
	for l := range Loops(n.Body) {
		if l.Name == name {
			return l
		}
	}
	return nil
}
