package inline

import (
	"math/bits"
	"slices"

	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/utils/fold"
)

// walker adds up the cost of the blocks of a callee that can run for one call. It stops once the
// threshold is out of reach, so its time follows the threshold rather than the callee's size.
type walker struct {
	Params
	// The figure is wanted, and not just the verdict: always, or only of a call that pays.
	exact, exactIfPays bool

	call   *ir.Instr
	body   *summary
	layout *ir.DataLayout
	budget
	never                error
	instrs, vectorInstrs int
	freeInstrs           int
	stackBytes           uint64
	returned             bool

	epoch    uint32 // entries of facts and blocks from other walks are empty
	facts    []fact
	blocks   []blockFact
	queue    []*ir.Block
	dying    []*ir.Block
	pointers []pointerArg
	operands []ir.Value

	// Until memory is written, a second load from an address is free.
	clobbered  bool
	loaded     []ir.Value
	savedLoads int

	checkedCaller     *ir.Function
	callerIsRecursive bool
}

// fact is what is known of a value of the callee.
type fact struct {
	epoch    uint32
	base     int32 // the pointer argument that it lies offset bytes behind, plus one
	offset   int64
	constant ir.Constant
}

type blockFact struct {
	epoch        uint32
	queued, dead bool
	onlySucc     *ir.Block
}

// pointerArg is an object of the caller that arguments point into.
type pointerArg struct {
	object  ir.Value
	nonNull bool
	// promotable holds for a stack slot as long as the callee only loads and stores at known
	// offsets. Those accesses are free, and saved is what they would have cost.
	promotable bool
	saved      int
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
	w.reset(call, start)
	if w.body = body; !body.hasVectorCode { // which ends the walk much sooner
		w.vectorBonus = 0
	}
	var over Cost
	w.enqueue(callee.Entry())
	for i := 0; i < len(w.queue); i++ {
		b := w.queue[i]
		for in := b.First(); in != nil; in = in.Next() {
			if w.charge(in); w.never != nil {
				return Cost{Never: w.never}
			}
			if limit := w.threshold + w.straightBonus + w.vectorBonus; w.cost >= max(1, limit) && over.Value == 0 {
				if over = (Cost{Value: w.cost, Threshold: limit}); !w.exact {
					return over
				}
			}
		}
		w.follow(b)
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
	if !in.Op().IsTerminator() && w.factOf(in).constant == nil {
		if w.freeInstrs++; w.freeInstrs > maxFreeInstrs {
			w.cost += w.InstrCost
		}
	}
}

func (w *walker) reset(call *ir.Instr, start budget) {
	callee := call.CalledFunc()
	w.call, w.layout, w.budget = call, callee.Module().DataLayout(), start
	w.never, w.instrs, w.vectorInstrs, w.freeInstrs, w.stackBytes, w.returned = nil, 0, 0, 0, 0, false
	w.clobbered, w.loaded, w.savedLoads = false, w.loaded[:0], 0
	w.queue, w.pointers = w.queue[:0], w.pointers[:0]
	w.epoch++
	w.facts = append(w.facts, make([]fact, max(0, callee.ValueIDLimit()-len(w.facts)))...)
	w.blocks = append(w.blocks, make([]blockFact, max(0, callee.BlockIDLimit()-len(w.blocks)))...)

	for i, param := range callee.Params() {
		arg := call.Operand(i)
		known := fact{epoch: w.epoch}
		byVal := call.HasArgAttr(i, ir.AttrByVal)
		if c, ok := arg.(ir.Constant); ok && !byVal {
			known.constant = c
		} else if arg.Type().IsPointer() && len(w.pointers) < maxPointerArgs {
			object, offset := valuefacts.ConstantOffset(w.layout, arg)
			at := slices.IndexFunc(w.pointers, func(p pointerArg) bool { return p.object == object })
			if at < 0 || byVal {
				isSlot := ir.AsInstr(object, ir.OpAlloca) != nil
				at, w.pointers = len(w.pointers), append(w.pointers, pointerArg{object: object, promotable: isSlot, nonNull: isSlot})
			}
			w.pointers[at].nonNull = w.pointers[at].nonNull || call.HasArgAttr(i, ir.AttrNonNull)
			known.base, known.offset = int32(at+1), offset
		}
		w.facts[param.ID()] = known
	}
}

const (
	maxPointerArgs = 32
	maxKnownLoads  = 32
	// maxFixedAlloca is the most bytes of a variable-sized alloca that a constant argument may turn
	// into a part of the caller's frame.
	maxFixedAlloca = 65536
	// maxCountedSlot keeps the sum of the sizes of slots from overflowing.
	maxCountedSlot = 1 << 32
	// devirtualizeBonus rewards an indirect call that becomes direct, and so can be inlined in turn.
	devirtualizeBonus = 75
)

func (w *walker) factOf(v ir.Value) fact {
	id := 0
	switch v := v.(type) {
	case *ir.Instr:
		id = v.ID()
	case *ir.Param:
		id = v.ID()
	case *ir.Const:
		return fact{constant: v}
	case *ir.Function:
		return fact{constant: v}
	case *ir.Variable:
		return fact{constant: v}
	default:
		return fact{}
	}
	if known := &w.facts[id]; known.epoch == w.epoch {
		return *known
	}
	return fact{}
}

func (w *walker) learn(in *ir.Instr, known fact) bool {
	known.epoch = w.epoch
	w.facts[in.ID()] = known
	return true
}

func (w *walker) block(b *ir.Block) *blockFact {
	known := &w.blocks[b.ID()]
	if known.epoch != w.epoch {
		*known = blockFact{epoch: w.epoch}
	}
	return known
}

func (w *walker) enqueue(b *ir.Block) {
	if known := w.block(b); !known.queued {
		known.queued, w.queue = true, append(w.queue, b)
	}
}

func (w *walker) isDeadEdge(from, to *ir.Block) bool {
	known := w.block(from)
	return known.dead || known.onlySucc != nil && known.onlySucc != to
}

// follow queues the successors of b that can be taken, and finds the blocks that cannot run any more.
func (w *walker) follow(b *ir.Block) {
	only := w.block(b).onlySucc
	if only == nil {
		if b.NumSuccs() > 1 {
			w.straightBonus = 0
		}
		for succ := range b.Succs() {
			w.enqueue(succ)
		}
		return
	}
	w.enqueue(only)
	for w.dying = append(w.dying[:0], b); len(w.dying) > 0; {
		from := w.dying[len(w.dying)-1]
		w.dying = w.dying[:len(w.dying)-1]
		for succ := range from.Succs() {
			if !w.block(succ).dead && w.allEdgesDead(succ) {
				w.block(succ).dead, w.dying = true, append(w.dying, succ)
			}
		}
	}
}

func (w *walker) allEdgesDead(b *ir.Block) bool {
	const maxPreds = 32
	n := 0
	for pred := range b.Preds() {
		if n++; n > maxPreds || !w.isDeadEdge(pred, b) {
			return false
		}
	}
	return true
}

// visit reports whether an instruction goes away after inlining.
func (w *walker) visit(in *ir.Instr) bool {
	switch in.Op() {
	case ir.OpPhi:
		return w.visitPhi(in)
	case ir.OpBr:
		return true
	case ir.OpCondBr, ir.OpSwitch:
		return w.visitBranch(in)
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

// withConstants returns the operands with the known constants put in, or nil if there are none.
func (w *walker) withConstants(in *ir.Instr) []ir.Value {
	var operands []ir.Value
	for i := range in.NumOperands() {
		if known := w.factOf(in.Operand(i)); known.epoch != 0 && known.constant != nil {
			if operands == nil {
				operands = w.operands[:0]
				for _, v := range in.Operands() {
					operands = append(operands, v)
				}
				w.operands = operands
			}
			operands[i] = known.constant
		}
	}
	return operands
}

func (w *walker) simplify(in *ir.Instr) bool {
	operands := w.withConstants(in)
	if operands == nil {
		return false
	}
	v := fold.SimplifyWith(in, operands)
	return v != nil && w.learn(in, w.factOf(v))
}

func (w *walker) visitPhi(phi *ir.Instr) bool {
	var common fact
	for v, from := range phi.Incoming() {
		if v == ir.Value(phi) || w.isDeadEdge(from, phi.Block()) {
			continue
		}
		known := w.factOf(v)
		if known.epoch = 0; known == (fact{}) || common != (fact{}) && known != common {
			return true
		}
		common = known
	}
	return w.learn(phi, common)
}

func (w *walker) visitBranch(term *ir.Instr) bool {
	cond, ok := w.factOf(term.Cond()).constant.(*ir.Const)
	if !ok || cond.Kind() != ir.ConstInt {
		return false
	}
	dest := term.Succ(0)
	if term.Op() == ir.OpCondBr && cond.IsZero() {
		dest = term.Succ(1)
	}
	for i := 0; term.Op() == ir.OpSwitch && i < term.NumCases(); i++ {
		if value, block := term.Case(i); value == cond {
			dest = block
		}
	}
	w.block(term.Block()).onlySucc = dest
	return true
}

func (w *walker) visitAlloca(in *ir.Instr) {
	count, fixed := ir.IntValue(w.factOf(in.Operand(0)).constant)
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
	base := w.factOf(in.Address()).base
	if base == 0 || !w.pointers[base-1].promotable {
		return false
	}
	if in.Has(ir.Volatile) || in.Ordering() != ir.NotAtomic {
		w.escape(in.Address())
		return false
	}
	w.pointers[base-1].saved += w.InstrCost
	return true
}

// escape notes a use of v that keeps the slot that it points into in memory.
func (w *walker) escape(v ir.Value) {
	if base := w.factOf(v).base; base != 0 && w.pointers[base-1].promotable {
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
	known, allConstant := w.factOf(gep.Operand(0)), true
	if known.constant != nil && w.simplify(gep) {
		return true
	}
	if known.base == 0 {
		for i := 1; i < gep.NumOperands() && allConstant; i++ {
			allConstant = w.factOf(gep.Operand(i)).constant != nil
		}
		return allConstant
	}
	_, offset, ok := valuefacts.SplitGEP(w.layout, gep, func(index ir.Value, scale int64) {
		if value, ok := ir.IntValue(w.factOf(index).constant); ok && value.Width() <= 64 {
			known.offset += value.Int64() * scale
		} else {
			allConstant = false
		}
	})
	known.offset += offset
	return ok && allConstant && w.learn(gep, known)
}

// comparePointers decides a comparison of two pointers into one object, or of one with null.
func (w *walker) comparePointers(cmp *ir.Instr) bool {
	left := w.factOf(cmp.Operand(0))
	if left.base == 0 {
		return false
	}
	right, p := w.factOf(cmp.Operand(1)), cmp.Predicate()
	ctx := cmp.Type().Context()
	if right.base == left.base {
		offset := func(known fact) ir.Constant {
			return ir.NewBits(ctx.Int(64), apint.New(64, uint64(known.offset)+1<<62))
		}
		return w.learn(cmp, fact{constant: constfold.Compare(cmp.Func(), p, offset(left), offset(right))})
	}
	null, ok := right.constant.(*ir.Const)
	return ok && null.IsZero() && (p == ir.EQ || p == ir.NE) && w.pointers[left.base-1].nonNull &&
		w.learn(cmp, fact{constant: ctx.Bool(p == ir.NE)})
}

func (w *walker) visitCall(in *ir.Instr) bool {
	switch name := in.Intrinsic(); name {
	case "":
	case "llvm.is.constant":
		return w.learn(in, fact{constant: in.Type().Context().Bool(w.factOf(in.Operand(0)).constant != nil)})
	case "llvm.launder.invariant.group", "llvm.strip.invariant.group", "llvm.expect", "llvm.expect.with.probability":
		return w.learn(in, w.factOf(in.Operand(0)))
	case "llvm.memcpy", "llvm.memmove", "llvm.memset": // these can be split up along with a slot
		return w.clobber()
	default:
		if units, _ := w.body.priceOf(in); units == 0 || w.simplify(in) {
			return true
		}
	}
	target, _ := w.factOf(in.Callee()).constant.(*ir.Function)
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
