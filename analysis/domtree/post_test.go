package domtree_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest"
	"github.com/loopopt/loopopt/internal/testkit/property"
	"github.com/loopopt/loopopt/ir"
)

// endsWithout reports whether a path leads from b to a block without successors, and through none of those seen.
func endsWithout(b *ir.Block, seen map[*ir.Block]bool) bool {
	if seen[b] {
		return false
	}
	seen[b] = true
	for succ := range b.Succs() {
		if endsWithout(succ, seen) {
			return true
		}
	}
	return b.NumSuccs() == 0
}

func TestPostDominatorsLieOnEveryWayOut(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		f := cfgtest.Graph(cfgtest.Source(t), rapid.IntRange(2, 20).Draw(t, "blocks"))
		for b := range f.Blocks() {
			if !endsWithout(b, map[*ir.Block]bool{}) {
				cfgtest.SetSuccs(b)
			}
		}
		tree := domtree.NewPost(f)
		for a := range f.Blocks() {
			for b := range f.Blocks() {
				require.Equal(t, !endsWithout(b, map[*ir.Block]bool{a: true}), tree.PostDominates(a, b), cfgtest.Describe(f))
			}
		}
	})
}

func TestAnEndlessCycleCountsAsAnEnd(t *testing.T) {
	f, b := cfgtest.Parse("entry -> before exit; before -> spin; spin -> spin; exit ->")
	tree := domtree.NewPost(f)
	require.False(t, tree.PostDominates(b["exit"], b["entry"]))
	require.Same(t, b["spin"], tree.IPostDom(b["before"]))
	require.Nil(t, tree.IPostDom(b["entry"]))
}
