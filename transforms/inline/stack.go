package inline

import "github.com/loopopt/loopopt/ir"

// byValCopy is an argument passed by value, and the slot that the inlined code has it in.
type byValCopy struct {
	slot        *ir.Instr
	source      ir.Value
	sourceAlign uint64
}

// bindArguments maps the callee's parameters, and returns the copies that byval ones need.
func (s *splicer) bindArguments() []byValCopy {
	var copies []byValCopy
	for i, param := range s.callee.Params() {
		arg := s.call.Operand(i)
		if byVal, ok := s.call.ArgAttr(i, ir.AttrByVal); ok && s.needsCopy(param, arg) {
			align, _ := param.Attrs().Get(ir.AttrAlign)
			slot := ir.Before(s.caller.Entry().First()).Alloca(byVal.Type, nil).Named(param.Name())
			slot.SetLoc(nil)
			slot.SetAlign(max(align.Int, s.module.DataLayout().PreferredAlign(byVal.Type)))
			sourceAlign, _ := s.call.Attrs().Param(i).Get(ir.AttrAlign)
			copies, s.allocas = append(copies, byValCopy{slot, arg, sourceAlign.Int}), append(s.allocas, slot)
			arg = slot
		}
		s.values.Set(param, arg)
	}
	return copies
}

// needsCopy reports whether the callee could tell its byval parameter from the argument itself.
func (s *splicer) needsCopy(param *ir.Param, arg ir.Value) bool {
	if !param.HasUses() {
		return false
	}
	if s.callee.Attrs.Fn().MemoryEffects().Overall()&ir.Writes != 0 || !isOnlyLoaded(param, 0) {
		return true
	}
	align, _ := param.Attrs().Get(ir.AttrAlign)
	slot := ir.AsInstr(arg, ir.OpAlloca)
	return slot == nil || align.Int == 0 || slot.Align() < align.Int
}

const maxAddressDepth = 4

func isOnlyLoaded(address ir.Local, depth int) bool {
	for use := range address.Uses() {
		user := use.User()
		if user.Op() != ir.OpLoad && (user.Op() != ir.OpGEP || depth == maxAddressDepth || !isOnlyLoaded(user, depth+1)) {
			return false
		}
	}
	return true
}

// rewriteStack moves the callee's fixed slots to the caller's entry block, and frees behind the
// call what the callee's own return would have.
func (s *splicer) rewriteStack(byVal []byValCopy) {
	top := s.caller.Entry().First()
	for original, in := range s.copies {
		if !original.Block().IsEntry() {
			break
		}
		if in.Op() != ir.OpAlloca || in.Has(ir.InAlloca) {
			continue
		}
		if _, fixed := ir.IntValue(in.Operand(0)); fixed && !in.HasUses() {
			in.Erase()
		} else if fixed {
			in.MoveBefore(top)
			s.allocas = append(s.allocas, in)
		}
	}

	start, end, returns := s.entry.First(), s.call.Next(), len(s.returns) > 0
	if s.cloned.HasDynamicAllocas {
		pointer := s.module.Context().PtrIn(s.module.DataLayout().AllocaAddrSpace())
		saved := s.intrinsic(start, s.module.DeclareIntrinsic(ir.IntrinsicStackSave, pointer)).Named("savedstack")
		if returns {
			s.intrinsic(end, s.module.DeclareIntrinsic(ir.IntrinsicStackRestore, pointer), saved)
		}
	}
	for _, slot := range s.allocas {
		if s.NoLifetimeMarkers || !needsLifetime(slot) {
			continue
		}
		s.intrinsic(start, s.module.DeclareIntrinsic(ir.IntrinsicLifetimeStart, slot.Type()), slot)
		if returns {
			s.intrinsic(end, s.module.DeclareIntrinsic(ir.IntrinsicLifetimeEnd, slot.Type()), slot)
		}
	}
	for _, c := range byVal {
		s.copyByVal(c, start)
	}
}

func needsLifetime(slot *ir.Instr) bool {
	if count, _ := ir.IntValue(slot.Operand(0)); count.IsZero() || slot.Has(ir.SwiftError) {
		return false
	}
	for use := range slot.Uses() {
		if use.User().HasTrait(ir.Lifetime) {
			return false
		}
	}
	return true
}

func (s *splicer) copyByVal(c byValCopy, pos *ir.Instr) {
	ctx := s.module.Context()
	size := ir.NewInt(ctx.Int(64), int64(s.module.DataLayout().StoreSize(c.slot.ElemType())))
	memcpy := s.module.DeclareIntrinsic(ir.IntrinsicMemcpy, c.slot.Type(), c.source.Type(), size.Type())
	in := s.intrinsic(pos, memcpy, c.slot, c.source, size, ctx.Bool(false))
	aligned := func(bytes uint64) *ir.AttrSet { return ctx.AttrSet(ir.Attr{Kind: ir.AttrAlign, Int: max(bytes, 1)}) }
	in.SetAttrs(ctx.AttrList(in.Attrs().Fn(), nil, aligned(c.slot.Align()), aligned(c.sourceAlign)))
}
