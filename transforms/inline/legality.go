package inline

import (
	"errors"

	"github.com/loopopt/loopopt/ir"
)

// The reasons for a refusal, in LLVM's words where it has them.
var (
	errIndirectCall   = errors.New("indirect call")
	errNoDefinition   = errors.New("its definition is unavailable")
	errRecursive      = errors.New("recursive")
	errCallBr         = errors.New("callbr call site")
	errInterposable   = errors.New("interposable")
	errCoroutine      = errors.New("unsplit coroutine call")
	errNaked          = errors.New("naked function")
	errStrictFP       = errors.New("strictfp callee in a caller that is not")
	errGC             = errors.New("incompatible GC")
	errPersonality    = errors.New("incompatible personality")
	errExceptionType  = errors.New("incompatible landing pad types")
	errBundle         = errors.New("unsupported operand bundle")
	errByValSpace     = errors.New("byval arguments without alloca address space")
	errTarget         = errors.New("conflicting target attributes")
	errCatchInCleanup = errors.New("catch in cleanup funclet")
	errSEHInCleanup   = errors.New("SEH in cleanup funclet")
	errConvergence    = errors.New("convergent call needs convergencectrl operand")
	errDeoptimize     = errors.New("deoptimize with a custom calling convention")
	errBlockAddress   = errors.New("blockaddress used")
	errIndirectBranch = errors.New("indirect branch")
	errReturnsTwice   = errors.New("exposes returns twice")
	errVarArgs        = errors.New("varargs")
	errIntrinsic      = errors.New("uninlinable intrinsic")
)

// CanInline returns nil if inlining the call keeps the program valid and its meaning, and else the
// reason why not. It ignores cost, and wishes such as noinline. A body that the linker may replace
// is refused unless the call or the callee is alwaysinline. It cannot see other calls, so a callee
// with a noduplicate call is accepted; [EstimateCost] refuses that but for the last call.
func CanInline(call *ir.Instr) error {
	_, err := checkAll(call, summarize)
	return err
}

func checkAll(call *ir.Instr, summaryOf func(*ir.Function) *summary) (*summary, error) {
	body, err := check(call, summaryOf)
	if err != nil {
		return nil, err
	}
	return body, checkExceptionType(call, body)
}

// check makes the tests that do not search the caller. It asks for the callee's summary only if the
// signatures do not settle the matter.
func check(call *ir.Instr, summaryOf func(*ir.Function) *summary) (*summary, error) {
	if err := checkSite(call); err != nil {
		return nil, err
	}
	body := summaryOf(call.CalledFunc())
	return body, checkBody(call, body)
}

func checkSite(call *ir.Instr) error {
	caller, callee := call.Func(), call.CalledFunc()
	switch {
	case callee == nil:
		return errIndirectCall
	case callee.IsDeclaration():
		return errNoDefinition
	case callee == caller:
		return errRecursive
	case call.Op() == ir.OpCallBr:
		return errCallBr
	case callee.IsInterposable() && !call.HasFnAttr(ir.AttrAlwaysInline):
		return errInterposable
	case callee.HasAttr(ir.AttrPresplitCoroutine):
		return errCoroutine
	case callee.HasAttr(ir.AttrNaked):
		return errNaked
	case callee.HasAttr(ir.AttrStrictFP) && !caller.HasAttr(ir.AttrStrictFP):
		return errStrictFP
	case callee.GC != "" && caller.GC != "" && callee.GC != caller.GC:
		return errGC
	case callee.Personality != nil && caller.Personality != nil && callee.Personality != caller.Personality:
		return errPersonality
	}
	for bundle := range call.Bundles() {
		switch bundle.Tag {
		case "deopt", "funclet", "kcfi", "convergencectrl":
		default:
			return errBundle
		}
	}
	for i, p := range callee.Params() {
		if call.HasArgAttr(i, ir.AttrByVal) && p.Type().AddrSpace() != caller.Module().DataLayout().AllocaAddrSpace() {
			return errByValSpace
		}
	}
	return nil
}

func checkBody(call *ir.Instr, body *summary) error {
	if body.obstacle != nil {
		return body.obstacle
	}
	if !targetAllows(call.Func(), call.CalledFunc(), body) {
		return errTarget
	}
	if body.deoptimizesOddly && call.Type() != call.Func().Signature().Result() {
		return errDeoptimize
	}
	if body.convergenceEntry != nil && bundleOperand(call, "convergencectrl") == nil {
		return errConvergence
	}
	pad, _ := bundleOperand(call, "funclet").(*ir.Instr)
	if personality, ok := call.Func().Personality.(ir.Global); ok && pad != nil {
		switch personality.Name() {
		case "__CxxFrameHandler3":
			if pad.Op() == ir.OpCleanupPad && body.hasCatchSwitch {
				return errCatchInCleanup
			}
		case "_except_handler3", "_except_handler4", "__C_specific_handler":
			if body.hasPads {
				return errSEHInCleanup
			}
		}
	}
	return nil
}

// checkExceptionType holds the rule that all landing pads and resumes of a function have one type.
// It searches outwards from the call, and so soon finds the pads of the last inlining.
func checkExceptionType(call *ir.Instr, body *summary) error {
	if body.exceptionType == nil || call.Func().Personality == nil {
		return nil
	}
	var own *ir.Type
	if call.Op() == ir.OpInvoke {
		own = exceptionTypeIn(call.UnwindDest())
	}
	for up, down := call.Block(), call.Block().Next(); own == nil && (up != nil || down != nil); {
		if up != nil {
			own, up = exceptionTypeIn(up), up.Prev()
		}
		if down != nil && own == nil {
			own, down = exceptionTypeIn(down), down.Next()
		}
	}
	if own != nil && own != body.exceptionType {
		return errExceptionType
	}
	return nil
}

// exceptionTypeIn returns the type of a block's landing pad or resume, or nil.
func exceptionTypeIn(b *ir.Block) *ir.Type {
	if pad := b.FirstNonPhi(); pad.Op() == ir.OpLandingPad {
		return pad.Type()
	}
	if term := b.Last(); term.Op() == ir.OpResume {
		return term.Operand(0).Type()
	}
	return nil
}

// bundleOperand returns the first operand of the call's bundle with a tag, or nil.
func bundleOperand(call *ir.Instr, tag string) ir.Value {
	if bundle, ok := call.Bundle(tag); ok && len(bundle.Operands) > 0 {
		return bundle.Operands[0]
	}
	return nil
}
