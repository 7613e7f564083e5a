package verify

import (
	"math"

	"github.com/loopopt/loopopt/ir"
)

func operandRange(op ir.Opcode) (least, most int) {
	switch op {
	case ir.OpUnreachable, ir.OpFence:
		return 0, 0
	case ir.OpRet:
		return 0, 1
	case ir.OpCleanupRet:
		return 1, 2
	case ir.OpPhi, ir.OpLandingPad:
		return 0, math.MaxInt
	case ir.OpGEP, ir.OpCall, ir.OpIndirectBr, ir.OpCleanupPad, ir.OpCatchPad:
		return 1, math.MaxInt
	case ir.OpSwitch, ir.OpCatchSwitch, ir.OpCallBr:
		return 2, math.MaxInt
	case ir.OpInvoke:
		return 3, math.MaxInt
	case ir.OpStore, ir.OpAtomicRMW, ir.OpICmp, ir.OpFCmp, ir.OpExtractElement, ir.OpInsertValue, ir.OpCatchRet:
		return 2, 2
	case ir.OpCondBr, ir.OpCmpXchg, ir.OpSelect, ir.OpInsertElement, ir.OpShuffleVector:
		return 3, 3
	}
	if op.IsBinary() {
		return 2, 2
	}
	return 1, 1
}

func (v *verifier) operandCount(in *ir.Instr) {
	op, n := in.Op(), in.NumOperands()
	if least, most := operandRange(op); n < least || n > most || op == ir.OpSwitch && n%2 != 0 {
		v.failf("%s cannot have %d operands", op, n)
	}
}

func (v *verifier) instr(in *ir.Instr) {
	op, t := in.Op(), in.Type()
	v.require(op != ir.OpInvalid && op <= ir.OpFreeze && t != nil, "the instruction lacks an opcode or a type")
	v.require(op != ir.OpPhi || in.Prev() == nil || in.Prev().Op() == ir.OpPhi, "phis must come first in their block")
	v.operandCount(in)
	v.operands(in)
	if flags := in.Flags(); flags != 0 {
		if extra := flags &^ op.AllowedFlags(); extra != 0 {
			v.failf("%s cannot have the flags '%s'", op, extra)
		}
		v.require(flags&ir.FastMath == 0 || op == ir.OpFCmp || holdsFloats(t), "fast-math flags need a floating-point result")
	}
	switch {
	case op.IsCall():
		v.call(in)
	case op >= ir.OpAlloca && op <= ir.OpAtomicRMW:
		v.memory(in)
	case op.IsPad():
		v.pad(in)
	case op.IsTerminator():
		v.terminator(in)
	default:
		v.computation(in)
	}
	if in.HasAttachments() {
		for kind, md := range in.Attachments() {
			v.attachment(in, kind, md)
		}
	}
	if in.Loc() != nil || in.HasDebugRecords() {
		v.instrDebugInfo(in)
	}
}

func operandType(in *ir.Instr, i int) *ir.Type { return in.Operand(i).Type() }

func (v *verifier) computation(in *ir.Instr) {
	switch op, t := in.Op(), in.Type(); {
	case op == ir.OpPhi:
		v.require(isData(t), "a phi cannot have this type")
		for i := range in.NumOperands() {
			v.requireType(operandType(in, i), t, "an incoming value")
		}
	case op.IsBinary(), op == ir.OpFNeg:
		for i := range in.NumOperands() {
			v.requireType(operandType(in, i), t, "an operand")
		}
		if onFloats := op.AllowedFlags()&ir.FastMath != 0; onFloats && !t.Scalar().IsFloat() || !onFloats && !t.Scalar().IsInt() {
			v.failf("%s does not work on %s", op, t)
		}
	case op.IsCast():
		v.cast(op, operandType(in, 0), t)
	case op == ir.OpICmp, op == ir.OpFCmp:
		v.comparison(in)
	case op == ir.OpSelect:
		cond := operandType(in, 0)
		v.require(isData(t), "a select cannot have this type")
		v.require(cond.IsBool() || cond.Scalar().IsBool() && sameShape(cond, t),
			"the condition of a select must be an i1, or a vector of them as long as the values")
		v.requireType(operandType(in, 1), t, "the true value")
		v.requireType(operandType(in, 2), t, "the false value")
	case op == ir.OpFreeze:
		v.requireType(operandType(in, 0), t, "the operand")
	case op == ir.OpVAArg:
		v.require(isData(t), "va_arg cannot have this type")
	case op == ir.OpExtractValue:
		v.requireType(t, v.memberType(in), "the result")
	case op == ir.OpInsertValue:
		v.requireType(operandType(in, 1), v.memberType(in), "the inserted value")
		v.requireType(t, operandType(in, 0), "the result")
	default:
		v.vectorOperation(in)
	}
}

func (v *verifier) comparison(in *ir.Instr) {
	t, p := operandType(in, 0), in.Predicate()
	v.requireType(operandType(in, 1), t, "the second operand")
	v.require(in.Type().Scalar().IsBool() && sameShape(in.Type(), t), "a comparison gives one i1 per element")
	if scalar := t.Scalar(); in.Op() == ir.OpICmp {
		v.require(scalar.IsInt() || scalar.IsPointer(), "icmp compares integers or pointers")
		v.require(ir.EQ <= p && p <= ir.SLE, "icmp needs an integer predicate")
	} else {
		v.require(scalar.IsFloat(), "fcmp compares floating-point values")
		v.require(p <= ir.FloatTrue, "fcmp needs a floating-point predicate")
	}
}

func (v *verifier) memberType(in *ir.Instr) *ir.Type {
	t := operandType(in, 0)
	v.require(len(in.Indices()) > 0, "at least one index is needed")
	for _, index := range in.Indices() {
		v.require(t.IsAggregate() && uint64(index) < t.Len(), "an index selects no member of the aggregate")
		t = t.At(uint64(index))
	}
	return t
}

func (v *verifier) vectorOperation(in *ir.Instr) {
	t, vector, last := in.Type(), operandType(in, 0), operandType(in, in.NumOperands()-1)
	v.require(vector.IsVector(), "the first operand must be a vector")
	switch in.Op() {
	case ir.OpExtractElement:
		v.require(last.IsInt(), "the index must be an integer")
		v.requireType(t, vector.Elem(), "the result")
	case ir.OpInsertElement:
		v.require(last.IsInt(), "the index must be an integer")
		v.requireType(operandType(in, 1), vector.Elem(), "the element")
		v.requireType(t, vector, "the result")
	default:
		v.requireType(operandType(in, 1), vector, "the second operand")
		mask, ok := in.Operand(2).(*ir.Const)
		v.require(ok && isShuffleMask(mask, vector), "the mask must be a constant vector of i32 that selects elements")
		v.require(sameShape(t, last) && t.Elem() == vector.Elem(), "the result must be as long as the mask")
	}
}

func isShuffleMask(mask *ir.Const, vector *ir.Type) bool {
	t := mask.Type()
	if !t.IsVector() || t.Elem() != t.Context().Int(32) || t.IsScalable() != vector.IsScalable() {
		return false
	}
	if mask.IsZero() || mask.IsUndefined() {
		return true
	}
	for _, lane := range mask.Operands() {
		c, ok := lane.(*ir.Const)
		if !ok || !c.IsUndefined() && (c.Kind() != ir.ConstInt || c.Bits().Uint64() >= 2*vector.Len()) {
			return false
		}
	}
	return !t.IsScalable() && mask.Kind() != ir.ConstExpr
}

// destinations checks that a terminator has blocks where its successors belong.
func (v *verifier) destinations(in *ir.Instr) {
	first, step, count := 1, 1, in.NumSuccs()
	switch in.Op() {
	case ir.OpBr:
		first = 0
	case ir.OpSwitch:
		step = 2
	case ir.OpInvoke, ir.OpCallBr:
		v.require(count > 0, "a destination is missing")
		first = in.NumOperands() - 1 - count
	}
	for i := range count {
		_, ok := in.Operand(first + i*step).(*ir.Block)
		v.require(ok, "a destination is not a block")
	}
}

func (v *verifier) terminator(in *ir.Instr) {
	v.require(in.Type().IsVoid(), "this terminator has no result")
	switch in.Op() {
	case ir.OpRet:
		returned := in.Type()
		if in.NumOperands() > 0 {
			returned = operandType(in, 0)
		}
		v.requireType(returned, v.fn.Signature().Result(), "the returned value")
	case ir.OpCondBr:
		v.require(operandType(in, 0).IsBool(), "the condition of a branch must be an i1")
	case ir.OpSwitch:
		v.switchCases(in)
	case ir.OpIndirectBr:
		v.require(operandType(in, 0).IsPointer(), "the address of an indirectbr must be a pointer")
	case ir.OpResume:
		v.exceptionType(operandType(in, 0))
	case ir.OpCatchRet:
		v.require(ir.AsInstr(in.Operand(0), ir.OpCatchPad) != nil, "catchret must leave a catchpad")
	case ir.OpCleanupRet:
		v.require(ir.AsInstr(in.Operand(0), ir.OpCleanupPad) != nil, "cleanupret must leave a cleanuppad")
		v.unwinding = append(v.unwinding, in)
	}
}

func (v *verifier) switchCases(in *ir.Instr) {
	t := operandType(in, 0)
	v.require(t.IsInt(), "the condition of a switch must be an integer")
	seen := make(map[*ir.Const]bool, in.NumCases())
	for i := 2; i < in.NumOperands(); i += 2 {
		value, ok := in.Operand(i).(*ir.Const)
		v.require(ok && value.Kind() == ir.ConstInt, "a case must be an integer constant")
		v.requireType(value.Type(), t, "a case")
		if seen[value] {
			v.failf("the switch has two cases for %s", value)
		}
		seen[value] = true
	}
}
