package inline

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// This is the part of the walker that follows pointer arguments, to find the accesses that inlining makes free.

const (
	maxPointerArgs  = 32
	maxKnownLoads   = 32
	maxMergedPlaces = 64
)

// pointerArg is an object of the caller that arguments point into.
type pointerArg struct {
	object  ir.Value
	nonNull bool
	// promotable holds for a stack slot as long as the callee only loads and stores at known
	// offsets. Those accesses are free, and saved is what they would have cost.
	promotable bool
	saved      int
}

// place is where a pointer of the callee points. It is zero if that is unknown.
type place struct {
	epoch  uint32
	base   int32 // the index of a pointerArg, plus one
	offset int64
}

func (w *walker) passPointer(call *ir.Instr, i int, param *ir.Param) {
	if len(w.pointers) == maxPointerArgs {
		return
	}
	object, offset := valuefacts.ConstantOffset(w.layout, call.Operand(i))
	at := slices.IndexFunc(w.pointers, func(p pointerArg) bool { return p.object == object })
	if at < 0 || call.HasArgAttr(i, ir.AttrByVal) {
		isSlot := ir.AsInstr(object, ir.OpAlloca) != nil
		at, w.pointers = len(w.pointers), append(w.pointers, pointerArg{object: object, promotable: isSlot, nonNull: isSlot})
	}
	w.pointers[at].nonNull = w.pointers[at].nonNull || call.HasArgAttr(i, ir.AttrNonNull)
	w.places[param.ID()] = place{w.epoch, int32(at + 1), offset}
}

func (w *walker) placeOf(v ir.Value) place {
	var known place
	switch v := v.(type) {
	case *ir.Instr:
		known = w.places[v.ID()]
	case *ir.Param:
		known = w.places[v.ID()]
	}
	if known.epoch != w.epoch {
		return place{}
	}
	return known
}

func (w *walker) setPlace(in *ir.Instr, known place) { w.places[in.ID()] = known }

// mergePlaces gives a phi the place on which its live edges agree.
func (w *walker) mergePlaces(phi *ir.Instr) {
	if phi.NumOperands() > maxMergedPlaces {
		return
	}
	var common place
	for v, from := range phi.Incoming() {
		if v == ir.Value(phi) || w.trial.IsDeadEdge(from, phi.Block()) {
			continue
		}
		known := w.placeOf(v)
		if known.base == 0 || common.base != 0 && known != common {
			return
		}
		common = known
	}
	w.setPlace(phi, common)
}

func (w *walker) visitLoad(in *ir.Instr) bool {
	if w.promote(in) || w.simplify(in) {
		return true
	}
	switch {
	case w.clobbered || !in.IsUnordered():
	case slices.Contains(w.loaded, in.Operand(0)):
		w.savedLoads += w.InstrCost
		return true
	case len(w.loaded) < maxKnownLoads:
		w.loaded = append(w.loaded, in.Operand(0))
	}
	return false
}

// clobber charges the loads that seemed redundant, as the order of blocks is not known. It returns false.
func (w *walker) clobber() bool {
	w.cost, w.savedLoads, w.clobbered = w.cost+w.savedLoads, 0, true
	return false
}

// promote reports whether a load or store goes to a stack slot of the caller that can live in registers.
func (w *walker) promote(in *ir.Instr) bool {
	base := w.placeOf(in.Address()).base
	if base == 0 || !w.pointers[base-1].promotable {
		return false
	}
	if !in.IsPlainAccess() {
		w.escape(in.Address())
		return false
	}
	w.pointers[base-1].saved += w.InstrCost
	return true
}

// escape notes a use of v that keeps the slot that it points into in memory.
func (w *walker) escape(v ir.Value) {
	if base := w.placeOf(v).base; base != 0 && w.pointers[base-1].promotable {
		slot := &w.pointers[base-1]
		w.cost, slot.promotable = w.cost+slot.saved, false
		w.clobber()
	}
}

func (w *walker) escapeOperands(in *ir.Instr) {
	for i := 0; i < in.NumOperands() && len(w.pointers) > 0; i++ {
		w.escape(in.Operand(i))
	}
}

func (w *walker) visitGEP(gep *ir.Instr) bool {
	if w.trial.Constant(gep.Operand(0)) != nil && w.simplify(gep) {
		return true
	}
	known, allConstant := w.placeOf(gep.Operand(0)), true
	if known.base == 0 {
		for i := 1; i < gep.NumOperands() && allConstant; i++ {
			allConstant = w.trial.Constant(gep.Operand(i)) != nil
		}
		return allConstant
	}
	_, offset, ok := valuefacts.SplitGEP(w.layout, gep, func(index ir.Value, scale int64) {
		if value, ok := ir.IntValue(w.trial.Constant(index)); ok && value.Width() <= 64 {
			known.offset += value.Int64() * scale
		} else {
			allConstant = false
		}
	})
	if !ok || !allConstant {
		return false
	}
	known.offset += offset
	w.setPlace(gep, known)
	return true
}

// comparePointers decides a comparison of two pointers into one object, or of one with null.
func (w *walker) comparePointers(cmp *ir.Instr) bool {
	left := w.placeOf(cmp.Operand(0))
	if left.base == 0 {
		return false
	}
	right, p := w.placeOf(cmp.Operand(1)), cmp.Predicate()
	ctx := cmp.Type().Context()
	if right.base == left.base {
		offset := func(known place) ir.Constant {
			return ir.NewBits(ctx.Int(64), apint.New(64, uint64(known.offset)+1<<62))
		}
		w.trial.Assume(cmp, constfold.Compare(cmp.Func(), p, offset(left), offset(right)))
		return true
	}
	null, ok := w.trial.Constant(cmp.Operand(1)).(*ir.Const)
	if !ok || !null.IsZero() || !p.IsEquality() || !w.pointers[left.base-1].nonNull {
		return false
	}
	w.trial.Assume(cmp, ctx.Bool(p == ir.NE))
	return true
}
