package induction_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/induction"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

func firstLoop(source string) (*scev.Info, *loopinfo.Loop) {
	m, err := text.Parse("test.ll", []byte(source), text.ParseOptions{})
	if err != nil {
		panic(err)
	}
	for f := range m.Functions() {
		if !f.IsDeclaration() {
			dom := domtree.New(f)
			loops := loopinfo.New(dom)
			return scev.New(dom, loops), loops.TopLevel()[0]
		}
	}
	panic("no function")
}

func TestKindsOfVariable(t *testing.T) {
	for body, want := range map[string]string{
		"%next = add i32 %v, %n":                                                                 "counter",
		"%next = add i32 %x, 1":                                                                  "recurrence",
		"%next = add i32 %x, %v":                                                                 "add",
		"%next = sub i32 %v, %x":                                                                 "add",
		"%next = sub i32 %x, %v":                                                                 "other",
		"%next = add i32 %v, %v":                                                                 "other",
		"%t = xor i32 %v, %x \n %next = xor i32 %t, %n":                                          "xor",
		"%t = mul i32 %v, 3 \n %next = add i32 %t, %x":                                           "other",
		"%t = add i32 %v, %x \n %next = add i32 %t, %v":                                          "other",
		"%t = add i32 %v, %x \n %next = select i1 %c, i32 %t, i32 %v":                            "add",
		"%t = add i32 %v, %x \n %next = select i1 %c, i32 %t, i32 0":                             "other",
		"%next = add i32 %v, %x \n store i32 %next, ptr %p":                                      "other",
		"%next = call i32 @llvm.smax.i32(i32 %v, i32 %x)":                                        "llvm.smax",
		"%t = icmp ult i32 %v, %x \n %next = select i1 %t, i32 %x, i32 %v":                       "llvm.umax",
		"%t = icmp ult i32 %v, %n \n %next = select i1 %t, i32 %x, i32 %v":                       "other",
		"%t = icmp ult i32 %v, %x \n %u = add i32 %v, 1 \n %next = select i1 %t, i32 %u, i32 %v": "other",
	} {
		vars := induction.Of(firstLoop(fmt.Sprintf(`
define i32 @f(ptr %%p, i32 %%n) {
entry:
  br label %%loop
loop:
  %%v = phi i32 [ 0, %%entry ], [ %%next, %%loop ]
  %%x = load i32, ptr %%p
  %%c = icmp eq i32 %%x, 0
  %s
  br i1 %%c, label %%loop, label %%done
done:
  ret i32 %%next
}`, body)))
		assert.Equal(t, want, kindOfOnly(vars), body)
	}
}

func kindOfOnly(vars induction.Variables) string {
	switch {
	case len(vars.Counters) > 0:
		return "counter"
	case len(vars.Recurrences) > 0:
		return "recurrence"
	case len(vars.Others) > 0:
		return "other"
	case vars.Reductions[0].Op == ir.OpCall:
		return vars.Reductions[0].Intrinsic
	}
	return vars.Reductions[0].Op.String()
}

func TestBoundsAndGuard(t *testing.T) {
	const source = `
define void @f(ptr %%begin, ptr %%end) {
entry:
  %%empty = icmp uge ptr %%begin, %%end
  br i1 %%empty, label %%%s, label %%preheader
preheader:
  br label %%loop
loop:
  %%p = phi ptr [ %%begin, %%preheader ], [ %%next, %%loop ]
  %%next = getelementptr i32, ptr %%p, i64 1
  %%over = icmp ule ptr %%end, %%next
  br i1 %%over, label %%exit, label %%loop
exit:
  br label %%done
done:
  ret void
elsewhere:
  unreachable
}`
	s, l := firstLoop(fmt.Sprintf(source, "done"))
	bounds, ok := induction.BoundsOf(s, l)
	require.True(t, ok)
	assert.Equal(t, ir.ULT, bounds.While)
	assert.Same(t, bounds.Next, bounds.Tested)
	assert.Same(t, l.Func().Params()[1], bounds.Limit)
	assert.Same(t, l.Func().Entry().Terminator(), induction.GuardOf(l))

	_, l = firstLoop(fmt.Sprintf(source, "elsewhere"))
	assert.Nil(t, induction.GuardOf(l))
}
