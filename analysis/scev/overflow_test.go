package scev_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir/text"
)

const checkedLoop = `
define void @f() {
entry:
  br label %%loop
loop:
  %%i = phi i4 [ %d, %%entry ], [ %%next, %%loop ]
  %%both = call {i4, i1} @llvm.%s.with.overflow.i4(i4 %%i, i4 %d)
  %%next = extractvalue {i4, i1} %%both, 0
  %%overflow = extractvalue {i4, i1} %%both, 1
  br i1 %%overflow, label %%exit, label %%loop
exit:
  ret void
}`

func TestLoopsThatEndOnOverflowAgreeWithBruteForce(t *testing.T) {
	for _, op := range []struct {
		name        string
		least, sign int
	}{{"uadd", 0, 1}, {"usub", 0, -1}, {"sadd", -8, 1}, {"ssub", -8, -1}} {
		for both := range 16 * 16 {
			start, by, trips := op.least+both%16, op.least+both/16, 0
			for i := start; by != 0 && op.least <= i && i < op.least+16; i += op.sign * by {
				trips++
			}
			m, err := text.Parse("test.ll", fmt.Appendf(nil, checkedLoop, start, op.name, by), text.ParseOptions{})
			require.NoError(t, err)
			dom := domtree.New(m.Func("f"))
			loops := loopinfo.New(dom)
			require.Equal(t, trips, scev.New(dom, loops).BackedgeCount(loops.TopLevel()[0]).Trips(), "%s %d, %d", op.name, start, by)
		}
	}
}
