package expand_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/utils/expand"
)

func countedLoop(step, pred string) (*scev.Info, *loopinfo.Loop) {
	m, err := text.Parse("test.ll", fmt.Appendf(nil, `
define void @f(i4 %%from, i4 %%to, i4 %%step, ptr %%p) mustprogress {
entry:
  br label %%loop
loop:
  %%i = phi i4 [ %%from, %%entry ], [ %%next, %%loop ]
  %%loaded = load i4, ptr %%p
  %%next = add nsw i4 %%i, %s
  %%more = icmp %s i4 %%i, %%to
  br i1 %%more, label %%loop, label %%exit
exit:
  ret void
}`, step, pred), text.ParseOptions{})
	if err != nil {
		panic(err)
	}
	dom := domtree.New(m.Func("f"))
	loops := loopinfo.New(dom)
	return scev.New(dom, loops), loops.TopLevel()[0]
}

func Example() {
	info, l := countedLoop("1", "slt")
	expand.New(info).Expand(info.BackedgeCount(l).Exact, l.Preheader().Terminator())
	fmt.Print(text.NewFormatter(l.Func()).Block(l.Preheader()))
	// Output:
	// entry:
	//   %0 = icmp sgt i4 %from, %to
	//   %1 = select i1 %0, i4 %from, i4 %to
	//   %2 = sub i4 %1, %from
	//   br label %loop
}

func evaluate(v ir.Value, args ...int64) ir.Value {
	switch v := v.(type) {
	case *ir.Param:
		return ir.NewInt(v.Type(), args[v.Index()])
	case *ir.Instr:
		var operands []ir.Value
		for _, operand := range v.Operands() {
			operands = append(operands, evaluate(operand, args...))
		}
		return constfold.Exact(v, operands)
	}
	return v
}

func TestExpandedCountsAreRight(t *testing.T) {
	for _, c := range []struct {
		step, pred string
		by         int64
		goesOn     func(i, to int64) bool
	}{
		{"3", "slt", 3, func(i, to int64) bool { return i < to }},
		{"-2", "sge", -2, func(i, to int64) bool { return i >= to }},
		{"%step", "slt", 5, func(i, to int64) bool { return i < to }},
		{"%step", "slt", 0, func(i, to int64) bool { return i < to }},
		{"3", "ne", 3, func(i, to int64) bool { return i != to }},
	} {
		info, l := countedLoop(c.step, c.pred)
		count := expand.New(info).Expand(info.BackedgeCount(l).Exact, l.Preheader().Terminator())
		for n := range int64(256) {
			from, to := n/16-8, n%16-8
			i, want := from, uint64(0)
			for ; -8 <= i && i < 8 && want < 16 && c.goesOn(i, to); i += c.by {
				want++
			}
			if -8 <= i && i < 8 && want < 16 {
				got, _ := ir.IntValue(evaluate(count, from, to, c.by))
				require.Equal(t, apint.New(4, want), got, "from %d by %d while %s %d", from, c.by, c.pred, to)
			}
		}
	}
}

func TestRecurrencesBecomePhis(t *testing.T) {
	info, l := countedLoop("1", "slt")
	f, x, at := l.Func(), expand.New(info), l.Header().Terminator()
	cursor := info.Rec(info.Of(f.Params()[3]), info.Const(apint.New(64, 8)), l)
	phi := x.Expand(cursor, at)
	require.Equal(t, "%indvar = phi ptr [ %indvar.next, %loop ], [ %p, %entry ]", text.NewFormatter(f).Instr(phi.(*ir.Instr)))
	require.True(t, info.Of(phi).Equal(cursor))
	require.Same(t, phi, x.Expand(cursor, at))
	require.Zero(t, x.Cost(cursor, at))
	require.Nil(t, x.Expand(cursor, l.ExitBlocks()[0].Terminator()))
}

func TestValuesAreUsedOnlyWhereAvailable(t *testing.T) {
	info, l := countedLoop("1", "slt")
	f, x := l.Func(), expand.New(info)
	product := info.Mul(info.Of(f.Params()[0]), info.Of(f.Params()[1]))
	sum := info.Add(info.Of(l.Header().FirstNonPhi()), product)
	require.False(t, x.CanExpand(sum, l.Preheader().Terminator()))
	require.False(t, x.CanExpand(sum, l.ExitBlocks()[0].Terminator()), "that would break LCSSA form")
	require.Equal(t, 2, x.Cost(sum, l.Header().Terminator()))
	require.Equal(t, l.Header(), x.Expand(sum, l.Header().Terminator()).(*ir.Instr).Block())
	require.Equal(t, ir.OpMul, l.Preheader().First().Op(), "the invariant part is hoisted")
}
