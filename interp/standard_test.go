package interp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/irtest"
)

func TestStandardCallsAreComparedByWhatTheyDo(t *testing.T) {
	const module = `
@line = constant [4 x i8] c"%%s\0A\00"
@word = constant [3 x i8] c"hi\00"
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare i32 @isdigit(i32)
declare double @pow(double, double)
declare double @llvm.pow.f64(double, double)
declare double @floor(double)
declare double @llvm.floor.f64(double)
declare ptr @_Znwm(i64) nobuiltin
declare void @_ZdlPv(ptr) nobuiltin
declare ptr @reserve(i64 allocalign, i64) allockind("alloc,zeroed,aligned") allocsize(1)
define double @old(double %%x) {
%s
}
define double @new(double %%x) {
%s
}`
	const (
		same      = "ret double %x"
		printLine = "call i32 (ptr, ...) @printf(ptr @line, ptr @word); " + same
		square    = "%y = call double @pow(double %x, double 2.0); ret double %y"
	)
	for _, pair := range []struct{ old, changed, difference string }{
		{square, "%y = fmul double %x, %x; ret double %y", ""},
		{square, "%y = fadd double %x, %x; ret double %y", "the result was"},
		{"call double @pow(double -1.0, double 2.5); " + same, same, "@pow, is missing"},
		{"%y = call double @pow(double 3.0, double 2.5); ret double %y",
			"%y = call double @llvm.pow.f64(double 3.0, double 2.5); ret double %y", ""},
		{"%y = call double @floor(double %x); ret double %y",
			"%y = call double @llvm.floor.f64(double %x); ret double %y", ""},
		{"%d = call i32 @isdigit(i32 58); %y = sitofp i32 %d to double; ret double %y", "ret double 0.0", ""},
		{printLine, "call i32 @puts(ptr @word); " + same, ""},
		{printLine, "call i32 @puts(ptr @line); " + same, `was the output "hi\n" and is now`},
		{printLine, same, "is missing"},
		{"%p = call ptr @_Znwm(i64 8) builtin; call void @_ZdlPv(ptr %p) builtin; " + same, same, ""},
		{"%p = call ptr @_Znwm(i64 8); call void @_ZdlPv(ptr %p); " + same, same, "@_Znwm, is missing"},
		{"%p = call ptr @reserve(i64 64, i64 8); %y = load double, ptr %p, align 64; ret double %y",
			"ret double 0.0", ""},
	} {
		m := irtest.Parse(t, strings.ReplaceAll(fmt.Sprintf(module, pair.old, pair.changed), "; ", "\n"))
		result, err := Compare(t.Context(), m.Func("old"), m.Func("new"), CompareOptions{})
		require.NoError(t, err)
		if pair.difference == "" {
			require.Nil(t, result.Mismatch, pair.old)
			require.Positive(t, result.Agreed, pair.old)
		} else {
			require.NotNil(t, result.Mismatch, pair.changed)
			require.Contains(t, result.Mismatch.Difference, pair.difference)
		}
	}
}
