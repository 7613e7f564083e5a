package constfold_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/internal/testkit/exprtest"
	"github.com/loopopt/loopopt/ir"
)

const width = 4

func signed(n int64) int64 { return n << (64 - width) >> (64 - width) }

// exact computes an operation without wrapping, for the operands read as unsigned and as signed.
func exact(op ir.Opcode, a, b int64) (unsignedResult, signedResult int64, lossy, undefined bool) {
	sa, sb := signed(a), signed(b)
	divides := op == ir.OpUDiv || op == ir.OpURem || op == ir.OpSDiv || op == ir.OpSRem
	if divides && b == 0 || (op == ir.OpSDiv || op == ir.OpSRem) && sa/sb != signed(sa/sb) || op >= ir.OpShl && op <= ir.OpAShr && b >= width {
		return 0, 0, false, true
	}
	switch op {
	case ir.OpAdd:
		return a + b, sa + sb, false, false
	case ir.OpSub:
		return a - b, sa - sb, false, false
	case ir.OpMul:
		return a * b, sa * sb, false, false
	case ir.OpShl:
		return a << b, sa << b, false, false
	case ir.OpLShr:
		return a >> b, 0, a>>b<<b != a, false
	case ir.OpAShr:
		return sa >> b, 0, a>>b<<b != a, false
	case ir.OpUDiv:
		return a / b, 0, a%b != 0, false
	case ir.OpSDiv:
		return sa / sb, 0, sa%sb != 0, false
	case ir.OpURem:
		return a % b, 0, false, false
	case ir.OpSRem:
		return sa % sb, 0, false, false
	case ir.OpAnd:
		return a & b, 0, false, false
	case ir.OpOr:
		return a | b, 0, a&b != 0, false
	}
	return a ^ b, 0, false, false
}

func TestBinaryOnAllOperands(t *testing.T) {
	word := ir.NewContext().Int(width)
	for op := ir.OpAdd; op <= ir.OpXor; op++ {
		for _, flag := range []ir.Flags{0, ir.NUW, ir.NSW, ir.Exact, ir.Disjoint} {
			if op.AllowedFlags() == ir.FastMath || flag&^op.AllowedFlags() != 0 {
				continue
			}
			for pair := range int64(1 << (2 * width)) {
				a, b := pair>>width, pair%(1<<width)
				u, s, lossy, undefined := exact(op, a, b)
				want := ir.NewInt(word, u)
				if undefined || flag == ir.NUW && u>>width != 0 || flag == ir.NSW && s != signed(s) || flag >= ir.Exact && lossy {
					want = ir.Poison(word)
				}
				require.Same(t, want, constfold.Binary(op, flag, ir.NewInt(word, a), ir.NewInt(word, b)), "%v %v %d, %d", op, flag, a, b)
			}
		}
	}
}

func TestInstr(t *testing.T) {
	const globals = `@table = constant { i16, [2 x i8], ptr } { i16 258, [2 x i8] c"\03\04", ptr @table }
		@variable = global i8 1
		@replaceable = weak constant i8 1
		@absent = extern_weak global i8
		`
	for _, line := range strings.Split(`trunc i8 17 to i4 => i4 1
		trunc nuw i8 17 to i4 => i4 poison
		trunc nsw i8 8 to i4 => i4 poison
		zext nneg i4 -1 to i8 => i8 poison
		sext i4 -2 to i128 => i128 -2
		zext i4 undef to i8 => i8 0
		and i8 undef, 1 => i8 0
		xor i8 undef, 1 => i8 undef
		add <2 x i8> <i8 1, i8 poison>, splat (i8 2) => <2 x i8> <i8 3, i8 poison>
		fadd float 16777216.0, 1.0 => float 16777216.0
		fdiv double -1.0, 0.0 => double 0xFFF0000000000000
		fadd half 1.0, 1.0 => i8 none
		fneg double 0.0 => double -0.0
		fcmp ueq double 0x7FF8000000000000, 1.0 => i1 true
		fcmp oeq double 0.0, -0.0 => i1 true
		fptosi double -128.9 to i8 => i8 -128
		fptoui double 256.0 to i8 => i8 poison
		uitofp i64 -1 to float => float 0x43F0000000000000
		bitcast <2 x i8> <i8 1, i8 2> to i16 => i16 513
		select i1 poison, i8 1, i8 1 => i8 poison
		select i1 true, i8 1, i8 poison => i8 1
		freeze i8 poison => i8 0
		extractelement <2 x i8> <i8 1, i8 2>, i8 2 => i8 poison
		shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <2 x i32> <i32 3, i32 0> => <2 x i8> <i8 4, i8 1>
		insertvalue { i8, i8 } zeroinitializer, i8 1, 1 => { i8, i8 } { i8 0, i8 1 }
		icmp eq ptr @variable, null => i1 false
		icmp eq ptr @absent, null => i8 none
		icmp eq ptr @variable, getelementptr (i8, ptr @table, i64 16) => i8 none
		load i32, ptr @table => i32 67305730
		load ptr, ptr getelementptr (i8, ptr @table, i64 8) => ptr @table
		load i64, ptr getelementptr (i8, ptr @table, i64 8) => i8 none
		load volatile i8, ptr @table => i8 none
		load i8, ptr @variable => i8 none
		load i8, ptr @replaceable => i8 none
		call i8 @llvm.fshl.i8(i8 1, i8 -128, i8 9) => i8 3
		call i8 @llvm.fshr.i8(i8 1, i8 2, i8 8) => i8 2
		call i8 @llvm.ctlz.i8(i8 0, i1 true) => i8 poison
		call i8 @llvm.abs.i8(i8 -128, i1 false) => i8 -128
		call i8 @llvm.sadd.sat.i8(i8 100, i8 100) => i8 127
		call i8 @llvm.usub.sat.i8(i8 1, i8 2) => i8 0
		call i8 @llvm.smin.i8(i8 1, i8 -1) => i8 -1
		call i8 @llvm.umin.i8(i8 1, i8 -1) => i8 1
		call { i8, i1 } @llvm.smul.with.overflow.i8(i8 64, i8 2) => { i8, i1 } { i8 -128, i1 true }
		call double @llvm.roundeven.f64(double 2.5) => double 2.0
		call double @llvm.sin.f64(double 1.0) => i8 none`, "\n") {
		source, result, _ := strings.Cut(line, " => ")
		f := exprtest.MustParse(globals + "define void @f(ptr %p) {\n" + source + "\nstore " + strings.Replace(result, "none", "0", 1) + ", ptr %p\nret void\n}")
		in := f.Entry().First()
		var operands []ir.Value
		for _, v := range in.Operands() {
			operands = append(operands, v)
		}
		if got := constfold.Exact(in, operands); result == "i8 none" {
			assert.Nil(t, got, source)
		} else {
			assert.Same(t, in.Next().Operand(0), got, source)
		}
	}
}

func ExampleBinary() {
	i8 := ir.NewContext().Int(8)
	x := ir.NewInt(i8, 100)
	fmt.Println(constfold.Binary(ir.OpAdd, 0, x, x) == ir.NewInt(i8, -56))
	fmt.Println(constfold.Binary(ir.OpAdd, ir.NSW, x, x) == ir.Poison(i8))
	// Output:
	// true
	// true
}
