package plan

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/lower"
)

// This file prices loads and stores.

// pieceBytes is the size of the parts from which the back end puts a vector together, each in a register of its own.
const pieceBytes = 16

// access prices a load or a store in the form that lowering gives it.
func (p *pricer) access(cell *nest.Access, kind ir.Opcode) {
	pattern, cells, lanes := nest.Uniform, 0, float64(p.lanes)
	if p.vector != nil {
		pattern, cells = p.vector.variation.Pattern(cell)
	}
	p.countPointers(cell, pattern)
	masked, scattered := ir.IntrinsicMaskedLoad, ir.IntrinsicGather
	if kind == ir.OpStore {
		masked, scattered = ir.IntrinsicMaskedStore, ir.IntrinsicScatter
	}
	switch {
	case pattern == nest.Uniform && (p.vector == nil || !p.isMasked):
		p.op(kind, cell.Type, 1, 1)
	case pattern == nest.Forward || pattern == nest.Backward:
		if p.isMasked {
			p.spend(p.machine.IntrinsicCost(masked, cell.Type, p.lanes), 1)
		} else {
			// A wide vector often straddles two lines.
			p.op(kind, cell.Type, p.lanes, 1)
			p.op(kind, cell.Type, 1, lanes*float64(cell.Size)/float64(p.machine.Caches.Line)/2)
		}
		if pattern == nest.Backward {
			p.op(ir.OpShuffleVector, cell.Type, p.lanes, 1)
		}
	case p.isMasked, cell.Address != nil && kind == ir.OpLoad && lower.Gathers(p.machine, cell.Type, p.lanes):
		p.spend(p.machine.IntrinsicCost(scattered, cell.Type, p.lanes), 1)
	case pattern == nest.Interleaved && (kind == ir.OpLoad || p.members(cell, cells, kind) >= cells):
		p.op(kind, cell.Type, p.lanes, 1.5*float64(cells)/float64(min(p.members(cell, cells, kind), cells)))
		p.regroup(cell, cells, kind)
		if cell.Size == 1 && cells%2 == 1 && p.lanes > 32 { // the back end loads such a group in pieces
			p.op(ir.OpInsertElement, cell.Type, p.lanes, lanes/pieceBytes)
		}
	default:
		p.op(kind, cell.Type, 1, lanes)
		p.op(ir.OpInsertElement, cell.Type, p.lanes, lanes)
		if kind == ir.OpStore {
			p.op(kind, cell.Type, 1, lanes)
			p.stalls += lanes / 4
		} else if pieces := lanes * float64(cell.Size) / pieceBytes; pieces > 2 {
			p.loads = pieces + 1
		}
		if cell.Address != nil {
			p.op(ir.OpLoad, cell.Address.Type, 1, lanes)
		} else if _, isFixed := cell.Stride(p.vector.Counter).Constant(); !isFixed && p.vector == p.in {
			p.spend(p.addCost, lanes) // each lane's address is computed anew
		}
	}
}

// regroup prices the shuffles for one member of an interleaved group.
func (p *pricer) regroup(cell *nest.Access, cells int, kind ir.Opcode) {
	bytes := p.lanes * int(cell.Size)
	switch {
	case cell.Size < 4 && bytes == pieceBytes && (cells == 2 || cells == 4 && kind == ir.OpStore):
		// Packing and unpacking are as cheap as moving words, even without a shuffle of bytes.
		p.op(ir.OpShuffleVector, cell.Type.Context().Int(32), bytes/4, 2)
	case cell.Size >= 4 && cells <= 4 && p.members(cell, cells, kind) >= cells:
		p.op(ir.OpShuffleVector, cell.Type, p.lanes, 2) // a transposition
	default:
		p.op(ir.OpShuffleVector, cell.Type, p.lanes, float64(cells))
	}
}

// members counts the loads, or the stores, of a body that lie within a stride of a cell.
func (p *pricer) members(cell *nest.Access, cells int, kind ir.Opcode) (count int) {
	for _, o := range p.in.ops {
		other := o.stored
		if kind == ir.OpLoad && o.expr != nil {
			other = o.expr.Cell
		} else if kind == ir.OpLoad || o.guarded != 0 {
			continue
		}
		if other == nil || other.Array != cell.Array || other.Address != nil {
			continue
		}
		if gap, ok := other.Offset.Sub(cell.Offset).Constant(); ok && max(gap, -gap) < int64(cells)*cell.Size {
			count++
		}
	}
	return max(count, 1)
}

// countPointers notes along which loops the copies of an access lie an unknown distance apart.
func (p *pricer) countPointers(cell *nest.Access, pattern nest.Pattern) {
	if cell.Address != nil {
		return
	}
	isNeighbour := func(other *nest.Access) bool {
		if other == nil || other.Array != cell.Array || other.Address != nil {
			return false
		}
		_, isFixed := other.Offset.Sub(cell.Offset).Constant()
		return isFixed
	}
	neighbours := 0
	for _, o := range p.in.ops {
		if isNeighbour(o.stored) || o.expr != nil && isNeighbour(o.expr.Cell) {
			neighbours++
		}
	}
	p.pointers = 1 / float64(max(neighbours, 1))
	for _, l := range p.in.path {
		if _, isFixed := cell.Stride(l.Counter).Constant(); !isFixed {
			p.apart |= l.bit()
			if l == p.vector && pattern == nest.Scattered {
				p.pointers *= float64(p.lanes)
			}
		}
	}
}
