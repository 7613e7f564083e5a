package verify

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/internal/grow"
	"github.com/loopopt/loopopt/ir"
)

// entryPointConvs are the calling conventions of what only a GPU's driver starts.
var entryPointConvs = strings.Fields(`amdgpu_kernel spir_kernel amdgpu_cs_chain amdgpu_cs_chain_preserve
	amdgpu_cs amdgpu_es amdgpu_gs amdgpu_hs amdgpu_ls amdgpu_ps amdgpu_vs`)

func (v *verifier) call(in *ir.Instr) {
	signature := in.Signature()
	v.require(signature != nil && signature.Kind() == ir.TypeFunc, "a call needs a function type")
	v.require(in.Callee().Type().IsPointer(), "the callee must be a pointer")
	v.requireType(in.Type(), signature.Result(), "the result")
	callee, _ := in.Callee().(*ir.Function)
	isIntrinsic := callee != nil && callee.Intrinsic() != ""
	v.require(isIntrinsic || in.Type().IsVoid() || isData(in.Type()), "only an intrinsic can return this type")
	v.arguments(in, isIntrinsic)
	v.callAttrs(in, callee, isIntrinsic)
	if in.NumBundles() > 0 {
		v.bundles(in)
	}
	if in.HasFnAttr(ir.AttrConvergent) {
		v.convergentCall(in)
	}
	if cc := in.CallConv(); cc != ir.CallConvC && slices.Contains(entryPointConvs, cc.String()) {
		v.failf("a function with the convention %s cannot be called", cc)
	}
	if isIntrinsic {
		v.intrinsicCall(in, callee)
	}
	if asm, ok := in.Callee().(*ir.InlineAsm); ok {
		v.inlineAsm(in, asm.Asm())
	} else {
		v.require(in.Op() != ir.OpCallBr || isIntrinsic, "callbr can only call inline assembly")
	}
	if in.Has(ir.MustTail) {
		v.mustTail(in, isIntrinsic)
	}
	if in.Op() == ir.OpInvoke {
		v.unwinding = grow.Append(v.unwinding, in)
	}
	// A distinct subprogram marks a definition, and spares a look at the callee's body.
	if in.Loc() == nil && v.debug.subprogram != nil && in.CalledFunc() != nil {
		v.requireDebug(!callee.Subprogram().IsDistinct() || callee.IsInterposable(),
			"a call that could be inlined needs a !dbg location, as both functions have debug info")
	}
}

func (v *verifier) arguments(in *ir.Instr, isIntrinsic bool) {
	params, count := in.Signature().Params(), in.NumArgs()
	if count < len(params) || count > len(params) && !in.Signature().IsVariadic() {
		v.failf("the call has %d arguments for %d parameters", count, len(params))
	}
	for i, t := range params {
		if !isData(t) && !isIntrinsic {
			v.failf("only an intrinsic can take a value of type %s", t)
		}
		if _, isLocal := in.Operand(i).(ir.Local); t.Kind() == ir.TypeMetadata && (isLocal || ir.IsConstant(in.Operand(i))) {
			continue // a value passed as metadata
		}
		v.requireType(operandType(in, i), t, "an argument")
	}
}

func (v *verifier) callAttrs(in *ir.Instr, callee *ir.Function, isIntrinsic bool) {
	attrs, signature := in.Attrs(), in.Signature()
	if attrs == nil {
		return
	}
	v.require(len(attrs.Params()) <= in.NumArgs(), "there are attributes beyond the last argument")
	v.require(!attrs.Fn().Has(ir.AttrPreallocated) || in.Intrinsic() == "llvm.call.preallocated.arg",
		"only a call of llvm.call.preallocated.arg can be preallocated")
	v.attrList(attrs, signature)
	v.require(!attrs.Fn().Has(ir.AttrSpeculatable) || callee != nil && callee.HasAttr(ir.AttrSpeculatable),
		"a call can only be speculatable if its callee is")
	_, isAsm := in.Callee().(*ir.InlineAsm)
	for i, set := range attrs.Params() {
		v.require(!set.Has(ir.AttrImmArg) || isIntrinsic && callee.Attrs.Param(i).Has(ir.AttrImmArg),
			"an argument can only be immarg if the intrinsic's parameter is")
		v.require(!set.Has(ir.AttrElementType) || isIntrinsic || isAsm, "elementtype is only for intrinsics and inline assembly")
		if set.Has(ir.AttrPreallocated) {
			_, hasBundle := in.Bundle("preallocated")
			v.require(hasBundle != in.Has(ir.MustTail), "a preallocated argument needs either a preallocated bundle or musttail")
		}
		if set.Has(ir.AttrSwiftError) {
			param, isParam := in.Operand(i).(*ir.Param)
			v.require(isParam && param.Attrs().Has(ir.AttrSwiftError) || !isParam && !ir.IsConstant(in.Operand(i)),
				"a swifterror argument needs a swifterror alloca or parameter")
		}
		if alloca := ir.AsInstr(in.Operand(i), ir.OpAlloca); alloca != nil {
			v.require(!set.Has(ir.AttrInAlloca) || alloca.Has(ir.InAlloca), "an inalloca argument needs an inalloca alloca")
			v.require(!set.Has(ir.AttrSwiftError) || alloca.Has(ir.SwiftError), "a swifterror argument needs a swifterror alloca")
		}
		if i >= len(signature.Params()) {
			v.valueAttrs(set, operandType(in, i), ir.OnParam)
			v.require(!set.Has(ir.AttrSRet) || isIntrinsic, "a variadic argument cannot be sret")
		}
	}
}

func (v *verifier) inlineAsm(in *ir.Instr, asm ir.Asm) {
	v.requireType(asm.Signature, in.Signature(), "the inline assembly")
	var args, inputs, results, labels, clobbers int
	for constraint := range strings.SplitSeq(asm.Constraints, ",") {
		output := strings.HasPrefix(constraint, "=")
		indirect := strings.HasPrefix(strings.TrimPrefix(constraint, "="), "*")
		switch {
		case asm.Constraints == "":
		case strings.TrimLeft(constraint, "=*&%~!") == "" || strings.Count(constraint, "{") > strings.Count(constraint, "}"):
			v.fail("a constraint of the inline assembly is malformed")
		case constraint[0] == '~':
			clobbers++
		case clobbers > 0 || output && inputs+labels > 0:
			v.fail("the constraints of inline assembly must be outputs, then inputs, then clobbers")
		case constraint[0] == '!':
			labels++
		case output && !indirect:
			results++
		default:
			if !output {
				inputs++
			}
			v.require(indirect == in.Attrs().Param(args).Has(ir.AttrElementType) || args >= in.NumArgs(),
				"the operands of inline assembly that need elementtype are the indirect ones")
			args++
		}
	}
	t := in.Type()
	v.require(args == in.NumArgs(), "the constraints of the inline assembly do not match its arguments")
	v.require(results == 0 && t.IsVoid() || results == 1 && !t.IsVoid() && t.Kind() != ir.TypeStruct ||
		results > 1 && t.Kind() == ir.TypeStruct && t.Len() == uint64(results),
		"the constraints of the inline assembly do not match its result")
	if in.Op() == ir.OpCallBr {
		v.require(!asm.Unwind, "callbr cannot unwind")
		v.require(labels == in.NumSuccs()-1, "callbr needs one label constraint per indirect destination")
	} else {
		v.require(labels == 0, "only callbr can have label constraints")
	}
}

// abiAttrs decide how an argument is passed.
var abiAttrs = [...]ir.AttrKind{
	ir.AttrSRet, ir.AttrByVal, ir.AttrInAlloca, ir.AttrInReg, ir.AttrAlignStack, ir.AttrSwiftSelf, ir.AttrSwiftAsync,
	ir.AttrSwiftError, ir.AttrPreallocated, ir.AttrByRef,
}

func (v *verifier) mustTail(in *ir.Instr, isIntrinsic bool) {
	own, called := v.fn.Signature(), in.Signature()
	v.require(own.IsVariadic() == called.IsVariadic() && own.Result() == called.Result(),
		"a musttail call must have the result type of its caller, and be variadic if that is")
	v.require(in.CallConv() == v.fn.CallConv, "a musttail call must have the calling convention of its caller")
	result, next := in, in.Next()
	if next.Op() == ir.OpBitCast && next.NumOperands() == 1 && next.Operand(0) == in {
		result, next = next, next.Next()
	}
	v.require(next.Op() == ir.OpRet, "a musttail call must be followed by a ret")
	if next.NumOperands() > 0 {
		c, isConst := next.Operand(0).(*ir.Const)
		v.require(next.Operand(0) == result || isConst && c.IsUndefined(), "the result of a musttail call must be returned")
	}
	if name := in.CallConv().String(); name == "tailcc" || name == "swifttailcc" {
		v.require(!own.IsVariadic(), "a guaranteed tail call cannot be variadic")
		return
	}
	v.require(own == called || isIntrinsic, "a musttail call must have the parameter types of its caller")
	for i := range own.Params() {
		for _, kind := range abiAttrs {
			a, inCaller := v.fn.Attrs.Param(i).Get(kind)
			b, inCall := in.Attrs().Param(i).Get(kind)
			if inCaller != inCall || a.Type != b.Type || a.Int != b.Int {
				v.failf("a musttail call must agree with its caller on %s for parameter %d", kind, i)
			}
		}
	}
}
