package irdump

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

func TestNamesOutlastAnInsertion(t *testing.T) {
	const want = `define i32 @f(ptr %0) {
1:
  %2 = load i32, ptr %0, align 4, !noundef !0
  %"a b" = call i32 asm "use %2, !x", "=r,r"(i32 %2)
  br label %3

3:
  ret i32 %"a b"
}
`
	m, err := text.Parse("test", []byte(want+"!0 = !{}\n"), text.ParseOptions{})
	require.NoError(t, err)
	f := m.Func("f")
	var view View
	require.Equal(t, want, view.Function(f))

	b := ir.Before(f.Entry().First())
	b.Freeze(b.Freeze(f.Params()[0])).SetName("a b")
	added := "1:\n  %4 = freeze ptr %0\n  %\"a b.1\" = freeze ptr %4\n"
	require.Equal(t, strings.Replace(want, "1:\n", added, 1), view.Function(f))
}
