package inline

import (
	"errors"
	"math"

	"github.com/loopopt/loopopt/ir"
)

// Params tune the cost model. Costs and thresholds are in LLVM's units.
type Params struct {
	Threshold int
	// HintThreshold is the least for an inlinehint callee.
	HintThreshold int
	// HotSiteThreshold is the least for a call that runs many times for each run of its function.
	HotSiteThreshold int
	// These are the most for a cold callee, for a call that rarely runs, and for a caller that is
	// optsize or minsize.
	ColdThreshold, ColdSiteThreshold, OptSizeThreshold, MinSizeThreshold int
	// InstrCost is the cost of an ordinary instruction, and CallPenalty what a call costs on top.
	InstrCost, CallPenalty int
	// MaxStack, unless zero, is the most bytes that a callee may add to the frame of a caller that has no
	// "inline-max-stacksize" attribute.
	MaxStack int
}

// DefaultParams returns the parameters of the inline pass without options.
func DefaultParams() Params {
	return Params{
		Threshold: 225, HintThreshold: 325, ColdThreshold: 45, ColdSiteThreshold: 45, OptSizeThreshold: 50, MinSizeThreshold: 5,
		InstrCost: 5, CallPenalty: 25,
	}
}

// Site is a call, with what the cost model cannot tell from the instruction.
type Site struct {
	Call *ir.Instr
	// Last says that the callee is local and has no other use, so that it will be deleted.
	Last bool
	// Cold and Hot say that the call runs much less, or much more, often than its function.
	Cold, Hot bool
}

// Cost is the verdict of the cost model.
type Cost struct {
	// Value is the growth of the code less the bonuses. It is held against Threshold.
	Value, Threshold int
	// Always is set for an alwaysinline call, and Never is the reason against one at any price.
	Always bool
	Never  error
}

// Pays reports whether the call should be inlined.
func (c Cost) Pays() bool { return c.Never == nil && (c.Always || c.Value < max(1, c.Threshold)) }

// EstimateCost weighs a call. It counts only the part of the callee that can run with the call's
// constant arguments, less what folds away or goes to registers once the callee is inlined.
func EstimateCost(site Site, params Params) Cost {
	w := walker{Params: params, exact: true}
	cost, _ := w.judge(site, summarize)
	return cost
}

// Reasons against inlining that are a matter of policy.
var (
	errNoInlineSite   = errors.New("noinline call site attribute")
	errNoInline       = errors.New("noinline function attribute")
	errOptNone        = errors.New("optnone attribute")
	errAttributes     = errors.New("conflicting attributes")
	errNullPointer    = errors.New("nullptr definitions incompatible")
	errNoDuplicate    = errors.New("noduplicate")
	errDynamicAlloca  = errors.New("dynamic alloca")
	errHooks          = errors.New("its entry and exit hooks have not been added yet")
	errCatchesFaults  = errors.New("the call's handler also catches the callee's faults")
	errStack          = errors.New("stacksize")
	errRecursiveStack = errors.New("recursive and allocates too much stack space")
)

const (
	lastCallBonus      = 15000
	coldCallingPenalty = 2000
	// maxRecursiveStack is the most bytes that inlining may add to each frame of a recursive caller.
	maxRecursiveStack = 1024
)

func isForced(call *ir.Instr) bool {
	return call.HasFnAttr(ir.AttrAlwaysInline) && !call.Attrs().Fn().Has(ir.AttrNoInline)
}

// objection returns the wish of the program's author that speaks against an unforced inlining, if any.
func objection(call *ir.Instr) error {
	caller, callee := call.Func(), call.CalledFunc()
	switch {
	case callee == nil:
		return errIndirectCall
	case caller.HasAttr(ir.AttrOptNone):
		return errOptNone
	case callee.HasAttr(ir.AttrNoInline):
		return errNoInline
	case call.HasFnAttr(ir.AttrNoInline):
		return errNoInlineSite
	case callee.HasAttr(ir.AttrNullPointerIsValid) && !caller.HasAttr(ir.AttrNullPointerIsValid):
		return errNullPointer
	case !attributesAgree(caller.Attrs.Fn(), callee.Attrs.Fn()):
		return errAttributes
	case call.Op() == ir.OpInvoke && caller.CatchesFaults():
		return errCatchesFaults
	}
	return nil
}

// judge returns the verdict on a site, and the callee's summary unless the verdict is never.
func (w *walker) judge(site Site, summaryOf func(*ir.Function) *summary) (Cost, *summary) {
	forced := isForced(site.Call)
	if !forced {
		if err := objection(site.Call); err != nil {
			return Cost{Never: err}, nil
		}
	}
	body, err := check(site.Call, summaryOf)
	switch {
	case err != nil:
		return Cost{Never: err}, nil
	case body.hasNoDuplicate && !site.Last:
		return Cost{Never: errNoDuplicate}, nil
	case !forced && body.awaitsHooks:
		return Cost{Never: errHooks}, nil
	case forced && body.callsItself:
		return Cost{Never: errRecursive}, nil
	}
	cost := Cost{Always: true}
	if !forced {
		cost = w.walk(site.Call, body, w.budgetFor(site))
	}
	if !cost.Pays() {
		return cost, body
	}
	if !forced {
		err = w.checkStack(site.Call.Func(), w.stackBytes+body.byValBytes)
	}
	if err == nil {
		err = checkCaller(site.Call, body)
	}
	if err != nil {
		cost = Cost{Never: err}
	}
	return cost, body
}

// checkStack refuses to add more bytes to a caller's frame than it allows.
func (w *walker) checkStack(caller *ir.Function, bytes uint64) error {
	if bytes == 0 {
		return nil
	}
	limit, isLimited := uint64(w.MaxStack), w.MaxStack > 0
	if text, ok := caller.Attrs.Fn().Lookup("inline-max-stacksize"); ok {
		limit, isLimited = number(text), true
	}
	switch {
	case isLimited && bytes > limit:
		return errStack
	case bytes > maxRecursiveStack && w.isRecursive(caller):
		return errRecursiveStack
	}
	return nil
}

func (w *walker) isRecursive(caller *ir.Function) bool {
	if w.checkedCaller != caller {
		w.checkedCaller, w.callerIsRecursive = caller, false
		for in := range caller.Instrs() {
			w.callerIsRecursive = w.callerIsRecursive || in.CalledFunc() == caller
		}
	}
	return w.callerIsRecursive
}

// budget is where the weighing of a call starts.
type budget struct {
	cost, threshold int
	// The threshold rises by these for a callee without branches, and for one that is mostly vector code.
	straightBonus, vectorBonus int
}

func (p *Params) budgetFor(site Site) budget {
	call := site.Call
	caller, callee := call.Func(), call.CalledFunc()
	b := budget{cost: -p.callCost(call)}
	if callee.CallConv == ir.CallConvCold {
		b.cost += coldCallingPenalty
	}
	next := call.Block()
	if call.Op() == ir.OpInvoke {
		next = call.Succ(0)
	}
	if next.Last().Op() == ir.OpUnreachable { // on the way to an abort, only shrinking pays
		return b
	}

	b.threshold = min(p.Threshold, math.MaxInt32)
	minSize := caller.HasAttr(ir.AttrMinSize)
	if minSize {
		b.threshold = min(b.threshold, p.MinSizeThreshold)
	} else {
		if caller.HasAttr(ir.AttrOptSize) {
			b.threshold = min(b.threshold, p.OptSizeThreshold)
		}
		if callee.HasAttr(ir.AttrInlineHint) {
			b.threshold = max(b.threshold, p.HintThreshold)
		}
		if site.Cold {
			b.threshold = min(b.threshold, p.ColdSiteThreshold)
			return b
		}
		if callee.HasAttr(ir.AttrCold) && p.ColdThreshold < b.threshold {
			b.threshold = p.ColdThreshold
			return b
		}
		b.straightBonus, b.vectorBonus = max(0, b.threshold/2), max(0, b.threshold*3/2)
		if site.Hot && p.HotSiteThreshold > 0 && !caller.HasAttr(ir.AttrOptSize) {
			b.threshold = max(b.threshold, p.HotSiteThreshold)
		}
	}
	if site.Last {
		b.cost -= lastCallBonus
	}
	return b
}

// callCost is what goes away with a call: the instruction, and passing its arguments.
func (p *Params) callCost(call *ir.Instr) int {
	const maxCopiedWords = 8 // beyond that, a byval copy is a call of memcpy
	layout, units := call.Func().Module().DataLayout(), 1
	for i := range call.NumArgs() {
		if !call.HasArgAttr(i, ir.AttrByVal) {
			units++
			continue
		}
		byVal, _ := call.ArgAttr(i, ir.AttrByVal)
		word := uint64(layout.PointerWidth(call.Operand(i).Type().AddrSpace()))
		units += 2 * int(min(maxCopiedWords, (layout.SizeInBits(byVal.Type)+word-1)/word))
	}
	return units*p.InstrCost + p.CallPenalty
}
