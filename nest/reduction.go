package nest

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// A Combiner is an associative and commutative operation: an opcode, or else an intrinsic.
type Combiner struct {
	Op        ir.Opcode
	Intrinsic string
	Flags     ir.Flags
}

func readsAny(e *Expr, scalars ...*Scalar) bool {
	return e.Contains(func(part *Expr) bool { return part.Kind == Read && slices.Contains(scalars, part.Scalar) })
}

// Reduction returns the operation by which a loop folds values into a scalar, if it uses the scalar for
// nothing else and the order does not matter.
func (s *Survey) Reduction(scalar *Scalar, l *Loop) (Combiner, bool) {
	chain := chain{scalar: scalar, budget: 200}
	for _, r := range s.UsesIn(scalar, l) {
		stmt, ok := r.Node.(*Stmt)
		if !ok || stmt.Scalar != scalar || r.Write && !chain.follow(stmt.Value) {
			return Combiner{}, false
		}
		chain.mayBeSkipped = chain.mayBeSkipped || !s.IsUnconditional(r, l)
	}
	// The flags promise nothing of a value that no operation has seen.
	if chain.mayBeSkipped {
		chain.combine.Flags &= ir.Reassoc
	}
	return chain.combine, chain.found
}

// A chain is the way from a scalar's old value to its new one.
type chain struct {
	scalar  *Scalar
	combine Combiner
	found   bool
	// mayBeSkipped says that a trip may leave the scalar as it is.
	mayBeSkipped bool
	budget       int
}

func (c *chain) follow(e *Expr) bool {
	c.budget--
	if e.Kind != Apply || c.budget < 0 {
		return e.Reads(c.scalar)
	}
	var onChain []int
	for i, arg := range e.Args {
		if readsAny(arg, c.scalar) {
			onChain = append(onChain, i)
		}
	}
	if e.Is(ir.OpSelect) && slices.Equal(onChain, []int{1, 2}) {
		c.mayBeSkipped = true
		return c.follow(e.Args[1]) && c.follow(e.Args[2])
	}
	if len(onChain) != 1 {
		return false
	}
	combine, ok := combinerOf(e, onChain[0])
	if !ok || c.found && (combine.Op != c.combine.Op || combine.Intrinsic != c.combine.Intrinsic) {
		return false
	}
	if c.found {
		combine.Flags &= c.combine.Flags
	}
	c.combine, c.found = combine, true
	return c.follow(e.Args[onChain[0]])
}

// combinerOf returns how e folds its other arguments into the one at an index.
func combinerOf(e *Expr, index int) (Combiner, bool) {
	flags := e.Flags & ir.FastMath
	reorders := flags&ir.Reassoc != 0 && (e.Type.Kind() == ir.TypeFloat || e.Type.Kind() == ir.TypeDouble)
	switch e.Op {
	case ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		return Combiner{Op: e.Op}, true
	case ir.OpSub:
		return Combiner{Op: ir.OpAdd}, index == 0
	case ir.OpFAdd, ir.OpFMul:
		return Combiner{Op: e.Op, Flags: flags}, reorders
	case ir.OpFSub:
		return Combiner{Op: ir.OpFAdd, Flags: flags}, reorders && index == 0
	}
	switch name := e.Intrinsic; name {
	case ir.IntrinsicFMulAdd:
		return Combiner{Op: ir.OpFAdd, Flags: flags}, reorders && index == 2
	case ir.IntrinsicSMin, ir.IntrinsicSMax, ir.IntrinsicUMin, ir.IntrinsicUMax, ir.IntrinsicMinimum, ir.IntrinsicMaximum:
		return Combiner{Intrinsic: name, Flags: flags}, true
	case ir.IntrinsicMinNum, ir.IntrinsicMaxNum:
		const exact = ir.NoNaNs | ir.NoSignedZeros
		return Combiner{Intrinsic: name, Flags: flags}, flags&exact == exact
	}
	return Combiner{}, false
}

// AllowReordering drops the promises against overflow from the way of a scalar to its next value, since
// the steps of a reduction may change their order.
func (s *Stmt) AllowReordering() {
	if s.Scalar == nil {
		return
	}
	onTheWay := map[*Expr]bool{}
	s.Value = (&Rewriter{Expr: func(e *Expr) *Expr {
		if !e.Reads(s.Scalar) && !slices.ContainsFunc(e.Operands(), func(x *Expr) bool { return onTheWay[x] }) {
			return e
		}
		weaker := *e
		weaker.Flags &^= ir.NSW | ir.NUW | ir.Disjoint
		onTheWay[&weaker] = true
		return &weaker
	}}).Rewrite(s.Value)
}
