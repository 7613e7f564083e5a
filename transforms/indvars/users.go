package indvars

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/fold"
)

// simplifyUsers simplifies the instructions that have a counter, or what follows one, as an operand.
func (x *simplifier) simplifyUsers() {
	for b := range x.loop.OwnBlocks() {
		var place scev.Place
		placed := false
		for in := range b.Instrs() {
			rule := ruleFor(in)
			if rule == nil || !in.HasUses() || !x.s.Describes(in.Operand(0).Type()) {
				continue
			}
			u := user{simplifier: x, in: in, a: x.s.OfIn(in.Operand(0), x.loop)}
			if !in.Op().IsCast() && in.Operand(1).Type() == in.Operand(0).Type() {
				u.b = x.s.OfIn(in.Operand(1), x.loop)
			}
			if !counts(u.a) && !counts(u.b) || x.endsLoop(in) {
				continue
			}
			if !placed {
				place, placed = x.s.At(b), true
			}
			u.Place = place
			rule(u)
		}
	}
}

// endsLoop reports whether an instruction is only the latch's test, and gives that a count. It then has both values,
// unless decideExits finds otherwise.
func (x *simplifier) endsLoop(in *ir.Instr) bool {
	latch := x.loop.Latch()
	return latch.Terminator().Cond() == ir.Value(in) && in.HasOneUse() && x.s.ExitCount(x.loop, latch).Exact != nil
}

// counts reports whether a formula, which may be nil, is a recurrence or little more.
func counts(e *scev.Expr) bool {
	return e != nil && (e.Kind() == scev.KindRec || slices.ContainsFunc(e.Operands(), counts))
}

// A user is an instruction with the formulas of its first two operands, and what is known in its block.
type user struct {
	*simplifier
	scev.Place
	in   *ir.Instr
	a, b *scev.Expr
}

func ruleFor(in *ir.Instr) func(user) {
	switch in.Op() {
	case ir.OpICmp:
		return user.compare
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		if in.Flags() != ir.NSW|ir.NUW {
			return user.arithmetic
		}
	case ir.OpSDiv, ir.OpSRem, ir.OpAShr:
		return user.signedDivision
	case ir.OpURem:
		return user.remainder
	case ir.OpZExt:
		if !in.Has(ir.NonNeg) {
			return user.extension
		}
	case ir.OpAnd:
		return user.mask
	case ir.OpCall:
		if _, isMinMax := in.Traits().Picks(); isMinMax {
			return user.minMax
		}
		if in.HasTrait(ir.Checked|ir.Saturating) && in.Traits().Op() != ir.OpShl {
			return user.guardedArithmetic
		}
	}
	return nil
}

func (u user) compare() {
	if value, ok := u.Decide(u.in.Predicate(), u.a, u.b); ok {
		u.c.Passed(passmgr.At(u.in), "CompareDecided", "the compare {Compare} is always {Value}", u.in, value)
		u.replace(u.in, u.in.Type().Context().Bool(value), "compares decided")
	}
}

// arithmetic adds the flags that hold.
func (u user) arithmetic() {
	op, b := u.in.Op(), u.b
	if op == ir.OpShl {
		amount, ok := b.Const()
		if !ok || amount.Limited(uint64(b.Width())) >= uint64(b.Width()-1) {
			return
		}
		op, b = ir.OpMul, u.s.Const(apint.OneBit(b.Width(), int(amount.Uint64())))
	}
	for _, flag := range [...]ir.Flags{ir.NSW, ir.NUW} {
		if !u.in.Has(flag) && u.Fits(op, flag == ir.NSW, u.a, b) {
			u.in.SetFlags(u.in.Flags() | flag)
			u.did("flags inferred")
		}
	}
}

func (u user) extension() {
	if u.IsNonNegative(u.a) {
		u.in.SetFlags(ir.NonNeg)
		u.did("flags inferred")
	}
}

// mask drops an and that keeps all the bits that can be set.
func (u user) mask() {
	if mask, ok := u.b.Const(); ok && u.Range(u.a).UMax().BitLen() <= mask.TrailingOnes() {
		u.replace(u.in, u.in.Operand(0), "operations removed")
	}
}

var unsignedFor = map[ir.Opcode]ir.Opcode{ir.OpSDiv: ir.OpUDiv, ir.OpSRem: ir.OpURem, ir.OpAShr: ir.OpLShr}

func (u user) signedDivision() {
	op := u.in.Op()
	if !u.IsNonNegative(u.a) || op != ir.OpAShr && !u.IsNonNegative(u.b) {
		return
	}
	unsigned := ir.Before(u.in).Binary(unsignedFor[op], u.in.Operand(0), u.in.Operand(1))
	u.replace(u.in, unsigned.With(u.in.Flags()).Named(u.in.Name()), "divisions made unsigned")
	u.in = unsigned
	if op == ir.OpSRem {
		u.remainder()
	}
}

// remainder handles i % n where i never passes n.
func (u user) remainder() {
	dividend, b := u.in.Operand(0), fold.Before(u.in)
	switch {
	case u.Proves(ir.ULT, u.a, u.b):
		u.replace(u.in, dividend, "operations removed")
	case u.Proves(ir.ULE, u.a, u.b):
		wrapped := b.Select(b.Cmp(ir.EQ, dividend, u.in.Operand(1)), ir.Zero(dividend.Type()), dividend)
		u.replace(u.in, wrapped, "operations removed")
	}
}

func (u user) minMax() {
	picksFirst, _ := u.in.Traits().Picks()
	for i, isWorse := range [...]ir.Predicate{picksFirst.Swapped(), picksFirst} {
		if u.Proves(isWorse.Inverse(), u.a, u.b) {
			u.replace(u.in, u.in.Operand(i), "operations removed")
			return
		}
	}
}

// guardedArithmetic makes plain arithmetic of what is checked or saturates, and never overflows.
func (u user) guardedArithmetic() {
	call, op, signed := u.in, u.in.Traits().Op(), u.in.HasTrait(ir.Signed)
	if u.b == nil || !u.Fits(op, signed, u.a, u.b) {
		return
	}
	flag := ir.NUW
	if signed {
		flag = ir.NSW
	}
	b := fold.Before(call)
	result := b.Binary(op, flag, call.Operand(0), call.Operand(1))
	u.c.Passed(passmgr.At(call), "NoOverflow", "{Call} never overflows", call.Intrinsic())
	if call.HasTrait(ir.Saturating) {
		u.replace(call, result, "overflow checks removed")
		return
	}
	members := [...]ir.Value{result, call.Type().Context().Bool(false)}
	for use := range call.Uses() {
		if part := use.User(); part.Op() == ir.OpExtractValue {
			part.ReplaceAllUses(members[part.Indices()[0]])
			u.unused = append(u.unused, part)
		}
	}
	pair := b.InsertValue(b.InsertValue(ir.Poison(call.Type()), members[0], 0), members[1], 1)
	u.replace(call, pair, "overflow checks removed")
	u.unused = append(u.unused, pair)
}
