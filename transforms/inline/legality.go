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
	errMixedTokens    = errors.New("convergent calls with and without tokens")
	errEnclosed       = errors.New("it mentions a local member of a comdat that the caller is not in")
	errScopes         = errors.New("its SEH scopes would not nest in the caller's")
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
	return body, checkCaller(call, body)
}

// checkCaller makes the tests that search the caller.
func checkCaller(call *ir.Instr, body *summary) error {
	if err := checkExceptionType(call, body); err != nil {
		return err
	}
	return checkConvergence(call, body)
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
	if body.enclosure != nil && body.enclosure != call.Func().Comdat {
		return errEnclosed
	}
	// Only an invoke tells which scope the call is in.
	if body.hasSEHScopes && call.Op() != ir.OpInvoke && call.Func().Personality != nil {
		return errScopes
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

// nearest returns the first answer other than zero that ask gives for a block of the call's function. It searches
// outwards from the call, and so soon finds what the last inlining brought.
func nearest[T comparable](call *ir.Instr, ask func(*ir.Block) T) (found T) {
	var none T
	for up, down := call.Block(), call.Block().Next(); found == none && (up != nil || down != nil); {
		if up != nil {
			found, up = ask(up), up.Prev()
		}
		if down != nil && found == none {
			found, down = ask(down), down.Next()
		}
	}
	return found
}

// checkExceptionType holds the rule that all landing pads and resumes of a function have one type.
func checkExceptionType(call *ir.Instr, body *summary) error {
	if body.exceptionType == nil || call.Func().Personality == nil {
		return nil
	}
	var own *ir.Type
	if call.Op() == ir.OpInvoke {
		own = exceptionTypeIn(call.UnwindDest())
		if own != nil && own.IsToken() { // no phi could merge it with what the callee resumes
			return errExceptionType
		}
	}
	if own == nil {
		own = nearest(call, exceptionTypeIn)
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
