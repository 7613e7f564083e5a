package schedule

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/nest"
)

// wrapped returns the low bits of a number that a type holds, taken as signed.
func wrapped(n int64, t *ir.Type) int64 { return n << (64 - t.Width()) >> (64 - t.Width()) }

func unsigned(n int64, t *ir.Type) uint64 { return uint64(n) << (64 - t.Width()) >> (64 - t.Width()) }

func valueOf(e *nest.Expr, inputs map[*nest.Scalar]int64) int64 {
	if n, ok := e.Int(); ok {
		return n
	}
	if e.Kind == nest.Read {
		return inputs[e.Scalar]
	}
	args := make([]int64, 3)
	for i, arg := range e.Args {
		args[i] = valueOf(arg, inputs)
	}
	return wrapped(computed(e, args[0], args[1], args[2]), e.Type)
}

func computed(e *nest.Expr, x, y, z int64) int64 {
	t := e.Args[0].Type
	ux, uy, most := unsigned(x, t), unsigned(y, t), int64(unsigned(-1, t)>>1)
	truth := map[bool]int64{true: 1}
	switch e.Op {
	case ir.OpCall:
		return map[string]int64{
			ir.IntrinsicSMin: min(x, y), ir.IntrinsicSMax: max(x, y), ir.IntrinsicAbs: max(x, -x),
			ir.IntrinsicUMin: int64(min(ux, uy)), ir.IntrinsicUMax: int64(max(ux, uy)),
			ir.IntrinsicUAddSat: int64(min(ux+uy, unsigned(-1, t))), ir.IntrinsicUSubSat: int64(ux - min(ux, uy)),
			ir.IntrinsicSAddSat: max(min(x+y, most), ^most), ir.IntrinsicSSubSat: max(min(x-y, most), ^most),
		}[e.Intrinsic]
	case ir.OpICmp:
		return truth[map[ir.Predicate]bool{ir.SGT: x > y, ir.SLT: x < y, ir.UGT: ux > uy, ir.ULT: ux < uy}[e.Pred]]
	case ir.OpSelect:
		return []int64{z, y}[x&1]
	case ir.OpUDiv:
		return int64(ux / uy)
	case ir.OpSDiv:
		return x / y
	case ir.OpURem:
		return int64(ux % uy)
	case ir.OpSRem:
		return x % y
	}
	return map[ir.Opcode]int64{
		ir.OpTrunc: x, ir.OpSExt: x, ir.OpZExt: int64(ux), ir.OpAdd: x + y, ir.OpSub: x - y, ir.OpMul: x * y, ir.OpAnd: x & y,
		ir.OpShl: x << (uy & 63), ir.OpLShr: int64(ux >> (uy & 63)), ir.OpAShr: x >> (uy & 63),
	}[e.Op]
}

// An exprMaker makes what C makes of arithmetic on narrow integers.
type exprMaker struct {
	*rand.Rand
	inputs []*nest.Scalar
}

var limits = []int64{0, 0, 1, 127, -128, 255, 255, 256, 32767, -32768, 65535}

func choose[T any](m exprMaker, from ...T) T { return from[m.IntN(len(from))] }

func (m exprMaker) resized(e *nest.Expr, t *ir.Type) *nest.Expr {
	switch {
	case e.Type.Width() > t.Width():
		return nest.Operation(ir.OpTrunc, t, e)
	case e.Type.Width() < t.Width():
		return nest.Operation(choose(m, ir.OpZExt, ir.OpSExt), t, e)
	}
	return e
}

func (m exprMaker) expr(t *ir.Type, depth int) *nest.Expr {
	if depth == 0 {
		return m.resized(nest.ReadOf(choose(m, m.inputs...)), t)
	}
	wide := t.Context().Int(choose(m, 32, 32, 64))
	x, limit := m.expr(wide, depth-1), choose(m, limits...)
	switch m.IntN(10) {
	case 0, 1:
		x = nest.Operation(choose(m, ir.OpAdd, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd), wide, x, m.expr(wide, m.IntN(depth)))
	case 2:
		x = nest.Operation(choose(m, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpUDiv, ir.OpSDiv), wide, x, nest.Number(wide, 1+m.Int64N(9)))
	case 9:
		by := nest.Number(wide, choose[int64](m, 3, 10, 127, 128, 200, 40000, -3, -128))
		x = nest.Operation(choose(m, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem), wide, x, by)
	case 7:
		by := nest.Operation(ir.OpAnd, wide, m.expr(wide, 0), nest.Number(wide, choose[int64](m, 3, 7, 8, 15, 31)))
		x = nest.Operation(choose(m, ir.OpShl, ir.OpLShr, ir.OpAShr), wide, x, by)
	case 8:
		weight := m.expr(wide, 0)
		rest := nest.Operation(ir.OpSub, wide, nest.Number(wide, limit), weight)
		mixed := nest.Operation(ir.OpAdd, wide, nest.Operation(ir.OpMul, wide, x, weight), nest.Operation(ir.OpMul, wide, rest, m.expr(wide, 0)))
		x = nest.Operation(choose(m, ir.OpUDiv, ir.OpSDiv), wide, mixed, nest.Number(wide, 255))
	case 3, 4:
		x = nest.Call(choose(m, ir.IntrinsicSMin, ir.IntrinsicSMax, ir.IntrinsicUMin), x, nest.Number(wide, limit))
	case 5:
		other := choose(m, x, nest.Call(ir.IntrinsicSMax, x, nest.Number(wide, choose(m, limits...))))
		beyond := nest.Compare(choose(m, ir.SGT, ir.SGT, ir.SLT, ir.ULT), x, nest.Number(wide, limit))
		return nest.Operation(ir.OpSelect, t, beyond, nest.Number(t, limit), m.resized(other, t))
	default:
		x = nest.Call(ir.IntrinsicAbs, x, nest.ValueOf(t.Context().Bool(false)))
	}
	return m.resized(x, t)
}

func TestNarrowingKeepsValues(t *testing.T) {
	module, err := text.Parse("empty.ll", nil, text.ParseOptions{})
	require.NoError(t, err)
	ctx, m, changed := module.Context(), exprMaker{Rand: rand.New(rand.NewPCG(1, 1))}, 0
	for _, width := range []int{8, 8, 8, 16, 16, 64} {
		m.inputs = append(m.inputs, &nest.Scalar{Name: "x", Type: ctx.Int(width)})
	}
	for range 16000 {
		wide := m.expr(ctx.Int(choose(m, 8, 16)), 1+m.IntN(3))
		stmt := &nest.Stmt{Value: wide}
		if narrow(&nest.Loop{Body: []nest.Node{stmt}}); stmt.Value.Equal(wide) {
			continue
		}
		changed++
		for range 12 {
			inputs := map[*nest.Scalar]int64{}
			for _, input := range m.inputs {
				inputs[input] = wrapped(choose(m, choose(m, limits...), int64(m.Uint64())), input.Type)
			}
			if want, got := valueOf(wide, inputs), valueOf(stmt.Value, inputs); want != got {
				p := (&nest.Nest{}).Printer()
				t.Fatalf("%s is %d, and %s is %d", p.Expr(wide), want, p.Expr(stmt.Value), got)
			}
		}
	}
	require.Greater(t, changed, 2000)
}
