// Package tailcall finds the calls that end a function. It marks them tail, so that the code generator can jump, and
// turns those of the function itself into a loop:
//
//	again:                                        again:
//	  %less = add i64 %n, -1                        %less = add i64 %n.tr, -1
//	  %rest = call i64 @factorial(i64 %less)        %0 = mul i64 %accumulator.tr, %n.tr
//	  %product = mul i64 %rest, %n                  br label %tailrecurse
//	  ret i64 %product
package tailcall

import (
	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// Pass is tailcallelim.
var Pass = passmgr.FunctionPass{
	Name: "tailcallelim",
	Doc:  "mark the calls that end a function as tail calls, and turn such recursion into a loop",
	Run:  runPass,
}

// An ending is a call after which the function only computes its result.
type ending struct {
	call *ir.Instr
	// result is what is then returned, or nil in a void function.
	result ir.Value
}

func runPass(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
	var endings []ending
	for b := range f.Blocks() {
		if e, ok := endingOf(b); ok {
			endings = append(endings, e)
		}
	}
	if len(endings) == 0 {
		return passmgr.Unchanged(), nil
	}
	frame, why := inspectFrame(f)
	if why != "" {
		c.Missed(passmgr.At(endings[0].call), "FrameNeeded", "no tail calls, because {Reason}", why)
		return passmgr.Unchanged(), nil
	}
	marked, loop := 0, recursion{fn: f}
	for _, e := range endings {
		switch {
		case frame.mayBeSeenBy(e.call):
		case frame.isReusable && loop.add(e):
			c.Passed(passmgr.At(e.call), "RecursionToLoop", "turned the recursion into a loop")
		case !e.call.Has(ir.Tail):
			e.call.SetFlags(e.call.Flags() | ir.Tail)
			marked++
		}
	}
	c.Count("calls marked tail", marked)
	c.Count("recursive calls turned into loops", len(loop.endings))
	if len(loop.endings) > 0 {
		loop.build()
		return passmgr.Changed(), nil
	}
	return passmgr.ChangedIf(marked > 0, passmgr.CFG), nil
}

// maxEpilogue is how many instructions may follow the call, and how many phis may stand in a shared return block.
const maxEpilogue = 8

// endingOf finds the last call of a block that returns, or that goes to a block that only returns.
func endingOf(b *ir.Block) (e ending, ok bool) {
	ret := b.Terminator()
	if ret.Op() == ir.OpBr {
		exit := ret.Succ(0)
		ret = exit.Terminator()
		if ret.Op() != ir.OpRet || exit.Len() > maxEpilogue {
			return e, false
		}
		for in := exit.FirstNonPhi(); in != ret; in = in.Next() {
			if !in.HasTrait(ir.EndsLifetime) {
				return e, false
			}
		}
	}
	if ret.Op() != ir.OpRet {
		return e, false
	}
	if ret.NumOperands() > 0 {
		e.result = ret.Operand(0)
	}
	if phi := ir.AsInstr(e.result, ir.OpPhi); phi != nil && phi.Block() == ret.Block() && ret.Block() != b {
		e.result = phi.IncomingFor(b)
	}
	e.call = b.Terminator().Prev()
	for n := 0; e.call != nil && n < maxEpilogue && canPrecedeCall(e.call); n++ {
		e.call = e.call.Prev()
	}
	return e, e.call != nil && isPlainCall(e.call)
}

// canPrecedeCall reports whether an instruction behind a call may run ahead of it, whatever the call writes.
func canPrecedeCall(in *ir.Instr) bool {
	return in.CanRunEarly() && !in.MayReadMemory() || in.HasTrait(ir.EndsLifetime)
}

func isPlainCall(in *ir.Instr) bool {
	if in.Op() != ir.OpCall || in.Flags()&(ir.MustTail|ir.NoTail) != 0 || in.NumBundles() > 0 {
		return false
	}
	_, isAsm := in.Callee().(*ir.InlineAsm)
	return !isAsm && (in.Intrinsic() == "" || in.HasTrait(ir.Copies|ir.Fills))
}

// A frame describes the memory that ends with the function, none of whose addresses escape.
type frame struct {
	hasSlots bool
	// isReusable says that a further trip through the function can use the same memory.
	isReusable bool
}

// inspectFrame returns the frame of a function, or why any call may need it.
func inspectFrame(f *ir.Function) (fr frame, obstacle string) {
	disabled, _ := f.Attrs.Fn().Lookup("disable-tail-calls")
	switch {
	case disabled == "true":
		return fr, "they are disabled"
	case f.Signature().IsVariadic() || f.HasAttr(ir.AttrPresplitCoroutine) || f.HasHiddenEntries():
		return fr, "the function is variadic or a coroutine, or may be entered again"
	}
	const escapes = "the address of a local variable escapes"
	fr.isReusable = !f.HasAttr(ir.AttrConvergent)
	for _, param := range f.Params() {
		if isInFrame(param) && alias.Escapes(param) {
			return fr, escapes
		}
		fr.hasSlots = fr.hasSlots || isInFrame(param)
		fr.isReusable = fr.isReusable && !isInFrame(param) && !param.Attrs().Has(ir.AttrSwiftError)
	}
	for in := range f.Instrs() {
		switch {
		case in.HasTrait(ir.FrameBound):
			return fr, "the function looks at its own frame"
		case in.Op() != ir.OpAlloca: // nothing may come between a musttail call and its return
			fr.isReusable = fr.isReusable && !in.Has(ir.MustTail) && in.Intrinsic() != ir.IntrinsicDeoptimize
		case alias.Escapes(in):
			return fr, escapes
		default:
			fr.hasSlots, fr.isReusable = true, fr.isReusable && in.IsStaticAlloca()
		}
	}
	return fr, ""
}

func isInFrame(param *ir.Param) bool {
	attrs := param.Attrs()
	return attrs.Has(ir.AttrByVal) || attrs.Has(ir.AttrInAlloca) || attrs.Has(ir.AttrPreallocated)
}

// mayBeSeenBy reports whether an argument of a call may point into the frame.
func (fr frame) mayBeSeenBy(call *ir.Instr) bool {
	for i := 0; fr.hasSlots && i < call.NumArgs(); i++ {
		if !call.Operand(i).Type().Scalar().IsPointer() {
			continue
		}
		switch object := valuefacts.UnderlyingObject(call.Operand(i)).(type) {
		case *ir.Param:
			if isInFrame(object) {
				return true
			}
		case *ir.Instr:
			if object.Op() != ir.OpLoad && (!object.Op().IsCall() || object.Intrinsic() != "") {
				return true
			}
		}
	}
	return false
}
