package interp

import (
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// builtin executes an intrinsic or a function of the C library, if it is one that is built in.
func (m *machine) builtin(f *frame, r *request) (value, bool) {
	name, isIntrinsic := strings.CutPrefix(r.callee.Intrinsic(), "llvm.")
	if !isIntrinsic {
		return m.library(r)
	}
	if result, ok := m.effectIntrinsic(f, name, r); ok {
		return result, true
	}
	if result, ok := m.vectorIntrinsic(name, r); ok {
		return result, true
	}
	if result, ok := m.maskedIntrinsic(name, r); ok {
		return result, true
	}
	if result, ok := m.laneIntrinsic(name, r); ok {
		return result, true
	}
	// A pass may know what a pure intrinsic computes, so it cannot count as any external function.
	if m.trial != nil && !r.site.MayWriteMemory() && !r.site.IsConvergent() {
		m.fail(Unsupported, "the intrinsic @llvm.%s", name)
	}
	return value{}, false
}

func (m *machine) effectIntrinsic(f *frame, name string, r *request) (result value, ok bool) {
	x := r.args
	switch name {
	case "lifetime.start", "lifetime.end":
		if o := m.objectAt(x[len(x)-1].bits); o != nil && o.kind == onStack {
			m.memory -= uint64(len(o.cells))
			o.cells, o.accesses, o.dormant = o.cells[:0], nil, name == "lifetime.end"
		}
	case "memcpy", "memcpy.inline", "memcpy.element.unordered.atomic":
		m.copyMemory(x[0], x[1], m.known(x[2], "the length"), false)
	case "memmove", "memmove.element.unordered.atomic":
		m.copyMemory(x[0], x[1], m.known(x[2], "the length"), true)
	case "memset", "memset.inline", "memset.element.unordered.atomic":
		m.setMemory(x[0], x[1], m.known(x[2], "the length"))
	case "ptrmask":
		index := r.argType(1)
		return m.lanes(index, x, func(x []value) value { return m.binary(ir.OpAnd, 0, index.Scalar(), x[0], x[1]) }), true
	case "assume":
		if m.known(x[0], "an assumption") == 0 {
			m.fail(Undefined, "an assumption is false")
		}
		if r.site.NumBundles() > 0 && m.isReference {
			m.fail(Unsupported, "assumptions in operand bundles")
		}
	case "expect", "expect.with.probability", "threadlocal.address", "launder.invariant.group", "strip.invariant.group",
		"annotation", "ptr.annotation", "ssa.copy", "arithmetic.fence":
		return x[0], true
	case "experimental.noalias.scope.decl", "donothing", "sideeffect", "prefetch", "var.annotation", "va_end",
		"fake.use", "pseudoprobe", "invariant.end":
	case "invariant.start":
		if m.isReference {
			m.fail(Unsupported, "the intrinsic @llvm.%s", name)
		}
	case "is.constant":
		return m.open(r.site.Type(), value{}), true
	case "objectsize":
		return m.open(r.site.Type(), m.evaluate(ir.NewInt(r.site.Type(), int64(x[1].bits)-1))), true
	case "experimental.widenable.condition", "allow.runtime.check", "allow.ubsan.check":
		return m.open(r.site.Type(), ofBool(true)), true
	case "stacksave":
		return value{bits: m.newLocal(onStack, 0, 1, nil).base}, true
	case "stackrestore":
		m.restoreStack(m.objectAt(m.known(x[0], "the saved stack")))
	case "va_start":
		m.startVarargs(f, x[0])
	case "va_copy":
		m.copyMemory(x[0], x[1], m.vaList().size, true)
	case "eh.typeid.for":
		return m.typeID(x[0].bits), true
	case "load.relative", "experimental.guard", "experimental.deoptimize", "localescape", "returnaddress", "frameaddress":
		m.fail(Unsupported, "the intrinsic @llvm.%s", name)
	case "trap", "ubsantrap", "debugtrap":
		if m.trial != nil {
			return value{}, false
		}
		m.exit(statusTrap)
	default:
		return value{}, false
	}
	return value{}, true
}

func (m *machine) restoreStack(mark *object) {
	for height := len(m.stack); height > 0; height-- {
		if m.stack[height-1] == mark {
			m.popStack(height)
			return
		}
	}
	m.fail(Undefined, "stackrestore without its stacksave")
}

var extremes = map[string]ir.Predicate{"smax": ir.SGT, "smin": ir.SLT, "umax": ir.UGT, "umin": ir.ULT}

// laneIntrinsic executes the intrinsics that compute on numbers, lane by lane.
func (m *machine) laneIntrinsic(name string, r *request) (result value, ok bool) {
	if len(r.args) == 0 {
		return value{}, false
	}
	t, to := r.argType(0), r.site.Type()
	if operation, isChecked := strings.CutSuffix(name, ".with.overflow"); isChecked {
		part := func(to *ir.Type, name string) value {
			return m.lanes(t, r.args, func(x []value) value {
				v, _ := m.intIntrinsic(name, t.Scalar(), to.Scalar(), x)
				return v
			})
		}
		return ofElems(part(t, operation+".wrapped"), part(to.At(1), operation+".overflows")), true
	}
	if to.IsAggregate() || to.IsVoid() || t.Len() != to.Len() || !t.Scalar().IsInt() && !t.Scalar().IsFloat() {
		return value{}, false
	}
	result = m.lanes(to, r.args, func(x []value) (lane value) {
		if t.Scalar().IsInt() {
			lane, ok = m.intIntrinsic(name, t.Scalar(), to.Scalar(), x)
		} else {
			lane, ok = m.floatIntrinsic(name, r.site.Flags()&ir.FastMath, t.Scalar(), to.Scalar(), x)
		}
		return lane
	})
	return result, ok
}

var checkedOps = map[string]func(a, b apint.Int) (apint.Int, bool){
	"sadd": apint.Int.SAddOverflow, "uadd": apint.Int.UAddOverflow, "ssub": apint.Int.SSubOverflow,
	"usub": apint.Int.USubOverflow, "smul": apint.Int.SMulOverflow, "umul": apint.Int.UMulOverflow,
}

var saturatingOps = map[string]func(a, b apint.Int) apint.Int{
	"sadd.sat": apint.Int.SAddSat, "uadd.sat": apint.Int.UAddSat, "ssub.sat": apint.Int.SSubSat, "usub.sat": apint.Int.USubSat,
}

func (m *machine) intIntrinsic(name string, t, to *ir.Type, x []value) (value, bool) {
	width := t.Width()
	var operands [3]apint.Int
	for i := range min(len(x), len(operands)) {
		if operands[i] = apint.Zero(width); x[i].more == nil || x[i].more.bits.Width() == width {
			operands[i] = x[i].int(width)
		}
	}
	result, known, defined := computeIntrinsic(name, to.Width(), operands[0], operands[1], operands[2])
	if !known {
		return value{}, false
	}
	if v, ok := tainted(to.Width(), x...); ok {
		return m.mayBePoison(v, true), true
	}
	if !defined {
		return poison, true
	}
	return ofInt(result), true
}

// computeIntrinsic evaluates an integer intrinsic. defined is false if the result is poison.
func computeIntrinsic(name string, width int, a, b, c apint.Int) (result apint.Int, known, defined bool) {
	count := func(n int) apint.Int { return apint.New(width, uint64(n)) }
	switch name {
	case "smax", "smin", "umax", "umin":
		if extremes[name].Holds(a, b) {
			return a, true, true
		}
		return b, true, true
	case "abs":
		return a.Abs(), true, b.IsZero() || !a.IsMinSigned()
	case "ctpop":
		return count(a.OnesCount()), true, true
	case "ctlz":
		return count(a.LeadingZeros()), true, b.IsZero() || !a.IsZero()
	case "cttz":
		return count(a.TrailingZeros()), true, b.IsZero() || !a.IsZero()
	case "bswap":
		return a.ReverseBytes(), true, true
	case "bitreverse":
		return a.ReverseBits(), true, true
	case "scmp":
		return apint.NewSigned(width, int64(a.SCmp(b))), true, true
	case "ucmp":
		return apint.NewSigned(width, int64(a.Cmp(b))), true, true
	case "sshl.sat", "ushl.sat":
		result, defined = shiftSaturating(name == "sshl.sat", a, b)
		return result, true, defined
	case "fshl", "fshr":
		by := int(c.ZExt(width + 32).URem(apint.New(width+32, uint64(width))).Uint64())
		if name == "fshl" {
			by = width - by
		}
		return a.ZExt(2 * width).Shl(width).Or(b.ZExt(2 * width)).LShr(by).Trunc(width), true, true
	}
	if saturating, ok := saturatingOps[name]; ok {
		return saturating(a, b), true, true
	}
	operation, part, _ := strings.Cut(name, ".")
	if checked, ok := checkedOps[operation]; ok && (part == "wrapped" || part == "overflows") {
		wrapped, overflows := checked(a, b)
		if part == "overflows" {
			return apint.FromBool(overflows), true, true
		}
		return wrapped, true, true
	}
	return result, false, false
}

// shiftSaturating shifts left. ok is false if the distance is too large.
func shiftSaturating(signed bool, a, by apint.Int) (result apint.Int, ok bool) {
	keep, limit := ir.NUW, apint.AllOnes(a.Width())
	if signed && a.IsNegative() {
		keep, limit = ir.NSW, apint.MinSigned(a.Width())
	} else if signed {
		keep, limit = ir.NSW, apint.MaxSigned(a.Width())
	}
	if exact, fits := shift(ir.OpShl, keep, a, by); fits {
		return exact, true
	}
	_, ok = shift(ir.OpShl, 0, a, by)
	return limit, ok
}
