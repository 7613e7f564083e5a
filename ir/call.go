package ir

import (
	"iter"
	"slices"
)

// The methods here apply to call, invoke and callbr, unless they say otherwise.

// Callee returns what is called: a function, inline assembly or any pointer.
func (in *Instr) Callee() Value { return in.Operand(in.NumOperands() - 1) }

// SetCallee changes what is called, but not the signature.
func (in *Instr) SetCallee(v Value) { in.SetOperand(in.NumOperands()-1, v) }

// CalledFunc returns the function that a direct call with a matching signature
// calls, and nil for any other instruction.
func (in *Instr) CalledFunc() *Function {
	if in.op.IsCall() && in.NumOperands() > 0 {
		if f, ok := in.Callee().(*Function); ok && f.valueType == in.elemType {
			return f
		}
	}
	return nil
}

// Intrinsic returns [Function.Intrinsic] of the function called, and "" for any
// other instruction.
func (in *Instr) Intrinsic() string {
	if f := in.CalledFunc(); f != nil {
		return f.intrinsic
	}
	return ""
}

// Signature returns the function type that the call uses.
func (in *Instr) Signature() *Type { return in.elemType }

// SetSignature changes the function type that the call uses.
func (in *Instr) SetSignature(t *Type) { in.elemType = t }

// NumArgs returns the number of arguments. They are the first operands.
func (in *Instr) NumArgs() int {
	n := in.NumOperands() - 1 - in.NumSuccs()
	if in.extra != nil {
		n -= int(in.extra.bundled)
	}
	return n
}

// Args returns a copy of the arguments.
func (in *Instr) Args() []Value { return in.operandValues(0, in.NumArgs()) }

func (in *Instr) operandValues(start, count int) []Value {
	values := make([]Value, count)
	for i := range values {
		values[i] = in.Operand(start + i)
	}
	return values
}

// CallConv returns the calling convention.
func (in *Instr) CallConv() CallConv {
	if in.extra == nil {
		return CallConvC
	}
	return in.extra.callConv
}

// SetCallConv changes the calling convention.
func (in *Instr) SetCallConv(cc CallConv) {
	if cc != in.CallConv() {
		in.ensureExtra().callConv = cc
	}
}

// Attrs returns the attributes written at the call site.
func (in *Instr) Attrs() *AttrList { return in.attrs }

// SetAttrs replaces the attributes of the call site.
func (in *Instr) SetAttrs(attrs *AttrList) { in.attrs = attrs }

func (in *Instr) calleeAttrs() *AttrList {
	if f := in.CalledFunc(); f != nil {
		return f.Attrs
	}
	return nil
}

// HasFnAttr reports whether the call site or the function called has a function
// attribute. It is false for other instructions.
func (in *Instr) HasFnAttr(kind AttrKind) bool {
	return in.attrs.Fn().Has(kind) || in.calleeAttrs().Fn().Has(kind)
}

// RetAttr finds an attribute of the result, at the call site or else on the function called.
func (in *Instr) RetAttr(kind AttrKind) (Attr, bool) {
	if attr, ok := in.attrs.Ret().Get(kind); ok {
		return attr, true
	}
	return in.calleeAttrs().Ret().Get(kind)
}

// ArgAttr finds an attribute of argument i, at the call site or else on the function called.
func (in *Instr) ArgAttr(i int, kind AttrKind) (Attr, bool) {
	if attr, ok := in.attrs.Param(i).Get(kind); ok {
		return attr, true
	}
	return in.calleeAttrs().Param(i).Get(kind)
}

// HasArgAttr reports whether ArgAttr finds the attribute.
func (in *Instr) HasArgAttr(i int, kind AttrKind) bool {
	return in.attrs.Param(i).Has(kind) || in.calleeAttrs().Param(i).Has(kind)
}

// Bundle is an operand bundle.
type Bundle struct {
	Tag      string
	Operands []Value
}

type bundleSpan struct {
	tag   string
	count int
}

func (in *Instr) bundleSpans() []bundleSpan { return in.rare().bundles }

// NumBundles returns the number of operand bundles; 0 for other instructions.
func (in *Instr) NumBundles() int { return len(in.bundleSpans()) }

// Bundles yields copies of the operand bundles.
func (in *Instr) Bundles() iter.Seq[Bundle] {
	return func(yield func(Bundle) bool) {
		start := in.NumArgs()
		for _, span := range in.bundleSpans() {
			if !yield(Bundle{span.tag, in.operandValues(start, span.count)}) {
				return
			}
			start += span.count
		}
	}
}

// Bundle returns a copy of the first operand bundle with a tag.
func (in *Instr) Bundle(tag string) (Bundle, bool) {
	if slices.ContainsFunc(in.bundleSpans(), func(span bundleSpan) bool { return span.tag == tag }) {
		for bundle := range in.Bundles() {
			if bundle.Tag == tag {
				return bundle, true
			}
		}
	}
	return Bundle{}, false
}

// SetBundles replaces the operand bundles. Their operands follow the arguments.
func (in *Instr) SetBundles(bundles ...Bundle) {
	if len(bundles) == 0 && in.NumBundles() == 0 {
		return
	}
	args, tailCount := in.NumArgs(), 1+in.NumSuccs()
	tail := in.operandValues(in.NumOperands()-tailCount, tailCount)
	for in.NumOperands() > args {
		in.RemoveOperand(in.NumOperands() - 1)
	}
	spans := make([]bundleSpan, len(bundles))
	for i, bundle := range bundles {
		spans[i] = bundleSpan{bundle.Tag, len(bundle.Operands)}
		for _, v := range bundle.Operands {
			in.AddOperand(v)
		}
	}
	in.changeRare().bundles = spans
	in.extra.bundled = uint32(in.NumOperands() - args)
	for _, v := range tail {
		in.AddOperand(v)
	}
}

// MakeInvoke turns a call into an invoke with these successors. The call must end its block. Phis are left alone.
func (in *Instr) MakeInvoke(normal, unwind *Block) {
	callee := in.Callee()
	in.op, in.flags = OpInvoke, in.flags&OpInvoke.AllowedFlags()
	in.ReserveOperands(2)
	in.SetCallee(normal)
	in.AddOperand(unwind)
	in.AddOperand(callee)
}

// FinalCall returns, for a ret, the call that nothing may part from it: one that is musttail or deoptimises.
// It returns nil if there is none.
func (in *Instr) FinalCall() *Instr {
	call := in.prev
	if call != nil && call.op == OpBitCast {
		call = call.prev
	}
	if call == nil || !call.Has(MustTail) && call.Intrinsic() != "llvm.experimental.deoptimize" {
		return nil
	}
	return call
}
