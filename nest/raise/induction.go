package raise

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/nest"
)

// An induction is a header phi that grows by the same step in each trip. Until the second stage, two
// scalars stand for its value in the loop and when the loop is left.
type induction struct {
	loop          *source
	phi           *ir.Instr
	start, step   *nest.Expr
	noWrap        ir.Flags
	during, after *nest.Expr
	// value is in terms of the counter.
	value *nest.Expr
}

// increments returns the additions that lead from a header phi to its next value, last one first, if
// they add only what the loop does not change.
func increments(l *loopinfo.Loop, phi *ir.Instr) []*ir.Instr {
	if t := phi.Type(); !t.IsPointer() && (!t.IsInt() || t.IsBool() || t.Width() > 64) {
		return nil
	}
	var chain []*ir.Instr
	for v := phi.IncomingFor(l.Latch()); v != ir.Value(phi); {
		in, ok := v.(*ir.Instr)
		if !ok || len(chain) == 8 || l.IsInvariant(in) {
			return nil
		}
		if taken, _ := unlessSkipped(l, in, phi); taken != nil {
			v, chain = taken, append(chain, in)
			continue
		}
		_, _, _, isSum := match.Sum(in)
		if !isSum && in.Op() != ir.OpSub && in.Op() != ir.OpGEP {
			return nil
		}
		v = nil
		for i, operand := range in.Operands() {
			if l.IsInvariant(operand) {
				continue
			}
			if v != nil || i > 0 && !isSum {
				return nil
			}
			v = operand
		}
		chain = append(chain, in)
	}
	return chain
}

// unlessSkipped takes apart the join after a guard that is the same in every trip, if a header phi passes
// it unchanged where the guard fails. It returns the join's other value, and the guard's block.
func unlessSkipped(l *loopinfo.Loop, join, phi *ir.Instr) (taken ir.Value, guard *ir.Block) {
	if join.Op() != ir.OpPhi || join.Block() == l.Header() || join.NumOperands() != 2 {
		return nil, nil
	}
	for i := range 2 {
		guard = join.IncomingBlock(i)
		branch := guard.Terminator()
		isSameInEveryTrip := guard == l.Header() && branch.Op() == ir.OpCondBr && l.IsInvariant(branch.Cond())
		if join.Operand(i) == ir.Value(phi) && isSameInEveryTrip {
			return join.Operand(1 - i), guard
		}
	}
	return nil, nil
}

// newInduction returns nil unless the phi is an induction.
func (r *raiser) newInduction(loop *source, phi *ir.Instr) *induction {
	chain := increments(loop.Loop, phi)
	if chain == nil {
		return nil
	}
	t := phi.Type()
	if t.IsPointer() {
		t = r.layout.IndexType(t)
	}
	ind := &induction{loop: loop, phi: phi, start: r.value(phi.IncomingFor(loop.Preheader())), step: nest.Number(t, 0)}
	for _, in := range slices.Backward(chain) {
		sofar := ind.step
		if _, guard := unlessSkipped(loop.Loop, in, phi); guard != nil {
			runs := r.value(guard.Terminator().Cond())
			if guard.Succ(0) == in.Block() {
				runs = nest.Not(runs)
			}
			ind.step = nest.Select(runs, sofar, nest.Number(t, 0))
			continue
		}
		ind.step = r.operation(in, func(v ir.Value) *nest.Expr {
			if loop.IsInvariant(v) {
				return r.value(v)
			}
			return sofar
		})
		ind.step = asSum(ind.step, sofar, t)
	}
	if len(chain) == 1 && phi.Type().IsInt() {
		ind.noWrap = noWrapOf(chain[0])
	}
	ind.during, ind.after = r.standIn(ind), r.standIn(ind)
	return ind
}

// noWrapOf returns the flags of an increment that still hold when its step is taken as a signed number.
func noWrapOf(increment *ir.Instr) ir.Flags {
	switch step, ok := ir.IntValue(increment.Operand(1)); {
	case !ok || step.IsMinSigned():
		return 0
	case step.IsPositive():
		return increment.Flags() & (ir.NSW | ir.NUW)
	}
	return increment.Flags() & ir.NSW
}

// asSum returns an increment of the step so far as plain arithmetic that may wrap.
func asSum(e, sofar *nest.Expr, t *ir.Type) *nest.Expr {
	switch {
	case e == sofar:
		return e
	case e.Is(ir.OpGEP):
		return nest.Operation(ir.OpAdd, t, asSum(e.Args[0], sofar, t), e.Args[1])
	case e.Is(ir.OpSub):
		return nest.Operation(ir.OpSub, t, e.Args...)
	}
	return nest.Operation(ir.OpAdd, t, e.Args...)
}

func (r *raiser) standIn(ind *induction) *nest.Expr {
	scalar := &nest.Scalar{Type: ind.phi.Type()}
	r.inductions[scalar] = ind
	return nest.ReadOf(scalar)
}
