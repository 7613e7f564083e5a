package specialize

import (
	"errors"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/transforms/hooks"
	"github.com/loopopt/loopopt/utils/cloning"
)

// The reasons that lie in the function. Each completes "not specialised because".
var (
	errInterposable   = errors.New("the linker may replace it")
	errForSize        = errors.New("it is optimised for size")
	errOptNone        = errors.New("it is optnone")
	errAlwaysInline   = errors.New("it is alwaysinline")
	errNoDuplicate    = errors.New("it is noduplicate")
	errHooks          = errors.New("its entry and exit hooks have not been added yet")
	errLargeAndShared = errors.New("it is large, and other modules may need the original")
	errSignature      = errors.New("it depends on its signature")
)

func canSpecialize(f *ir.Function) error {
	switch {
	case f.IsInterposable():
		return errInterposable
	case f.HasAttr(ir.AttrOptNone):
		return errOptNone
	case f.HasAttr(ir.AttrMinSize), f.HasAttr(ir.AttrOptSize):
		return errForSize
	case f.HasAttr(ir.AttrAlwaysInline):
		return errAlwaysInline
	case f.HasAttr(ir.AttrNoDuplicate):
		return errNoDuplicate
	case hooks.Pending(f):
		return errHooks
	case f.HasAttr(ir.AttrNaked), f.HasAttr(ir.AttrPresplitCoroutine), f.Prologue != nil:
		return errSignature
	}
	for in := range f.Instrs() {
		if in.Has(ir.MustTail) {
			return errSignature
		}
	}
	return cloning.CanCloneFunction(f)
}

// canRedirect reports whether a direct call may go to a function with fewer parameters.
func canRedirect(call *ir.Instr) bool {
	_, preallocated := call.Bundle("preallocated")
	return !call.Has(ir.MustTail) && call.Op() != ir.OpCallBr && !preallocated &&
		call.CallConv() == call.CalledFunc().CallConv && !call.HasFnAttr(ir.AttrBuiltin)
}

// isBoundToABI reports whether passing argument i is more than giving the parameter its value.
func isBoundToABI(call *ir.Instr, i int) bool {
	for _, kind := range [...]ir.AttrKind{
		ir.AttrByVal, ir.AttrInAlloca, ir.AttrPreallocated, ir.AttrSRet, ir.AttrSwiftError, ir.AttrSwiftAsync,
	} {
		if call.HasArgAttr(i, kind) {
			return true
		}
	}
	return false
}
