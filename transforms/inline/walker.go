package inline

import (
	"math/bits"

	"github.com/loopopt/loopopt/analysis/constprop"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/fold"
)

// walker adds up the cost of the blocks of a callee that can run for one call. It stops once the
// threshold is out of reach, so its time follows the threshold rather than the callee's size.
type walker struct {
	Params
	// The figure is wanted, and not just the verdict: always, or only of a call that pays.
	exact, exactIfPays bool

	body   *summary
	layout *ir.DataLayout
	budget
	never                error
	instrs, vectorInstrs int
	freeInstrs           int
	stackBytes           uint64
	returned             bool

	trial    constprop.Trial
	epoch    uint32  // entries of places from other walks are empty
	places   []place // by value ID
	pointers []pointerArg

	// Until memory is written, a second load from an address is free.
	clobbered  bool
	loaded     []ir.Value
	savedLoads int

	checkedCaller     *ir.Function
	callerIsRecursive bool
}

func (w *walker) walk(call *ir.Instr, body *summary, start budget) Cost {
	callee := call.CalledFunc()
	if most := body.ceiling; !w.exact && !w.exactIfPays && !most.needsWalk {
		cost := Cost{Value: start.cost + most.units*w.InstrCost + most.calls*w.CallPenalty, Threshold: start.threshold}
		if callee.NumBlocks() == 1 {
			cost.Threshold += start.straightBonus
		}
		if cost.Pays() {
			w.stackBytes = most.stackBytes
			return cost
		}
	}
	w.reset(call, body, start)
	if !body.hasVectorCode { // which ends the walk much sooner
		w.vectorBonus = 0
	}
	var over Cost
	for b := range w.trial.Reached(callee.Entry()) {
		for in := b.First(); in != nil; in = in.Next() {
			w.charge(in)
			if w.never != nil {
				return Cost{Never: w.never}
			}
			limit := w.threshold + w.straightBonus + w.vectorBonus
			if w.cost >= max(1, limit) && over.Value == 0 {
				over = Cost{Value: w.cost, Threshold: limit}
				if !w.exact {
					return over
				}
			}
		}
		if b.NumSuccs() > 1 && w.trial.Taken(b) == nil {
			w.straightBonus = 0
		}
	}
	cost := Cost{Value: w.cost, Threshold: w.threshold + w.straightBonus}
	if 2*w.vectorInstrs > w.instrs {
		cost.Threshold += w.vectorBonus
	} else if 10*w.vectorInstrs > w.instrs {
		cost.Threshold += w.vectorBonus - w.vectorBonus/2
	}
	if over.Value != 0 && cost.Pays() { // asking for remarks must not change the verdict
		return over
	}
	return cost
}

// maxFreeInstrs is how many instructions may be copied for nothing. Without a limit, code that is
// all markers and assumptions would double at each level of a tree of calls.
const maxFreeInstrs = 1000

// maxFoldedInstrs is how far into a callee folding is free. Without a limit, each call could take the time to
// evaluate all of it.
const maxFoldedInstrs = 4000

func (w *walker) charge(in *ir.Instr) {
	if !w.body.isEphemeral(in) {
		if w.instrs++; w.body.hasVectorCode && isVectorCode(in) {
			w.vectorInstrs++
		}
		if !w.visit(in) {
			if units, isCall := w.body.priceOf(in); units > 0 {
				if w.cost += units * w.InstrCost; isCall {
					w.cost += w.CallPenalty
				}
				return
			}
		}
	}
	if !in.Op().IsTerminator() && w.trial.Constant(in) == nil {
		w.freeInstrs++
	}
	if w.freeInstrs > maxFreeInstrs || w.instrs > maxFoldedInstrs {
		w.cost += w.InstrCost
	}
}

func (w *walker) reset(call *ir.Instr, body *summary, start budget) {
	callee := call.CalledFunc()
	w.body, w.layout, w.budget = body, callee.Module().DataLayout(), start
	w.never, w.instrs, w.vectorInstrs, w.freeInstrs, w.stackBytes, w.returned = nil, 0, 0, 0, 0, false
	w.clobbered, w.loaded, w.savedLoads = false, w.loaded[:0], 0
	w.pointers = w.pointers[:0]
	w.epoch++
	w.places = append(w.places, make([]place, max(0, callee.ValueIDLimit()-len(w.places)))...)
	w.trial.Fold, w.trial.Cases = fold.SimplifyWith, body.cases
	w.trial.Start(callee)

	for i, param := range callee.Params() {
		arg := call.Operand(i)
		if c, ok := arg.(ir.Constant); ok && !call.HasArgAttr(i, ir.AttrByVal) {
			w.trial.Assume(param, c)
		} else if arg.Type().IsPointer() {
			w.passPointer(call, i, param)
		}
	}
}

const (
	// maxFixedAlloca is the most bytes of a variable-sized alloca that a constant argument may turn
	// into a part of the caller's frame.
	maxFixedAlloca = 65536
	// maxCountedSlot keeps the sum of the sizes of slots from overflowing.
	maxCountedSlot = 1 << 32
	// devirtualizeBonus rewards an indirect call that becomes direct, and so can be inlined in turn.
	devirtualizeBonus = 75
)

// visit reports whether an instruction goes away after inlining.
func (w *walker) visit(in *ir.Instr) bool {
	switch in.Op() {
	case ir.OpPhi:
		if w.trial.Step(in) == nil {
			w.mergePlaces(in)
		}
		return true
	case ir.OpBr:
		return true
	case ir.OpCondBr, ir.OpSwitch:
		return w.trial.Step(in) != nil
	case ir.OpRet:
		first := !w.returned
		w.returned = true
		return first
	case ir.OpAlloca:
		w.visitAlloca(in)
		return false
	case ir.OpLoad:
		return w.visitLoad(in)
	case ir.OpStore:
		w.escape(in.Operand(0))
		return w.promote(in) || w.clobber()
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		return w.visitCall(in)
	case ir.OpGEP:
		if w.visitGEP(in) {
			return true
		}
	case ir.OpICmp:
		if w.comparePointers(in) {
			return true
		}
	}
	if w.simplify(in) {
		return true
	}
	w.escapeOperands(in)
	return false
}

func (w *walker) simplify(in *ir.Instr) bool {
	v := w.trial.Step(in)
	if v != nil {
		w.setPlace(in, w.placeOf(v))
	}
	return v != nil
}

func (w *walker) visitAlloca(in *ir.Instr) {
	count, fixed := ir.IntValue(w.trial.Constant(in.Operand(0)))
	if !fixed || !count.IsUint64() || !in.Block().IsEntry() || in.Has(ir.InAlloca) {
		w.never = errDynamicAlloca
		return
	}
	overflow, size := bits.Mul64(count.Uint64(), w.layout.AllocSize(in.ElemType()))
	if !in.IsStaticAlloca() && (overflow != 0 || size > maxFixedAlloca) {
		w.never = errDynamicAlloca
	}
	w.stackBytes += min(size, maxCountedSlot)
}

func (w *walker) visitCall(in *ir.Instr) bool {
	switch name := in.Intrinsic(); {
	case name == "":
	case name == ir.IntrinsicIsConstant:
		w.trial.Assume(in, in.Type().Context().Bool(w.trial.Constant(in.Operand(0)) != nil))
		return true
	case in.HasTrait(ir.Expects), in.HasTrait(ir.SameObject) && in.HasTrait(ir.NoCode):
		w.setPlace(in, w.placeOf(in.Operand(0)))
		if c := w.trial.Constant(in.Operand(0)); c != nil {
			w.trial.Assume(in, c)
		}
		return true
	case in.HasTrait(ir.Copies | ir.Fills): // these can be split up along with a slot
		return w.clobber()
	default:
		if units, _ := w.body.priceOf(in); units == 0 || w.simplify(in) {
			return true
		}
	}
	target, _ := w.trial.Constant(in.Callee()).(*ir.Function)
	switch {
	case target == in.Func():
		w.never = errRecursive
	case target != nil && target != in.Callee() && target.Signature() == in.Signature():
		w.cost -= devirtualizeBonus
	}
	if !w.clobbered && in.MayWriteMemory() {
		w.clobber()
	}
	w.escapeOperands(in)
	return false
}
