// Package induction tells what the phis of a loop's header are for: counters, reductions, and recurrences
// that hand a value on to the next trip. It also finds the bound that a counter runs to, and the guard that
// skips the loop.
//
// The loop needs a preheader and one latch; any other has nothing. Nothing is cached.
package induction

import (
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/internal/grow"
	"github.com/loopopt/loopopt/ir"
)

// A Variable is a phi of a loop's header.
type Variable struct {
	Phi *ir.Instr
	// Start is its value in the first trip, and Next the value that it takes in the following one.
	Start, Next ir.Value
}

// A Counter is an integer or a pointer that gains the same in each trip.
type Counter struct {
	Variable
	// Formula is a recurrence of the loop. The step of a pointer is in bytes.
	Formula *scev.Expr
}

// Step returns what the counter gains in each trip, if that is a constant of at most 64 bits.
func (c Counter) Step() (int64, bool) { return constantStep(c.Formula) }

// Stride is [Counter.Step] for any value that moves with the counters of l, such as an address.
func Stride(s *scev.Info, l *loopinfo.Loop, v ir.Value) (int64, bool) {
	if rec := s.RecurrenceOf(v, l); rec != nil {
		return constantStep(rec)
	}
	return 0, false
}

func constantStep(rec *scev.Expr) (int64, bool) {
	step, ok := rec.Step().Const()
	if !ok || !step.IsInt64() {
		return 0, false
	}
	return step.Int64(), true
}

// Variables are the phis of a header by kind, each in the header's order.
type Variables struct {
	Counters   []Counter
	Reductions []Reduction
	// Recurrences hold a value that the trip before computed without them, as prev does in
	// "b[i] = a[i] - prev; prev = a[i]".
	Recurrences []Variable
	// Others depend on themselves in another way.
	Others []Variable
}

// Of sorts the phis of the header of l.
func Of(s *scev.Info, l *loopinfo.Loop) (vars Variables) {
	for _, v := range All(l) {
		if formula := s.RecurrenceOf(v.Phi, l); formula != nil {
			vars.Counters = append(vars.Counters, Counter{v, formula})
		} else if r, ok := asReduction(l, v); ok {
			vars.Reductions = append(vars.Reductions, r)
		} else if !mayDependOn(l, v.Next, v.Phi) {
			vars.Recurrences = append(vars.Recurrences, v)
		} else {
			vars.Others = append(vars.Others, v)
		}
	}
	return vars
}

// All returns the phis of the header of l.
func All(l *loopinfo.Loop) (vars []Variable) {
	preheader, latch := l.Preheader(), l.Latch()
	if preheader == nil || latch == nil {
		return nil
	}
	for phi := range l.Header().Phis() {
		vars = grow.Append(vars, Variable{phi, phi.IncomingFor(preheader), phi.IncomingFor(latch)})
	}
	return vars
}

// Counters returns only the counters of l, with less work than [Of].
func Counters(s *scev.Info, l *loopinfo.Loop) (counters []Counter) {
	for _, v := range All(l) {
		if formula := s.RecurrenceOf(v.Phi, l); formula != nil {
			counters = append(counters, Counter{v, formula})
		}
	}
	return counters
}

// maxFollowed is the most instructions that are followed from one phi.
const maxFollowed = 128

// mayDependOn reports whether v may be computed from phi by the instructions of l. Memory and branches do not count.
func mayDependOn(l *loopinfo.Loop, v ir.Value, phi *ir.Instr) bool {
	seen := map[ir.Value]bool{}
	for stack := []ir.Value{v}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if top == ir.Value(phi) || len(seen) > maxFollowed {
			return true
		}
		if !l.IsInvariant(top) && !seen[top] {
			seen[top] = true
			for _, operand := range top.(*ir.Instr).Operands() {
				stack = append(stack, operand)
			}
		}
	}
	return false
}
