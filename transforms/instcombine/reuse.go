package instcombine

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

// maxReusePhis is the most pairs of phis that are joined for one aggregate.
const maxReusePhis = 32

// A pair is the two members of an aggregate.
type pair [2]ir.Value

// reuseAggregate finds the aggregate that a pair is put together from, also through phis. Front ends take each
// exception apart and put it together to resume it, which hides the clean-ups that do nothing.
func (c *combiner) reuseAggregate(in *ir.Instr) ir.Value {
	t, inner := in.Type(), ir.AsInstr(in.Operand(0), ir.OpInsertValue)
	if inner == nil || numMembers(t) != 2 || !isMember(inner, 0) || !isMember(in, 1) {
		return nil
	}
	members, left := pair{inner.Operand(1), in.Operand(1)}, maxReusePhis
	if !members.hasSource(t, &left) {
		return nil
	}
	return c.sourceOf(members, t)
}

// isMember reports whether an insertvalue or extractvalue names one member of its aggregate itself.
func isMember(in *ir.Instr, member uint32) bool {
	return len(in.Indices()) == 1 && in.Indices()[0] == member
}

// extractedFrom returns the aggregate of a type whose members these are, or nil.
func (p pair) extractedFrom(t *ir.Type) ir.Value {
	whole := match.Operand(p[0], ir.OpExtractValue)
	if whole == nil || whole.Type() != t || whole != match.Operand(p[1], ir.OpExtractValue) {
		return nil
	}
	if !isMember(p[0].(*ir.Instr), 0) || !isMember(p[1].(*ir.Instr), 1) {
		return nil
	}
	return whole
}

// on returns the entries of two phis of one block for an edge.
func (p pair) on(edge int) pair {
	first := p[0].(*ir.Instr)
	return pair{first.Operand(edge), p[1].(*ir.Instr).IncomingFor(first.IncomingBlock(edge))}
}

// hasSource reports whether the members come out of one aggregate on each path. It follows so many pairs of phis.
func (p pair) hasSource(t *ir.Type, left *int) bool {
	if whole := p.extractedFrom(t); whole != nil {
		return !isAssembled(whole) // splitPhi would undo that
	}
	x, y := ir.AsInstr(match.OneUse(p[0]), ir.OpPhi), ir.AsInstr(match.OneUse(p[1]), ir.OpPhi)
	*left--
	if *left < 0 || x == nil || y == nil || x.Block() != y.Block() || x.NumOperands() > 4*wide {
		return false
	}
	for edge := range x.NumOperands() {
		if !p.on(edge).hasSource(t, left) {
			return false
		}
	}
	return true
}

// sourceOf builds what hasSource has found.
func (c *combiner) sourceOf(p pair, t *ir.Type) ir.Value {
	if whole := p.extractedFrom(t); whole != nil {
		return whole
	}
	model := p[0].(*ir.Instr)
	sources := make([]ir.Value, model.NumOperands())
	for edge := range sources {
		sources[edge] = c.sourceOf(p.on(edge), t)
	}
	return c.phiLike(model, t, sources)
}
