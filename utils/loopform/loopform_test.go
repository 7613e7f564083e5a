package loopform_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest"
	"github.com/loopopt/loopopt/internal/testkit/property"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/utils/loopform"
)

func ExampleCanonicalize() {
	f, b := cfgtest.Parse("entry -> head exit; head -> head body; body -> head exit; exit ->")
	dom := domtree.New(f)
	loopform.Canonicalize(dom, loopinfo.New(dom).LoopOf(b["head"]))
	fmt.Print(cfgtest.Describe(f))
	// Output:
	// entry -> head.preheader exit
	// head.preheader -> head
	// head -> head.backedge body
	// body -> head.backedge exit.loopexit
	// head.backedge -> head
	// exit.loopexit -> exit
	// exit ->
}

func TestFormsHoldInEitherOrder(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r := cfgtest.Source(t)
		f := cfgtest.Program(r, 2+r.IntN(30))
		check, dom := cfgtest.Observe(t, f), domtree.New(f)
		loops := loopinfo.New(dom)
		switch r.IntN(3) {
		case 0:
			loopform.SimplifyAll(dom, loops)
			loopform.FormAllLCSSA(dom, loops)
		case 1:
			loopform.FormAllLCSSA(dom, loops)
			check()
			loopform.SimplifyAll(dom, loops)
		default:
			for _, l := range loops.TopLevel() {
				loopform.Canonicalize(dom, l)
			}
		}
		check()
		require.NoError(t, dom.Verify())
		require.NoError(t, loops.Verify())
		for _, l := range loops.Preorder() {
			require.True(t, l.IsSimplified(), "%s in\n%s", l, cfgtest.Describe(f))
			require.True(t, loopform.IsLCSSA(dom, l), "%s", l)
		}
		require.False(t, loopform.FormAllLCSSA(dom, loops))
	})
}

func TestManyLoopsShareAnExit(t *testing.T) {
	edges := "entry -> h0;"
	for i := range 100 {
		edges += fmt.Sprintf("h%d -> h%d fail h%d;", i, i, i+1)
	}
	f, b := cfgtest.Parse(edges + "h100 -> fail; fail ->")
	phi := ir.Before(b["fail"].Terminator()).Phi(f.Context().Int(32))
	for p := range b["fail"].Preds() {
		phi.AddIncoming(ir.NewInt(phi.Type(), int64(p.ID())), p)
	}
	dom := domtree.New(f)
	loops := loopinfo.New(dom)
	require.True(t, loopform.SimplifyAll(dom, loops))
	require.NoError(t, verify.Function(f))
	require.NoError(t, dom.Verify())
	for _, l := range loops.TopLevel() {
		require.True(t, l.IsSimplified())
	}
	require.Equal(t, 101, phi.NumOperands())
}

func TestSimplifyKeepsOuterExitsDedicated(t *testing.T) {
	f, b := cfgtest.Parse("entry -> outer; outer -> pre exit; pre -> inner; inner -> inner latch exit; latch -> outer; exit ->")
	dom := domtree.New(f)
	inner := loopinfo.New(dom).LoopOf(b["inner"])
	require.True(t, inner.Parent().IsSimplified())
	require.True(t, loopform.Simplify(dom, inner))
	require.True(t, inner.IsSimplified())
	require.True(t, inner.Parent().IsSimplified())
}
