package cloning_test

import (
	"cmp"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/utils/cloning"
)

func TestMap(t *testing.T) {
	m := irtest.Parse(t, withDebugInfo)
	f := m.Func("f")
	var values cloning.Map
	var order []ir.Local
	for range 100 { // enough to make the table grow
		b := f.AddBlock("")
		values.Set(b, f.Entry())
		order = append(order, b)
	}
	values.Set(f, m.Func("use"))
	values.SetMetadata(f.Subprogram(), nil)

	for _, b := range order {
		require.Same(t, f.Entry(), values.Lookup(b))
	}
	require.Same(t, m.Func("use"), values.Value(f))
	to, ok := values.LookupMetadata(f.Subprogram())
	require.True(t, ok && to == nil)

	values.Reset()
	require.Nil(t, values.Lookup(order[50]))
	require.Same(t, f, values.Value(f))
	_, ok = values.LookupMetadata(f.Subprogram())
	require.False(t, ok)
}

func TestMissingLocals(t *testing.T) {
	m := irtest.Parse(t, withDebugInfo)
	n := m.Func("f").Params()[0]
	record := slices.Collect(m.Func("f").Entry().First().DebugRecords())[0]

	lenient := cloning.NewMapper(m, nil, cloning.MapOptions{IgnoreMissingLocals: true})
	require.Same(t, n, lenient.Value(n))
	lenient.RemapDebugRecord(record)
	require.Same(t, n, record.Operand(0))
	require.NoError(t, lenient.Flush())

	strict := cloning.NewMapper(m, nil, cloning.MapOptions{})
	strict.RemapDebugRecord(record)
	require.Same(t, ir.Poison(n.Type()), record.Operand(0))
	require.NoError(t, strict.Flush())
	strict.Value(n)
	require.EqualError(t, strict.Flush(), "%n of @f is not in the map")
}

const graph = `
@old = global i32 0
@new = global i32 0
!nodes = !{!0, !1, !2, !3, !5, !7}
!0 = !{!"plain", i32 1}
!1 = !{!0, ptr @old}
!2 = distinct !{!2, !0}
!3 = !{!4, ptr @old}
!4 = !{!3}
!5 = !{!6, i32 5}
!6 = !{!5}
!7 = !{!2}
`

// mapGraph returns the nodes of graph, and what stands for them once @new does for @old.
func mapGraph(t *testing.T, opts cloning.MapOptions) (m *ir.Module, before, after []*ir.Metadata) {
	m = irtest.Parse(t, graph)
	var values cloning.Map
	values.Set(m.Lookup("old"), m.Lookup("new"))
	mapper := cloning.NewMapper(m, &values, opts)
	before = m.NamedNodes("nodes")
	for _, node := range before {
		after = append(after, mapper.Metadata(node))
	}
	require.NoError(t, mapper.Flush())
	return m, before, after
}

func TestNoModuleChangesLeavesMetadata(t *testing.T) {
	_, before, after := mapGraph(t, cloning.MapOptions{})
	require.True(t, slices.Equal(before, after))
}

func TestWithinModuleRebuildsWhatChanges(t *testing.T) {
	m, before, after := mapGraph(t, cloning.MapOptions{Changes: cloning.WithinModule})
	require.Same(t, before[0], after[0], "uniqued, and no operand changes")
	require.Same(t, m.Tuple(before[0], m.MetadataValue(m.Lookup("new"))), after[1])

	require.NotSame(t, before[2], after[2], "distinct")
	require.Same(t, after[2], after[2].Ref(0))
	require.Same(t, after[2], after[5].Ref(0))

	require.Same(t, m.Lookup("new"), after[3].Ref(1).Value(), "a uniqued cycle that changes")
	require.Same(t, after[3], after[3].Ref(0).Ref(0))
	require.Same(t, m.Lookup("old"), before[3].Ref(1).Value())
	require.Same(t, before[4], after[4], "a uniqued cycle that does not")
}

func TestShareMetadata(t *testing.T) {
	_, before, after := mapGraph(t, cloning.MapOptions{Changes: cloning.WithinModule, ShareMetadata: (*ir.Metadata).IsDistinct})
	require.Same(t, before[2], after[2])
	require.Same(t, before[5], after[5])
	require.NotSame(t, before[1], after[1])
}

func TestAcrossModulesNeedsEveryGlobal(t *testing.T) {
	src := irtest.Parse(t, graph+"@table = global [1 x ptr] [ptr getelementptr (i8, ptr @old, i64 1)]")
	mapper := cloning.NewMapper(ir.NewModule(src.Context(), "dst"), nil, cloning.MapOptions{Changes: cloning.AcrossModules})
	require.Nil(t, mapper.Metadata(src.NamedNodes("nodes")[1]).Ref(1))
	require.NoError(t, mapper.Flush())
	mapper.Constant(src.Lookup("table").(*ir.Variable).Init)
	require.EqualError(t, mapper.Flush(), "@old has no counterpart in the module 'dst'")
}

func TestDeepMetadataNeedsNoStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	const depth = 50_000
	for _, distinctEvery := range []int{1, 3, depth + 1} {
		m := irtest.Parse(t, graph)
		node := m.NamedNodes("nodes")[1]
		for i := 1; i <= depth; i++ {
			if i%distinctEvery == 0 {
				node = m.DistinctNode(ir.MetadataTuple, []*ir.Metadata{node}, nil)
			} else {
				node = m.Tuple(node)
			}
		}
		var values cloning.Map
		values.Set(m.Lookup("old"), m.Lookup("new"))
		node = cloning.NewMapper(m, &values, cloning.MapOptions{Changes: cloning.WithinModule}).Metadata(node)
		for range depth {
			node = node.Ref(0)
		}
		require.Same(t, m.Lookup("new"), node.Ref(1).Value())
	}
}

// importer returns a mapper that brings into an empty module each global that it meets.
func importer(src *ir.Module, remapType func(*ir.Type) *ir.Type) (*ir.Module, *cloning.Mapper) {
	dst := ir.NewModule(src.Context(), "dst")
	var mapper *cloning.Mapper
	mapper = cloning.NewMapper(dst, nil, cloning.MapOptions{
		Changes:   cloning.AcrossModules,
		RemapType: remapType,
		Materialize: func(v ir.Value) ir.Value {
			g, ok := v.(ir.Global)
			if !ok {
				return nil
			}
			clone := mapper.Outline(g)
			dst.Add(clone)
			mapper.Defer(clone, g)
			return clone
		},
	})
	return dst, mapper
}

func TestMaterializeAndDefer(t *testing.T) {
	src := irtest.Parse(t, `
@unused = global i32 0
@root = global [4 x ptr] [ptr @root, ptr blockaddress(@f, %to), ptr @other, ptr @chosen]
@other = alias i8, ptr @f
@chosen = ifunc void (), ptr @resolve
define void @f() {
  br label %to
to:
  ret void
}
define ptr @resolve() {
  ret ptr @f
}`)
	dst, mapper := importer(src, nil)
	root := mapper.Value(src.Lookup("root")).(*ir.Variable)
	require.Nil(t, root.Init)
	require.NoError(t, mapper.Flush())
	expect(t, dst, `
CHECK-NOT:  @unused
CHECK:      @root = global [4 x ptr] [ptr @root, ptr blockaddress(@f, %to), ptr @other, ptr @chosen]
CHECK:      @other = alias i8, ptr @f
CHECK:      @chosen = ifunc void (), ptr @resolve
CHECK:      define void @f()
CHECK-NEXT:   br label %to
CHECK:      define ptr @resolve()`)
}

func TestRemapType(t *testing.T) {
	src := irtest.Parse(t, `
%old = type { i32 }
@g = global %old { i32 1 }
declare void @take(ptr byval(%old), %old)
define %old @f() {
  %slot = alloca %old
  %field = getelementptr %old, ptr getelementptr (%old, ptr @g, i64 1), i64 0, i32 0
  %v = call %old @f()
  call void @take(ptr byval(%old) %slot, %old zeroinitializer)
  ret %old poison
}`)
	ctx := src.Context()
	old, fresh := src.Lookup("g").ValueType(), ctx.NewStruct("fresh")
	fresh.SetBody(false, ctx.Int(32))
	types := map[*ir.Type]*ir.Type{old: fresh, ctx.Func(old): ctx.Func(fresh), ctx.Func(ctx.Void(), ctx.Ptr(), old): ctx.Func(ctx.Void(), ctx.Ptr(), fresh)}
	dst, mapper := importer(src, func(t *ir.Type) *ir.Type { return cmp.Or(types[t], t) })
	mapper.Value(src.Func("f"))
	require.NoError(t, mapper.Flush())
	require.NotContains(t, text.String(dst), "%old")
	require.Contains(t, text.String(dst), "call void @take(ptr byval(%fresh) %slot, %fresh zeroinitializer)")
}

func TestDeferAppend(t *testing.T) {
	src := irtest.Parse(t, "@item = global i32 0")
	ctx := src.Context()
	for length, problem := range map[uint64]string{2: "", 3: "is given 2 elements"} {
		dst, mapper := importer(src, nil)
		list := dst.NewVariable("list", ctx.Array(length, ctx.Ptr()), 0)
		dst.Add(list)
		mapper.DeferAppend(list, []ir.Constant{list}, []ir.Constant{src.Lookup("item")})
		if err := mapper.Flush(); problem != "" {
			require.ErrorContains(t, err, problem)
		} else {
			require.NoError(t, err)
			expect(t, dst, "CHECK: @list = global [2 x ptr] [ptr @list, ptr @item]")
		}
	}
}
