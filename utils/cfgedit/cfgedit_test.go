package cfgedit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest"
	"github.com/loopopt/loopopt/internal/testkit/property"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/loopform"
)

func editorFor(f *ir.Function) cfgedit.Editor {
	dom := domtree.New(f)
	return cfgedit.Editor{Dom: dom, Loops: loopinfo.New(dom)}
}

func ExampleEditor_UpdateAndPrune() {
	f, b := cfgtest.Parse("entry -> head; head -> body exit; body -> head; exit ->")
	dom := domtree.New(f)
	edit := cfgedit.Editor{Dom: dom, Loops: loopinfo.New(dom)}
	loop := edit.Loops.LoopOf(b["head"])

	cfgedit.BranchTo(b["head"], b["exit"])
	edit.UpdateAndPrune(b["head"])
	edit.MergeIntoPred(b["head"])

	fmt.Print(cfgtest.Describe(f))
	fmt.Println(loop.IsDeleted(), dom.IDom(b["exit"]).Name())
	// Output:
	// entry -> exit
	// exit ->
	// true entry
}

// randomEdit makes one edit that keeps the program's meaning.
func randomEdit(r *rand.Rand, e cfgedit.Editor, f *ir.Function) {
	b := cfgtest.Pick(r, slices.Collect(f.Blocks()))
	switch r.IntN(8) {
	case 0:
		e.SplitBlock(cfgtest.Pick(r, []*ir.Instr{b.FirstNonPhi(), b.Terminator()}), "tail")
	case 1:
		if b.NumSuccs() > 0 {
			e.SplitEdge(b, b.Succ(r.IntN(b.NumSuccs())))
		}
	case 2, 3:
		var groups [2][]*ir.Block
		for p := range b.Preds() {
			if k := (p.ID() + b.ID()) % 3; k < 2 {
				groups[k] = append(groups[k], p)
			}
		}
		e.SplitPredGroups(b, groups[r.IntN(2):], ".split")
	case 4:
		e.FoldTerminator(b)
	default:
		e.MergeIntoPred(b)
	}
}

func TestEditsKeepMeaningAndAnalyses(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r := cfgtest.Source(t)
		f := cfgtest.Program(r, 2+r.IntN(20))
		check, e := cfgtest.Observe(t, f), editorFor(f)
		dom := e.Dom
		dom.Frontier()
		if r.IntN(4) == 0 {
			e.Dom = nil
		}
		for range 25 {
			randomEdit(r, e, f)
			require.NoError(t, e.Loops.Verify())
			if e.Dom != nil {
				require.NoError(t, dom.Verify())
			}
		}
		check()
	})
}

func TestShortcutsMixWithUpdate(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r := cfgtest.Source(t)
		f := cfgtest.Graph(r, 2+r.IntN(20))
		e := editorFor(f)
		e.Dom.Frontier()
		for range 25 {
			randomEdit(r, e, f)
			e.Update(cfgtest.Rewire(r, f)...)
			require.NoError(t, e.Dom.Verify())
			require.NoError(t, e.Loops.Verify())
		}
	})
}

func TestPruningLeavesValidCode(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r := cfgtest.Source(t)
		f := cfgtest.Program(r, 2+r.IntN(30))
		e := editorFor(f)
		if r.IntN(2) == 0 {
			e.DeleteUnreachable(f)
		}
		for range 5 {
			reached := slices.Collect(e.Dom.Preorder(f.Entry()))
			b := cfgtest.Pick(r, reached)
			if b.NumSuccs() > 0 {
				cfgedit.BranchTo(b, b.Succ(r.IntN(b.NumSuccs())))
			} else {
				cfgedit.MakeUnreachable(b)
			}
			e.UpdateAndPrune(b)
			for _, b := range reached {
				require.Equal(t, !e.Dom.Reachable(b), b.IsErased())
			}
			require.NoError(t, verify.Function(f))
			require.NoError(t, e.Loops.Verify())
		}
	})
}

func TestSplittingEdgesKeepsLCSSA(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r := cfgtest.Source(t)
		f := cfgtest.Program(r, 2+r.IntN(20))
		e := editorFor(f)
		loopform.FormAllLCSSA(e.Dom, e.Loops)
		for _, b := range slices.Collect(f.Blocks()) {
			if b.NumSuccs() > 0 {
				e.SplitEdge(b, b.Succ(r.IntN(b.NumSuccs())))
			}
		}
		for _, l := range e.Loops.TopLevel() {
			require.True(t, loopform.IsLCSSA(e.Dom, l))
		}
	})
}

func TestEdgesOfALargeSwitch(t *testing.T) {
	f, b := cfgtest.Parse("entry -> a a a a a a a a a b a a a a a a b; a -> b; b ->")
	e := editorFor(f)
	middle := e.SplitEdge(b["entry"], b["b"])
	require.Equal(t, "entry.b_crit_edge", middle.Name())
	require.Equal(t, 2, middle.NumPreds())
	cfgedit.BranchTo(b["entry"], b["a"])
	e.UpdateAndPrune(b["entry"])
	require.True(t, middle.IsErased())
	require.NoError(t, e.Dom.Verify())
}
