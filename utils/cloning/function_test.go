package cloning_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cloning"
)

func TestCloneFunctionDropsMappedParameters(t *testing.T) {
	m := irtest.Parse(t, `
define internal swiftcc noundef ptr @f(i32 signext %n, ptr nonnull %p, ...) allocsize(0) nounwind section "hot" {
  %q = getelementptr i8, ptr %p, i32 %n
  %r = call swiftcc ptr (i32, ptr, ...) @f(i32 0, ptr %q)
  ret ptr %r
}`)
	f := m.Func("f")
	var values cloning.Map
	values.Set(f.Params()[0], int32Of(m, 8))
	clone, err := cloning.CloneFunction(f, &values, cloning.Options{Suffix: ".8"})
	require.NoError(t, err)
	require.False(t, clone.InModule())
	m.Add(clone)
	expect(t, m, `
CHECK:      define internal swiftcc noundef ptr @f.8(ptr nonnull %p, ...) [[ATTRS:#[0-9]+]] section "hot" {
CHECK-NEXT:   %q = getelementptr i8, ptr %p, i32 8
CHECK-NEXT:   call swiftcc ptr (i32, ptr, ...) @f(
CHECK:      attributes [[ATTRS]] = { nounwind }`)
}

const withDebugInfo = `
@limit = global i32 9
declare void @use(i32)
define i32 @f(i32 %n, i1 %c) !dbg !5 {
entry:
    #dbg_value(i32 %n, !6, !DIExpression(), !8)
  call void @use(i32 %n), !dbg !8
  br i1 %c, label %a, label %b
a:
  %l = load i32, ptr @limit
  ret i32 %l
b:
  ret i32 0
}` + debugInfo

func TestCloneFunctionHasItsOwnScopes(t *testing.T) {
	m := irtest.Parse(t, withDebugInfo)
	f := m.Func("f")
	clone, err := cloning.CloneFunction(f, nil, cloning.Options{})
	require.NoError(t, err)
	m.Add(clone)
	expect(t, m, "CHECK-COUNT-1: !DICompileUnit\nCHECK-NOT: !DICompileUnit")

	require.NotSame(t, f.Subprogram(), clone.Subprogram())
	require.Same(t, clone.Subprogram(), clone.Entry().First().Loc().Subprogram())
	old, fresh := f.Subprogram().Field("retainedNodes").Ref(0), clone.Subprogram().Field("retainedNodes").Ref(0)
	require.Same(t, clone.Subprogram(), fresh.Subprogram())
	require.Same(t, old.Field("type"), fresh.Field("type"))
}

func TestCloneFunctionIntoAnotherModule(t *testing.T) {
	src := irtest.Parse(t, withDebugInfo)
	dst := irtest.ParseIn(t, src.Context(), "declare i32 @g(i32, i1)\ndefine void @use(i32) {\n  ret void\n}")
	returns, err := cloning.CloneFunctionInto(dst.Func("g"), src.Func("f"), nil, cloning.Options{})
	require.NoError(t, err)
	require.Len(t, returns, 2)
	require.Same(t, dst.Func("g"), returns[0].Func())
	require.Same(t, dst.Func("use"), dst.Func("g").Entry().First().CalledFunc())
	expect(t, dst, `
CHECK: @limit = external global i32
CHECK: define i32 @g(i32 %n, i1 %c) !dbg
CHECK: !llvm.dbg.cu = !{
CHECK: "Debug Info Version"`)
}

func TestCloneFunctionIntoRefusals(t *testing.T) {
	const others = "declare void @same(i32)\ndeclare void @wide(i64)\ndeclare void @none()\n"
	m := irtest.Parse(t, others+"@secret = internal global i32 0\ndefine void @f(i32 %n) {\n  store i32 %n, ptr @secret\n  ret void\n}")
	for reason, dst := range map[string]*ir.Function{
		"has a body already":            m.Func("f"),
		"needs a value of type i32":     m.Func("wide"),
		"parameter 0 of @f":             m.Func("none"),
		"another context":               irtest.Parse(t, others).Func("same"),
		"@secret has no counterpart in": irtest.ParseIn(t, m.Context(), others).Func("same"),
	} {
		_, err := cloning.CloneFunctionInto(dst, m.Func("f"), nil, cloning.Options{})
		require.ErrorContains(t, err, reason)
	}
}

func TestBlockAddressesFollowTheCopy(t *testing.T) {
	const source = `
declare void @use(i64)
declare void @g()
define void @f() {
entry:
  call void @use(i64 ptrtoint (ptr blockaddress(@f, %to) to i64))
  %target = call ptr @llvm.launder.invariant.group(ptr blockaddress(@f, %to))
  indirectbr ptr %target, [label %to]
to:
  ret void
}`
	for _, clone := range []func(dst, src *ir.Function, values *cloning.Map, opts cloning.Options) ([]*ir.Instr, error){
		cloning.CloneFunctionInto, cloning.CloneAndPruneFunctionInto,
	} {
		m := irtest.Parse(t, source)
		_, err := clone(m.Func("g"), m.Func("f"), nil, cloning.Options{})
		require.NoError(t, err)
		expect(t, m, `
CHECK:      define void @g()
CHECK-NEXT: entry:
CHECK-NEXT:   ptrtoint (ptr blockaddress(@g, %to) to i64)
CHECK-NEXT:   blockaddress(@g, %to)`)
	}
}

func TestSnapshotOutlivesChanges(t *testing.T) {
	f := irtest.Parse(t, withDebugInfo).Func("f")
	before := functionText(f)
	snapshot := cloning.Snapshot(f, nil)
	require.Same(t, f.Subprogram(), snapshot.Subprogram())
	f.DeleteBody()
	require.False(t, snapshot.InModule())
	require.Equal(t, before, functionText(snapshot))
}
