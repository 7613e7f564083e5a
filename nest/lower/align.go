package lower

import (
	"math/bits"

	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
)

const (
	// allocatedBytes is the alignment that most arrays have anyway.
	allocatedBytes = 16
	// leastAligned is the number of vectors from which aligning them pays for its trips.
	leastAligned = 64
	// mostAlignedSingly limits the lanes of a vector that is aligned without a mask.
	mostAlignedSingly = 8
)

// align runs the first trips of a long vector loop, until its stores no longer straddle lines. It returns the others.
func (x *emitter) align(l *nest.Loop, copies []copyOf, all span) span {
	least := int64(leastAligned * l.Width)
	// No result may depend on an address, as a sum would whose terms change lanes.
	if l.Width == 1 || !l.IsInnermost() || all.most < least || len(x.Outliving(l)) > 0 {
		return all
	}
	cell, pattern := x.widestStore(l)
	if cell == nil {
		return all
	}
	lanes := min(int64(l.Width), int64(x.machine.MaxVectorBits/8)/cell.Size)
	head := Stage{Marks: nest.Plain}
	if x.machine.Has("avx512f") && canMask(x.Survey, l) {
		head.Width, head.Masked = l.Width, true
	}
	if lanes*cell.Size <= allocatedBytes || lanes&(lanes-1) != 0 || !head.Masked && lanes > mostAlignedSingly {
		return all
	}

	x.numbers[l.Counter] = all.first
	address := x.evaluator(copies[0]).placeOf(cell, 0).address
	if pattern == nest.Forward && valuefacts.Unfinished(x.f).Alignment(address) >= uint64(lanes*cell.Size) {
		return all
	}
	number := x.freeze(x.cast(ir.OpPtrToInt, address, x.i64))
	index := x.binary(ir.OpLShr, 0, number, x.int(int64(bits.TrailingZeros64(uint64(cell.Size)))))
	ahead := x.binary(ir.OpSub, 0, x.int(0), index)
	if pattern == nest.Backward {
		ahead = x.binary(ir.OpAdd, 0, index, x.int(1))
	}
	isLong := x.compare(ir.SLE, x.plus(all.first, least-1), all.last)
	next := x.binary(ir.OpAdd, x.noWrap, all.first, x.choose(isLong, x.binary(ir.OpAnd, 0, ahead, x.int(lanes-1)), x.int(0)))
	x.stage(l, head, copies, span{first: all.first, last: x.plus(next, -1), most: lanes - 1})
	return span{first: next, last: all.last, most: all.most}
}

// widestStore returns the first of the largest cells that a loop fills in a row, or nil.
func (x *emitter) widestStore(l *nest.Loop) (widest *nest.Access, direction nest.Pattern) {
	variation := x.Variation(l)
	for _, r := range x.In(l) {
		if !r.Write || r.Cell == nil || r.Cell.Address != nil || widest != nil && r.Cell.Size <= widest.Size {
			continue
		}
		if pattern, _ := variation.Pattern(r.Cell); pattern == nest.Forward || pattern == nest.Backward {
			widest, direction = r.Cell, pattern
		}
	}
	return widest, direction
}
