package loopinfo_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest"
	"github.com/loopopt/loopopt/internal/testkit/property"
	"github.com/loopopt/loopopt/ir"
)

func ExampleNew() {
	f, b := cfgtest.Parse("entry -> outer; outer -> inner; inner -> inner latch; latch -> outer exit; exit ->")
	loops := loopinfo.New(domtree.New(f))
	inner := loops.LoopOf(b["inner"])
	fmt.Println(inner, "in", inner.Parent(), "has the preheader", inner.Preheader().Name())
	if err := loops.Print(os.Stdout); err != nil {
		fmt.Println(err)
	}
	// Output:
	// loop %inner in loop %outer has the preheader outer
	// Loop info for function 'f':
	// Loop at depth 1 containing: %outer<header>,%inner,%latch<latch><exiting>
	//     Loop at depth 2 containing: %inner<header><latch><exiting>
}

// naturalLoop follows the definition: the blocks that reach a back edge without passing its header.
func naturalLoop(dom *domtree.Tree, header *ir.Block) (body []*ir.Block) {
	for work := slices.Collect(header.Preds()); len(work) > 0; work = work[1:] {
		if b := work[0]; dom.Reachable(b) && dom.Dominates(header, b) && !slices.Contains(body, b) {
			body = append(body, b)
			work = slices.AppendSeq(work, b.Preds())
		}
	}
	return body
}

func sorted(blocks []*ir.Block) (ids []int) {
	for _, b := range blocks {
		ids = append(ids, b.ID())
	}
	slices.Sort(ids)
	return ids
}

func TestMatchesTheDefinition(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r := cfgtest.Source(t)
		f := cfgtest.Graph(r, 2+r.IntN(40))
		dom := domtree.New(f)
		loops := loopinfo.New(dom)
		for header := range f.Blocks() {
			body := naturalLoop(dom, header)
			require.Equal(t, body != nil, loops.IsHeader(header))
			if body == nil {
				continue
			}
			l := loops.LoopOf(header)
			require.True(t, loopinfo.MayHaveLoops(f))
			require.Equal(t, sorted(body), sorted(l.Blocks()))
			require.Equal(t, sorted(body), sorted(l.BlocksRPO()))
			for b := range f.Blocks() {
				require.Equal(t, slices.Contains(body, b), l.Contains(b))
				common := l
				for common != nil && !common.Contains(b) {
					common = common.Parent()
				}
				require.True(t, common == loopinfo.Common(l, loops.LoopOf(b)))
			}
		}
		require.Len(t, loops.Postorder(), len(loops.Preorder()))
	})
}

func TestUpdateFollowsRandomEdits(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r := cfgtest.Source(t)
		f := cfgtest.Graph(r, 2+r.IntN(40))
		dom := domtree.New(f)
		loops := loopinfo.New(dom)
		for range 30 {
			before, edges := loops.Preorder(), cfgtest.Describe(f)
			added := loops.Update(dom, dom.Update(cfgtest.Rewire(r, f)...))
			require.NoError(t, loops.Verify(), "%s\nbecame\n%s", edges, cfgtest.Describe(f))
			for _, l := range before {
				require.Equal(t, !loops.IsHeader(l.Header()), l.IsDeleted())
			}
			require.Len(t, loops.Preorder(), len(slices.DeleteFunc(before, (*loopinfo.Loop).IsDeleted))+len(added))
		}
	})
}

func TestEditsByHand(t *testing.T) {
	f, b := cfgtest.Parse("entry -> a; a -> b; b -> c; c -> d; d -> a")
	loops := loopinfo.New(domtree.New(f))
	cfgtest.SetSuccs(b["c"], b["b"], b["d"])
	require.EqualError(t, loops.Verify(), "%b is recorded in loop %a, but is in loop %b")
	loops.SetLoop(b["c"], loops.NewLoop(b["b"], loops.LoopOf(b["a"])))
	require.NoError(t, loops.Verify())
}

func TestIrreducibleCycleIsNoLoop(t *testing.T) {
	f, b := cfgtest.Parse("entry -> h; h -> a b; a -> b; b -> a latch; latch -> h last; last -> last; dead -> dead")
	loops := loopinfo.New(domtree.New(f))
	require.Len(t, loops.Preorder(), 2)
	require.True(t, loops.HasIrreducibleCycle())
	require.True(t, loops.LoopOf(b["a"]).HasIrreducibleCycle())
	require.False(t, loops.LoopOf(b["last"]).HasIrreducibleCycle())
	require.Nil(t, loops.LoopOf(b["dead"]))
}

func TestMetadata(t *testing.T) {
	f, b := cfgtest.Parse("entry -> h; h -> h latch; latch -> h")
	m, l := f.Module(), loopinfo.New(domtree.New(f)).LoopOf(b["h"])
	require.Nil(t, l.ID())
	l.SetProperty("llvm.loop.unroll.count", ir.NewInt(f.Context().Int(32), 2))
	l.SetProperty("llvm.loop.unroll.count", ir.NewInt(f.Context().Int(32), 4))
	l.SetProperty("llvm.loop.mustprogress")
	l.SetProperty("llvm.loop.vectorize.enable", f.Context().Bool(false))
	count, _ := l.Uint("llvm.loop.unroll.count")
	require.EqualValues(t, 4, count)
	require.True(t, l.MustProgress())
	require.False(t, l.Flag("llvm.loop.vectorize.enable"))

	next := m.Tuple(m.MetadataString("next"), loopinfo.NewProperty(m, "inherited"))
	l.SetID(loopinfo.NewID(m, l.ID(), "llvm.loop.unroll.", next))
	require.Nil(t, l.Property("llvm.loop.unroll.count"))
	_, found := loopinfo.FollowUpID(m, l.ID(), "other")
	require.False(t, found)
	id, _ := loopinfo.FollowUpID(m, l.ID(), "other", "next")
	l.SetID(id)
	require.True(t, l.Flag("inherited"))
	require.False(t, l.MustProgress())

	b["latch"].Terminator().SetMetadata("llvm.loop", nil)
	require.Nil(t, l.ID(), "the latches disagree")
}
