package scev_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

func Example() {
	info, l := analyse(`
define void @f(i32 %n) {
entry:
  %some = icmp sgt i32 %n, 0
  br i1 %some, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 2
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`)
	count := info.BackedgeCount(l)
	fmt.Println(info.Format(info.Of(l.Header().First())))
	fmt.Println(info.Format(count.Exact), "at most", info.Format(count.Max))
	// Output:
	// {0,+,2}<nuw><nsw><%loop>
	// ((-1 + %n) /u 2) at most 1073741823
}

// randomLoop returns a loop of random arithmetic on two counters and two parameters.
func randomLoop(r *rand.Rand) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	constant := func() string { return fmt.Sprint(r.IntN(16) - 8) }
	flags := func() string { return pick("", "", "nuw", "nsw", "nuw nsw") }
	values := map[string][]string{"i4": {"%a", "%b", "%i", "%j", "%i.next"}}
	operand := func(t string) string {
		if len(values[t]) == 0 || r.IntN(4) == 0 {
			return constant()
		}
		return pick(values[t]...)
	}
	var body strings.Builder
	for n := range 8 {
		t, code := pick("i4", "i4", "i6"), ""
		switch r.IntN(8) {
		case 0, 1, 2:
			code = fmt.Sprintf("%s %s %s %s, %s", pick("add", "add", "sub", "mul"), flags(), t, operand(t), operand(t))
		case 3:
			code = fmt.Sprintf("%s %s %s, %d", pick("shl "+flags(), "lshr", "ashr", "udiv", "urem", "sdiv", "srem"), t, operand(t), 1+r.IntN(3))
		case 4:
			code = fmt.Sprintf("%s %s %s, %s", pick("and", "xor", "or disjoint"), t, operand(t), constant())
		case 5:
			code = fmt.Sprintf("call %[1]s @llvm.%[2]s.%[1]s(%[1]s %[3]s, %[1]s %[4]s)", t, pick("umin", "umax", "smin", "smax", "usub.sat"), operand(t), operand(t))
		default:
			if code = pick("zext", "sext", "zext nneg") + " i4 " + operand("i4") + " to i6"; t == "i4" {
				code = "trunc " + flags() + " i6 " + operand("i6") + " to i4"
			}
		}
		fmt.Fprintf(&body, "%%v%d = %s\n", n, code)
		values[t] = append(values[t], fmt.Sprintf("%%v%d", n))
	}
	invariant := func() string { return pick("%a", "%b", "0", "1", constant()) }
	return fmt.Sprintf(`define void @f(i4 %%a, i4 %%b) {
entry:
  %%guard = icmp %s i4 %%a, %s
  br i1 %%guard, label %%loop, label %%exit
loop:
  %%i = phi i4 [ %s, %%entry ], [ %%i.next, %%loop ]
  %%j = phi i4 [ %s, %%entry ], [ %%j.next, %%loop ]
  %%i.next = add %s i4 %%i, %s
  %s
  %%j.next = %s %s i4 %%j, %s
  %%more = icmp %s i4 %s, %s
  br i1 %%more, label %%loop, label %%exit
exit:
  ret void
}`, predicates[r.IntN(10)], invariant(), invariant(), invariant(), flags(), pick("1", "-1", invariant()), body.String(),
		pick("add", "sub"), flags(), invariant(), predicates[r.IntN(10)], pick("%i", "%i.next", "%j.next", operand("i4")), operand("i4"))
}

// execute runs the loop and returns the values of its instructions on each trip. It returns
// nothing for a run that skips the loop or branches on poison.
func execute(header *ir.Block, args []apint.Int) (trips []map[ir.Value]ir.Value, ends bool) {
	now := map[ir.Value]ir.Value{}
	for i, param := range header.Func().Params() {
		now[param] = ir.NewBits(param.Type(), args[i])
	}
	valueOf := func(v ir.Value) ir.Value {
		if known := now[v]; known != nil {
			return known
		}
		return v
	}
	run := func(in *ir.Instr) {
		var operands []ir.Value
		for _, v := range in.Operands() {
			operands = append(operands, valueOf(v))
		}
		now[in] = constfold.Exact(in, operands)
	}
	from := header.Func().Entry()
	if run(from.First()); now[from.First()].(*ir.Const).IsZero() {
		return nil, false
	}
	for range 18 {
		next := map[ir.Value]ir.Value{}
		for _, param := range header.Func().Params() {
			next[param] = now[param]
		}
		for phi := range header.Phis() {
			next[phi] = valueOf(phi.IncomingFor(from))
		}
		now, from = next, header
		for in := header.FirstNonPhi(); in != header.Last(); in = in.Next() {
			run(in)
		}
		trips = append(trips, now)
		if more, ok := ir.IntValue(now[header.Last().Cond()]); !ok {
			return nil, false
		} else if more.IsZero() {
			return trips, true
		}
	}
	return trips, false
}

func isClosed(e *scev.Expr) bool {
	_, opaque := e.Value().(*ir.Instr)
	for _, operand := range e.Operands() {
		opaque = opaque || !isClosed(operand)
	}
	return !opaque
}

type provenClaim struct {
	pred ir.Predicate
	a, b *ir.Instr
}

func TestFormulasRangesAndProofsAgreeWithExecution(t *testing.T) {
	for seed := range uint64(randomLoops) {
		r := rand.New(rand.NewPCG(seed, 1))
		source := randomLoop(r)
		info, l := analyse(source)
		var instrs []*ir.Instr
		var claims []provenClaim
		for in := l.Header().First(); in.Op() != ir.OpICmp; in = in.Next() {
			for _, other := range instrs {
				if pred := predicates[r.IntN(10)]; other.Type() == in.Type() && info.Proves(pred, info.Of(in), info.Of(other), l) {
					claims = append(claims, provenClaim{pred, in, other})
				}
			}
			instrs = append(instrs, in)
		}
		count := info.BackedgeCount(l)
		for range 12 {
			args := []apint.Int{apint.New(width, r.Uint64()), apint.New(width, r.Uint64())}
			fail := func(format string, details ...any) {
				t.Fatalf("seed %d, arguments %v: %s\n%s", seed, args, fmt.Sprintf(format, details...), source)
			}
			trips, ends := execute(l.Header(), args)
			if most := count.MaxTrips(); most != 0 && len(trips) > most ||
				ends && count.Exact != nil && isClosed(count.Exact) && evaluate(count.Exact, args, 0).Uint64() != uint64(len(trips)-1) {
				fail("%d trips, but the count is %s, at most %s", len(trips), info.Format(count.Exact), info.Format(count.Max))
			}
			for trip, values := range trips {
				for _, in := range instrs {
					want, defined := ir.IntValue(values[in])
					if e := info.Of(in); defined && (!info.Range(e).Contains(want) || isClosed(e) && evaluate(e, args, uint64(trip)) != want) {
						fail("%%%s is %v on trip %d, but %s in %v", in.Name(), want, trip, info.Format(e), info.Range(e))
					}
				}
				for _, claim := range claims {
					a, aDefined := ir.IntValue(values[claim.a])
					b, bDefined := ir.IntValue(values[claim.b])
					if aDefined && bDefined && !claim.pred.Holds(a, b) {
						fail("%%%s %s %%%s was proved, but they are %v and %v", claim.a.Name(), claim.pred, claim.b.Name(), a, b)
					}
				}
			}
		}
	}
}

const randomLoops = 1500

func TestGuardsCarryAcrossExtensions(t *testing.T) {
	for guard, follows := range map[string]bool{"sgt": true, "ne": false} {
		info, l := analyse(`
define void @f(i32 %n) {
entry:
  %some = icmp ` + guard + ` i32 %n, 0
  br i1 %some, label %loop, label %exit
loop:
  br label %loop
exit:
  ret void
}`)
		n := info.Of(l.Func().Params()[0])
		require.Equal(t, follows, info.Proves(ir.UGE, info.ZExt(n, 64), info.SExt(n, 64), l))
		require.Equal(t, follows, info.Proves(ir.EQ, info.ZExt(n, 64), info.SExt(n, 64), l))
	}
}
