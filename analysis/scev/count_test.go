package scev_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/text"
)

// analyse returns the analysis of @f and its first loop.
func analyse(source string) (*scev.Info, *loopinfo.Loop) {
	m, err := text.Parse("test.ll", []byte(source), text.ParseOptions{Jobs: 1})
	if err != nil {
		panic(err)
	}
	dom := domtree.New(m.Func("f"))
	loops := loopinfo.New(dom)
	return scev.New(dom, loops), loops.TopLevel()[0]
}

// evaluate computes an expression of parameters, in the given iteration of its loop.
func evaluate(e *scev.Expr, args []apint.Int, iteration uint64) apint.Int {
	if c, ok := e.Const(); ok {
		return c
	}
	if param, ok := e.Value().(*ir.Param); ok {
		return args[param.Index()]
	}
	v := evaluate(e.Operands()[0], args, iteration)
	switch e.Kind() {
	case scev.KindTrunc, scev.KindZExt:
		return v.ZExt(e.Width())
	case scev.KindSExt:
		return v.SExt(e.Width())
	}
	for _, operand := range e.Operands()[1:] {
		switch w := evaluate(operand, args, iteration); e.Kind() {
		case scev.KindAdd:
			v = v.Add(w)
		case scev.KindMul:
			v = v.Mul(w)
		case scev.KindUDiv:
			v = v.UDiv(w.UMax(apint.One(e.Width())))
		case scev.KindRec:
			v = v.Add(w.Mul(apint.New(e.Width(), iteration)))
		case scev.KindUMax:
			v = v.UMax(w)
		case scev.KindSMax:
			v = v.SMax(w)
		case scev.KindSMin:
			v = v.SMin(w)
		default:
			v = v.UMin(w)
		}
	}
	return v
}

const width = 4

var predicates = []ir.Predicate{ir.EQ, ir.NE, ir.UGT, ir.UGE, ir.ULT, ir.ULE, ir.SGT, ir.SGE, ir.SLT, ir.SLE}

// counter is a loop over i4 values. Operands that are not constants are %start, %bound and %step.
type counter struct {
	pred               ir.Predicate
	start, bound, step string
	flag               string // on the increment
	cast               string // of both sides of the test, to i8
	testsNext          bool
	guarded            bool // by the test on the start
	mustProgress       bool
	mayHalt            bool // a call may end the program on any trip
}

func (c counter) source() string {
	tested, guard, attrs, call := "%i", "true", "", ""
	if c.testsNext {
		tested = "%next"
	}
	if c.guarded {
		guard = "%guard"
	}
	if c.mustProgress {
		attrs = "mustprogress"
	}
	if c.mayHalt {
		call = "call void @halt()"
	}
	test := fmt.Sprintf("%%more = icmp %s i4 %s, %s", c.pred, tested, c.bound)
	if c.cast != "" {
		test = fmt.Sprintf("%%a = %[1]s i4 %[2]s to i8\n%%b = %[1]s i4 %[3]s to i8\n%%more = icmp %[4]s i8 %%a, %%b", c.cast, tested, c.bound, c.pred)
	}
	return strings.Join([]string{
		"declare void @halt()", "define void @f(i4 %start, i4 %bound, i4 %step) " + attrs + " {",
		"entry:", fmt.Sprintf("%%guard = icmp %s i4 %s, %s", c.pred, c.start, c.bound), "br i1 " + guard + ", label %loop, label %exit",
		"loop:", "%i = phi i4 [ " + c.start + ", %entry ], [ %next, %loop ]", call, "%next = add " + c.flag + " i4 %i, " + c.step,
		test, "br i1 %more, label %loop, label %exit", "exit:", "ret void", "}",
	}, "\n")
}

type outcome int

const (
	exits outcome = iota
	skipped
	undefined // after the given number of back edges
	spins
)

// run is the brute-force answer.
func (c counter) run(i, bound, step apint.Int) (backedges uint64, end outcome) {
	if c.guarded && !c.pred.Holds(i, bound) {
		return 0, skipped
	}
	widen := func(v apint.Int) apint.Int { return v }
	switch c.cast {
	case "zext":
		widen = func(v apint.Int) apint.Int { return v.ZExt(8) }
	case "sext":
		widen = func(v apint.Int) apint.Int { return v.SExt(8) }
	}
	for poison := false; backedges <= 1<<width; backedges++ {
		next, wrappedUnsigned := i.UAddOverflow(step)
		_, wrappedSigned := i.SAddOverflow(step)
		nextPoison := poison || c.flag == "nuw" && wrappedUnsigned || c.flag == "nsw" && wrappedSigned
		tested := i
		if c.testsNext {
			tested, poison = next, nextPoison
		}
		if poison {
			return backedges, undefined
		}
		if !c.pred.Holds(widen(tested), widen(bound)) {
			return backedges, exits
		}
		i, poison = next, nextPoison
	}
	return backedges, spins
}

func operandValues(operand string) (values []apint.Int) {
	if v, err := apint.Parse(width, operand, 10); err == nil {
		return []apint.Int{v}
	}
	for v := range uint64(1 << width) {
		values = append(values, apint.New(width, v))
	}
	return values
}

// check compares the counts with all runs, and reports whether there was an exact one.
func (c counter) check(t *testing.T) bool {
	info, l := analyse(c.source())
	count := info.BackedgeCount(l)
	if count.Max == nil {
		return false
	}
	most, _ := count.Max.Const()
	multiple := uint64(info.TripMultiple(l, count.Exact))
	bounds, steps := operandValues(c.bound), operandValues(c.step)
	for _, start := range operandValues(c.start) {
		for _, bound := range bounds {
			for _, step := range steps {
				want, end := c.run(start, bound, step)
				if end == skipped || !c.mayHalt && (end == undefined || end == spins && c.mustProgress) {
					continue
				}
				got := most.Uint64()
				if count.Exact != nil {
					got = evaluate(count.Exact, []apint.Int{start, bound, step}, 0).Uint64()
				}
				// A run that is halted just before its undefined behaviour has still come that far.
				wrong := end == spins || got < want || most.Uint64() < want
				if wrong || end == exits && count.Exact != nil && (got != want || (want+1)%multiple != 0) {
					t.Fatalf("start %v, bound %v, step %v: %d back edges (outcome %d), but the count %s is %d, at most %v, trip multiple %d\n%s",
						start, bound, step, want, end, info.Format(count.Exact), got, most, multiple, c.source())
				}
			}
		}
	}
	return count.Exact != nil
}

// variants calls do with c under each predicate, flag and place of the test.
func (c counter) variants(do func(counter)) {
	for _, c.pred = range predicates {
		for _, c.flag = range []string{"", "nuw", "nsw"} {
			for _, c.testsNext = range []bool{false, true} {
				do(c)
			}
		}
	}
}

func TestSymbolicCountsAgreeWithBruteForce(t *testing.T) {
	shapes := []counter{
		{}, {guarded: true}, {mustProgress: true}, {mayHalt: true}, {guarded: true, mayHalt: true},
		{cast: "zext"}, {cast: "sext", guarded: true, mustProgress: true},
	}
	solved := 0
	for _, c := range shapes {
		c.start, c.bound = "%start", "%bound"
		for step := -8; step <= 8; step++ {
			if c.step = fmt.Sprint(step); step == 8 {
				c.step = "%step"
			}
			c.variants(func(c counter) {
				if c.check(t) {
					solved++
				}
			})
		}
	}
	require.Greater(t, solved, 2000)
}

func TestHalfConstantCountsAgreeWithBruteForce(t *testing.T) {
	for _, constant := range []string{"0", "1", "6", "7", "-8", "-1"} {
		for _, step := range []string{"1", "-1", "2", "3", "-4", "6"} {
			for _, c := range []counter{{start: constant, bound: "%bound"}, {start: "%start", bound: constant}} {
				c.step, c.guarded, c.mayHalt = step, len(step) == 1, len(constant) == 1
				c.variants(func(c counter) { c.check(t) })
			}
		}
	}
}

func TestEveryConstantLoopThatEndsIsCounted(t *testing.T) {
	info, l := analyse(counter{pred: ir.NE, start: "0", bound: "0", step: "1"}.source())
	phi := l.Header().First()
	add, cmp := phi.Next(), phi.Next().Next()
	all := operandValues("any")
	for _, pred := range predicates {
		for n := range 1 << (3 * width) {
			start, bound, step := all[n&15], all[n>>4&15], all[n>>8]
			phi.SetOperand(0, ir.NewBits(phi.Type(), start))
			add.SetOperand(1, ir.NewBits(phi.Type(), step))
			cmp.SetOperand(1, ir.NewBits(phi.Type(), bound))
			cmp.SetPredicate(pred)
			info.Forget()
			want, end := counter{pred: pred}.run(start, bound, step)
			if got := info.BackedgeCount(l).Trips(); end == exits && got != int(want)+1 || end == spins && got != 0 {
				t.Fatalf("{%v,+,%v} %s %v: got %d trips, want %d back edges (outcome %d)", start, step, pred, bound, got, want, end)
			}
		}
	}
}

func TestUsualLoopsHaveExactCounts(t *testing.T) {
	for _, c := range []counter{
		{pred: ir.SLT, step: "1"}, {pred: ir.ULT, step: "3", flag: "nuw"}, {pred: ir.SLE, step: "1", flag: "nsw", mayHalt: true},
		{pred: ir.SGT, step: "-2", flag: "nsw"}, {pred: ir.UGE, step: "-1", mustProgress: true}, {pred: ir.NE, step: "3"},
		{pred: ir.NE, step: "6", mustProgress: true}, {pred: ir.SLT, step: "%step", flag: "nsw", mustProgress: true},
		{pred: ir.SLT, step: "1", cast: "zext"}, {pred: ir.EQ, step: "5"},
	} {
		c.start, c.bound = "%start", "%bound"
		require.True(t, c.check(t), c.source())
	}
}
