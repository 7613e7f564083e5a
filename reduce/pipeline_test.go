package reduce_test

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/driver"
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/reduce"
)

func reducePasses(t *testing.T, m *ir.Module, passes string, optimizer reduce.Optimizer, opts reduce.Options) *reduce.Result {
	t.Helper()
	r, err := reduce.Pipeline(t.Context(), m, passes, optimizer, reduce.Interpreter(reduce.Input{}), opts)
	require.NoError(t, err)
	return r
}

func TestFailureOfAPass(t *testing.T) {
	for _, c := range []struct {
		pass, detail string
		kind         reduce.Kind
		instrs       int
	}{
		{"fail-on-div", "cannot divide", reduce.Crash, 2},
		{"sink-div", "dominate", reduce.InvalidIR, 3},
		{"panic-on-div", "the dividend is a phi", reduce.Crash, 4}, // a constant dividend would be another panic
	} {
		t.Run(c.pass, func(t *testing.T) {
			passes := "globaldce,function(dce,loop(licm)),cgscc(function(lcssa," + c.pass + ")),globaldce"
			r := reducePasses(t, load(t, "smooth.ll"), passes, withFaults(t), reduce.Options{})
			require.Equal(t, "cgscc(function("+c.pass+"))", r.Passes)
			require.Equal(t, c.kind, r.Failure.Kind)
			require.Contains(t, r.Failure.Detail, c.detail)
			require.Nil(t, r.Safe)
			names := definedFunctions(r.Module)
			require.Len(t, names, 1)
			require.Equal(t, c.instrs, r.Module.Func(names[0]).NumInstrs(), body(r.Module))
		})
	}
}

func TestEarlyPassesRunForGood(t *testing.T) {
	m := irtest.Parse(t, `
define i32 @f(i1 %c, i32 %x) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %c, label %then, label %join
then:
  store i32 5, ptr %slot
  br label %join
join:
  %v = load i32, ptr %slot
  %q = sdiv i32 %v, 3
  ret i32 %q
}`)
	r := reducePasses(t, m, "dce,mem2reg,panic-on-div", withFaults(t), reduce.Options{})
	require.Equal(t, "panic-on-div", r.Passes)
	require.NotContains(t, body(r.Module), "alloca")
}

func TestPresetsAndParametersShrink(t *testing.T) {
	picky := passmgr.FunctionPass{Name: "picky", Doc: "panic if b is set", Setup: func(s *passmgr.Setup) passmgr.FunctionFunc {
		_, b, _ := s.Params.Bool("a", false, "a"), s.Params.Bool("b", false, "b"), s.Params.Bool("c", false, "c")
		return func(*passmgr.Context, *ir.Function) (passmgr.Preserved, error) {
			if b {
				panic("b")
			}
			return passmgr.Unchanged(), nil
		}
	}}
	registry, err := passmgr.NewRegistry(driver.Builtins(), passmgr.Plugin{
		Name: "test", Passes: []passmgr.Pass{picky}, Extensions: []passmgr.Extension{{At: passmgr.ScalarOptimizerLate, Passes: "picky<a;b;c>"}},
	})
	require.NoError(t, err)
	r := reducePasses(t, load(t, "smooth.ll"), "default<O2>", reduce.InProcess{Registry: registry}, reduce.Options{})
	require.Equal(t, "function(picky<b>)", r.Passes)
}

// slowOptimizer hangs on a module with @stuck, and takes three seconds on one that has only @slow.
type slowOptimizer struct{ reduce.InProcess }

func (slowOptimizer) Optimize(ctx context.Context, m *ir.Module, _ string) (*ir.Module, error) {
	var done <-chan time.Time
	switch {
	case m.Lookup("stuck") != nil:
	case m.Lookup("slow") != nil:
		done = time.After(3 * time.Second)
	default:
		return m, nil
	}
	select {
	case <-done:
		return m, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func TestHangIsNotReducedToSlowness(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := irtest.Parse(t, "@stuck = external global i8\n@slow = external global i8\n")
		r := reducePasses(t, m, "dce", slowOptimizer{withFaults(t)}, reduce.Options{Timeout: 10 * time.Second, Jobs: 1})
		require.Equal(t, reduce.Hang, r.Failure.Kind)
		require.Equal(t, "@stuck = external global i8", body(r.Module))
	})
}

func TestMiscompilationIsNarrowedToAFewInstructions(t *testing.T) {
	m, optimizer := load(t, "smooth.ll"), withFaults(t)
	var texts []string
	for _, jobs := range []int{1, 6} {
		r := reducePasses(t, m, "function(dce,loop(licm),div-to-shift,instsimplify),globaldce", optimizer, reduce.Options{Jobs: jobs})
		require.Equal(t, "function(div-to-shift)", r.Passes)
		require.Equal(t, reduce.Miscompilation, r.Failure.Kind)
		names := definedFunctions(r.Module)
		require.Len(t, names, 1)
		require.Contains(t, names[0], "smooth.part")
		require.LessOrEqual(t, r.Module.Func(names[0]).NumInstrs(), 3, body(r.Module))

		optimised, err := optimizer.Optimize(t.Context(), r.Module, r.Passes)
		require.NoError(t, err)
		require.Equal(t, output(t, m), output(t, r.Safe, r.Module))
		require.NotEqual(t, output(t, m), output(t, r.Safe, optimised))
		texts = append(texts, text.String(r.Module)+text.String(r.Safe))
	}
	require.Equal(t, texts[0], texts[1])
}

func TestMiscompilationThatNeverEnds(t *testing.T) {
	limited := func(ctx context.Context, m *ir.Module, stdout io.Writer) (int, error) {
		status, err := interp.Run(ctx, m, interp.Options{Stdout: stdout, MaxSteps: 10_000})
		if err != nil {
			return 0, &reduce.Failure{Kind: reduce.Hang, Detail: err.Error()}
		}
		return status, nil
	}
	r, err := reduce.Pipeline(t.Context(), load(t, "smooth.ll"), "dce,drop-increment", withFaults(t), limited, reduce.Options{})
	require.NoError(t, err)
	require.Contains(t, r.Failure.Detail, "does not finish")
	require.Contains(t, body(r.Module), "add i32 %i, 3")
	require.Len(t, definedFunctions(r.Module), 1)
}

const printing = `
@format = private constant [4 x i8] c"%d \00"
declare i32 @printf(ptr, ...)
define internal void @show(i32 %n) {
  call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret void
}
`

// The fault lies in the middle constructor, which is reached through an alias and uses block addresses.
func TestHalvesKeepTheProgramTogether(t *testing.T) {
	m := irtest.Parse(t, printing+`
$shared = comdat any
@0 = private global i32 -7
@shared = linkonce_odr global i32 1, comdat
@targets = internal constant [1 x ptr] [ptr blockaddress(@second, %go)]
@again = internal alias void (), ptr @second
@llvm.global_ctors = appending global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @first, ptr null },
  { i32, ptr, ptr } { i32 65535, ptr @second, ptr @shared },
  { i32, ptr, ptr } { i32 65535, ptr @third, ptr null }]
@llvm.global_dtors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @second, ptr null },
  { i32, ptr, ptr } { i32 65535, ptr @third, ptr null }]
@llvm.used = appending global [2 x ptr] [ptr @first, ptr @second], section "llvm.metadata"
define internal void @first() {
  call void @show(i32 1)
  ret void
}
define linkonce_odr void @second() comdat($shared) {
  %target = load ptr, ptr @targets
  indirectbr ptr %target, [label %go]
go:
  %a = load i32, ptr @0
  %b = load i32, ptr @shared
  %c = sub i32 %a, %b
  %d = sdiv i32 %c, 16
  call void @show(i32 %d)
  ret void
}
define internal void @third() {
  call void @show(i32 3)
  ret void
}
define i32 @main() {
  call void @again()
  ret i32 0
}`)
	var seen []string
	r := reducePasses(t, m, "div-to-shift", withFaults(t), reduce.Options{Progress: func(p reduce.Progress) {
		if p.Improved != nil && p.Improved.Safe != nil {
			require.Equal(t, "1 0 3 0 3 0 ", output(t, p.Improved.Safe, p.Improved.Module))
			seen = append(seen, fmt.Sprint(definedFunctions(p.Improved.Module)))
		}
	}})
	require.Contains(t, seen, "[second]")
	require.Contains(t, body(r.Module), "sdiv")
}

// The planted pass goes wrong only where it sees a variable's initialiser and a function that reads it.
func TestFaultThatNeedsAnInitialiser(t *testing.T) {
	foldLoads := passmgr.ModulePass{Name: "fold-loads", Doc: "take variables for constants", Run: func(_ *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
		for f := range m.Functions() {
			for in := range f.Instrs() {
				if v, ok := in.Address().(*ir.Variable); ok && in.Op() == ir.OpLoad && v.Init != nil {
					in.ReplaceWith(v.Init)
				}
			}
		}
		return passmgr.Changed(), nil
	}}
	m := irtest.Parse(t, printing+`
@idle = internal global i32 1
@changing = internal global i32 2
define internal void @report() {
  %a = load i32, ptr @idle
  %b = load i32, ptr @changing
  %sum = add i32 %a, %b
  call void @show(i32 %sum)
  ret void
}
define i32 @main() {
  store i32 9, ptr @changing
  call void @report()
  ret i32 0
}`)
	r := reducePasses(t, m, "fold-loads", withFaults(t, foldLoads), reduce.Options{})
	require.False(t, r.Module.Lookup("changing").IsDeclaration())
	require.False(t, r.Safe.Lookup("idle").IsDeclaration())
	require.Len(t, definedFunctions(r.Module), 1)
}

// The program's output depends on which function does the dividing, so cutting the division out is no evidence.
func TestCutThatChangesTheProgramIsRefused(t *testing.T) {
	interpreter := reduce.Interpreter(reduce.Input{})
	touchy := func(ctx context.Context, m *ir.Module, stdout io.Writer) (int, error) {
		if m.Func("smooth.part") != nil {
			return 1, nil
		}
		return interpreter(ctx, m, stdout)
	}
	r, err := reduce.Pipeline(t.Context(), load(t, "smooth.ll"), "div-to-shift", withFaults(t), touchy, reduce.Options{})
	require.NoError(t, err)
	require.Equal(t, []string{"smooth"}, definedFunctions(r.Module))
	require.Nil(t, r.Safe.Func("smooth.part"))
}

// The planted pass goes wrong only for a division in a loop, so the loop stays and the rest moves out.
func TestCodeAroundAFaultMovesToTheSafeHalf(t *testing.T) {
	inLoops := passmgr.FunctionPass{Name: "in-loops", Doc: "break divisions by four in loops", Run: func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		for in := range f.Instrs() {
			if in.Op() == ir.OpSDiv && in.Operand(1) == ir.NewInt(in.Type(), 4) && loopinfo.Analysis.Get(c, f).Depth(in.Block()) > 0 {
				in.SetOperand(1, ir.NewInt(in.Type(), 5))
			}
		}
		return passmgr.Changed(passmgr.CFG), nil
	}}
	m := load(t, "smooth.ll")
	r := reducePasses(t, m, "in-loops", withFaults(t, inLoops), reduce.Options{})
	names := definedFunctions(r.Module)
	require.Len(t, names, 1)
	require.Less(t, r.Module.Func(names[0]).NumInstrs(), 21, "the loop alone has 21 instructions")
	require.Contains(t, body(r.Module), "phi")
	require.Equal(t, output(t, m), output(t, r.Safe, r.Module))
}

func TestInputsThatCannotBeReduced(t *testing.T) {
	var runs atomic.Int64
	counting := func(_ context.Context, _ *ir.Module, stdout io.Writer) (int, error) {
		_, err := fmt.Fprint(stdout, runs.Add(1))
		return 0, err
	}
	interpreter := reduce.Interpreter(reduce.Input{})
	const fine = "define i32 @main() {\n  ret i32 0\n}"
	for _, c := range []struct {
		source, passes string
		runner         reduce.Runner
		want           string
	}{
		{fine, "dce", interpreter, "the input does not fail: the program's output and exit status stay the same"},
		{fine, "dce", nil, "there is no program to run"},
		{"", "dce", interpreter, "there is no program to run"},
		{fine, "dce", counting, "fails only sometimes: two runs of the program as it is disagree"},
		{fine, "dcee", interpreter, "did you mean 'dce'"},
		{fine, "function(dce", interpreter, "invalid pipeline"},
		{"define i32 @main() {\n  %q = sdiv i32 1, 0\n  ret i32 %q\n}", "dce", interpreter, "the input itself does not run to its end"},
		{"declare i32 @exotic()\ndefine i32 @main() {\n  %v = call i32 @exotic()\n  ret i32 %v\n}", "dce", interpreter, "cannot run the program"},
	} {
		r, err := reduce.Pipeline(t.Context(), irtest.Parse(t, c.source), c.passes, withFaults(t), c.runner, reduce.Options{})
		require.ErrorContains(t, err, c.want)
		require.Nil(t, r)
	}
}
