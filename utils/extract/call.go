package extract

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/blockfreq"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

// call fills the replacement block: the call, the reloads of its outputs, and the branch to the exits.
func (x *extraction) call() {
	x.replacement.Last().Erase()
	build := ir.AtEnd(x.replacement)
	build.Loc = x.callLocation()

	args := make([]ir.Value, 0, len(x.callee.Params()))
	for _, v := range x.inputs {
		args = append(args, v)
	}
	for _, output := range x.stored() {
		slot := ir.AtEnd(x.replacement).Alloca(output.Type(), nil).Named(cfgedit.Suffixed(output, ".loc"))
		if top := x.fn.Entry().First(); top != slot {
			slot.MoveBefore(top)
		}
		x.markLifetime(build, ir.IntrinsicLifetimeStart, slot)
		args = append(args, slot)
	}
	x.redeclareScopes(build)
	x.site = x.addCall(build, x.callee, args...)
	if output := x.returned(); output != nil {
		x.replaceOutside(output, x.site.Named(output.Name()))
	}
	for i, output := range x.stored() {
		slot := args[len(x.inputs)+i]
		x.replaceOutside(output, build.Load(output.Type(), slot).Named(cfgedit.Suffixed(output, ".reload")))
		x.markLifetime(build, ir.IntrinsicLifetimeEnd, slot)
	}
	x.branchToExits(build)
}

// replaceOutside gives the users of an output that stay behind another value.
func (x *extraction) replaceOutside(output, with *ir.Instr) {
	for use := range output.Uses() {
		if !x.has(use.User().Block()) {
			use.Set(with)
		}
	}
	for _, record := range slices.Collect(output.DebugUsers()) {
		if !x.has(record.Block()) {
			record.ReplaceOperand(output, with)
		}
	}
}

func (x *extraction) addCall(build *ir.Builder, callee *ir.Function, args ...ir.Value) *ir.Instr {
	in := build.Call(callee, args...)
	if ctx := x.fn.Context(); x.fn.HasAttr(ir.AttrStrictFP) {
		in.SetAttrs(ctx.AttrList(ctx.AttrSet(ir.Attr{Kind: ir.AttrStrictFP}), nil))
	}
	return in
}

func (x *extraction) markLifetime(build *ir.Builder, marker string, slot ir.Value) {
	if !x.opts.NoLifetimeMarkers {
		x.addCall(build, x.fn.Module().DeclareIntrinsic(marker, slot.Type()), slot)
	}
}

// redeclareScopes repeats the region's declarations of alias scopes, which accesses behind it may rely on.
func (x *extraction) redeclareScopes(build *ir.Builder) {
	if x.final {
		return
	}
	for in := range x.instrs {
		if in.Intrinsic() == ir.IntrinsicScopeDeclaration {
			x.addCall(build, in.CalledFunc(), in.Args()...)
		}
	}
}

func (x *extraction) branchToExits(build *ir.Builder) {
	target := func(i int) *ir.Block { return x.stubs[i].SingleSucc() }
	switch len(x.stubs) {
	case 0:
		build.Unreachable()
	case 1:
		build.Br(target(0))
	case 2:
		build.CondBr(x.site.Named("targetBlock"), target(0), target(1))
	default:
		choice := build.Switch(x.site.Named("targetBlock"), target(0))
		for i := 1; i < len(x.stubs); i++ {
			choice.AddCase(x.exitCode(i), target(i))
		}
	}
	for i, stub := range x.stubs {
		target(i).ReplacePhiPred(stub, x.replacement)
	}
}

// entryCount returns the function's !prof if that counts its calls.
func entryCount(f *ir.Function) *ir.Metadata {
	prof := f.Metadata("prof")
	if _, ok := prof.Ref(1).Uint(); !ok {
		return nil
	}
	return prof
}

// carryProfile weighs the exits as the region's branches do, and counts the calls of the new function.
func (x *extraction) carryProfile() {
	prof, weighExits := entryCount(x.fn), x.hasBranchWeights && len(x.stubs) > 1
	if prof == nil && !weighExits {
		return
	}
	inner := blockfreq.New(x.callee)
	if weighExits {
		const scale = 1 << 20
		weights := make([]uint64, len(x.stubs))
		for i, stub := range x.stubs {
			weights[i] = uint64(float64(min(inner.Of(stub), 1))*scale + 0.5)
		}
		x.replacement.Last().SetBranchWeights(weights...)
	}
	if prof != nil {
		module := x.fn.Module()
		calls, _ := prof.Ref(1).Uint()
		share := float64(x.headerRuns) / float64(inner.Of(x.header()))
		count := ir.NewInt(module.Context().Int(64), int64(min(float64(float64(calls)*share)+0.5, 1<<62)))
		x.callee.SetMetadata("prof", module.Tuple(prof.Ref(0), module.MetadataValue(count)))
	}
}
