package inline

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cloning"
)

// rewriteCalls lists the inlined call sites, and gives them what held for the call as a whole.
func (s *splicer) rewriteCalls() {
	if len(s.cloned.Calls) == 0 {
		return
	}
	noUnwind := s.call.HasFnAttr(ir.AttrNoUnwind)
	for original, in := range s.copies {
		if !in.Op().IsCall() {
			continue
		}
		if original == s.body.convergenceEntry {
			in.ReplaceWith(bundleOperand(s.call, "convergencectrl"))
			continue
		}
		if in.Signature().IsVariadic() && s.call.NumArgs() > len(s.callee.Params()) &&
			(in.Has(ir.MustTail) || s.ForwardVarArgsTo != nil && in.CalledFunc() == s.ForwardVarArgsTo) {
			in = s.forwardVarArgs(in)
		}
		in.SetFlags(weakerTail(in.Flags(), s.call.Flags()))
		if noUnwind && in.Op() == ir.OpCall && in.MayThrow() && in.Intrinsic() != ir.IntrinsicDeoptimize {
			addFnAttr(in, ir.AttrNoUnwind)
		}
		s.calls = append(s.calls, cloning.Copy{Original: original, Instr: in})
	}
	if state, ok := s.call.Bundle("deopt"); ok {
		for _, site := range s.calls {
			prependDeoptState(site.Instr, state.Operands)
		}
	}
}

// weakerTail limits the tail marker of an inner call to that of the outer one: tail promises that
// the callee leaves its caller's stack alone, and that is now the outer caller's.
func weakerTail(inner, outer ir.Flags) ir.Flags {
	switch {
	case outer&ir.MustTail != 0, inner&(ir.Tail|ir.MustTail) == 0:
		return inner
	case outer&ir.Tail != 0:
		return inner&^ir.MustTail | ir.Tail
	}
	return inner &^ (ir.Tail | ir.MustTail)
}

// prependDeoptState puts the caller's frame ahead of the callee's in a deopt bundle.
func prependDeoptState(in *ir.Instr, outer []ir.Value) {
	bundles := slices.Collect(in.Bundles())
	if i := slices.IndexFunc(bundles, func(b ir.Bundle) bool { return b.Tag == "deopt" }); i >= 0 {
		bundles[i].Operands = slices.Concat(outer, bundles[i].Operands)
		in.SetBundles(bundles...)
	}
}

// rebuildCall returns a call or invoke that is like old but for its operands, and in no block.
// last holds what follows the arguments: an invoke's destinations, and the callee.
func rebuildCall(old *ir.Instr, op ir.Opcode, signature *ir.Type, args []ir.Value, last ...ir.Value) *ir.Instr {
	in := old.Func().NewInstr(op, signature.Result(), append(args, last...)...).Named(old.Name())
	in.SetSignature(signature)
	in.SetFlags(old.Flags() & op.AllowedFlags())
	in.SetCallConv(old.CallConv())
	in.SetAttrs(old.Attrs())
	if old.NumBundles() > 0 {
		in.SetBundles(slices.Collect(old.Bundles())...)
	}
	in.CopyMetadata(old)
	return in
}

func (s *splicer) forwardVarArgs(old *ir.Instr) *ir.Instr {
	args, attrs := old.Args(), old.Attrs()
	for i := len(s.callee.Params()); i < s.call.NumArgs(); i++ {
		attrs = attrs.WithParam(s.module.Context(), len(args), s.call.Attrs().Param(i))
		args = append(args, s.call.Operand(i))
	}
	for i := range old.NumSuccs() {
		args = append(args, old.Succ(i))
	}
	in := rebuildCall(old, old.Op(), old.Signature(), args, old.Callee())
	in.SetAttrs(attrs)
	in.MoveAfter(old)
	old.ReplaceWith(in)
	return in
}

// keepFinalReturns takes off the list the returns that leave the caller too: those that follow a
// call that is still musttail, or a deoptimisation.
func (s *splicer) keepFinalReturns() {
	s.returns = slices.DeleteFunc(s.returns, func(ret *ir.Instr) bool { return ret.FinalCall() != nil })
	result := s.caller.Signature().Result()
	for i, site := range s.calls {
		old := site.Instr
		if old.Intrinsic() != ir.IntrinsicDeoptimize || old.Type() == result {
			continue
		}
		callee := s.module.DeclareIntrinsic(ir.IntrinsicDeoptimize, result)
		in := rebuildCall(old, ir.OpCall, callee.Signature(), old.Args(), callee)
		in.SetAttrs(in.Attrs().WithRet(s.module.Context(), nil))
		ret := old.Next()
		in.MoveAfter(old)
		var value ir.Value
		if !result.IsVoid() {
			value = in
		}
		ir.Before(ret).Ret(value).TakeDebugRecords(ret)
		ret.Erase()
		old.Erase()
		s.calls[i].Instr = in
	}
}
