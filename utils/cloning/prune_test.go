package cloning_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest"
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/internal/testkit/property"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cloning"
)

func TestPrunedCopyBehavesLikeTheFullOne(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r := cfgtest.Source(t)
		src := cfgtest.Program(r, 2+r.IntN(30))
		constants := map[ir.Value]ir.Value{}
		for _, p := range src.Params() {
			if r.IntN(3) > 0 {
				constants[p] = ir.NewInt(p.Type(), r.Int64N(4))
			}
		}
		var values cloning.Map
		seeded := func() *cloning.Map {
			values.Reset()
			for p, c := range constants {
				values.Set(p, c)
			}
			return &values
		}
		dst := src.Module().AddFunction("copy", src.Signature())
		_, err := cloning.CloneFunctionInto(dst, src, seeded(), cloning.Options{})
		require.NoError(t, err)
		sameBehaviour := cfgtest.Observe(t, dst)

		dst.DeleteBody()
		returns, err := cloning.CloneAndPruneFunctionInto(dst, src, seeded(), cloning.Options{})
		require.NoError(t, err)
		sameBehaviour()
		dom := domtree.New(dst)
		for b := range dst.Blocks() {
			require.True(t, dom.Reachable(b))
		}
		for _, ret := range returns {
			require.NotNil(t, ret.Block())
		}
	})
}

func prune(t *testing.T, m *ir.Module, first ir.Value, opts cloning.Options) *cloning.Map {
	t.Helper()
	var values cloning.Map
	if first != nil {
		values.Set(m.Func("f").Params()[0], first)
	}
	_, err := cloning.CloneAndPruneFunctionInto(m.Func("copy"), m.Func("f"), &values, opts)
	require.NoError(t, err)
	return &values
}

func TestPruneKeepsRecordsOfFoldedCode(t *testing.T) {
	m := irtest.Parse(t, `
declare void @use(i32)
define i32 @f(i32 %mode, i32 %x) !dbg !5 {
entry:
  %next = add i32 %mode, 1
    #dbg_value(i32 %next, !6, !DIExpression(), !8)
  switch i32 %next, label %slow [ i32 3, label %fast ]
slow:
  %dead = mul i32 %x, %x
  call void @use(i32 %dead)
  br label %join
fast:
    #dbg_value(i32 %x, !6, !DIExpression(), !8)
  br label %join
join:
  %r = phi i32 [ %dead, %slow ], [ %x, %fast ]
    #dbg_value(i32 %dead, !6, !DIExpression(), !8)
  ret i32 %r
}
declare i32 @copy(i32, i32)`+debugInfo)
	var summary cloning.Summary
	values := prune(t, m, int32Of(m, 2), cloning.Options{Summary: &summary})
	expect(t, m, `
CHECK:      define i32 @copy(
CHECK-NEXT: entry:
CHECK-NEXT:   #dbg_value(i32 3,
CHECK-NEXT:   #dbg_value(i32 %x,
CHECK-NEXT:   #dbg_value(i32 poison,
CHECK-NEXT:   ret i32 %x
CHECK-NEXT: }`)
	require.Empty(t, summary.Calls)
	require.Nil(t, values.Lookup(instr(m.Func("f"), "dead")))
	require.Same(t, m.Func("copy").Params()[1], values.Lookup(instr(m.Func("f"), "r")))
}

func TestPruneConstrainsFloatingPoint(t *testing.T) {
	m := irtest.Parse(t, `
declare void @use(i1, i32)
define float @f(double %x) {
  %sum = fadd nnan double 1.0, 0.1
  %root = call double @llvm.sqrt.f64(double %sum)
  %neg = fneg double %root
  %abs = call double @llvm.fabs.f64(double %neg)
  %less = fcmp olt double %abs, %x
  %int = fptosi double %x to i32
  call void @use(i1 %less, i32 %int)
  %short = fptrunc double %x to float
  ret float %short
}
declare float @copy(double) strictfp`)
	prune(t, m, nil, cloning.Options{})
	expect(t, m, `
CHECK:      define float @copy(
CHECK-NEXT:   %sum = call nnan double @llvm.experimental.constrained.fadd.f64({{.*}}, metadata !"round.tonearest", metadata !"fpexcept.ignore") [[STRICT:#[0-9]+]]
CHECK-NEXT:   %root = call double @llvm.experimental.constrained.sqrt.f64(double %sum,
CHECK-NEXT:   %neg = fneg double %root
CHECK-NEXT:   %abs = call double @llvm.fabs.f64(double %neg) [[STRICT]]
CHECK-NEXT:   @llvm.experimental.constrained.fcmp.f64(double %abs, double %x, metadata !"olt", metadata !"fpexcept.ignore")
CHECK-NEXT:   @llvm.experimental.constrained.fptosi.i32.f64(double %x, metadata !"fpexcept.ignore")
CHECK-NEXT:   call void @use(i1 %less, i32 %int) [[STRICT]]
CHECK-NEXT:   @llvm.experimental.constrained.fptrunc.f32.f64(double %x, metadata !"round.tonearest",
CHECK:      attributes [[STRICT]] = { strictfp }`)
}

func TestPruneNeedsABody(t *testing.T) {
	m := irtest.Parse(t, "declare void @f()\ndeclare void @copy()")
	_, err := cloning.CloneAndPruneFunctionInto(m.Func("copy"), m.Func("f"), nil, cloning.Options{})
	require.ErrorContains(t, err, "no body")
}
