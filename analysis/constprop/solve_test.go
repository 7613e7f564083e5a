package constprop_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/constprop"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir/text"
)

func TestACrowdedValueKeepsOnlyItsFirstFact(t *testing.T) {
	for uses, want := range map[int]string{900: "[0,100)", 1100: "full-set"} {
		m, err := text.Parse("crowd.ll", []byte(`
declare void @use(i32, i32)
define void @f() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %one = phi i32 [ 1, %entry ], [ %one, %loop ]
`+strings.Repeat("  call void @use(i32 %i, i32 %one)\n", uses)+`
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}`), text.ParseOptions{})
		require.NoError(t, err)
		f := m.Func("f")
		var facts constprop.Facts
		facts.Solve(f, domtree.New(f))
		counter := f.Entry().Next().First()
		require.Equal(t, want, facts.Range(counter).String())
		require.Equal(t, "[1,2)", facts.Range(counter.Next()).String())
	}
}
