package interp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Each lane of a vector call holds what the scalar call gives.
func TestLanesAgreeWithScalars(t *testing.T) {
	type family struct {
		elem, extra string
		arity       int
		names       string
		values      []string
	}
	floats, ints := []string{"-2.5", "0x3FB99999A0000000", "7.0", "3.5"}, []string{"-128", "100", "3", "-7"}
	for _, f := range []family{
		{"float", "", 1, "fabs sqrt floor ceil trunc round roundeven rint nearbyint canonicalize sin exp", floats},
		{"double", "", 2, "minnum maxnum minimum maximum minimumnum maximumnum copysign pow", floats},
		{"float", "", 3, "fma fmuladd", floats},
		{"double", ", i32 3", 1, "powi", floats},
		{"i16", "", 1, "ctpop bswap bitreverse", ints},
		{"i8", ", i1 true", 1, "abs ctlz cttz", ints},
		{"i8", "", 2, "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat", ints},
		{"i128", "", 3, "fshl fshr", ints},
	} {
		for name := range strings.FieldsSeq(f.names) {
			vector := "<4 x " + f.elem + ">"
			var lanes, vectors []string
			rotated := func(by, n int) (operands []string) {
				for i := range n {
					operands = append(operands, f.elem+" "+f.values[(by+i)%len(f.values)])
				}
				return operands
			}
			call := func(typ string, args []string) string {
				return evaluate(t, "e", fmt.Sprintf("call %s @llvm.%s(%s%s)", typ, name, strings.Join(args, ", "), f.extra))
			}
			for i := range 4 {
				lanes = append(lanes, call(f.elem, rotated(i, f.arity)))
				vectors = append(vectors, vector+" <"+strings.Join(rotated(i, 4), ", ")+">")
			}
			got := call(vector, vectors[:f.arity])
			require.Equal(t, "{"+strings.Join(lanes, ", ")+"}", got, name)
			require.NotContains(t, got, "not supported")
		}
	}
}

func TestVectorInstructions(t *testing.T) {
	short := strings.NewReplacer(
		"$A", "<4 x i8> <i8 1, i8 2, i8 3, i8 4>", "$B", "<4 x i8> <i8 5, i8 6, i8 7, i8 8>",
		"$M", "<4 x i1> <i1 1, i1 0, i1 1, i1 0>", "$V", "<4 x i8>", "$F", "<3 x float> <float 1.0, float -3.0, float 1.0>",
		"$P", "%p = alloca [3 x i8], align 2; store <3 x i8> <i8 10, i8 11, i8 12>, ptr %p, align 1",
		"$Q", "%q = getelementptr i8, ptr %p, <4 x i64> <i64 2, i64 99, i64 2, i64 poison>",
	)
	for instructions, want := range map[string]string{
		"$P; call $V @llvm.masked.load(ptr align 2 %p, $M, $B)":                                        "{10, 6, 12, 8}",
		"$P; call $V @llvm.masked.load(ptr %p, <4 x i1> splat (i1 1), $B)":                             "undefined behaviour: read of 1 bytes at offset 3, outside %p",
		"$P; call $V @llvm.masked.load(ptr %p, <4 x i1> poison, $B)":                                   "undefined behaviour: a lane of the mask is poison",
		"call $V @llvm.masked.load(ptr null, <4 x i1> zeroinitializer, $B)":                            "{5, 6, 7, 8}",
		"$P; call $V @llvm.masked.expandload(ptr %p, $M, $B)":                                          "{10, 6, 11, 8}",
		"$P; $Q; call $V @llvm.masked.gather(<4 x ptr> align 1 %q, $M, $B)":                            "{12, 6, 12, 8}",
		"$P; call void @llvm.masked.store($A, ptr %p, $M); load <3 x i8>, ptr %p, align 1":             "{1, 11, 3}",
		"$P; call void @llvm.masked.compressstore($A, ptr %p, $M); load <3 x i8>, ptr %p, align 1":     "{1, 3, 12}",
		"$P; $Q; call void @llvm.masked.scatter($A, <4 x ptr> %q, $M); load <3 x i8>, ptr %p, align 1": "{10, 11, 3}",

		"call i8 @llvm.vector.reduce.mul($A)":                                 "24",
		"call i8 @llvm.vector.reduce.umax($A)":                                "4",
		"call i1 @llvm.vector.reduce.or($M)":                                  "true",
		"call float @llvm.vector.reduce.fadd(float 16777216.0, $F)":           "1.6777214e+07",
		"call float @llvm.vector.reduce.fmin($F)":                             "-3",
		"call float @llvm.vector.reduce.fmaximum($F)":                         "1",
		"call $V @llvm.vector.reverse($A)":                                    "{4, 3, 2, 1}",
		"call $V @llvm.vector.splice.right($A, $B, i32 1)":                    "{4, 5, 6, 7}",
		"call $V @llvm.vector.splice.left($A, $B, i32 1)":                     "{2, 3, 4, 5}",
		"call <8 x i8> @llvm.vector.interleave2($A, $B)":                      "{1, 5, 2, 6, 3, 7, 4, 8}",
		"call {<2 x i8>, <2 x i8>} @llvm.vector.deinterleave2($A)":            "{{1, 3}, {2, 4}}",
		"call <2 x i8> @llvm.vector.extract($A, i64 2)":                       "{3, 4}",
		"call $V @llvm.stepvector()":                                          "{0, 1, 2, 3}",
		"call <3 x i1> @llvm.get.active.lane.mask(i8 254, i8 255)":            "{true, false, false}",
		"call i32 @llvm.experimental.cttz.elts($M, i1 true)":                  "0",
		"call i8 @llvm.experimental.vector.extract.last.active($A, $M, i8 0)": "3",
		"bitcast $M to i4":                      "5",
		"call i8 @llvm.sshl.sat(i8 -100, i8 1)": "-128",
		"call i64 @llvm.lround(double -2.5)":    "-3",
		"%r = call {i128, i1} @llvm.smul.with.overflow(i128 18446744073709551616, i128 9223372036854775808); extractvalue {i128, i1} %r, 1": "true",
		"%r = call {$V, <4 x i1>} @llvm.uadd.with.overflow($A, $V splat (i8 253)); extractvalue {$V, <4 x i1>} %r, 1":                       "{false, false, true, true}",
	} {
		t.Run(instructions, func(t *testing.T) { require.Equal(t, want, evaluate(t, "e", short.Replace(instructions))) })
	}
}
