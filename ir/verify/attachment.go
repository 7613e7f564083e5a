package verify

import (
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

func (v *verifier) accessTag(in *ir.Instr, tag *ir.Metadata) {
	switch in.Op() {
	case ir.OpLoad, ir.OpStore, ir.OpCall, ir.OpVAArg, ir.OpAtomicRMW, ir.OpCmpXchg:
	default:
		v.fail("!tbaa is only for instructions that access memory")
	}
	v.require(tag.Ref(0).IsNode() && tag.Ref(1).IsNode() && isInt(tag.Ref(2)) && len(tag.Refs()) <= 5,
		"!tbaa needs a base type, an access type and an offset")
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
	if md.Ref(0).Text() != "branch_weights" {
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
	case kind == "prof" && isFunction:
		v.require(!g.IsDeclaration(), "a declaration cannot have !prof")
		v.require(g.Metadata("prof") == md, "a function can have only one !prof")
		name := md.Ref(0).Text()
		v.require(name == "unknown" || isInt(md.Ref(1)) && (name == "function_entry_count" || name == "synthetic_function_entry_count"),
			"the !prof of a function must be an entry count")
	}
	v.metadata(md)
}
