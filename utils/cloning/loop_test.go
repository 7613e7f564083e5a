package cloning_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest"
	"github.com/loopopt/loopopt/internal/testkit/property"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/cloning"
	"github.com/loopopt/loopopt/utils/loopform"
)

// Each round makes two versions of a random loop, and lets a parameter choose between them.
func TestCloneLoopAgreesWithFreshAnalyses(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r := cfgtest.Source(t)
		f := cfgtest.Program(r, 4+r.IntN(40))
		sameBehaviour := cfgtest.Observe(t, f)
		dom := domtree.New(f)
		loops := loopinfo.New(dom)
		editor := cfgedit.Editor{Dom: dom, Loops: loops}
		dom.Frontier()
		for round := 0; round < 3 && !loops.IsEmpty(); round++ {
			loopform.SimplifyAll(dom, loops)
			loopform.FormAllLCSSA(dom, loops)
			l := cfgtest.Pick(r, loops.Preorder())
			withPreheader, guard := r.IntN(2) == 0, l.Preheader()
			if withPreheader {
				editor.SplitBlock(guard.Last(), "preheader")
			}
			entry := guard.Succ(0)

			var values cloning.Map
			clone := cloning.CloneLoop(l, &values, cloning.LoopOptions{Dom: dom, WithPreheader: withPreheader})
			guard.Last().Erase()
			build := ir.AtEnd(guard)
			build.CondBr(build.Freeze(f.Params()[2]), entry, values.Block(entry))

			// What CloneLoop itself says of the copies must be right before any update.
			freshDom := domtree.New(f)
			freshLoops := loopinfo.New(freshDom)
			require.Len(t, clone.Preorder(), len(l.Preorder()))
			require.Same(t, l.Parent(), clone.Parent())
			require.Equal(t, l.NumBlocks(), clone.NumBlocks())
			for _, original := range append(l.Blocks(), entry) {
				b := values.Block(original)
				require.Same(t, freshDom.IDom(b), dom.IDom(b))
				require.Equal(t, freshLoops.Depth(b), loops.Depth(b))
				if fresh := freshLoops.LoopOf(b); fresh != nil {
					require.Same(t, fresh.Header(), loops.LoopOf(b).Header())
				}
			}

			editor.Update(guard)
			require.NoError(t, dom.Verify(), cfgtest.Describe(f))
			require.NoError(t, loops.Verify(), cfgtest.Describe(f))
			require.False(t, clone.IsDeleted())
			sameBehaviour()
		}
	})
}

// With the copy entered in place of the original, the mapped frontier is the true one.
func TestCloneLoopMapsTheFrontier(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r := cfgtest.Source(t)
		f := cfgtest.Graph(r, 4+r.IntN(40))
		dom := domtree.New(f)
		loops := loopinfo.New(dom)
		if loops.IsEmpty() {
			return
		}
		loopform.SimplifyAll(dom, loops)
		frontier, l := dom.Frontier(), cfgtest.Pick(r, loops.Preorder())
		preheader := l.Preheader()

		var values cloning.Map
		clone := cloning.CloneLoop(l, &values, cloning.LoopOptions{Dom: dom})
		mapped := map[*ir.Block][]*ir.Block{}
		for _, b := range clone.Blocks() {
			mapped[b] = slices.Clone(frontier.Of(b))
		}
		cfgtest.SetSuccs(preheader, clone.Header())
		fresh := domtree.New(f).Frontier()
		for b, got := range mapped {
			require.True(t, slices.Equal(fresh.Of(b), got), "frontier of %s in\n%s", b.Name(), cfgtest.Describe(f))
		}
	})
}
