// Package constprop propagates constants through values and branches, without changing the IR.
//
// [Facts.Solve] and [SolveModule] find what holds whenever the code runs: which blocks and edges are live, which values are
// constant, and the range of each integer. They take every value to be constant and every block to be dead until
// shown otherwise, and so see through loops and recursion. A [Trial] answers the question of a cost model: what
// would fold away, were these values constants?
package constprop

import (
	"math"

	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

// A Folder returns the value that an instruction would have with other operands, or nil. Pass fold.SimplifyWith.
type Folder func(in *ir.Instr, operands []ir.Value) ir.Value

func (fold Folder) apply(in *ir.Instr, operands []ir.Value) ir.Value {
	if fold != nil {
		return fold(in, operands)
	}
	return constfold.Instr(in, operands)
}

// IsSure reports whether an instruction that stays is sure to compute at run time what it has been folded to, so that a
// branch may be decided by that. A freeze, a NaN and inexact floating-point operations have several right results.
func IsSure(in *ir.Instr, folded ir.Value) bool {
	if !in.Type().Scalar().IsFloat() {
		return in.Op() != ir.OpFreeze
	}
	number, isConstant := match.Float(folded)
	isExact := in.Op() != ir.OpFreeze && in.Op() != ir.OpCall && in.Flags()&ir.FastMath == 0 && in.Metadata("fpmath") == nil
	return isExact && isConstant && !math.IsNaN(number)
}

func pop[T any](stack *[]T) T {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}
