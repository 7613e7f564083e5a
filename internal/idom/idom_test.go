package idom

import (
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/graph/flow"
	"gonum.org/v1/gonum/graph/simple"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/internal/testkit/property"
)

func TestAgreesWithGonum(t *testing.T) {
	var s Solver // shared, so that stale buffers would show
	property.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 40).Draw(t, "nodes")
		node := rapid.Int32Range(0, int32(n-1))
		oracle := simple.NewDirectedGraph()
		for v := range n {
			oracle.AddNode(simple.Node(v))
		}
		s.Reset(n)
		for range rapid.IntRange(n, 3*n).Draw(t, "edges") {
			from, to := node.Draw(t, "from"), node.Draw(t, "to")
			s.AddEdge(from, to)
			if from != to {
				oracle.SetEdge(simple.Edge{F: simple.Node(from), T: simple.Node(to)})
			}
		}
		root := node.Draw(t, "root")
		want := flow.Dominators(simple.Node(root), oracle)
		reached := 1
		for v, got := range s.Solve(root) {
			if dom := want.DominatorOf(int64(v)); dom != nil {
				require.EqualValues(t, dom.ID(), got, "node %d", v)
				reached++
			} else {
				require.Equal(t, None, got, "node %d", v)
			}
		}
		require.Len(t, s.Preorder(), reached)
		require.ElementsMatch(t, s.Preorder(), s.Postorder())
	})
}

// ladder is a chain whose last node leads back to every other, which makes the longest forest paths.
func ladder(s *Solver, n int32) {
	s.Reset(int(n))
	for v := range n - 1 {
		s.AddEdge(v, v+1)
		s.AddEdge(n-1, v)
	}
}

func TestDeepGraphReusesBuffers(t *testing.T) {
	const n = 200_000
	var s Solver
	allocs := testing.AllocsPerRun(1, func() {
		ladder(&s, n)
		s.Solve(0)
	})
	require.Zero(t, allocs)
	require.EqualValues(t, n-2, s.Solve(0)[n-1])
}

func BenchmarkLadder(b *testing.B) {
	var s Solver
	ladder(&s, 100_000)
	for b.Loop() {
		s.Solve(0)
	}
}
