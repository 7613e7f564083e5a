package upgrade

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// A callRule declares what replaces an intrinsic whose signature has changed, and returns how to
// rewrite its calls; nil if the old signature is not the expected one after all.
type callRule func(u *intrinsicUpgrade, old *ir.Function) callRewrite

// callRuleFor returns nil for an intrinsic whose calls can stay as they are.
func callRuleFor(f *ir.Function) callRule {
	ctx, signature, name := f.Context(), f.Signature(), currentName(f.Name())
	no := ctx.Bool(false)
	switch base, n := f.Intrinsic(), len(signature.Params()); {
	case signature.IsVariadic():
	case IsDebugIntrinsic(name):
		return func(*intrinsicUpgrade, *ir.Function) callRewrite { return debugCallToRecord }
	case name == "llvm.stackprotectorcheck":
		return func(*intrinsicUpgrade, *ir.Function) callRewrite { return func(*ir.Instr) *ir.Instr { return nil } }
	case n == 1 && (base == "llvm.ctlz" || base == "llvm.cttz"), n == 3 && base == "llvm.objectsize":
		return appendArgs(no)
	case n == 2 && base == "llvm.objectsize":
		return appendArgs(no, no)
	case n == 4 && (base == "llvm.var.annotation" || base == "llvm.ptr.annotation"):
		return appendArgs(ir.Zero(ctx.Ptr()))
	case base == "llvm.coro.end" && (n == 2 || n == 3 && signature.Result().IsBool()):
		return splitCoroEnd
	case n == 2 && (base == "llvm.lifetime.start" || base == "llvm.lifetime.end"):
		return dropLifetimeSize
	case n == 5 && (base == "llvm.memcpy" || base == "llvm.memmove"):
		return alignmentToAttrs(3, 0, 1)
	case n == 5 && base == "llvm.memset":
		return alignmentToAttrs(3, 0)
	case n == 4 && (base == "llvm.masked.load" || base == "llvm.masked.gather"):
		return alignmentToAttrs(1, 0)
	case n == 4 && (base == "llvm.masked.store" || base == "llvm.masked.scatter"):
		return alignmentToAttrs(2, 1)
	case n == 3 && isOldSplice(name):
		return splitSplice
	}
	return nil
}

// appendArgs is the rule for an intrinsic that has gained parameters.
func appendArgs(extra ...ir.Value) callRule {
	return func(u *intrinsicUpgrade, old *ir.Function) callRewrite {
		params := slices.Clone(old.Signature().Params())
		for _, arg := range extra {
			params = append(params, arg.Type())
		}
		current := u.declare(old, old.Intrinsic(), old.Context().Func(old.Signature().Result(), params...))
		if current == nil {
			return nil
		}
		return func(call *ir.Instr) *ir.Instr { return ir.Before(call).Call(current, append(call.Args(), extra...)...) }
	}
}

// splitCoroEnd is the rule for llvm.coro.end, which used to lack its token, and to tell whether it runs
// outside the coroutine's ramp.
func splitCoroEnd(u *intrinsicUpgrade, old *ir.Function) callRewrite {
	ctx, params := old.Context(), old.Signature().Params()
	none := ir.Zero(ctx.Simple(ir.TypeToken))
	current := u.declare(old, old.Intrinsic(), ctx.Func(ctx.Void(), append(params[:2:2], none.Type())...))
	if current == nil {
		return nil
	}
	var inRamp *ir.Function
	if slices.ContainsFunc(u.callsOf(old), (*ir.Instr).HasUses) {
		inRamp = u.declare(old, "llvm.coro.is_in_ramp", ctx.Func(ctx.Int(1)))
	}
	return func(call *ir.Instr) *ir.Instr {
		b := ir.Before(call)
		end := b.Call(current, append(call.Args(), none)[:3]...)
		end.SetBundles(slices.Collect(call.Bundles())...)
		if !call.HasUses() || inRamp == nil {
			return end
		}
		return b.Not(b.Call(inRamp))
	}
}

// alignmentToAttrs is the rule for an intrinsic whose alignment argument has become an attribute of its pointers.
func alignmentToAttrs(alignment int, pointers ...int) callRule {
	return func(u *intrinsicUpgrade, old *ir.Function) callRewrite {
		ctx, name := old.Context(), old.Intrinsic()
		params := slices.Delete(slices.Clone(old.Signature().Params()), alignment, alignment+1)
		current := u.declare(old, name, ctx.Func(old.Signature().Result(), params...))
		if current == nil {
			return nil
		}
		masked := strings.HasPrefix(name, "llvm.masked.")
		return func(call *ir.Instr) *ir.Instr {
			args := call.Args()
			value, _ := ir.IntValue(args[alignment])
			align := value.Uint64()
			in := ir.Before(call).Call(current, slices.Delete(args, alignment, alignment+1)...)
			var attrs *ir.AttrList
			if masked {
				in.CopyMetadata(call)
				in.SetFlags(call.Flags() &^ ir.FastMath)
				if data := params[len(params)-1]; align == 0 && params[pointers[0]].IsVector() {
					if name == "llvm.masked.scatter" {
						data = params[0]
					}
					align = u.module.DataLayout().ABIAlign(data.Scalar())
				}
			} else {
				written := call.Attrs()
				attrs = ctx.AttrList(written.Fn(), written.Ret(), written.Param(0), written.Param(1), written.Param(2), written.Param(4))
			}
			for _, i := range pointers {
				set := attrs.Param(i).Without(ir.AttrAlign)
				if align != 0 && align&(align-1) == 0 && align <= 1<<32 {
					set = set.With(ctx, ir.Attr{Kind: ir.AttrAlign, Int: align})
				}
				attrs = attrs.WithParam(ctx, i, set)
			}
			in.SetAttrs(attrs)
			return in
		}
	}
}

// dropLifetimeSize is the rule for lifetime markers, which now apply to a whole alloca. Others are dropped.
func dropLifetimeSize(u *intrinsicUpgrade, old *ir.Function) callRewrite {
	ctx, name, params := old.Context(), old.Intrinsic(), old.Signature().Params()
	if !params[0].IsInt() || !params[1].IsPointer() {
		return nil
	}
	// LLVM 22 leaves this unused declaration behind, and the same input should give the same module.
	if stray := name + "." + params[0].String(); u.module.Lookup(stray) == nil {
		u.module.AddFunction(stray, ctx.Func(ctx.Void(), params[0]))
	}
	// Only the markers that remain get a declaration, so it is made where the first of them is found.
	current := map[*ir.Type]*ir.Function{}
	for _, call := range u.callsOf(old) {
		if alloca := allocaBehind(call.Operand(1)); alloca != nil && current[alloca.Type()] == nil {
			current[alloca.Type()] = u.declare(old, name, ctx.Func(ctx.Void(), alloca.Type()))
		}
	}
	return func(call *ir.Instr) *ir.Instr {
		if alloca := allocaBehind(call.Operand(1)); alloca != nil {
			return ir.Before(call).Call(current[alloca.Type()], alloca)
		}
		return nil
	}
}

// callsOf returns the calls of an intrinsic, in module order.
func (u *intrinsicUpgrade) callsOf(intrinsic *ir.Function) []*ir.Instr {
	if u.calls == nil {
		u.calls = map[*ir.Function][]*ir.Instr{}
		for f := range u.module.Functions() {
			for in := range f.Instrs() {
				if in.Op() == ir.OpCall && in.Intrinsic() != "" {
					u.calls[in.CalledFunc()] = append(u.calls[in.CalledFunc()], in)
				}
			}
		}
	}
	return u.calls[intrinsic]
}

// allocaBehind returns the alloca whose start a pointer is a cast of, or nil.
func allocaBehind(pointer ir.Value) *ir.Instr {
	for range 256 { // unreachable code may hold a cycle
		in, ok := pointer.(*ir.Instr)
		if !ok {
			break
		}
		switch in.Op() {
		case ir.OpAlloca:
			return in
		case ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpGEP:
			for i := 1; i < in.NumOperands(); i++ {
				if index, ok := ir.IntValue(in.Operand(i)); !ok || !index.IsZero() {
					return nil
				}
			}
			pointer = in.Operand(0)
		default:
			return nil
		}
	}
	return nil
}

// splitSplice is the rule for llvm.vector.splice, whose direction was the sign of its offset.
func splitSplice(u *intrinsicUpgrade, old *ir.Function) callRewrite {
	current := map[bool]*ir.Function{}
	for _, call := range u.callsOf(old) {
		offset, ok := ir.IntValue(call.Operand(2))
		if !ok {
			return nil
		}
		right := offset.IsNegative()
		name := "llvm.vector.splice.left"
		if right {
			name = "llvm.vector.splice.right"
		}
		current[right] = u.declare(old, name, old.Signature())
		if current[right] == nil {
			return nil
		}
	}
	return func(call *ir.Instr) *ir.Instr {
		args := call.Args()
		offset, _ := ir.IntValue(args[2])
		return ir.Before(call).Call(current[offset.IsNegative()], args[0], args[1], ir.NewBits(args[2].Type(), offset.Abs()))
	}
}

func isOldSplice(name string) bool {
	rest, isSplice := strings.CutPrefix(name, "llvm.vector.splice")
	return isSplice && !strings.HasPrefix(rest, ".left") && !strings.HasPrefix(rest, ".right")
}

// debugCallToRecord hangs a record on the call, from where it passes to the next instruction.
func debugCallToRecord(call *ir.Instr) *ir.Instr {
	args := call.Args()
	for i, arg := range args {
		if operand, ok := arg.(ir.MetadataOperand); ok && operand.Metadata().Value() != nil {
			args[i] = operand.Metadata().Value()
		}
	}
	if len(args) > 0 {
		debug := DebugCall{Callee: call.CalledFunc().Name(), Location: args[:1], Args: args[1:], Loc: call.Loc()}
		if record := debug.Record(call.Func()); record != nil {
			call.AddDebugRecord(record)
		}
	}
	return nil
}
