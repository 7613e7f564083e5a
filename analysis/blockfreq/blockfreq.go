// Package blockfreq estimates how often each block runs per call of its function.
//
// Branch weights decide where there are any. Elsewhere loops are taken to repeat, and paths that
// lead to unreachable, to an exception handler or to a cold call are taken to be rare.
package blockfreq

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
)

// Frequencies holds the estimates for one function. The zero value says once for each block.
type Frequencies struct{ byID []float32 }

// Of returns how often b runs per call of its function; 1 for a block that is newer than the estimate.
func (fr Frequencies) Of(b *ir.Block) float32 {
	if b.ID() >= len(fr.byID) {
		return 1
	}
	return fr.byID[b.ID()]
}

// How likely a block is to be chosen over its siblings, where no branch weights say.
const (
	weightUsual    = 1
	weightColdCall = 1.0 / 16
	weightDoomed   = 1.0 / (1 << 20) // it leads to unreachable, or handles an exception
	weightLoopExit = 1.0 / 31
	weightEquality = 12.0 / 20 // two pointers are equal, or a number is zero or negative

	maxTrips = 4096
	// maxEstimatedDepth keeps the estimate linear: each block is visited once for each loop around it.
	maxEstimatedDepth = 12
)

type estimator struct {
	loops   *loopinfo.Info // nil without cycles
	rank    []int32
	weight  []float32
	trips   []float32 // of the loop that a block heads, less one
	mass    []float32
	chances []float32
}

// New estimates the frequencies of the blocks of f. If its loops nest more than 12 deep, all are 1.
func New(f *ir.Function) Frequencies {
	if f.NumBlocks() <= 1 {
		return Frequencies{}
	}
	n := f.BlockIDLimit()
	numbers := make([]float32, 2*n)
	e := estimator{rank: make([]int32, n), weight: numbers[:n], trips: numbers[n:], mass: make([]float32, n)}
	order, cyclic := e.weigh(f)
	if cyclic {
		dom := domtree.New(f)
		e.loops = loopinfo.New(dom)
		dom.Release()
		defer e.loops.Release()
		for _, l := range e.loops.Postorder() {
			if l.Depth() > maxEstimatedDepth {
				return Frequencies{}
			}
			blocks := l.Blocks()
			slices.SortFunc(blocks, func(a, b *ir.Block) int { return int(e.rank[a.ID()] - e.rank[b.ID()]) })
			e.trips[l.Header().ID()] = 1/max(1-e.spread(blocks), 1.0/maxTrips) - 1
		}
	}
	clear(e.mass)
	e.spread(order)
	return Frequencies{e.mass}
}

// weigh gives each block the weight of its likeliest way on, and returns the reverse postorder.
func (e *estimator) weigh(f *ir.Function) (order []*ir.Block, cyclic bool) {
	type frame struct {
		block *ir.Block
		next  int
	}
	order = make([]*ir.Block, f.NumBlocks())
	free := len(order)
	e.rank[f.Entry().ID()] = -1
	for stack := []frame{{block: f.Entry()}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		b := top.block
		if top.next < b.NumSuccs() {
			succ := b.Succ(top.next)
			if top.next++; e.rank[succ.ID()] == 0 {
				e.rank[succ.ID()], e.weight[succ.ID()] = -1, weightUsual
				stack = append(stack, frame{block: succ})
			} else if e.rank[succ.ID()] < 0 {
				cyclic = true
			}
			continue
		}
		stack, free = stack[:len(stack)-1], free-1
		order[free], e.rank[b.ID()], e.weight[b.ID()] = b, int32(free+1), e.weightOf(b)
	}
	return order[free:], cyclic
}

func (e *estimator) weightOf(b *ir.Block) float32 {
	if b.IsPad() || b.Last().Op() == ir.OpUnreachable {
		return weightDoomed
	}
	var weight float32
	if b.NumSuccs() == 0 {
		weight = weightUsual
	}
	for succ := range b.Succs() {
		weight = max(weight, e.weight[succ.ID()])
	}
	for in := b.First(); in != nil && weight > weightColdCall; in = in.Next() {
		if in.Op() == ir.OpCall && in.HasFnAttr(ir.AttrCold) {
			weight = weightColdCall
		}
	}
	return weight
}

// spread lets one execution flow from the first of the blocks, and returns how much comes back.
func (e *estimator) spread(blocks []*ir.Block) (back float32) {
	for _, b := range blocks {
		e.mass[b.ID()] = 0
	}
	e.mass[blocks[0].ID()] = 1
	for _, b := range blocks {
		e.mass[b.ID()] *= 1 + e.trips[b.ID()]
		for i, chance := range e.edgeChances(b) {
			if succ := b.Succ(i); succ == blocks[0] {
				back += e.mass[b.ID()] * chance
			} else if e.rank[succ.ID()] > e.rank[b.ID()] {
				e.mass[succ.ID()] += e.mass[b.ID()] * chance
			}
		}
	}
	return back
}

func (e *estimator) edgeChances(b *ir.Block) []float32 {
	term, chances := b.Last(), e.chances[:0]
	var stated []uint64
	if term.NumSuccs() > 1 && term.HasAttachments() {
		stated = term.BranchWeights()
	}
	var total float32
	for i := range term.NumSuccs() {
		succ := term.Succ(i)
		weight := e.weight[succ.ID()]
		switch {
		case len(stated) == term.NumSuccs():
			weight = float32(stated[i]) + weightDoomed
		case e.loops != nil && e.loops.LoopOf(b) != nil && !e.loops.LoopOf(b).Contains(succ):
			weight *= weightLoopExit
		}
		chances, total = append(chances, weight), total+weight
	}
	if cmp := ir.AsInstr(term.Cond(), ir.OpICmp); cmp != nil && term.Op() == ir.OpCondBr && stated == nil && chances[0] == chances[1] {
		if edge := unlikelyEdge(cmp); edge >= 0 {
			chances[edge] *= weightEquality
			total = chances[0] + chances[1]
		}
	}
	for i := range chances {
		chances[i] /= total
	}
	e.chances = chances
	return chances
}

// unlikelyEdge returns the edge of a branch on cmp that is taken less often as a rule, or -1.
func unlikelyEdge(cmp *ir.Instr) int {
	right, isInt := ir.IntValue(cmp.Operand(1))
	isZero := isInt && right.IsZero()
	special := isZero || isInt && right.IsAllOnes()
	switch p := cmp.Predicate(); {
	case p == ir.EQ && (special || cmp.Operand(0).Type().IsPointer()), p == ir.SLT && isZero:
		return 0
	case p == ir.NE && (special || cmp.Operand(0).Type().IsPointer()), p == ir.SGT && special:
		return 1
	}
	return -1
}
