package verify

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// literal returns argument i if it is a number that fits, and else one that no rule allows.
func literal(in *ir.Instr, i int) uint64 {
	if n, ok := ir.IntValue(in.Operand(i)); ok && n.IsUint64() {
		return n.Uint64()
	}
	return math.MaxUint64
}

func metadataArg(in *ir.Instr, i int) *ir.Metadata {
	operand, _ := in.Operand(i).(ir.MetadataOperand)
	return operand.Metadata()
}

// intrinsicOperands checks what the signature of a known intrinsic leaves open.
func (v *verifier) intrinsicOperands(in *ir.Instr, name string) {
	switch first := in.Operand(0); name {
	case "llvm.lifetime.start", "llvm.lifetime.end":
		c, isConst := first.(*ir.Const)
		v.require(ir.AsInstr(first, ir.OpAlloca) != nil || isConst && c.Kind() == ir.ConstPoison,
			"a lifetime marker needs an alloca or poison")
	case "llvm.memcpy", "llvm.memmove", "llvm.memset": // common, and free of rules
	case "llvm.assume":
		v.require(in.NumBundles() == 0 || literal(in, 0) == 1, "llvm.assume with bundles needs the condition true")
	case "llvm.experimental.noalias.scope.decl":
		v.require(len(metadataArg(in, 0).Refs()) == 1, "a scope declaration needs a list of one scope")
		v.aliasScopes(metadataArg(in, 0))
	case "llvm.threadlocal.address":
		g, ok := first.(ir.Global)
		v.require(ok && g.Props().ThreadLocal != ir.TLSNone, "llvm.threadlocal.address needs a thread-local global")
	case "llvm.localescape":
		for _, arg := range in.Args() {
			alloca := ir.AsInstr(arg, ir.OpAlloca)
			v.require(ir.IsConstant(arg) || alloca == nil || alloca.IsStaticAlloca(), "only static allocas can escape")
		}
	case "llvm.localrecover":
		_, ok := first.(*ir.Function)
		v.require(ok, "llvm.localrecover needs a function")
	case "llvm.stackprotector":
		v.require(!ir.IsConstant(in.Operand(1)), "llvm.stackprotector needs an alloca")
	case "llvm.prefetch":
		v.require(literal(in, 1) < 2 && literal(in, 2) < 4 && literal(in, 3) < 2, "an argument of llvm.prefetch is out of range")
	case "llvm.memcpy.element.unordered.atomic", "llvm.memmove.element.unordered.atomic", "llvm.memset.element.unordered.atomic":
		align, _ := in.ArgAttr(0, ir.AttrAlign)
		v.require(bits.OnesCount64(literal(in, 3)) == 1 && align.Int >= literal(in, 3),
			"the size of an atomic element must be a power of two, and at most its alignment")
	case "llvm.call.preallocated.arg", "llvm.call.preallocated.teardown":
		v.require(isCallOf(first, "llvm.call.preallocated.setup"), "this intrinsic needs the token of llvm.call.preallocated.setup")
	case "llvm.experimental.gc.result", "llvm.experimental.gc.relocate":
		v.require(ir.IsConstant(first) || isCallOf(first, "llvm.experimental.gc.statepoint") || ir.AsInstr(first, ir.OpLandingPad) != nil,
			"this intrinsic needs the token of a statepoint")
	case "llvm.experimental.gc.statepoint", "llvm.preserve.array.access.index", "llvm.preserve.struct.access.index":
		v.require(slices.ContainsFunc(in.Attrs().Params(), func(s *ir.AttrSet) bool { return s.Has(ir.AttrElementType) }),
			"this intrinsic needs an elementtype")
	default:
		v.arithmeticIntrinsic(in, name)
	}
}

func (v *verifier) arithmeticIntrinsic(in *ir.Instr, name string) {
	switch t, first := in.Type(), operandType(in, 0); name {
	case "llvm.bswap":
		v.require(t.Scalar().Width()%16 == 0, "llvm.bswap needs an even number of bytes")
	case "llvm.ucmp", "llvm.scmp":
		v.require(t.Scalar().Width() >= 2 && sameShape(t, first), "a three-way comparison gives at least two bits per element")
	case "llvm.lrint", "llvm.llrint", "llvm.lround", "llvm.llround":
		v.require(sameShape(t, first), "the result must have as many elements as the argument")
	case "llvm.smul.fix", "llvm.smul.fix.sat", "llvm.sdiv.fix", "llvm.sdiv.fix.sat":
		v.require(literal(in, 2) < uint64(t.Scalar().Width()), "the scale must be below the width")
	case "llvm.umul.fix", "llvm.umul.fix.sat", "llvm.udiv.fix", "llvm.udiv.fix.sat":
		v.require(literal(in, 2) <= uint64(t.Scalar().Width()), "the scale cannot exceed the width")
	case "llvm.is.fpclass":
		const allClasses = 0x3ff
		v.require(literal(in, 1) <= allClasses, "llvm.is.fpclass tests for an unknown class")
	case "llvm.ptrmask":
		mask := operandType(in, 1)
		v.require(t.Scalar().IsPointer() && sameShape(t, mask) && mask.Scalar().Width() == v.module.DataLayout().IndexWidth(t.AddrSpace()),
			"llvm.ptrmask needs pointers, and masks as wide as their indices")
	case "llvm.vector.extract":
		v.subvector(t, first, literal(in, 1))
	case "llvm.vector.insert":
		v.subvector(operandType(in, 1), first, literal(in, 2))
	case "llvm.get.active.lane.mask":
		v.require(t.IsVector() && t.Elem().IsBool(), "a lane mask must be a vector of i1")
	default:
		if operation, ok := strings.CutPrefix(name, "llvm.vector.reduce."); ok {
			v.require(t.IsFloat() == (operation[0] == 'f'), "this reduction does not work on such elements")
		} else if strings.HasPrefix(name, "llvm.experimental.constrained.") {
			v.constrainedOperands(in)
		}
	}
}

func (v *verifier) subvector(part, whole *ir.Type, index uint64) {
	v.require(part.Elem() == whole.Elem() && index%part.Len() == 0,
		"a subvector needs the elements of its vector, and an index that is a multiple of its length")
	v.require(part.IsScalable() != whole.IsScalable() || index < whole.Len() && index+part.Len() <= whole.Len(),
		"the subvector reaches beyond its vector")
}

var (
	exceptionModes = []string{"fpexcept.ignore", "fpexcept.maytrap", "fpexcept.strict"}
	roundingModes  = []string{"round.dynamic", "round.tonearest", "round.tonearestaway", "round.downward", "round.upward", "round.towardzero"}
)

func (v *verifier) constrainedOperands(in *ir.Instr) {
	last := in.NumArgs() - 1
	v.require(slices.Contains(exceptionModes, metadataArg(in, last).Text()), "the exception behaviour is unknown")
	if mode := metadataArg(in, last-1); mode != nil && !in.Type().Scalar().IsBool() {
		v.require(slices.Contains(roundingModes, mode.Text()), "the rounding mode is unknown")
	}
	v.require(sameShape(in.Type(), operandType(in, 0)), "the result must have as many elements as the argument")
}
