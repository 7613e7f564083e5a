package inline_test

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest"
	"github.com/loopopt/loopopt/internal/testkit/property"
	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/inline"
	"github.com/loopopt/loopopt/utils/cloning"
)

// firstCall parses a module, and returns the first call in its function @f.
func firstCall(source string) *ir.Instr {
	m, err := text.Parse("test.ll", []byte(source), text.ParseOptions{})
	if err == nil {
		err = verify.Module(m, verify.Options{})
	}
	if err != nil {
		log.Panic(err)
	}
	in := m.Func("f").Entry().First()
	for !in.Op().IsCall() {
		in = in.Next()
	}
	return in
}

func TestInliningRandomProgramsKeepsTheirBehaviour(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r := cfgtest.Source(t)
		callee := cfgtest.Program(r, 2+r.IntN(12))
		caller, err := cloning.CloneFunction(callee, nil, cloning.Options{Suffix: ".caller"})
		require.NoError(t, err)
		callee.Module().Add(caller)
		var places, calls []*ir.Instr
		for in := range caller.Instrs() {
			if in.Op() != ir.OpPhi {
				places = append(places, in)
			}
		}
		for range 1 + r.IntN(4) {
			var args []ir.Value
			for _, p := range caller.Params() {
				args = append(args, cfgtest.Pick(r, []ir.Value{p, ir.NewInt(p.Type(), r.Int64N(4))}))
			}
			calls = append(calls, ir.Before(cfgtest.Pick(r, places)).Call(callee, args...))
		}
		before, graph := cloning.Snapshot(caller, nil), callgraph.New(caller.Module(), 1)

		for _, call := range calls {
			_, err := inline.InlineFunction(call, inline.Options{Graph: graph})
			require.NoError(t, err)
			require.NoError(t, verify.Function(caller))
			require.NoError(t, graph.Verify())
		}
		body := func(f *ir.Function) *ir.Function { return map[*ir.Function]*ir.Function{callee: callee}[f] }
		comparison, err := interp.Compare(t.Context(), before, caller, interp.CompareOptions{Trials: 2, OldBody: body})
		require.NoError(t, err)
		require.Nil(t, comparison.Mismatch)
	})
}

func TestResultAndGraphAfterAnInvoke(t *testing.T) {
	call := firstCall(`
declare void @use(ptr)
declare i32 @personality(...)
define void @g(ptr %target) {
  %slot = alloca i32
  call void %target(ptr %slot)
  call void @llvm.donothing()
  ret void
}
define void @f() personality ptr @personality {
  invoke void @g(ptr @use) to label %done unwind label %pad
pad:
  landingpad i32 cleanup
  br label %done
done:
  ret void
}`)
	m := call.Func().Module()
	graph := callgraph.New(m, 1)
	result, err := inline.InlineFunction(call, inline.Options{Graph: graph})
	require.NoError(t, err)
	require.NoError(t, graph.Verify())
	require.Equal(t, 1, graph.Node(m.Func("g")).NumCallers(), "only from outside")
	require.Len(t, result.Calls, 1)
	require.Equal(t, ir.OpInvoke, result.Calls[0].Op())
	require.Same(t, m.Func("use"), result.Calls[0].CalledFunc())
	require.Len(t, result.StaticAllocas, 1)
	require.True(t, result.StaticAllocas[0].IsStaticAlloca())
}

func TestForwardVarArgsTo(t *testing.T) {
	call := firstCall(`
declare void @rest(i32, ...)
declare void @other(...)
define void @g(i32 %n, ...) {
  call void (i32, ...) @rest(i32 %n)
  call void (...) @other()
  ret void
}
define void @f() {
  call void (i32, ...) @g(i32 1, i8 signext 2)
  ret void
}`)
	m := call.Func().Module()
	_, err := inline.InlineFunction(call, inline.Options{ForwardVarArgsTo: m.Func("rest")})
	require.NoError(t, err)
	require.Contains(t, text.String(m), "@rest(i32 1, i8 signext 2)\n  call void (...) @other()\n")
}

func TestRefusalsChangeNothing(t *testing.T) {
	const declarations = `
declare void @plain()
declare i32 @setjmp() returns_twice
declare i32 @one(...)
declare i32 @two(...)
declare cc42 void @llvm.experimental.deoptimize.isVoid(...)
`
	const pad = "invoke void @plain() to label %ok unwind label %pad\npad:\nlandingpad %s cleanup\nunreachable\nok:\n"
	pads := func(typ string) string { return strings.Replace(pad, "%s", typ, 1) }
	for _, c := range []struct{ reason, linkage, callee, body, caller, call string }{
		{reason: "indirect call", call: "call void %p()"},
		{reason: "its definition is unavailable", call: "call void @plain()"},
		{reason: "recursive", call: "call i32 @f(ptr null)"},
		{reason: "interposable", linkage: "weak"},
		{reason: "unsplit coroutine call", callee: "presplitcoroutine"},
		{reason: "naked function", callee: "naked"},
		{reason: "strictfp callee in a caller that is not", callee: "strictfp"},
		{reason: "incompatible GC", callee: `gc "erlang"`, caller: `gc "ocaml"`},
		{reason: "incompatible personality", callee: "personality ptr @one", caller: "personality ptr @two"},
		{reason: "incompatible landing pad types", callee: "personality ptr @one", body: pads("i8"), caller: "personality ptr @one", call: "call void @g()\n" + pads("i16")},
		{reason: "unsupported operand bundle", call: `call void @g() [ "mine"() ]`},
		{reason: "conflicting target attributes", callee: `"target-features"="+avx"`},
		{reason: "indirect branch", body: "indirectbr ptr null, []\nnext:"},
		{reason: "blockaddress used", body: "store ptr blockaddress(@g, %next), ptr null\nbr label %next\nnext:"},
		{reason: "exposes returns twice", body: "call i32 @setjmp()"},
		{reason: "uninlinable intrinsic", body: "call void (...) @llvm.localescape()"},
		{reason: "convergent call needs convergencectrl operand", callee: "convergent", body: "call token @llvm.experimental.convergence.entry()"},
		{reason: "deoptimize with a custom calling convention", body: `call cc42 void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"() ]`},
	} {
		t.Run(c.reason, func(t *testing.T) {
			call := firstCall(declarations + fmt.Sprintf("define %s void @g() %s {\n%s\nret void\n}\ndefine i32 @f(ptr %%p) %s {\n%s\nret i32 0\n}",
				c.linkage, c.callee, c.body, c.caller, cmp.Or(c.call, "call void @g()")))
			before := text.String(call.Func().Module())
			require.EqualError(t, inline.CanInline(call), c.reason)
			_, err := inline.InlineFunction(call, inline.Options{})
			require.EqualError(t, err, c.reason)
			require.Equal(t, before, text.String(call.Func().Module()))
		})
	}
}

// Each level calls the one below twice, and no instruction costs anything.
func TestFreeCodeDoesNotDoubleForEver(t *testing.T) {
	source := "define void @g0(i1 %c) {\ncall void @llvm.assume(i1 %c)\nret void\n}\n"
	for i := range 30 {
		source += fmt.Sprintf("define void @g%d(i1 %%c) {\ncall void @g%d(i1 %%c)\ncall void @g%[2]d(i1 %%c)\nret void\n}\n", i+1, i)
	}
	m := firstCall(source + "define void @f(i1 %c) {\ncall void @g30(i1 %c)\nret void\n}").Func().Module()
	pipeline, err := passmgr.NewPipeline(nil, inline.Pass)
	require.NoError(t, err)
	require.NoError(t, pipeline.Run(t.Context(), m, passmgr.Config{}))
	for f := range m.Functions() {
		require.Less(t, f.NumInstrs(), 5000)
	}
}

const scale = `
define i32 @scale(i32 %x, i32 %mode) {
entry:
  %simple = icmp eq i32 %mode, 0
  br i1 %simple, label %double, label %divide
double:
  %twice = shl i32 %x, 1
  ret i32 %twice
divide:
  %part = udiv i32 %x, %mode
  ret i32 %part
}
define i32 @f(i32 %a) {
  %r = call i32 @scale(i32 %a, i32 0)
  ret i32 %r
}`

func ExampleInlineFunction() {
	call := firstCall(scale)
	caller := call.Func()

	if _, err := inline.InlineFunction(call, inline.Options{}); err != nil {
		log.Fatal("not inlined: ", err)
	}
	if err := text.PrintFunction(os.Stdout, caller); err != nil {
		log.Fatal(err)
	}
	// Output:
	// define i32 @f(i32 %a) {
	//   %twice.i = shl i32 %a, 1
	//   ret i32 %twice.i
	// }
}

func ExampleEstimateCost() {
	cost := inline.EstimateCost(inline.Site{Call: firstCall(scale)}, inline.DefaultParams())
	fmt.Println(cost.Value, cost.Threshold, cost.Pays())
	// Output: -35 337 true
}

func TestInlinerAgreesWithTheFunctions(t *testing.T) {
	const source = `
define i32 @twice(i32 %x) ssp {
  %r = shl i32 %x, 1
  ret i32 %r
}
define i32 @f(i32 %a) mustprogress {
  %v = call i32 @twice(i32 %a)
  %w = call i32 @twice(i32 %v)
  ret i32 %w
}`
	m, err := text.Parse("test.ll", []byte(source), text.ParseOptions{})
	require.NoError(t, err)
	f, inliner := m.Func("f"), inline.Inliner{Exact: true}
	inliner.MergeAttributes(f, m.Func("twice"))
	merged := f.Attrs
	require.False(t, f.HasAttr(ir.AttrMustProgress))

	first := f.Entry().First()
	for _, call := range []*ir.Instr{first, first.Next()} {
		site := inline.Site{Call: call}
		require.Equal(t, inline.EstimateCost(site, inline.DefaultParams()), inliner.EstimateCost(site, inline.DefaultParams()))
		require.NoError(t, inliner.Inline(call, inline.Options{}))
	}
	require.Same(t, merged, f.Attrs)
	require.Equal(t, []ir.Opcode{ir.OpShl, ir.OpShl}, []ir.Opcode{f.Entry().First().Op(), f.Entry().First().Next().Op()})
}
