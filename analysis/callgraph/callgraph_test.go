package callgraph_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/topo"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/internal/testkit/property"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

func sample() *ir.Module {
	m, err := text.Parse("sample.ll", []byte(`
@table = internal constant [1 x ptr] [ptr getelementptr (i8, ptr @handler, i64 1)]
declare void @puts(ptr)
declare void @sealed() nocallback
define void @main(ptr %indirect) {
  call void @even()
  call void @even()
  call void %indirect()
  call void @puts(ptr @table)
  call void @even(i32 1)
  ret void
}
define internal void @even() {
  call void @odd()
  ret void
}
define internal void @odd() {
  call void @even()
  call void @sealed()
  ret void
}
define internal void @handler() {
  ret void
}`), text.ParseOptions{})
	if err != nil {
		panic(err)
	}
	return m
}

func nameOf(n *callgraph.Node) string {
	if n.Func() == nil {
		return "?"
	}
	return n.Func().Name()
}

func callees(n *callgraph.Node) (names []string) {
	for call := range n.Calls() {
		names = append(names, nameOf(call.Callee))
	}
	return names
}

func TestEdges(t *testing.T) {
	m := sample()
	g := callgraph.New(m, 0)
	require.NoError(t, g.Verify())
	require.Equal(t, []string{"even", "even", "?", "puts", "?"}, callees(g.Node(m.Func("main"))), "a call with another signature is indirect")
	require.Equal(t, []string{"puts", "sealed", "main", "even", "handler"}, callees(g.Outside()))
	require.Equal(t, []string{"?"}, callees(g.Node(m.Func("puts"))))
	require.Empty(t, callees(g.Node(m.Func("sealed"))))
	require.Equal(t, 1, g.Node(m.Func("odd")).NumCallers())
	require.Equal(t, 3, g.Unknown().NumCallers())
	require.True(t, slices.Equal([]ir.Global{m.Lookup("table"), m.Func("even")}, slices.Collect(g.Node(m.Func("main")).References())))
}

func TestUpdates(t *testing.T) {
	m := sample()
	g := callgraph.New(m, 1)
	old := m.Func("even").Entry().First()
	site := ir.Before(old).Call(m.AddFunction("late", old.Signature()))
	require.ErrorContains(t, g.Verify(), "missing from the graph")
	g.AddCall(site)
	old.Erase()
	require.ErrorContains(t, g.Verify(), "no longer in @even")
	g.RemoveCall(old)
	require.NoError(t, g.Verify())
	require.Equal(t, []string{"late"}, callees(g.Node(m.Func("even"))))
	require.Zero(t, g.Node(m.Func("odd")).NumCallers())

	m.Remove(m.Func("odd"))
	require.ErrorContains(t, g.Verify(), "@odd has left")
}

func TestUsers(t *testing.T) {
	m := sample()
	users := callgraph.NewUsers(m, 0)
	var got []string
	for _, user := range users.Of(m.Func("even")) {
		got = append(got, fmt.Sprint(user.Global.Name(), " ", user.Operand, " ", user.IsCall()))
	}
	require.Equal(t, []string{"main 0 true", "main 0 true", "main 1 false", "odd 0 true"}, got)
	require.True(t, slices.Equal([]callgraph.User{{Global: m.Lookup("table")}}, users.Of(m.Func("handler"))))
	require.Empty(t, users.Of(m.Func("main")))
}

func TestComponentsAndViewOnRandomGraphs(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		ctx := ir.NewContext()
		m := ir.NewModule(ctx, "random")
		functions := make([]*ir.Function, rapid.IntRange(1, 12).Draw(t, "functions"))
		for i := range functions {
			functions[i] = m.AddFunction(fmt.Sprint("f", i), ctx.Func(ctx.Void()))
		}
		calls := map[[2]*ir.Function]bool{}
		for _, f := range functions {
			build := ir.AtEnd(f.AddBlock(""))
			for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(functions)-1), 0, 3).Draw(t, "callees") {
				build.Call(functions[i])
				calls[[2]*ir.Function{f, functions[i]}] = true
			}
			build.Ret(nil)
		}

		g := callgraph.New(m, 2)
		view, position := g.Directed(), map[*callgraph.Node]int{}
		for i, component := range g.Components() {
			for _, n := range component {
				position[n] = i
			}
		}
		require.Len(t, position, len(functions))
		require.Equal(t, len(functions)+2, view.Nodes().Len())
		for a := range g.Nodes() {
			for b := range g.Nodes() {
				isEdge := calls[[2]*ir.Function{a.Func(), b.Func()}]
				require.Equal(t, isEdge, view.Edge(a.ID(), b.ID()) != nil)
				require.Equal(t, isEdge, slices.Contains(graph.NodesOf(view.From(a.ID())), graph.Node(b)))
				require.Equal(t, isEdge, slices.Contains(graph.NodesOf(view.To(b.ID())), graph.Node(a)))
				down, up := topo.PathExistsIn(view, a, b), topo.PathExistsIn(view, b, a)
				require.Equal(t, down && up, position[a] == position[b])
				require.True(t, !down || position[b] <= position[a])
			}
		}
		require.Nil(t, view.Node(-1))
	})
}

// @handler comes ahead of @main, which can reach it through @table.
func ExampleGraph_Components() {
	for _, component := range callgraph.New(sample(), 0).Components() {
		var names []string
		for _, n := range component {
			names = append(names, n.Func().Name())
		}
		fmt.Println(names)
	}
	// Output:
	// [even odd]
	// [handler]
	// [main]
}

func ExampleGraph_Directed() {
	m := sample()
	g := callgraph.New(m, 0)
	fmt.Println(topo.PathExistsIn(g.Directed(), g.Node(m.Func("main")), g.Node(m.Func("sealed"))))
	// Output: true
}
