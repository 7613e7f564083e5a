package verify

import (
	"math"
	"math/bits"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

func (v *verifier) attachment(in *ir.Instr, kind string, md *ir.Metadata) {
	v.at.Node = md
	v.require(md.IsNode(), "only a node can be attached")
	switch op, t := in.Op(), in.Type(); kind {
	case "tbaa":
		v.accessTag(in, md)
	case "alias.scope", "noalias":
		v.aliasScopes(md)
	case "prof":
		v.profile(in, md)
	case "llvm.loop":
		v.loopLocations(md)
	case "range":
		v.require(op == ir.OpLoad || op == ir.OpCall || op == ir.OpInvoke, "!range is only for loads, calls and invokes")
		v.ranges(md, t.Scalar())
	case "nonnull":
		v.require(op == ir.OpLoad && t.IsPointer() && len(md.Refs()) == 0, "!nonnull must be empty, and on a load of a pointer")
	case "align":
		align, _ := onlyInt64(md)
		v.require(op == ir.OpLoad && t.IsPointer(), "!align is only for loads of pointers")
		v.require(bits.OnesCount64(align) == 1 && align <= maxAlign, "!align must hold one i64 that is a power of two")
	case "dereferenceable", "dereferenceable_or_null":
		_, ok := onlyInt64(md)
		v.require(ok && t.IsPointer() && (op == ir.OpLoad || op == ir.OpIntToPtr),
			"this attachment must hold one i64, and be on a load or an inttoptr that gives a pointer")
	case "invariant.group":
		v.require(op == ir.OpLoad || op == ir.OpStore, "!invariant.group is only for loads and stores")
	case "fpmath":
		v.require(t.Scalar().IsFloat(), "!fpmath needs a floating-point result")
		v.require(len(md.Refs()) == 1 && isPositiveFloat(md.Ref(0).Value()), "!fpmath must hold one positive float")
	case "noalias.addrspace":
		v.require(in.Address() != nil || op == ir.OpCall, "!noalias.addrspace is only for instructions that access memory")
		v.ranges(md, t.Context().Int(32))
	case "nofree":
		v.require(op == ir.OpIntToPtr && len(md.Refs()) == 0, "!nofree must be empty, and on an inttoptr")
	case "captures":
		v.require(op == ir.OpStore && operandType(in, 0).IsPointer() && len(md.Refs()) > 0, "!captures needs components, and a store of a pointer")
	case "memprof", "callsite", "callee_type", "alloc_token":
		v.require(op.IsCall() && len(md.Refs()) > 0, "this attachment is only for calls, and cannot be empty")
	case "mmra":
		v.require(in.Address() != nil || op == ir.OpFence || op.IsCall(), "!mmra is only for instructions that access memory")
	case "annotation":
		v.require(len(md.Refs()) > 0 && !slices.ContainsFunc(md.Refs(), func(a *ir.Metadata) bool { return !(tuple | 1<<ir.MetadataString).has(a) }),
			"!annotation must list strings, or tuples of them")
	case "llvm.access.group":
		v.require(isAccessGroup(md) || !slices.ContainsFunc(md.Refs(), func(g *ir.Metadata) bool { return !isAccessGroup(g) }),
			"!llvm.access.group needs a distinct empty node, or a list of such")
	case "DIAssignID":
		v.requireDebug(op == ir.OpAlloca || op == ir.OpStore || in.Intrinsic() != "",
			"!DIAssignID is only for allocas, stores and memory intrinsics")
		v.assignID(md)
	}
	v.metadata(md)
	v.at.Node = nil
}

func onlyInt64(md *ir.Metadata) (uint64, bool) {
	if n, ok := ir.IntValue(md.Ref(0).Value()); ok && n.Width() == 64 && len(md.Refs()) == 1 {
		return n.Uint64(), true
	}
	return 0, false
}

func isPositiveFloat(value ir.Constant) bool {
	c, ok := value.(*ir.Const)
	if !ok || c.Type().Kind() != ir.TypeFloat {
		return false
	}
	f, _ := c.Float()
	return f > 0 && !math.IsInf(f, 0)
}

func isAccessGroup(md *ir.Metadata) bool { return md.IsDistinct() && len(md.Refs()) == 0 }

func (v *verifier) ranges(md *ir.Metadata, t *ir.Type) {
	refs := md.Refs()
	v.require(len(refs) > 0 && len(refs)%2 == 0, "!range needs pairs of bounds")
	var lastLow, lastHigh apint.Int
	for i := 0; i < len(refs); i += 2 {
		low, lowOK := ir.IntValue(refs[i].Value())
		high, highOK := ir.IntValue(refs[i+1].Value())
		v.require(lowOK && highOK && t.IsInt() && low.Width() == t.Width() && high.Width() == t.Width(),
			"the bounds of !range must have the type of the result")
		v.require(low != high, "a range cannot be empty or full")
		if i > 0 {
			apart := low.Sub(lastLow).Cmp(lastHigh.Sub(lastLow)) > 0 && lastLow.Sub(low).Cmp(high.Sub(low)) > 0
			v.require(low.SCmp(lastLow) > 0 && apart, "the ranges of !range must ascend and be apart")
		}
		lastLow, lastHigh = low, high
	}
}

func (v *verifier) aliasScopes(list *ir.Metadata) {
	if v.goodLists[list] {
		return
	}
	isNamed := func(md *ir.Metadata) bool { return md.IsNode() && (md.Ref(0) == md || md.Ref(0).Is(ir.MetadataString)) }
	for _, scope := range list.Refs() {
		domain := scope.Ref(1)
		v.require(isNamed(scope) && len(scope.Refs()) <= 3 && isNamed(domain) && len(domain.Refs()) <= 2,
			"an alias scope and its domain must each start with itself or a string")
	}
	remember(&v.goodLists, list, true)
}

func (v *verifier) profile(in *ir.Instr, md *ir.Metadata) {
	v.require(md.Ref(0).Is(ir.MetadataString), "!prof must start with a string")
	if kind := md.Ref(0).Text(); kind != "branch_weights" {
		v.require(kind == "unknown" || kind == "VP" && len(md.Refs())%2 == 1,
			"the !prof of an instruction must be branch weights or a value profile")
		return
	}
	weights := md.Refs()[1:]
	if md.Ref(1).Is(ir.MetadataString) {
		weights = weights[1:]
	}
	want := in.NumSuccs()
	switch in.Op() {
	case ir.OpBr, ir.OpCondBr, ir.OpSwitch, ir.OpIndirectBr, ir.OpCallBr:
	case ir.OpCall:
		want = 1
	case ir.OpSelect:
		want = 2
	case ir.OpInvoke:
		want = max(1, min(2, len(weights)))
	default:
		v.fail("this instruction cannot have branch weights")
	}
	if len(weights) != want {
		v.failf("the instruction needs %d branch weights, but has %d", want, len(weights))
	}
	for _, weight := range weights {
		v.require(isInt(weight), "a branch weight must be an integer")
	}
}

func (v *verifier) globalAttachment(g ir.Global, kind string, md *ir.Metadata) {
	v.at.Node = md
	v.require(md.IsNode(), "only a node can be attached")
	_, isFunction := g.(*ir.Function)
	switch {
	case kind == "dbg" && !isFunction:
		v.requireDebug(md.Is(ir.DIGlobalVariableExpression), "the !dbg of a variable must be a DIGlobalVariableExpression")
	case kind == "associated":
		target := md.Ref(0).Value()
		v.require(len(md.Refs()) == 1 && target != nil && target.Type().IsPointer() && stripCasts(target) != g,
			"!associated must hold one pointer to another global")
	case kind == "absolute_symbol":
		v.require(len(md.Refs()) > 0 && len(md.Refs())%2 == 0, "!absolute_symbol needs pairs of bounds")
	case kind == "kcfi_type" && isFunction:
		v.require(len(md.Refs()) == 1 && isInt32(md.Ref(0).Value()), "!kcfi_type must hold one i32")
	case kind == "prof" && isFunction:
		v.require(!g.IsDeclaration(), "a declaration cannot have !prof")
		v.require(g.Metadata("prof") == md, "a function can have only one !prof")
		name := md.Ref(0).Text()
		v.require(name == "unknown" || isInt(md.Ref(1)) && (name == "function_entry_count" || name == "synthetic_function_entry_count"),
			"the !prof of a function must be an entry count")
	}
	v.metadata(md)
}
