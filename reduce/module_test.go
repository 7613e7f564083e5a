package reduce_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/reduce"
)

func TestOnlyWhatTheTestNeedsRemains(t *testing.T) {
	for pattern, want := range map[string]string{
		``:                       "",
		`mul nsw`:                "define void @work() {\nentry:\n  %next = mul nsw i32 0, 0\n  ret void\n}",
		`mul (nsw )?i32 %\w+, %`: "define void @work(i32 %i) {\nentry:\n  %next = mul i32 %i, %i\n  ret void\n}",
		`udiv`:                   "define void @work() {\nentry:\n  ret void\ndead:\n  %never = udiv i32 0, 0\n  ret void\n}",
		`i32 3, label`:           "define void @work() {\nentry:\n  switch i32 0, label %exit [\n    i32 3, label %exit\n  ]\nexit:\n  ret void\n}",
		`@may_throw\(i32 %`:      "declare void @may_throw(i32)\ndefine void @work(i32 %n) {\nentry:\n  call void @may_throw(i32 %n)\n  ret void\n}",
		`define.*ptr nonnull`:    "define void @helper(ptr nonnull %p) {\n  ret void\n}",
		`frame-pointer`:          "declare void @work() #0\nattributes #0 = { \"frame-pointer\"=\"all\" }",
		`section "data"`:         "@counter = external global i32, section \"data\"",
		`llvm.used.*@group`:      "@llvm.used = appending global [1 x ptr] [ptr @group]\ndeclare void @group()",
		`= alias`:                "@other = alias i32 (i32, ptr), ptr @helper\ndefine i32 @helper(i32 %x, ptr %p) {\n  ret i32 0\n}",
		`(?s)llvm.loop !.*disable`: "define void @work() {\nentry:\n  br label %loop\nloop:\n  br label %loop, !llvm.loop !0\n}\n" +
			"!0 = distinct !{!0, !1}\n!1 = !{!\"llvm.loop.unroll.disable\"}",
		`landingpad`: "declare void @may_throw()\ndeclare i32 @personality(...)\ndefine void @work() personality ptr @personality {\n" +
			"entry:\n  invoke void @may_throw()\n          to label %loop unwind label %pad\n" +
			"pad:\n  %thrown = landingpad { ptr, i32 }\n          cleanup\n  resume { ptr, i32 } zeroinitializer\nloop:\n  ret void\n}",
		`module asm`: "module asm \"nop\"",
	} {
		t.Run(pattern, func(t *testing.T) {
			r, err := reduce.Module(t.Context(), load(t, "features.ll"), matching(pattern), reduce.Options{})
			require.NoError(t, err)
			require.Equal(t, want, body(r.Module))
		})
	}
}

func TestDebugInfoThatMattersShrinksAndReadsBack(t *testing.T) {
	r, err := reduce.Module(t.Context(), load(t, "features.ll"), matching("#dbg_value"), reduce.Options{})
	require.NoError(t, err)
	reduced := body(irtest.Parse(t, text.String(r.Module)))
	require.Contains(t, reduced, "#dbg_value")
	require.NotContains(t, reduced, "DIGlobalVariable")
	require.NotContains(t, reduced, "!notes")
}

func TestCandidatesAreValidAndNewAndTheInputStays(t *testing.T) {
	m := load(t, "features.ll")
	input, test := text.String(m), matching(`(?s)invoke.*icmp`)
	var mu sync.Mutex
	runs := map[string]int{}
	r, err := reduce.Module(t.Context(), m, func(ctx context.Context, m *ir.Module) (bool, error) {
		assert.NoError(t, verify.Module(m, verify.Options{}))
		mu.Lock()
		defer mu.Unlock()
		runs[text.String(m)]++
		return test(ctx, m)
	}, reduce.Options{Jobs: 8})
	require.NoError(t, err)
	require.Equal(t, input, text.String(m))
	for candidate, n := range runs {
		want := map[string]int{input: 3, text.String(r.Module): 2}[candidate]
		require.Equal(t, max(1, want), n, candidate)
	}
}

func TestEveryStepIsTheSameAtAnyJobs(t *testing.T) {
	steps := func(jobs int) (modules []string) {
		test := matching(`(?s)(store|load).*(sdiv|urem).*br i1`) // many modules are minimal for it
		_, err := reduce.Module(t.Context(), load(t, "smooth.ll"), func(ctx context.Context, m *ir.Module) (bool, error) {
			time.Sleep(time.Duration(len(text.String(m))%5) * 200 * time.Microsecond) // finish out of order
			return test(ctx, m)
		}, reduce.Options{Jobs: jobs, Progress: func(p reduce.Progress) {
			if p.Improved != nil {
				modules = append(modules, text.String(p.Improved.Module))
			}
		}})
		require.NoError(t, err)
		return modules
	}
	serial := steps(1)
	require.Greater(t, len(serial), 10)
	require.Equal(t, serial, steps(3))
	require.Equal(t, serial, steps(16))
}

func TestInputThatDoesNotFail(t *testing.T) {
	r, err := reduce.Module(t.Context(), load(t, "smooth.ll"), matching("fdiv"), reduce.Options{})
	require.ErrorIs(t, err, reduce.ErrNoFailure)
	require.Nil(t, r)
}

func TestTestThatHoldsOnlySometimes(t *testing.T) {
	for name, holdsAt := range map[string]func(run int64) bool{
		"on the input": func(run int64) bool { return run != 2 },
		"later":        func(run int64) bool { return run <= 4 },
	} {
		var runs atomic.Int64
		_, err := reduce.Module(t.Context(), load(t, "smooth.ll"), func(context.Context, *ir.Module) (bool, error) {
			return holdsAt(runs.Add(1)), nil
		}, reduce.Options{Jobs: 1})
		require.ErrorIs(t, err, reduce.ErrFlaky, name)
	}
}

func TestCancellingKeepsTheBestResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var improvements []*reduce.Result
	r, err := reduce.Module(ctx, load(t, "smooth.ll"), matching("urem"), reduce.Options{Progress: func(p reduce.Progress) {
		if p.Improved != nil {
			if improvements = append(improvements, p.Improved); len(improvements) == 3 {
				cancel()
			}
		}
	}})
	require.ErrorIs(t, err, context.Canceled)
	require.Len(t, improvements, 3)
	require.Same(t, improvements[2], r)
}

func TestCandidateThatRunsOutOfTimeIsNotInteresting(t *testing.T) {
	m := irtest.Parse(t, "@a = external global i8\n@b = external global i8\n")
	hangsWithoutA := func(ctx context.Context, m *ir.Module) (bool, error) {
		if m.Lookup("a") == nil {
			<-ctx.Done()
			return true, ctx.Err()
		}
		return true, nil
	}
	opts := reduce.Options{Timeout: 20 * time.Millisecond}
	r, err := reduce.Module(t.Context(), m, hangsWithoutA, opts)
	require.NoError(t, err)
	require.Equal(t, "@a = external global i8", body(r.Module))

	_, err = reduce.Module(t.Context(), irtest.Parse(t, ""), hangsWithoutA, opts)
	require.ErrorContains(t, err, "no answer within 20ms")
}

func TestErrorOfTheTestStopsTheReduction(t *testing.T) {
	full := errors.New("the disk is full")
	m := load(t, "smooth.ll")
	r, err := reduce.Module(t.Context(), m, func(_ context.Context, candidate *ir.Module) (bool, error) {
		if candidate != m {
			return false, full
		}
		return true, nil
	}, reduce.Options{})
	require.ErrorIs(t, err, full)
	require.Same(t, m, r.Module)
}
