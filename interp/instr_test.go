package interp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/irtest"
)

// evaluate runs instructions that are separated by semicolons, and describes the result of the last.
func evaluate(t *testing.T, layout, instructions string) string {
	const declarations = "declare ptr @malloc(i64)\ndeclare void @free(ptr)\n@constant = constant i32 7\n"
	lines := strings.Split(instructions, "; ")
	lines[len(lines)-1] = "%result = " + lines[len(lines)-1]
	module := irtest.Parse(t, fmt.Sprintf("target datalayout = %q\n%sdefine void @f() {\n%s\nret void\n}", layout, declarations, strings.Join(lines, "\n")))
	f := module.Func("f")
	result := f.Entry().Terminator().Prev()
	m := &machine{world: newWorld(t.Context(), module), maxSteps: 1000, maxMemory: 1 << 20, host: new(host)}
	var description string
	if stopped := catch(func() {
		frame := m.enter(&request{callee: f}, f)
		m.execute(&frame)
		description = m.describe(result.Type(), frame.registers[result.ID()])
	}); stopped != nil {
		description, _, _ = strings.Cut(stopped.err.Error(), "\n")
	}
	return description
}

func TestInstructions(t *testing.T) {
	const ub = "undefined behaviour: "
	for instructions, want := range map[string]string{
		"add i8 127, 1":            "-128",
		"add nsw i8 127, 1":        "poison",
		"add nuw i8 255, 1":        "poison",
		"sub nuw i8 0, 1":          "poison",
		"mul nsw i8 16, 8":         "poison",
		"mul nuw i8 16, 8":         "-128",
		"shl i8 1, 8":              "poison",
		"shl nsw i8 64, 1":         "poison",
		"ashr i8 -7, 1":            "-4",
		"lshr exact i8 3, 1":       "poison",
		"or disjoint i8 3, 1":      "poison",
		"sdiv i8 -7, 2":            "-3",
		"srem i8 -7, 2":            "-1",
		"udiv exact i8 7, 2":       "poison",
		"udiv i8 1, 0":             ub + "division by zero",
		"udiv i8 1, undef":         ub + "the divisor is undef",
		"srem i8 -128, -1":         ub + "signed division overflows",
		"and i8 undef, 0":          "0",
		"and i8 poison, 0":         "poison",
		"or i8 undef, -1":          "-1",
		"add i8 undef, 1":          "undef",
		"freeze i8 poison":         "0",
		"trunc nuw i16 256 to i8":  "poison",
		"trunc nsw i16 -128 to i8": "-128",
		"zext nneg i8 -1 to i16":   "poison",
		"sext i1 true to i100":     "-1",

		"mul i128 18446744073709551616, 3":                       "55340232221128654848",
		"udiv i200 340282366920938463463374607431768211456, 256": "1329227995784915872903807060280344576",
		"icmp samesign ult i8 1, -1":                             "poison",
		"select i1 false, i8 poison, i8 2":                       "2",
		"select i1 poison, i8 2, i8 2":                           "poison",

		"fadd float 16777216.0, 1.0":                         "1.6777216e+07",
		"fdiv double 1.0, -0.0":                              "-Inf",
		"fdiv ninf double 1.0, 0.0":                          "poison",
		"frem double -5.5, 2.0":                              "-1.5",
		"fcmp une double 0x7FF8000000000000, 1.0":            "true",
		"fcmp olt double 0x7FF8000000000000, 1.0":            "false",
		"fptosi double 128.0 to i8":                          "poison",
		"fptoui double 255.9 to i8":                          "-1",
		"uitofp i64 -1 to float":                             "1.8446744e+19",
		"call i8 @llvm.fptosi.sat(double 1000.0)":            "127",
		"call double @llvm.minimum(double -0.0, double 0.0)": "-0",

		"add nsw <2 x i8> <i8 127, i8 1>, splat (i8 1)":                                                    "{poison, 2}",
		"shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <3 x i32> <i32 3, i32 poison, i32 0>": "{4, poison, 1}",
		"extractelement <2 x i8> <i8 1, i8 2>, i32 2":                                                      "poison",
		"bitcast <2 x i8> <i8 1, i8 2> to i16":                                                             "513",
		"insertvalue { i8, [2 x i8] } zeroinitializer, i8 5, 1, 1":                                         "{0, {0, 5}}",
		"call i8 @llvm.vector.reduce.umax(<2 x i8> <i8 1, i8 -2>)":                                         "-2",
		"call { i8, i1 } @llvm.sadd.with.overflow(i8 127, i8 1)":                                           "{-128, true}",
		"call i8 @llvm.usub.sat(i8 1, i8 2)":                                                               "0",
		"call i8 @llvm.ctlz(i8 0, i1 true)":                                                                "poison",
		"call i8 @llvm.abs(i8 -128, i1 false)":                                                             "-128",
		"call i8 @llvm.fshl(i8 1, i8 -128, i8 9)":                                                          "3",
		"call i16 @llvm.bswap(i16 1)":                                                                      "256",

		"%p = alloca i32; load i32, ptr %p":                                               "undef",
		"%p = alloca i32; load i32, ptr %p, !noundef !{}":                                 ub + "a noundef value is poison or undef, or breaks its attributes",
		"%p = alloca i32; store i32 258, ptr %p; load i8, ptr %p":                         "2",
		"%p = alloca i16; store i16 1, ptr %p; store i8 poison, ptr %p; load i16, ptr %p": "poison",
		"load i32, ptr @constant, !range !{i32 0, i32 7}":                                 "poison",
		"%p = alloca i32; getelementptr inbounds i8, ptr %p, i64 5":                       "poison",
		"%p = alloca i32; %q = getelementptr i8, ptr %p, i64 4; load i8, ptr %q":          ub + "read of 1 bytes at offset 4, outside %p",
		"%p = alloca i64; %q = getelementptr i8, ptr %p, i64 1; load i32, ptr %q":         ub + "read at offset 1 of %p, which is not aligned to 4",
		"load i8, ptr null":                                                                                                ub + "read through a null pointer",
		"atomicrmw add ptr @constant, i32 1 seq_cst":                                                                       ub + "write to @constant, which is read-only",
		"%p = call ptr @malloc(i64 4); call void @free(ptr %p); load i8, ptr %p":                                           ub + "read of an object whose lifetime has ended",
		"%p = alloca i8; call void @llvm.lifetime.end(ptr %p); load i8, ptr %p":                                            "poison",
		"%p = alloca i8; store i8 1, ptr %p; cmpxchg ptr %p, i8 1, i8 2 seq_cst seq_cst":                                   "{1, true}",
		"%p = alloca i32; store i32 9, ptr %p; %n = ptrtoint ptr %p to i64; %q = inttoptr i64 %n to ptr; load i32, ptr %q": "9",

		"add <vscale x 2 x i8> zeroinitializer, zeroinitializer": "not supported: scalable vectors",
		`call i32 asm "nop", "=r"()`:                             "not supported: inline assembly",
	} {
		t.Run(instructions, func(t *testing.T) { require.Equal(t, want, evaluate(t, "e", instructions)) })
	}
}

func TestMemoryFollowsTheDataLayout(t *testing.T) {
	require.Equal(t, "1", evaluate(t, "E", "%p = alloca i16; store i16 258, ptr %p; load i8, ptr %p"))
	require.Equal(t, "258", evaluate(t, "E", "bitcast <2 x i8> <i8 1, i8 2> to i16"))
	const offset = "%p = getelementptr { i8, ptr }, ptr null, i32 1; ptrtoint ptr %p to i32"
	require.Equal(t, "8", evaluate(t, "e-p:32:32", offset))
	require.Equal(t, "16", evaluate(t, "e", offset))
}
