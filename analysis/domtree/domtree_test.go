package domtree_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/flow"
	"gonum.org/v1/gonum/graph/topo"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest"
	"github.com/loopopt/loopopt/internal/testkit/property"
	"github.com/loopopt/loopopt/ir"
)

func TestAgreesWithGonum(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		f := cfgtest.Graph(cfgtest.Source(t), rapid.IntRange(2, 30).Draw(t, "blocks"))
		tree := domtree.New(f)
		oracle := flow.Dominators(domtree.Node{Block: f.Entry()}, domtree.CFG(f))
		dominators := func(b *ir.Block) (chain []*ir.Block) {
			for n := graph.Node(domtree.Node{Block: b}); n != nil; n = oracle.DominatorOf(n.ID()) {
				chain = append(chain, n.(domtree.Node).Block)
			}
			return chain
		}
		reachable := func(b *ir.Block) bool { return b.IsEntry() || len(dominators(b)) > 1 }
		for a := range f.Blocks() {
			require.Equal(t, reachable(a), tree.Reachable(a))
			var frontier []*ir.Block
			for b := range f.Blocks() {
				chain := dominators(b)
				require.Equal(t, !reachable(b) || slices.Contains(chain, a), tree.Dominates(a, b))
				if !reachable(a) || !reachable(b) {
					continue
				}
				common := chain[slices.IndexFunc(chain, func(d *ir.Block) bool { return tree.Dominates(d, a) })]
				require.Same(t, common, tree.CommonDominator(a, b))
				below := func(p *ir.Block) bool { return reachable(p) && tree.Dominates(a, p) }
				if !slices.Contains(chain[1:], a) && slices.ContainsFunc(slices.Collect(b.Preds()), below) {
					frontier = append(frontier, b)
				}
			}
			require.True(t, slices.Equal(frontier, tree.Frontier().Of(a)), "frontier of %s", a.Name())
		}
	})
}

func TestUpdateFollowsRandomEdits(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r := cfgtest.Source(t)
		f := cfgtest.Graph(r, 2+r.IntN(40))
		tree := domtree.New(f)
		tree.Frontier()
		for range 30 {
			reached := slices.Collect(tree.Preorder(tree.Root()))
			change := tree.Update(cfgtest.Rewire(r, f)...)
			require.Len(t, change.Dead, len(slices.DeleteFunc(reached, tree.Reachable)))
			if r.IntN(2) == 0 { // outdated frontier entries must also survive several updates
				require.NoError(t, tree.Verify(), cfgtest.Describe(f))
			}
		}
	})
}

func TestAddedBlocksMixWithUpdate(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r := cfgtest.Source(t)
		f := cfgtest.Graph(r, 2+r.IntN(25))
		tree := domtree.New(f)
		tree.Frontier()
		for range 15 {
			from := cfgtest.Pick(r, slices.Collect(tree.Preorder(tree.Root())))
			added := f.AddBlock("")
			tree.AddBlock(added, from)
			require.Same(t, from, tree.IDom(added))

			succs := slices.Collect(from.Succs())
			cfgtest.SetSuccs(added, succs[:r.IntN(len(succs)+1)]...)
			cfgtest.SetSuccs(from, append(succs[r.IntN(len(succs)+1):], added)...)
			tree.Update(from)
			require.NoError(t, tree.Verify(), cfgtest.Describe(f))
		}
	})
}

func TestLabelsSurviveCrowdedInsertions(t *testing.T) {
	f, blocks := cfgtest.Parse("entry -> exit; exit ->")
	tree, last := domtree.New(f), blocks["entry"]
	for range 20_000 {
		b := f.AddBlock("")
		cfgtest.SetSuccs(b, blocks["exit"])
		cfgtest.SetSuccs(last, b)
		tree.Update(last)
		last = b
	}
	require.NoError(t, tree.Verify())
	require.Same(t, last, tree.IDom(blocks["exit"]))
}

func TestVerifyFindsAMissedUpdate(t *testing.T) {
	f, b := cfgtest.Parse("entry -> a; a -> exit; exit ->")
	tree := domtree.New(f)
	cfgtest.SetSuccs(b["entry"], b["a"], b["exit"])
	require.EqualError(t, tree.Verify(), "the immediate dominator of %exit is recorded as %a, but is %entry")
}

func TestValuesAndEdges(t *testing.T) {
	f, b := cfgtest.Parse("entry -> call join; call -> ok; ok -> join join; pad -> join; join ->")
	c, tree := f.Context(), domtree.New(f)
	b["call"].Terminator().Erase()
	callee := f.Module().AddFunction("g", c.Func(c.Int(32)))
	result := ir.AtEnd(b["call"]).Invoke(callee.Signature(), callee, b["ok"], b["pad"])
	tree.Update(b["call"])
	first := ir.Before(b["ok"].Terminator()).Add(result, result)
	second := ir.Before(b["ok"].Terminator()).Add(first, first)
	phi := ir.Before(b["join"].Terminator()).Phi(c.Int(32))
	phi.AddIncoming(result, b["ok"])
	phi.AddIncoming(result, b["pad"])

	require.True(t, tree.DominatesInstr(first, second))
	require.False(t, tree.DominatesInstr(second, first))
	require.False(t, tree.DominatesInstr(first, first))
	require.True(t, tree.DominatesInstr(f.Params()[0], result))
	require.True(t, tree.DominatesBlock(result, b["ok"]))
	require.False(t, tree.DominatesBlock(result, b["pad"]))
	require.True(t, tree.DominatesUse(result, phi.OperandUse(0)))
	require.False(t, tree.DominatesUse(result, phi.OperandUse(1)))
	require.True(t, tree.EdgeDominates(domtree.Edge{From: b["entry"], To: b["call"]}, b["pad"]))
	require.False(t, tree.EdgeDominates(domtree.Edge{From: b["entry"], To: b["join"]}, b["join"]))
}

func TestGraphViews(t *testing.T) {
	f, b := cfgtest.Parse("entry -> a a b; a -> b; b -> a; dead -> dead")
	id := func(name string) int64 { return int64(b[name].ID()) }
	cfg, tree := domtree.CFG(f), domtree.New(f).Directed()
	require.Equal(t, []graph.Node{cfg.Node(id("a")), cfg.Node(id("b"))}, graph.NodesOf(cfg.From(id("entry"))))
	require.Len(t, topo.TarjanSCC(cfg), 3)
	require.NotNil(t, cfg.Edge(id("b"), id("a")))
	require.Nil(t, tree.Edge(id("a"), id("b")))
	require.True(t, tree.HasEdgeBetween(id("b"), id("entry")))
	require.Nil(t, tree.Node(id("dead")))
	require.Equal(t, 3, tree.Nodes().Len())
}
