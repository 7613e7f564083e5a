package ir_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

// firstInstr parses a function that starts with the given code.
func firstInstr(t *testing.T, code string) *ir.Instr {
	m, err := text.Parse("test.ll", []byte(`
declare i32 @pure(i32) nounwind willreturn memory(none)
declare void @throws() willreturn
declare void @llvm.amdgcn.s.barrier()
declare void @llvm.x86.sse2.pause()
define void @f(ptr %p, i32 %n, double %x) personality ptr @throws {
  `+code+`
next:
  ret void
some:
  landingpad ptr catch ptr @pure
  ret void
all:
  landingpad ptr catch ptr null
  ret void
}`), text.ParseOptions{})
	require.NoError(t, err)
	return m.Func("f").Entry().First()
}

func TestWhatAnInstructionMayDo(t *testing.T) {
	questions := map[string]func(*ir.Instr) bool{
		"plain": (*ir.Instr).IsPlainAccess, "moves": (*ir.Instr).CanMove, "pure": (*ir.Instr).IsPure,
		"early": (*ir.Instr).CanRunEarly, "passes": (*ir.Instr).TransfersExecution, "syncs": (*ir.Instr).MaySynchronize,
		"progress": (*ir.Instr).MakesProgress, "convergent": (*ir.Instr).IsConvergent,
		"single": func(in *ir.Instr) bool { return !in.CanDuplicate() },
	}
	for code, want := range map[string]string{
		"udiv i32 %n, 3":                                            "moves pure early passes",
		"sdiv i32 %n, -1":                                           "moves pure passes",
		"load i32, ptr %p":                                          "plain moves passes",
		"load volatile i32, ptr %p":                                 "passes progress",
		"store atomic i32 0, ptr %p release, align 4":               "passes progress syncs",
		"call i32 @pure(i32 %n)":                                    "moves pure passes",
		"call i32 @pure(i32 %n) strictfp":                           "passes",
		"call double @llvm.sqrt.f64(double %x)":                     "moves pure early passes",
		"call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 %n, i1 0)": "passes",
		"call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 %n, i1 1)": "progress syncs",
		"call void @llvm.sideeffect()":                              "passes progress",
		"call void @llvm.amdgcn.s.barrier()":                        "convergent progress syncs",
		"call void @llvm.x86.sse2.pause()":                          "progress syncs",
		"call void @llvm.coro.end(ptr %p, i1 0, token none)":        "single progress syncs",
		"invoke void @throws() to label %next unwind label %some":   "progress syncs",
		"invoke void @throws() to label %next unwind label %all":    "passes progress syncs",
	} {
		body := code
		if !strings.HasPrefix(code, "invoke") {
			body += "\nbr label %next"
		}
		in := firstInstr(t, body)
		for name, ask := range questions {
			assert.Equal(t, slices.Contains(strings.Fields(want), name), ask(in), "%s: %s", code, name)
		}
	}
}

func TestWidenIntrinsic(t *testing.T) {
	for code, want := range map[string]string{
		"call i32 @llvm.abs.i32(i32 %n, i1 0)":                       "llvm.abs.v4i32",
		"call double @llvm.powi.f64.i32(double %x, i32 %n)":          "llvm.powi.v4f64.i32",
		"call double @llvm.ldexp.f64.i32(double %x, i32 %n)":         "llvm.ldexp.v4f64.v4i32",
		"call i1 @llvm.is.fpclass.f64(double %x, i32 3)":             "llvm.is.fpclass.v4f64",
		"call i8 @llvm.scmp.i8.i32(i32 %n, i32 0)":                   "llvm.scmp.v4i8.v4i32",
		"call {i32, i1} @llvm.sadd.with.overflow.i32(i32 %n, i32 1)": "llvm.sadd.with.overflow.v4i32",
	} {
		callee := firstInstr(t, code+"\nret void").CalledFunc()
		assert.Equal(t, want, callee.Module().WidenIntrinsic(callee, 4).Name())
	}
	callee := firstInstr(t, "call i32 @llvm.expect.i32(i32 %n, i32 0)\nret void").CalledFunc()
	assert.Nil(t, callee.Module().WidenIntrinsic(callee, 4))
}

func TestReductionIntrinsic(t *testing.T) {
	for code, want := range map[string]string{
		"xor i32 %n, 1":                                       "llvm.vector.reduce.xor",
		"sub i32 %n, 1":                                       "",
		"call i32 @pure(i32 %n)":                              "",
		"call i32 @llvm.smax.i32(i32 %n, i32 0)":              "llvm.vector.reduce.smax",
		"call double @llvm.minnum.f64(double %x, double 0.0)": "llvm.vector.reduce.fmin",
	} {
		in := firstInstr(t, code+"\nret void")
		assert.Equal(t, want, ir.ReductionIntrinsic(in.Op(), in.Intrinsic()), code)
	}
}
