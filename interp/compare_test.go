package interp

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/irtest"
)

func compare(ctx context.Context, t *testing.T, old, changed string) (Comparison, error) {
	const module = `
@g = global i32 0
declare void @effect(i32)
declare void @other(i32)
declare void @look(ptr)
declare void @fill(ptr, i32) memory(argmem: write) nounwind willreturn nosync
declare noalias nonnull ptr @make()
declare i32 @pure(i32) memory(none) nounwind willreturn
define i32 @old(i32 %%x, ptr %%p, ptr %%q) {
%s
}
define i32 @new(i32 %%x, ptr %%p, ptr %%q) {
%s
}`
	m := irtest.Parse(t, strings.ReplaceAll(fmt.Sprintf(module, old, changed), "; ", "\n"))
	return Compare(ctx, m.Func("old"), m.Func("new"), CompareOptions{})
}

// Each pair is a refinement from left to right. The reverse is one too, unless a difference is given.
func TestRefinementGoesOneWay(t *testing.T) {
	for _, pair := range []struct{ name, old, changed, reverse string }{
		{"poison becomes a value", "ret i32 poison", "ret i32 %x", "is now poison"},
		{"undef becomes a value", "ret i32 undef", "ret i32 1", "the result was 1 and is now undef"},
		{"a flag is dropped", "%y = add nsw i32 %x, 1; ret i32 %y", "%y = add i32 %x, 1; ret i32 %y", "was -2147483648 and is now poison"},
		{"a division is dropped", "%y = udiv i32 1, %x; ret i32 0", "ret i32 0", "only the new function has undefined behaviour"},
		{"a load is dropped", "%y = load i32, ptr %p; ret i32 0", "ret i32 0", "only the new function has undefined behaviour"},
		{"stored poison becomes a value", "store i32 poison, ptr @g; ret i32 0", "ret i32 0", "the bytes at @g"},
		{"a dead store is dropped", "store i32 1, ptr %p; store i32 2, ptr %p; ret i32 0", "store i32 2, ptr %p; ret i32 0", ""},
		{"a pure call is dropped", "%y = call i32 @pure(i32 %x); ret i32 0", "ret i32 0", ""},
		{"a store to a leaked object is dropped", "%o = call ptr @make(); store i32 1, ptr %o; ret i32 0", "%o = call ptr @make(); ret i32 0", ""},
		{"a call that fills a dead slot is dropped", "%a = alloca i32; call void @fill(ptr %a, i32 1); call void @effect(i32 1); ret i32 0",
			"call void @effect(i32 1); ret i32 0", "effect 1 was @effect and is now @fill"},
		{"a call loses its tail marker", "tail call void @look(ptr %p); ret i32 0", "call void @look(ptr %p); ret i32 0", ""},
		{"a stack slot moves", "%a = alloca i32; %b = alloca i32; store i32 %x, ptr %b; call void @look(ptr %b); ret i32 0",
			"%b = alloca i32; store i32 %x, ptr %b; call void @look(ptr %b); ret i32 0", ""},
	} {
		t.Run(pair.name, func(t *testing.T) {
			forward, err := compare(t.Context(), t, pair.old, pair.changed)
			require.NoError(t, err)
			require.Nil(t, forward.Mismatch)
			require.GreaterOrEqual(t, forward.Agreed, defaultTrials)
			reverse, err := compare(t.Context(), t, pair.changed, pair.old)
			require.NoError(t, err)
			require.Equal(t, pair.reverse != "", reverse.Mismatch != nil, reverse.Mismatch)
			if reverse.Mismatch != nil {
				require.Contains(t, reverse.Mismatch.Difference, pair.reverse)
			}
		})
	}
}

func TestDifferencesAreNamed(t *testing.T) {
	for _, pair := range [][3]string{
		{"call void @effect(i32 1); ret i32 0", "ret i32 0", "effect 1, @effect, is missing"},
		{"call void @effect(i32 1); ret i32 0", "call void @other(i32 1); ret i32 0", "effect 1 was @effect and is now @other"},
		{"call void @effect(i32 1); ret i32 0", "call void @effect(i32 2); ret i32 0", "argument 1 was 1 and is now 2"},
		{"store i32 77, ptr @g; call void @effect(i32 1); ret i32 0", "call void @effect(i32 1); store i32 77, ptr @g; ret i32 0", "at effect 1, @effect, the bytes at @g"},
		{"store i32 1, ptr %p; store i32 2, ptr %q; ret i32 0", "store i32 2, ptr %q; store i32 1, ptr %p; ret i32 0", "at the end, the bytes at buffer1"},
		{"%o = call ptr @make(); store i32 1, ptr %o; store ptr %o, ptr %p; ret i32 0", "%o = call ptr @make(); store ptr %o, ptr %p; ret i32 0", "at the end, the bytes at"},
		{"%o = call ptr @make(); call void @look(ptr %o); store i32 1, ptr %o; ret i32 0", "%o = call ptr @make(); call void @look(ptr %o); ret i32 0", "at the end, the bytes at"},
		{"%a = alloca i32; call void @look(ptr %a); ret i32 0", "%a = alloca i32; tail call void @look(ptr %a); ret i32 0", "its caller's stack memory"},
		{"call void @fill(ptr %p, i32 1); ret i32 0", "ret i32 0", "effect 1, @fill, is missing"},
		{"%a = alloca i32; call void @fill(ptr %a, i32 1); %v = load i32, ptr %a; ret i32 %v", "%a = alloca i32; %v = load i32, ptr %a; ret i32 %v", "is now undef"},
		{"ret i32 0", "br label %spin; spin:; br label %spin", "the old function ends, and the new one does not"},
	} {
		result, err := compare(t.Context(), t, pair[0], pair[1])
		require.NoError(t, err)
		require.NotNil(t, result.Mismatch, pair[2])
		require.Contains(t, result.Mismatch.Difference, pair[2])
	}
}

func TestNoVerdictHasAReason(t *testing.T) {
	for old, cause := range map[string]Cause{
		"unreachable":                                                          Undefined,
		"br label %spin; spin:; br label %spin":                                Limit,
		"%v = add <vscale x 1 x i8> undef, undef; ret i32 0":                   Unsupported,
		"br label %b; b:; store ptr blockaddress(@old, %b), ptr %p; ret i32 0": Unsupported,
	} {
		result, err := compare(t.Context(), t, old, "ret i32 1")
		require.NoError(t, err)
		require.Zero(t, result.Agreed, old)
		require.Nil(t, result.Mismatch, old)
		require.Equal(t, cause, result.Obstacle.Cause, old)
	}
}

func TestEndlessFunctionsAreComparedByTheirFirstEffects(t *testing.T) {
	const poll = "br label %loop; loop:; %y = add i32 %x, 1; store volatile i32 %y, ptr %p; br label %loop"
	for changed, isRight := range map[string]bool{
		"%y = add i32 %x, 1; br label %loop; loop:; store volatile i32 %y, ptr %p; br label %loop": true,
		"br label %loop; loop:; store volatile i32 %x, ptr %p; br label %loop":                     false,
		"%y = add i32 %x, 1; store volatile i32 %y, ptr %p; ret i32 0":                             false,
	} {
		result, err := compare(t.Context(), t, poll, changed)
		require.NoError(t, err)
		require.Equal(t, isRight, result.Mismatch == nil, changed)
		require.True(t, result.Agreed > 0 || !isRight, changed)
	}
}

func TestCompareStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := compare(ctx, t, "ret i32 0", "ret i32 0")
	require.ErrorIs(t, err, context.Canceled)
}

func TestFloatingPointFreedom(t *testing.T) {
	const operands = "%a = load double, ptr %p; %b = load double, ptr %q; %c = sitofp i32 %x to double; "
	const sum = "%s = fadd fast double %a, %b; %r = fadd fast double %s, %c"
	const mulAdd = "%t = fmul double %b, 0.1; %r = call double @llvm.fmuladd(double %t, double 0.3, double 0.7)"
	for _, pair := range []struct {
		old, changed string
		differs      bool
	}{
		{sum, "%s = fadd fast double %c, %b; %r = fadd fast double %s, %a", false},
		{sum, "%s = fsub fast double %a, %b; %r = fadd fast double %s, %c", true},
		{"%r = fadd reassoc double %a, %b", "%r = fsub reassoc double %a, %b", true},
		{"%r = fdiv arcp double %a, 4.0", "%r = fmul double %a, 0.25", false},
		{"%r = fadd nsz double %a, 0.0", "%r = fadd double %a, -0.0", false},
		{"%r = fadd double %a, 0.0", "%r = fadd double %a, -0.0", true},
		{mulAdd, strings.Replace(mulAdd, "fmuladd", "fma", 1), false},
		{mulAdd, "%t = fmul double %b, 0.1; %u = fmul double %t, 0.3; %r = fadd double %u, 0.7", false},
		{mulAdd, strings.Replace(mulAdd, "0.7", "0.7000001", 1), true},
	} {
		const end = "; store double %r, ptr %p; ret i32 0"
		result, err := compare(t.Context(), t, operands+pair.old+end, operands+pair.changed+end)
		require.NoError(t, err)
		require.Equal(t, pair.differs, result.Mismatch != nil, "%s: %v", pair.changed, result.Mismatch)
		require.True(t, pair.differs || result.Agreed >= defaultTrials, pair.changed)
	}

	const open = "%r = fadd fast double 0.1, 0.2; store double %r, ptr %p; ret i32 0"
	result, err := compare(t.Context(), t, open, "ret i32 0")
	require.NoError(t, err)
	require.Zero(t, result.Agreed)
	require.Equal(t, Inexact, result.Obstacle.Cause)
}

// nest stores i+j in each cell of a square, behind a condition.
func nest(size, condition, last string) string {
	return strings.NewReplacer("SIZE", size, "CONDITION", condition, "LAST", last).Replace(
		"e:; %go = CONDITION; br i1 %go, label %o, label %done; o:; %i = phi i32 [0, %e], [%i1, %l]; br label %n; " +
			"n:; %j = phi i32 [0, %o], [%j1, %n]; %row = mul i32 %i, SIZE; %at = add i32 %row, %j; " +
			"%cell = getelementptr i64, ptr %p, i32 %at; %v = add i32 %i, %j; %far = icmp eq i32 %v, LAST; " +
			"%w = select i1 %far, i32 0, i32 %v; store i32 %w, ptr %cell; " +
			"%j1 = add i32 %j, 1; %cj = icmp slt i32 %j1, SIZE; br i1 %cj, label %n, label %l; " +
			"l:; %i1 = add i32 %i, 1; %ci = icmp slt i32 %i1, SIZE; br i1 %ci, label %o, label %done; done:; ret i32 0")
}

func TestFaultsAtTheEndOfLargeNests(t *testing.T) {
	for _, c := range [][3]string{
		{"36", "icmp eq i32 0, 0", "70"}, {"100", "icmp eq i32 0, 0", "198"}, {"100", "icmp sgt i32 %x, 2", "198"},
	} {
		right := nest(c[0], c[1], "-1")
		result, err := compare(t.Context(), t, right, nest(c[0], c[1], c[2]))
		require.NoError(t, err)
		require.NotNil(t, result.Mismatch, c)
	}
}

func TestOverlapGuardsGetAVerdict(t *testing.T) {
	const guarded = "%a = alloca i32; %end = getelementptr i32, ptr %a, i32 1; %pe = getelementptr i32, ptr %p, i32 1; " +
		"%below = icmp ule ptr %end, %p; %above = icmp ule ptr %pe, %a; %apart = or i1 %below, %above; " +
		"br i1 %apart, label %y, label %n; y:; ret i32 %x; n:; ret i32 0"
	result, err := compare(t.Context(), t, guarded, "ret i32 %x")
	require.NoError(t, err)
	require.Nil(t, result.Mismatch)
	require.GreaterOrEqual(t, result.Agreed, defaultTrials)

	result, err = compare(t.Context(), t, guarded, "ret i32 0")
	require.NoError(t, err)
	require.NotNil(t, result.Mismatch)

	const order = "%c = icmp ult ptr %a, %b; %r = zext i1 %c to i32; ret i32 %r"
	result, err = compare(t.Context(), t, "%a = alloca i8; %b = alloca i8; "+order, "%b = alloca i8; %a = alloca i8; "+order)
	require.NoError(t, err)
	require.Nil(t, result.Mismatch)
}
