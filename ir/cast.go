package ir

// CanCast reports whether a cast opcode converts values of one type to another.
func (op Opcode) CanCast(from, to *Type) bool {
	a, b := from.Scalar(), to.Scalar()
	switch {
	case from.IsScalable() != to.IsScalable():
		return false
	case op == OpBitCast && (a.IsPointer() || b.IsPointer()):
		return a == b && from.lanes() == to.lanes()
	case op == OpBitCast:
		sameSize := uint64(a.Width())*from.lanes() == uint64(b.Width())*to.lanes()
		return sameSize && (a.Width() > 0 || a == b && a.kind == TypeTarget)
	case from.IsVector() != to.IsVector() || from.lanes() != to.lanes():
		return false
	}
	switch op {
	case OpTrunc:
		return a.IsInt() && b.IsInt() && a.Width() > b.Width()
	case OpZExt, OpSExt:
		return a.IsInt() && b.IsInt() && a.Width() < b.Width()
	case OpFPTrunc:
		return a.IsFloat() && b.IsFloat() && a.Width() > b.Width()
	case OpFPExt:
		return a.IsFloat() && b.IsFloat() && a.Width() < b.Width()
	case OpFPToUI, OpFPToSI:
		return a.IsFloat() && b.IsInt()
	case OpUIToFP, OpSIToFP:
		return a.IsInt() && b.IsFloat()
	case OpPtrToInt, OpPtrToAddr:
		return a.IsPointer() && b.IsInt()
	case OpIntToPtr:
		return a.IsInt() && b.IsPointer()
	}
	return op == OpAddrSpaceCast && a.IsPointer() && b.IsPointer() && a != b
}

func (t *Type) lanes() uint64 {
	if t.kind == TypeVector {
		return t.n
	}
	return 1
}
