package ir_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/internal/testkit/property"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
)

func instrs(f *ir.Function) []*ir.Instr { return slices.Collect(f.Instrs()) }

func line(in *ir.Instr) string { return text.NewFormatter(in.Func()).Instr(in) }

func TestUseListsFollowRandomEdits(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		f := function("define void @f(i32 %a, i32 %b) {\n ret void\n}")
		i32 := f.Params()[0].Type()
		values := []ir.Value{f.Params()[0], f.Params()[1], ir.Zero(i32)}
		var phis []*ir.Instr
		value := func() ir.Value { return values[rapid.IntRange(0, len(values)-1).Draw(t, "value")] }
		for range 60 {
			if len(phis) == 0 || rapid.IntRange(0, 7).Draw(t, "new") == 0 {
				phi := ir.Before(f.Entry().First()).Phi(i32)
				phis, values = append(phis, phi), append(values, phi)
			}
			phi := phis[rapid.IntRange(0, len(phis)-1).Draw(t, "phi")]
			slot := rapid.IntRange(0, max(0, phi.NumOperands()-1)).Draw(t, "slot")
			switch edit := rapid.IntRange(0, 6).Draw(t, "edit"); {
			case edit < 3 || phi.NumOperands() == 0:
				phi.AddIncoming(value(), f.Entry())
			case edit == 3:
				phi.SetOperand(slot, value())
			case edit == 4:
				phi.RemoveIncoming(slot)
			case edit == 5:
				dropped := value()
				phi.RemoveIncomingIf(func(v ir.Value, _ *ir.Block) bool { return v == dropped })
			default:
				phi.ReplaceAllUses(value())
			}
		}
		want, got := map[*ir.Use]ir.Value{}, map[*ir.Use]ir.Value{}
		for _, v := range values {
			if local, ok := v.(ir.Local); ok {
				for use := range local.Uses() {
					got[use.User().OperandUse(use.Index())] = v
				}
			}
		}
		for _, phi := range phis {
			for i, v := range phi.Operands() {
				if _, ok := v.(ir.Local); ok {
					want[phi.OperandUse(i)] = v
				}
			}
		}
		require.Len(t, got, len(want))
		for use, v := range want {
			require.True(t, got[use] == v)
		}
	})
}

func TestBeforeSurvivesCrowdedInsertions(t *testing.T) {
	f := function("define void @f(i8 %x) {\n %a = freeze i8 %x\n ret void\n}")
	for at, i := f.Entry().Last(), 0; i < 5000; i++ {
		if added := ir.Before(at).Freeze(f.Params()[0]); i%3 != 0 {
			at = added
		}
	}
	all := instrs(f)
	require.Len(t, all, f.NumInstrs())
	for i, in := range all[1:] {
		require.True(t, all[i].Before(in) && !in.Before(all[i]))
	}
}

func TestEdgesAreUses(t *testing.T) {
	f := function(`define void @f(i8 %x) {
	  switch i8 %x, label %a [ i8 1, label %b  i8 2, label %b  i8 3, label %a ]
	a:
	  ret void
	b:
	  ret void
	}`)
	end, a, b := f.Entry().Last(), f.Entry().Next(), f.LastBlock()
	assert.Equal(t, 2, b.NumPreds())
	assert.Nil(t, b.SinglePred())
	assert.Same(t, f.Entry(), b.UniquePred())

	end.RemoveCase(0)
	assert.Equal(t, []*ir.Block{a, a, b}, slices.Collect(f.Entry().Succs()))
	assert.Same(t, f.Entry(), b.SinglePred())

	end.ReplaceSucc(a, b)
	for block := range f.Blocks() {
		if !block.IsEntry() && block.NumPreds() == 0 {
			block.Erase()
		}
	}
	assert.True(t, a.IsErased())
	assert.Equal(t, []int{2, 2}, []int{f.NumBlocks(), f.NumInstrs()})
	assert.NoError(t, verify.Function(f))
}

func TestBundlesLieBetweenArgumentsAndDestinations(t *testing.T) {
	f := function(`define void @f(ptr %p, i8 %x) {
	  invoke void %p(i8 1) [ "old"(ptr %p) ] to label %next unwind label %next
	next:
	  ret void
	}`)
	call := f.Entry().First()
	call.SetBundles(ir.Bundle{Tag: "a", Operands: []ir.Value{f.Params()[1]}}, ir.Bundle{Tag: "b"})
	assert.Equal(t, "invoke void %p(i8 1) [ \"a\"(i8 %x), \"b\"() ]\n          to label %next unwind label %next", line(call))
	assert.Equal(t, 1, call.NumArgs())
	assert.True(t, f.Params()[0].HasOneUse())
}

func TestCloneOnlyReadsItsSource(t *testing.T) {
	f := function("define void @f(ptr %p) {\n %a = load volatile i8, ptr %p, !nontemporal !{}\n ret void\n}")
	src, other := f.Entry().First(), f.Module().NewFunction("", f.Signature(), 0)
	clone := other.CloneInstr(src, nil)
	assert.True(t, clone.SameOperation(src))
	assert.True(t, f.Params()[0].HasOneUse())

	clone.SetMetadata("nontemporal", nil)
	assert.NotNil(t, src.Metadata("nontemporal"))
	assert.Panics(t, func() { f.Entry().Append(clone) })
}

func TestClashingNamesArePrintedApart(t *testing.T) {
	f := function("define void @f(i8 %x, i8 %x1, i8) {\n ret void\n}")
	b := ir.Before(f.Entry().First())
	locals := []ir.Local{f.Params()[0], f.Params()[2], f.Entry()}
	for _, name := range []string{"x", "", "a b", "7", "x"} {
		locals = append(locals, b.Freeze(f.Params()[0]).Named(name))
	}
	var got []string
	for _, local := range locals {
		got = append(got, ir.NewLocalNames(f).Of(local))
	}
	assert.Equal(t, []string{"%x", "%0", "%1", "%x2", "%2", `%"a b"`, `%"7"`, "%x3"}, got)
}

func TestQuotingFindsEveryByteInEveryPlace(t *testing.T) {
	for c := range 256 {
		alone := string(ir.AppendQuoted(nil, string([]byte{byte(c)})))
		require.Equal(t, c >= ' ' && c <= '~' && c != '"' && c != '\\', len(alone) == 3)
		for at := range 17 {
			name := []byte("abcdefghijklmnopq")
			name[at] = byte(c)
			require.Equal(t, `"`+string(name[:at])+alone[1:len(alone)-1]+string(name[at+1:])+`"`, string(ir.AppendQuoted(nil, string(name))))
		}
	}
}

func TestEffects(t *testing.T) {
	for instr, want := range map[string]struct {
		access      ir.ModRef
		sideEffects bool
	}{
		"udiv i8 1, 0":                                  {ir.NoAccess, false},
		"load i8, ptr %p":                               {ir.Reads, false},
		"load volatile i8, ptr %p":                      {ir.ReadsWrites, true},
		"load atomic i8, ptr %p acquire, align 1":       {ir.ReadsWrites, true},
		"store i8 0, ptr %p":                            {ir.Writes, true},
		"call void %p()":                                {ir.ReadsWrites, true},
		"call void %p() memory(none) nounwind":          {ir.NoAccess, true},
		"call void @reads()":                            {ir.Reads, false},
		"call void @reads() memory(write)":              {ir.NoAccess, false},
		`call void @reads() [ "unknown"() ]`:            {ir.ReadsWrites, true},
		`call void asm sideeffect "", ""() readnone #0`: {ir.NoAccess, true},
	} {
		in := function("define void @f(ptr %p) {\n" + instr + "\n ret void\n}\n" +
			"declare void @reads() memory(read) #0\nattributes #0 = { nounwind willreturn }").Entry().First()
		assert.Equal(t, want.access, in.Access(), instr)
		assert.Equal(t, want.sideEffects, in.HasSideEffects(), instr)
	}
}

func TestDroppingFacts(t *testing.T) {
	const src = `define void @f(ptr %p) {
	  %a = load ptr, ptr %p, !nonnull !{}, !noundef !{}
	  %b = call fast noundef nofpclass(nan) float %p(ptr nonnull dereferenceable(1) %p)
	  ret void
	}`
	all := instrs(function(src))
	all[0].DropPoisonFacts()
	all[1].DropPoisonFacts()
	assert.Equal(t, "%a = load ptr, ptr %p, align 8, !noundef !0", line(all[0]))
	assert.Equal(t, "%b = call reassoc nsz arcp contract afn noundef float %p(ptr nonnull dereferenceable(1) %p)", line(all[1]))

	all = instrs(function(src))
	all[0].DropUndefinedFacts()
	all[1].DropUndefinedFacts()
	assert.Equal(t, "%a = load ptr, ptr %p, align 8, !nonnull !0", line(all[0]))
	assert.Equal(t, "%b = call fast nofpclass(nan) float %p(ptr nonnull %p)", line(all[1]))
}

func TestBranchWeightsAreScaledToFit(t *testing.T) {
	branch := function("define void @f(i1 %c) {\n br i1 %c, label %a, label %a\na:\n ret void\n}").Entry().First()
	branch.SetBranchWeights(1<<33, 1<<20)
	assert.Equal(t, []uint64{1 << 31, 1 << 18}, branch.BranchWeights())
	branch.SetBranchWeights(0, 0)
	assert.False(t, branch.HasAttachments())
}

func TestBuilderWorksOutTypesAndAlignments(t *testing.T) {
	f := function("target datalayout = \"A5-i64:32:128\"\ndefine void @f(<2 x i64> %v) {\n ret void\n}")
	b, i64, v := ir.Before(f.Entry().First()), f.Context().Int(64), f.Params()[0]
	slot := b.Alloca(i64, nil).Named("slot")
	for want, in := range map[string]*ir.Instr{
		"%slot = alloca i64, align 16, addrspace(5)":     slot,
		"%l = load i64, ptr addrspace(5) %slot, align 4": b.Load(i64, slot).Named("l"),
		"%n = xor <2 x i64> %v, splat (i64 -1)":          b.Not(v).Named("n"),
	} {
		assert.Equal(t, want, line(in))
	}
	assert.Equal(t, "<2 x ptr addrspace(5)>", b.GEP(i64, slot, v).Type().String())
	assert.Equal(t, "<2 x i1>", b.Cmp(ir.EQ, v, v).Type().String())
	assert.NoError(t, verify.Function(f))
}
