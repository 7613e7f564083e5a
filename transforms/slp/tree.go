package slp

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/memory"
	"github.com/loopopt/loopopt/ir"
)

// A tree is the vector code for one group of stores. All of it but the loads goes where the last store is.
type tree struct {
	*vectorizer
	stores []*ir.Instr
	last   *ir.Instr
	nodes  []*node
}

type kind uint8

const (
	gathered kind = iota // put together from scalars, which stay
	loaded
	computed
)

// A node is one vector.
type node struct {
	kind     kind
	lanes    []ir.Value
	instrs   []*ir.Instr // the lanes, unless they are gathered
	operands []*node     // of what is computed; nil for an argument that stays scalar
	places   []int       // of the lanes of a load, in memory
	vector   ir.Value    // once it is made
}

func operandsOf(instrs []*ir.Instr, operand int) []ir.Value {
	values := make([]ir.Value, len(instrs))
	for i, in := range instrs {
		values[i] = in.Operand(operand)
	}
	return values
}

func lastOf(instrs []*ir.Instr) *ir.Instr {
	last := instrs[0]
	for _, in := range instrs[1:] {
		if last.Before(in) {
			last = in
		}
	}
	return last
}

// grow returns the node for some values of one type.
func (t *tree) grow(lanes []ir.Value, depth int) *node {
	for _, n := range t.nodes {
		if slices.Equal(n.lanes, lanes) {
			return n
		}
	}
	n := &node{lanes: lanes}
	t.nodes = append(t.nodes, n)
	instrs := t.alike(lanes)
	switch {
	case instrs == nil || depth == maxDepth || len(t.nodes) >= maxNodes:
	case instrs[0].Op() == ir.OpLoad:
		if n.places = t.placesOf(instrs); n.places != nil && !t.obstacleToSinking(instrs).Exists() {
			n.kind, n.instrs = loaded, instrs
		}
	case t.hasVectorForm(instrs) && !slices.ContainsFunc(instrs, usesLater):
		n.kind, n.instrs = computed, instrs
		for _, column := range t.columnsOf(instrs) {
			var operand *node
			if column != nil {
				operand = t.grow(column, depth+1)
			}
			n.operands = append(n.operands, operand)
		}
	}
	return n
}

// alike returns the values as instructions, if they are different ones of the block that do the same.
func (t *tree) alike(lanes []ir.Value) []*ir.Instr {
	instrs := make([]*ir.Instr, len(lanes))
	for i, v := range lanes {
		in, ok := v.(*ir.Instr)
		if !ok || in.Block() != t.last.Block() || slices.Contains(instrs[:i], in) {
			return nil
		}
		if instrs[i] = in; in.Op() != instrs[0].Op() || in.Op() != ir.OpLoad && !in.SameOperation(instrs[0]) {
			return nil
		}
	}
	return instrs
}

// usesLater reports whether an instruction uses itself or a later one of its block, as it may where nothing reaches it.
func usesLater(in *ir.Instr) bool {
	for _, v := range in.Operands() {
		if operand, ok := v.(*ir.Instr); ok && operand.Block() == in.Block() && !operand.Before(in) {
			return true
		}
	}
	return false
}

// placesOf returns where in one vector each of some loads reads, or nil if they do not fill one.
func (t *tree) placesOf(loads []*ir.Instr) []int {
	if !t.isLane(loads[0].Type()) {
		return nil
	}
	places := make([]int, len(loads))
	for i, load := range loads {
		place, ok := t.lanesBetween(loads[0], load)
		if !ok || !load.IsPlainAccess() || slices.Contains(places[:i], place) {
			return nil
		}
		places[i] = place
	}
	lowest := slices.Min(places)
	for i := range places {
		if places[i] -= lowest; places[i] >= len(places) {
			return nil
		}
	}
	return places
}

// lanesBetween returns how many values beyond one load another reads, if it is near.
func (t *tree) lanesBetween(first, second *ir.Instr) (lanes int, ok bool) {
	if !t.isLane(first.Type()) {
		return 0, false
	}
	from, to := alias.AddressOf(t.layout, first.Address()), alias.AddressOf(t.layout, second.Address())
	distance, ok := to.From(&from)
	size := int64(t.layout.AllocSize(first.Type()))
	return int(distance / size), ok && distance%size == 0 && -maxLanes < distance/size && distance/size < maxLanes
}

// obstacleToSinking finds what keeps some loads, or the tree's stores, from all running where the last of them does.
// A load need not mind the tree's stores: they go further still, and mind the load.
func (t *tree) obstacleToSinking(accesses []*ir.Instr) memory.Obstacle {
	last := lastOf(accesses)
	for _, access := range accesses {
		loc, isStore := alias.LocationOf(access), access.Op() == ir.OpStore
		loc.Scope, loc.NoAlias = nil, nil
		for in, n := access, 0; in != last; in, n = in.Next(), n+1 {
			var inTheWay bool
			switch {
			case n == maxDistance:
				return memory.Obstacle{GaveUp: true}
			case in.Access() == ir.NoAccess && !in.Op().IsCall() || slices.Contains(t.stores, in):
			case in.MayWriteMemory():
				// Either of two writes, or a write behind a load, may give the memory another type.
				touches := t.aliases.ModRef(in, loc.Untagged())
				inTheWay = touches&ir.Writes != 0 || isStore && (touches != ir.NoAccess || !in.TransfersExecution())
			case isStore:
				inTheWay = t.aliases.ModRef(in, loc) != ir.NoAccess || !in.TransfersExecution()
			}
			if inTheWay {
				return memory.Obstacle{By: in}
			}
		}
	}
	return memory.Obstacle{}
}

// hasVectorForm reports whether one vector instruction can do the work of some that are alike, and do it later.
func (t *tree) hasVectorForm(instrs []*ir.Instr) bool {
	first := instrs[0]
	isHeld := func(v ir.Value) bool {
		return !v.Type().IsPointer() && t.isLane(v.Type()) && t.machine.Lanes(v.Type()) > 1
	}
	switch op := first.Op(); {
	case op == ir.OpICmp, op == ir.OpFCmp, op.IsCast():
		source := first.Operand(0).Type()
		isMixed := slices.ContainsFunc(instrs, func(in *ir.Instr) bool { return in.Operand(0).Type() != source })
		return !isMixed && isHeld(first.Operand(0)) && (!op.IsCast() || isHeld(first))
	case !isHeld(first):
		return false
	case op == ir.OpCall:
		differs := func(in *ir.Instr) bool { return !callsAlike(in, first) }
		return first.HasTrait(ir.LaneWise) && !slices.ContainsFunc(instrs, differs)
	case op == ir.OpUDiv, op == ir.OpSDiv, op == ir.OpURem, op == ir.OpSRem, op == ir.OpFRem:
		return false
	default:
		return op.IsBinary() || op == ir.OpFNeg || op == ir.OpSelect
	}
}

// callsAlike reports whether two calls of an intrinsic can be lanes of one.
func callsAlike(call, other *ir.Instr) bool {
	if call.Callee() != other.Callee() || call.NumBundles() > 0 || !call.IsPure() {
		return false
	}
	for i := range call.NumArgs() {
		if call.CalledFunc().StaysScalar(i) && call.Operand(i) != other.Operand(i) {
			return false
		}
	}
	return true
}

// columnsOf returns the lanes of each operand, or nil for one that stays scalar. Where the first two commute, each
// lane has them in the order that goes best with the lane before.
func (t *tree) columnsOf(instrs []*ir.Instr) [][]ir.Value {
	first, count := instrs[0], instrs[0].NumOperands()
	if first.Op() == ir.OpCall {
		count = first.NumArgs()
	}
	columns := make([][]ir.Value, count)
	for i := range columns {
		if first.Op() != ir.OpCall || !first.CalledFunc().StaysScalar(i) {
			columns[i] = operandsOf(instrs, i)
		}
	}
	if first.Op().IsCommutative() || first.HasTrait(ir.Commutative) {
		x, y := columns[0], columns[1]
		for i := 1; i < len(instrs); i++ {
			straight := t.affinity(x[i-1], x[i], 0) + t.affinity(y[i-1], y[i], 0)
			crossed := t.affinity(x[i-1], y[i], 0) + t.affinity(y[i-1], x[i], 0)
			if crossed > straight {
				x[i], y[i] = y[i], x[i]
			}
		}
	}
	return columns
}

// affinity rates two values of one type as neighbouring lanes.
func (t *tree) affinity(left, right ir.Value, depth int) int {
	if left == right || ir.IsConstant(left) && ir.IsConstant(right) {
		return 2
	}
	x, ok := left.(*ir.Instr)
	if !ok {
		return 0
	}
	y := ir.AsInstr(right, x.Op())
	switch {
	case y == nil || x.Type() != y.Type():
		return 0
	case x.Op() == ir.OpLoad:
		if lanes, ok := t.lanesBetween(x, y); ok && lanes == 1 {
			return 4
		}
	case depth < 2 && (x.Op().IsBinary() || x.Op().IsCast()):
		return 1 + t.affinity(x.Operand(0), y.Operand(0), depth+1)
	}
	return 1
}
