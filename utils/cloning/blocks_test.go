package cloning_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cloning"
	"github.com/loopopt/loopopt/utils/fold"
)

func TestCloneBasicBlockThenRemap(t *testing.T) {
	m := irtest.Parse(t, `
declare void @use(ptr, i32)
define void @f(i32 %n) !dbg !5 {
entry:
  br label %body
body:
  %size = add i32 %n, 1
  %slot = alloca i8, i32 %size
    #dbg_value(i32 %size, !6, !DIExpression(), !8)
  call void @use(ptr %slot, i32 %n) [ "deopt"(i32 %size) ]
  call void @use(ptr null, i32 0)
  ret void
}`+debugInfo)
	f := m.Func("f")
	var values cloning.Map
	var summary cloning.Summary
	clone := cloning.CloneBasicBlock(block(f, "body"), &values, cloning.Options{Suffix: ".c", After: f.Entry(), Summary: &summary})

	require.Same(t, clone, values.Block(block(f, "body")))
	require.Same(t, instr(f, "size"), instr(f, "slot.c").Operand(0))
	require.True(t, summary.HasDynamicAllocas)
	require.Len(t, summary.Calls, 2)
	require.Equal(t, summary.Calls[:1], summary.BundleSites)
	require.Len(t, summary.Copies, 5)

	values.Set(f.Params()[0], int32Of(m, 7))
	for in := range clone.Instrs() {
		cloning.RemapInstruction(in, &values)
	}
	expect(t, m, `
CHECK:      body.c:
CHECK-NEXT:   %size.c = add i32 7, 1
CHECK-NEXT:   %slot.c = alloca i8, i32 %size.c
CHECK-NEXT:   #dbg_value(i32 %size.c,
CHECK-NEXT:   call void @use(ptr %slot.c, i32 7) [ "deopt"(i32 %size.c) ]
CHECK:      body:
CHECK-NEXT:   %size = add i32 %n, 1`)

	summary.Reset()
	require.False(t, summary.HasDynamicAllocas)
	require.Empty(t, summary.Copies)
}

func TestCloneBlocksInAnyOrder(t *testing.T) {
	m := irtest.Parse(t, `
define i32 @f(i32 %n) !dbg !5 {
entry:
  %a = add i32 %n, 1
  br label %next
next:
    #dbg_value(i32 %a, !6, !DIExpression(), !8)
  %b = mul i32 %a, %a
  ret i32 %b
}`+debugInfo)
	f := m.Func("f")
	cloning.CloneBlocks([]*ir.Block{block(f, "next"), f.Entry()}, nil, cloning.Options{Suffix: ".c"})
	expect(t, m, `
CHECK:      next.c:
CHECK-NEXT:   #dbg_value(i32 %a.c,
CHECK-NEXT:   %b.c = mul i32 %a.c, %a.c
CHECK:      entry.c:
CHECK:        br label %next.c`)
}

func TestCloneBlocksFoldsWhatIsSeeded(t *testing.T) {
	m := irtest.Parse(t, `
define void @f(ptr %p) !dbg !5 {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ]
    #dbg_value(i32 %i, !6, !DIExpression(), !8)
  %next = add i32 %i, 1
  store i32 %next, ptr %p
  ret void
}`+debugInfo)
	f := m.Func("f")
	var values cloning.Map
	var summary cloning.Summary
	values.Set(instr(f, "i"), int32Of(m, 4))
	cloning.CloneBlocks([]*ir.Block{block(f, "body")}, &values, cloning.Options{Suffix: ".c", Fold: fold.Simplify, Summary: &summary})
	expect(t, m, `
CHECK:      body.c:
CHECK-NEXT:   #dbg_value(i32 4,
CHECK-NEXT:   store i32 5, ptr %p`)
	require.Same(t, int32Of(m, 5), values.Lookup(instr(f, "next")))
	require.Same(t, instr(f, "next"), summary.Copies[0].Original)
	require.Nil(t, summary.Copies[0].Instr.Block())
}

func TestCloneBlocksGivesFreshIdentities(t *testing.T) {
	m := irtest.Parse(t, `
define void @f(ptr %p, ptr %q) !dbg !5 {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !{!11})
  store i32 0, ptr %p, !alias.scope !{!11}, !noalias !{!12}, !DIAssignID !13, !dbg !DILocation(line: 4, scope: !5, atomGroup: 1, atomRank: 1)
    #dbg_assign(i32 0, !6, !DIExpression(), !13, ptr %p, !DIExpression(), !8)
  ret void
}
!10 = distinct !{!10}
!11 = distinct !{!11, !10, !"declared"}
!12 = distinct !{!12, !10, !"outer"}
!13 = distinct !DIAssignID()`+debugInfo)
	f := m.Func("f")
	clone := cloning.CloneBlocks([]*ir.Block{f.Entry()}, nil, cloning.Options{Suffix: ".c"})[0]
	old, fresh := f.Entry().First().Next(), clone.First().Next()

	require.Equal(t, "declared.c", fresh.Metadata("alias.scope").Ref(0).Ref(2).Text())
	require.Same(t, fresh.Metadata("alias.scope"), clone.First().Operand(0).(ir.MetadataOperand).Metadata())
	require.Same(t, old.Metadata("noalias"), fresh.Metadata("noalias"))
	require.NotSame(t, old.Metadata("DIAssignID"), fresh.Metadata("DIAssignID"))
	require.Same(t, fresh.Metadata("DIAssignID"), slices.Collect(clone.Last().DebugRecords())[0].AssignID)
	require.NotEqual(t, old.Loc().NumField("atomGroup"), fresh.Loc().NumField("atomGroup"))
	require.Equal(t, 4, fresh.Loc().Line())
}

func TestNamesStopGrowing(t *testing.T) {
	b := irtest.Parse(t, "define void @f() {\nentry:\n  ret void\n}").Func("f").Entry()
	for range 1000 {
		b = cloning.CloneBlocks([]*ir.Block{b}, nil, cloning.Options{Suffix: ".copy"})[0]
	}
	require.True(t, strings.HasPrefix(b.Name(), "entry.copy"))
	require.Less(t, len(b.Name()), 300)
}

func TestLegality(t *testing.T) {
	m := irtest.Parse(t, `
declare void @once() noduplicate
define void @plain() {
  ret void
}
define void @barrier() {
  call void @once()
  ret void
}
define void @jump(ptr %p) {
  indirectbr ptr blockaddress(@jump, %to), [label %to]
to:
  ret void
}
define void @escape() {
  %slot = alloca i32
  call void (...) @llvm.localescape(ptr %slot)
  ret void
}
define void @token() convergent {
  %t = call token @llvm.experimental.convergence.anchor()
  br label %user
user:
  call void @token() [ "convergencectrl"(token %t) ]
  ret void
}`)
	require.NoError(t, cloning.CanDuplicate(m.Func("plain").Entry()))
	require.ErrorContains(t, cloning.CanDuplicate(m.Func("barrier").Entry()), "noduplicate")
	require.ErrorContains(t, cloning.CanDuplicate(m.Func("jump").Entry()), "indirect branch")
	require.ErrorContains(t, cloning.CanDuplicate(m.Func("escape").Entry()), "localescape")
	require.ErrorContains(t, cloning.CanDuplicate(m.Func("token").Entry()), "token")
	require.NoError(t, cloning.CanDuplicate(slices.Collect(m.Func("token").Blocks())...))

	require.NoError(t, cloning.CanCloneFunction(m.Func("token")))
	for name, reason := range map[string]string{"once": "no body", "barrier": "noduplicate", "jump": "address", "escape": "localescape"} {
		require.ErrorContains(t, cloning.CanCloneFunction(m.Func(name)), reason)
	}
}
