package extract_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/utils/extract"
)

const declarations = `
declare void @g()
declare void @use(ptr)
declare i32 @get()
declare i32 @eh(...)
declare i32 @setjmp() returns_twice
declare void @barrier() convergent
declare token @llvm.coro.id(i32, ptr, ptr, ptr)
`

// parse returns @f with its region: the blocks whose names start with r.
func parse(t *testing.T, source string) (f *ir.Function, region []*ir.Block) {
	t.Helper()
	m, err := text.Parse("test.ll", []byte(source+declarations), text.ParseOptions{})
	require.NoError(t, err)
	for b := range m.Func("f").Blocks() {
		if strings.HasPrefix(b.Name(), "r") {
			region = append(region, b)
		}
	}
	return m.Func("f"), region
}

func show(t *testing.T, m *ir.Module) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, text.Print(&out, m, text.PrintOptions{}))
	return out.String()
}

func TestRefusalsNameTheCauseAndChangeNothing(t *testing.T) {
	const invoke = "invoke void @g() to label %done unwind label "
	const pad = " %e = landingpad i32 cleanup "
	for _, c := range []struct{ reason, body string }{
		{"no blocks", "ret void"},
		{"more than one block", "br i1 %c, label %r1, label %r2 r1: br label %r2 r2: ret void"},
		{"unreachable", "ret void r: ret void"},
		{"address", "call void @use(ptr blockaddress(@f, %r)) br label %r r: ret void"},
		{"indirect branch", "br label %r r: indirectbr ptr null, []"},
		{"dynamic alloca", "br label %r r: %p = alloca i8 ret void"},
		{"tail call", "br label %r r: musttail call void (i1, ...) @f(i1 %c, ...) ret void"},
		{"returns twice", "br label %r r: call i32 @setjmp() ret void"},
		{"llvm.returnaddress", "br label %r r: call ptr @llvm.returnaddress(i32 0) ret void"},
		{"variable arguments", "br label %r r: call void @llvm.va_start.p0(ptr null) ret void"},
		{"deoptimisation", `br label %r r: call void @g() ["deopt"()] ret void`},
		{"convergent", "br label %r r: call void @barrier() br i1 %c, label %a, label %b a: ret void b: ret void"},
		{"swifterror", "%p = alloca swifterror ptr br label %r r: store ptr null, ptr %p ret void"},
		{"type token", `%t = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null) br label %r r: call void @g() ["x"(token %t)] ret void`},
		{"starts with an exception pad", invoke + "%r done: ret void r:" + pad + "ret void"},
		{"pad outside", "br label %r r: " + invoke + "%pad done: ret void pad:" + pad + "ret void"},
		{"part of an exception handler", invoke + "%pad done: ret void pad:" + pad + "br label %r r: resume i32 %e"},
		{"part of an exception handler", "br label %r r: " + invoke + "%r2 done: ret void r2:" + pad + "br label %on on: resume i32 %e"},
		{"part of an exception handler", invoke + "%pad done: ret void pad: %p = cleanuppad within none [] br label %r r: br label %r"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			f, region := parse(t, "define void @f(i1 %c, ...) personality ptr @eh { "+c.body+" }")
			before, extractor := show(t, f.Module()), extract.New(f, extract.Options{})
			require.ErrorContains(t, extractor.CanExtract(region...), c.reason)
			_, err := extractor.Extract(region...)
			require.ErrorContains(t, err, c.reason)
			require.Equal(t, before, show(t, f.Module()))
		})
	}
}

func TestExtract(t *testing.T) {
	const start, end = " call void @llvm.lifetime.start.p0(ptr %p) ", " call void @llvm.lifetime.end.p0(ptr %p) "
	const use = " call void @use(ptr %p) "
	for _, c := range []struct{ name, body, signature string }{
		{"the entry, with a slot and a return", "r: %p = alloca i32" + use + "%v = load i32, ptr %p ret i32 %v", "i32 ()"},
		{"several returns", "br label %r r: br i1 %c, label %r1, label %r2 r1: ret i32 1 r2: ret i32 %x", "i32 (i1, i32)"},
		{"no exit", "br label %r r: call void @g() unreachable", "void ()"},
		{"a value that comes round to the header", `e: br label %r
			r: %i = phi i32 [0, %e], [%n, %back] %n = add i32 %i, 1 br label %back
			back: br i1 %c, label %r, label %done done: ret i32 0`, "i32 (i32)"},
		{"three exits", `br label %r r: %v = call i32 @get() switch i32 %v, label %a [i32 1, label %b i32 2, label %b i32 3, label %d]
			a: ret i32 %v b: %m = phi i32 [%x, %r], [%x, %r] ret i32 %m d: ret i32 0`, "i32 (ptr)"},
		{"the result of an invoke", `br label %r r: %v = invoke i32 @get() to label %a unwind label %r2
			r2: %e = landingpad i32 catch ptr null br label %b a: ret i32 %v b: ret i32 0`, "i1 (ptr)"},
		{"a use that cannot run", "br label %r r: %v = call i32 @get() br label %a a: ret i32 0 dead: ret i32 %v", "void ()"},
		{"a slot that dies inside", "%p = alloca i32 br label %r r:" + start + use + end + "br label %a a: call void @g() ret i32 0", "void ()"},
		{"a slot that lives on", "%p = alloca i32 br label %r r:" + start + use + "br label %a a: call void @g()" + end + "ret i32 0", "void (ptr)"},
		{"a slot that is never ended", "%p = alloca i32 br label %r r:" + start + use + "br label %a a: call void @g() ret i32 0", "void (ptr)"},
		{"a slot marked outside a last region", "%p = alloca i32" + start + "br label %r r:" + use + "br label %a a:" + end + "ret i32 0", "void ()"},
		{"a slot kept over a longjmp", "%p = alloca i32 call i32 @setjmp() br label %r r:" + use + "br label %a a: ret i32 0", "void (ptr)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f, region := parse(t, "define i32 @f(i1 %c, i32 %x) personality ptr @eh { "+c.body+" }")
			result, err := extract.New(f, extract.Options{}).Extract(region...)
			require.NoError(t, err)
			f.Module().Add(result.Func)
			require.NoError(t, verify.Module(f.Module(), verify.Options{}), show(t, f.Module()))
			require.Equal(t, c.signature, result.Func.Signature().String())
		})
	}
}

func TestAttributesOfTheWholeAreDropped(t *testing.T) {
	f, region := parse(t, `define ptr @f(i64 %n) allocsize(0) memory(none) nounwind "target-cpu"="znver3" {
		br label %r r: ret ptr null }`)
	result, err := extract.New(f, extract.Options{}).Extract(region...)
	require.NoError(t, err)
	want := f.Context().AttrSet(ir.Attr{Kind: ir.AttrNoUnwind}, ir.StringAttr("target-cpu", "znver3"))
	require.Same(t, want, result.Func.Attrs.Fn())
}

func TestProfileIsCarriedOver(t *testing.T) {
	f, region := parse(t, `define void @f(i1 %c, i1 %d) !prof !{!"function_entry_count", i64 400} {
		br i1 %c, label %r, label %a, !prof !{!"branch_weights", i32 1, i32 3}
		r: br i1 %d, label %a, label %b, !prof !{!"branch_weights", i32 7, i32 1}
		a: ret void b: ret void }`)
	result, err := extract.New(f, extract.Options{}).Extract(region...)
	require.NoError(t, err)
	calls, _ := result.Func.Metadata("prof").Ref(1).Uint()
	require.EqualValues(t, 100, calls)
	weights := result.Call.Block().Last().BranchWeights()
	require.InDelta(t, 7, float64(weights[0])/float64(weights[1]), 0.01)
}
