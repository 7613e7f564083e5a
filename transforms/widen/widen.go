// Package widen makes a loop count in the wide type that its counter is extended to in each iteration:
//
//	%i = phi i32 [ 0, %entry ], [ %next, %loop ]        %i = phi i64 [ 0, %entry ], [ %next, %loop ]
//	%index = sext i32 %i to i64                   =>
//	%p = getelementptr i8, ptr %a, i64 %index           %p = getelementptr i8, ptr %a, i64 %i
//	%next = add nsw i32 %i, 1                           %next = add nsw i64 %i, 1
//
// Arithmetic marked nsw gives the same number in both types, or else is poison in the narrow one. The same goes
// for nuw and zext.
package widen

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/utils/fold"
)

// Pass is widen-counters.
var Pass = passmgr.FunctionPass{
	Name: "widen-counters",
	Doc:  "make loops count in the type that their counters are extended to",
	Run:  runPass,
}

func runPass(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
	if !loopinfo.MayHaveLoops(f) {
		return passmgr.Unchanged(), nil
	}
	// Widening an inner loop extends the counters of those around it.
	widened := 0
	for _, l := range loopinfo.Analysis.Get(c, f).Postorder() {
		if looppass.Selected(l) {
			widened += Loop(l)
		}
	}
	c.Count("counters widened", widened)
	return passmgr.ChangedIf(widened > 0, passmgr.CFG), nil
}

// Loop widens the counters of l, and returns how many. It leaves the CFG alone, and keeps LCSSA form.
func Loop(l *loopinfo.Loop) (widened int) {
	for _, phi := range slices.Backward(slices.Collect(l.Header().Phis())) {
		signed := counter{loop: l, phi: phi, extension: ir.OpSExt, exact: ir.NSW}
		unsigned := counter{loop: l, phi: phi, extension: ir.OpZExt, exact: ir.NUW}
		canSigned, canUnsigned := signed.survey(), unsigned.survey()
		switch {
		case canUnsigned && (!canSigned || !unsigned.needsSign && len(unsigned.derived) >= len(signed.derived)):
			unsigned.widen()
		case canSigned:
			signed.widen()
		default:
			continue
		}
		widened++
	}
	return widened
}

// maxDerived is how many values are followed from one counter.
const maxDerived = 64

type counter struct {
	loop      *loopinfo.Loop
	phi       *ir.Instr
	extension ir.Opcode
	exact     ir.Flags // makes arithmetic give the same after the extension

	step      *ir.Instr
	wide      *ir.Type
	needsSign bool // a signed compare or a sext uses it
	// derived holds the phi and the arithmetic on it, operands first, and twins their wide forms.
	derived, twins []*ir.Instr
}

// otherIsInvariant reports whether the user of an operand has a second one that the loop does not change.
func (c *counter) otherIsInvariant(u *ir.Use) bool {
	return c.loop.IsInvariant(u.User().Operand(1 - u.Index()))
}

func (c *counter) isExtension(in *ir.Instr) bool {
	return in.Op() == c.extension || in.Op() == ir.OpZExt && in.Has(ir.NonNeg)
}

// isExact reports whether the user of an operand is arithmetic that can be done in the wide type.
func (c *counter) isExact(u *ir.Use) bool {
	switch user := u.User(); user.Op() {
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		return user.Has(c.exact) && c.otherIsInvariant(u)
	case ir.OpShl:
		return user.Has(c.exact) && ir.IsConstant(user.Operand(1))
	case ir.OpOr:
		return user.Has(ir.Disjoint) && c.otherIsInvariant(u)
	}
	return false
}

// survey reports whether the phi counts without overflow, and something computed from it is extended in the loop.
func (c *counter) survey() bool {
	if c.phi.Block() == nil || c.phi.Block().IsPad() || !c.phi.Type().IsInt() || c.phi.NumOperands() != 2 {
		return false
	}
	for v, from := range c.phi.Incoming() {
		if c.loop.Contains(from) {
			c.step, _ = v.(*ir.Instr)
		} else if from.Terminator().Op() != ir.OpBr && from.Terminator().Op() != ir.OpCondBr {
			return false
		}
	}
	if c.step == nil || !c.step.Has(c.exact) {
		return false
	}
	c.derived = []*ir.Instr{c.phi}
	for i := 0; i < len(c.derived); i++ {
		for u := range c.derived[i].Uses() {
			switch user := u.User(); {
			case !c.loop.Contains(user.Block()):
			case c.isExtension(user):
				if c.phi.Func().Module().DataLayout().IsLegalInt(user.Type().Width()) {
					c.wide = user.Type()
				}
			case user.Op() == ir.OpSExt, user.Op() == ir.OpICmp && user.Predicate().IsSigned():
				c.needsSign = true
			case c.isExact(u) && len(c.derived) < maxDerived:
				c.derived = append(c.derived, user)
			}
		}
	}
	return c.wide != nil && slices.Contains(c.derived, c.step)
}

// extended returns the wide form of a derived or invariant value, for use ahead of an instruction.
func (c *counter) extended(v ir.Value, at *ir.Instr) ir.Value {
	if in, ok := v.(*ir.Instr); ok && slices.Contains(c.derived, in) {
		return c.twins[slices.Index(c.derived, in)]
	}
	if preheader := c.loop.Preheader(); preheader != nil {
		at = preheader.Terminator()
	}
	return fold.Before(at).Cast(c.extension, 0, v, c.wide)
}

func (c *counter) widen() {
	phi := ir.Before(c.phi).Phi(c.wide).Named(c.phi.Name())
	c.twins = []*ir.Instr{phi}
	for _, in := range c.derived[1:] {
		twin := ir.Before(in).Binary(in.Op(), c.extended(in.Operand(0), in), c.extended(in.Operand(1), in))
		twin.SetFlags((in.Flags() | ir.NSW) & in.Op().AllowedFlags())
		c.twins = append(c.twins, twin.Named(in.Name()))
	}
	for v, from := range c.phi.Incoming() {
		phi.AddIncoming(c.extended(v, from.Terminator()), from)
	}
	var unused []ir.Value
	for i, in := range c.derived {
		c.widenUsers(in, c.twins[i])
		unused = append(unused, in, c.twins[i])
	}
	// Whatever else needs the narrow counter takes it from the wide one.
	step := ir.Before(c.step).Cast(ir.OpTrunc, c.extended(c.step, nil), c.phi.Type()).With(c.exact)
	narrow := ir.Before(c.phi.Block().InsertionPoint()).Cast(ir.OpTrunc, phi, c.phi.Type()).With(c.exact)
	c.step.ReplaceAllUses(step)
	c.phi.ReplaceAllUses(narrow)
	fold.EraseDead(append(unused, step, narrow)...)
}

// widenUsers gives the wide form of a value to its extensions, and to its compares with invariants.
func (c *counter) widenUsers(narrow, wide *ir.Instr) {
	for u := range narrow.Uses() {
		switch user := u.User(); {
		case c.isExtension(user) && user.Type() == c.wide:
			user.ReplaceWith(wide)
		case user.Op() != ir.OpICmp || c.extension == ir.OpZExt && user.Predicate().IsSigned():
		case c.loop.Contains(user.Block()) && c.otherIsInvariant(u):
			other := user.OperandUse(1 - u.Index())
			other.Set(c.extended(other.Value(), user))
			u.Set(wide)
		}
	}
}
