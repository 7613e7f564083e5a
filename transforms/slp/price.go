package slp

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/target"
)

// gain returns the micro-operations of the scalars that would go, less those of the vector code.
func (t *tree) gain() (saved float64) {
	lanes := len(t.stores)
	for _, in := range t.dying() {
		saved += t.price(in, 1)
	}
	saved -= t.price(t.stores[0], lanes)
	for _, n := range t.nodes {
		if n.kind == gathered {
			saved -= gatherPrice(n.lanes)
			continue
		}
		saved -= t.price(n.instrs[0], lanes)
		if !slices.IsSorted(n.places) {
			saved -= weight(t.machine.Cost(ir.OpShuffleVector, n.lanes[0].Type(), lanes))
		}
	}
	return saved
}

// dying returns the stores, and the scalars of the tree that nothing would use without them.
func (t *tree) dying() []*ir.Instr {
	usesLeft := map[ir.Value]int{}
	for _, n := range t.nodes {
		for _, in := range n.instrs {
			usesLeft[in] = countUses(in, 2*maxNodes)
		}
	}
	for _, n := range t.nodes {
		for _, v := range n.lanes[len(n.instrs):] {
			delete(usesLeft, v)
		}
	}
	dead := slices.Clone(t.stores)
	for i := 0; i < len(dead); i++ {
		for _, v := range dead[i].Operands() {
			if usesLeft[v]--; usesLeft[v] == 0 {
				dead = append(dead, v.(*ir.Instr))
			}
		}
	}
	return dead
}

func countUses(in *ir.Instr, most int) (count int) {
	for u := in.FirstUse(); u != nil && count < most; u = u.Next() {
		count++
	}
	return count
}

// price returns what an instruction takes on so many lanes.
func (t *tree) price(in *ir.Instr, lanes int) float64 {
	switch op := in.Op(); {
	case op == ir.OpCall:
		return weight(t.machine.IntrinsicCost(in.Intrinsic(), in.Type(), lanes))
	case op.IsCast():
		return weight(t.machine.CastCost(op, in.Operand(0).Type(), in.Type(), lanes))
	case op == ir.OpStore, op == ir.OpICmp, op == ir.OpFCmp:
		return weight(t.machine.Cost(op, in.Operand(0).Type(), lanes))
	default:
		return weight(t.machine.Cost(op, in.Type(), lanes))
	}
}

// weight counts a slow instruction, such as a division, by the cycles for which it blocks its unit.
func weight(c target.Cost) float64 { return max(c.Uops, c.Throughput) }

// gatherPrice returns what it takes to put a vector together. Integers have to change registers too.
func gatherPrice(lanes []ir.Value) float64 {
	variables := 0
	for _, v := range lanes {
		if !ir.IsConstant(v) {
			variables++
		}
	}
	perLane := 2
	if lanes[0].Type().IsFloat() {
		perLane = 1
	}
	switch {
	case variables == 0:
		return 1
	case isUniform(lanes):
		return float64(perLane)
	case variables == len(lanes):
		return float64(perLane*variables - 1)
	}
	return float64(perLane*variables + 1)
}

func isUniform(lanes []ir.Value) bool {
	return !slices.ContainsFunc(lanes, func(v ir.Value) bool { return v != lanes[0] })
}
