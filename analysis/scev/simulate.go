package scev

import (
	"math"
	"slices"

	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// maxSimulatedInstrs is the most instructions that a simulated exit test may depend on.
const maxSimulatedInstrs = 48

// simulation is the part of a loop that computes one value from constants alone.
type simulation struct {
	loop   *loopinfo.Loop
	instrs []*ir.Instr // operands first, but for those of phis
	values []ir.Value
}

// include adds v and what it needs, and reports whether all of that can be evaluated.
func (m *simulation) include(v ir.Value, depth int) bool {
	in, ok := v.(*ir.Instr)
	if !ok {
		return ir.IsConstant(v)
	}
	switch {
	case slices.Contains(m.instrs, in):
		return true
	case depth+len(m.instrs) > maxSimulatedInstrs || !m.loop.Contains(in.Block()) || !hasOneResult(in):
		return false
	case in.Op() == ir.OpPhi:
		if in.Block() != m.loop.Header() {
			return false
		}
		first, next := m.loop.PhiInputs(in)
		m.instrs = append(m.instrs, in)
		return ir.IsConstant(first) && next != nil
	}
	for _, operand := range in.Operands() {
		if !m.include(operand, depth+1) {
			return false
		}
	}
	m.instrs = append(m.instrs, in)
	return true
}

// hasOneResult reports whether every evaluation of an instruction gives the same, NaNs apart.
func hasOneResult(in *ir.Instr) bool {
	const inexact = ir.FastMath &^ (ir.NoNaNs | ir.NoInfs)
	if in.HasSideEffects() || in.Op() == ir.OpFreeze || in.Flags()&inexact != 0 || in.Metadata("fpmath") != nil {
		return false
	}
	// Calls may fuse, approximate or pick either zero, and the NaNs in a vector would go unseen.
	isScalarOperation := in.Type().IsFloat() && !in.Op().IsCall()
	return isScalarOperation || !in.Type().Scalar().IsFloat()
}

func (m *simulation) valueOf(v ir.Value) ir.Value {
	if in, ok := v.(*ir.Instr); ok {
		return m.values[slices.Index(m.instrs, in)]
	}
	return v
}

// step evaluates one trip. What cannot be evaluated, such as a load beyond the last trip's data, becomes nil.
func (m *simulation) step(isFirst bool) {
	entering := make([]ir.Value, len(m.instrs))
	for i, in := range m.instrs {
		if in.Op() == ir.OpPhi {
			first, next := m.loop.PhiInputs(in)
			if entering[i] = first; !isFirst {
				entering[i] = m.valueOf(next)
			}
		}
	}
	m.values = entering
	var operands []ir.Value
	for i, in := range m.instrs {
		if in.Op() == ir.OpPhi {
			continue
		}
		operands = operands[:0]
		for _, operand := range in.Operands() {
			operands = append(operands, m.valueOf(operand))
		}
		if slices.ContainsFunc(operands, isVague) {
			continue
		}
		if c := constfold.Exact(in, operands); c != nil {
			m.values[i] = c
		}
	}
}

// isVague reports whether v is unknown, or a constant that another evaluation might take for something else.
func isVague(v ir.Value) bool {
	c, ok := v.(*ir.Const)
	if ok && c.Type().IsFloat() { // the sign and payload of a NaN are the machine's choice
		number, known := c.Float()
		return !known || math.IsNaN(number)
	}
	return v == nil || ok && c.IsUndefined()
}

// simulate runs the loop for a while on constants, to find the first trip on which v no longer lets it go on.
func (x exitSolver) simulate(v ir.Value, goesOn func(apint.Int) bool) limit {
	m := simulation{loop: x.loop}
	if !m.include(v, 0) {
		return limit{}
	}
	for i := 0; i < len(m.instrs); i++ {
		if phi := m.instrs[i]; phi.Op() == ir.OpPhi {
			if _, next := x.loop.PhiInputs(phi); !m.include(next, 0) {
				return limit{}
			}
		}
	}
	for trip := range uint64(maxSimulated) {
		m.step(trip == 0)
		result, ok := ir.IntValue(m.valueOf(v))
		if !ok {
			break
		}
		if !goesOn(result) {
			return x.exactly(x.Const(apint.New(32, trip)))
		}
	}
	return limit{}
}
