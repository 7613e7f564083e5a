package scev

import "github.com/loopopt/loopopt/ir"

// PtrToInt returns the address of a pointer as an integer, and an integer as it is.
func (s *Info) PtrToInt(e *Expr) *Expr {
	switch {
	case !e.IsPointer():
		return e
	case e.kind != KindValue:
		return s.mapOperands(e, e.flags, s.PtrToInt)
	case ir.IsZero(e.value):
		return s.small(e, 0)
	}
	return s.node(KindPtrToInt, 0, e.Width(), e)
}

// Trunc returns the low bits of an integer. The width must not exceed that of e.
func (s *Info) Trunc(e *Expr, width int) *Expr {
	if width == e.Width() {
		return e
	}
	trunc := func(operand *Expr) *Expr { return s.Trunc(operand, width) }
	switch e.kind {
	case KindConst:
		return s.Const(e.constant.Trunc(width))
	case KindTrunc, KindZExt:
		return s.ZExt(e.operands[0], width)
	case KindSExt:
		return s.SExt(e.operands[0], width)
	case KindRec, KindAdd, KindMul:
		return s.mapOperands(e, 0, trunc)
	}
	return s.node(KindTrunc, 0, width, e)
}

// ZExt returns an integer zero-extended to the width, or truncated if that is narrower.
func (s *Info) ZExt(e *Expr, width int) *Expr {
	if width <= e.Width() {
		return s.Trunc(e, width)
	}
	extend := func(operand *Expr) *Expr { return s.ZExt(operand, width) }
	switch e.kind {
	case KindConst:
		return s.Const(e.constant.ZExt(width))
	case KindZExt:
		return extend(e.operands[0])
	case KindTrunc:
		if s.quick().of(e.operands[0]).UMax().BitLen() <= e.Width() {
			return extend(e.operands[0])
		}
	case KindAdd, KindMul:
		if s.noWrap(e, false) {
			return s.mapOperands(e, NUW|NSW, extend)
		}
	case KindRec:
		switch flags := s.recFlags(e, NUW|NUSW); {
		case flags&NUW != 0:
			return s.mapOperands(e, NUW|NSW, extend)
		case flags&NUSW != 0:
			return s.rec(NUSW|NSW, extend(e.Start()), s.SExt(e.Step(), width), e.loop)
		}
	}
	return s.node(KindZExt, 0, width, e)
}

// SExt returns an integer sign-extended to the width, or truncated if that is narrower.
func (s *Info) SExt(e *Expr, width int) *Expr {
	if width <= e.Width() {
		return s.Trunc(e, width)
	}
	extend := func(operand *Expr) *Expr { return s.SExt(operand, width) }
	switch e.kind {
	case KindConst:
		return s.Const(e.constant.SExt(width))
	case KindSExt:
		return extend(e.operands[0])
	case KindTrunc:
		if r := s.quick().of(e.operands[0]); max(r.SMin().SignificantBits(), r.SMax().SignificantBits()) <= e.Width() {
			return extend(e.operands[0])
		}
	case KindAdd, KindMul:
		if s.noWrap(e, true) {
			return s.mapOperands(e, NSW, extend)
		}
	case KindRec:
		if s.recFlags(e, NSW)&NSW != 0 {
			return s.mapOperands(e, NSW, extend)
		}
	}
	if s.isNonNegative(e) {
		return s.ZExt(e, width)
	}
	return s.node(KindSExt, 0, width, e)
}

func (s *Info) extend(e *Expr, width int, signed bool) *Expr {
	if signed {
		return s.SExt(e, width)
	}
	return s.ZExt(e, width)
}

// noWrap reports whether a sum or product equals its mathematical value.
func (s *Info) noWrap(e *Expr, signed bool) bool {
	return e.flags&noWrapFlag(signed) != 0 || s.quick().fits(e.kind, signed, e.operands...)
}

// recFlags returns the flags of a recurrence. If it has none of those wanted, it adds
// the ones that follow from how often the loop can run.
func (s *Info) recFlags(rec *Expr, wanted Flags) Flags {
	flags := rec.flags
	if flags&wanted != 0 {
		return flags
	}
	r := s.ranger(nil)
	if r.staysInRange(rec, true) {
		flags |= NSW
	}
	if r.staysInRange(rec, false) {
		if flags |= NUSW; s.isNonNegative(rec.Step()) {
			flags |= NUW
		}
	}
	return flags
}
