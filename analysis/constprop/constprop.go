// Package constprop propagates constants through values and branches, without changing the IR.
//
// [Facts.Solve] and [SolveModule] find what holds whenever the code runs: which blocks and edges are live, which values are
// constant, and the range of each integer. They take every value to be constant and every block to be dead until
// shown otherwise, and so see through loops and recursion. A [Trial] answers the question of a cost model: what
// would fold away, were these values constants?
package constprop

import (
	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/ir"
)

// A Folder returns the value that an instruction would have with other operands, or nil. Pass fold.SimplifyWith.
type Folder func(in *ir.Instr, operands []ir.Value) ir.Value

func (fold Folder) apply(in *ir.Instr, operands []ir.Value) ir.Value {
	if fold != nil {
		return fold(in, operands)
	}
	return constfold.Instr(in, operands)
}

func pop[T any](stack *[]T) T {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}
