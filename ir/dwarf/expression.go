package dwarf

// OperationSize returns how many elements of an expression an operator takes up, itself included.
func OperationSize(op uint64) int {
	switch op {
	case OpConvert, OpFragment, OpExtractBitsSext, OpExtractBitsZext, OpBregx:
		return 3
	case OpConstu, OpConsts, OpDerefSize, OpPlusUconst, OpTagOffset, OpEntryValue, OpArg, OpRegx:
		return 2
	}
	if op >= OpBreg0 && op <= OpBreg31 {
		return 2
	}
	return 1
}

// ValidExpression reports whether the elements form a location expression that LLVM accepts.
func ValidExpression(elements []uint64) bool {
	for at := 0; at < len(elements); {
		op := elements[at]
		next := at + OperationSize(op)
		if next > len(elements) {
			return false
		}
		switch {
		case op >= OpReg0 && op <= OpBreg31:
			return true
		case op == OpFragment:
			return next == len(elements)
		case op == OpStackValue:
			if next < len(elements) && elements[next] != OpFragment {
				return false
			}
		case op == OpSwap:
			if len(elements) == 1 {
				return false
			}
		case op == OpEntryValue:
			first := at == 0 || at == 2 && elements[0] == OpArg && elements[1] == 0
			return first && elements[at+1] == 1
		case !allowedAnywhere(op):
			return false
		}
		at = next
	}
	return true
}

func allowedAnywhere(op uint64) bool {
	switch op {
	case OpImplicitPointer, OpConvert, OpArg, OpTagOffset, OpExtractBitsSext, OpExtractBitsZext,
		OpConstu, OpConsts, OpDeref, OpDerefSize, OpXderef, OpLit0, OpDup, OpOver,
		OpRegx, OpBregx, OpPushObjectAddr, OpRot, OpAbs:
		return true
	}
	return op >= OpAnd && op <= OpXor || op >= OpEq && op <= OpNe
}
