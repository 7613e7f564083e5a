// Package globaldce deletes the globals that nothing visible from outside the module leads to:
//
//	define internal void @unused() { call void @helper() ... }    (deleted)
//	define internal void @helper() { call void @unused() ... }    (deleted)
//	define void @main() { ... }
//
// The members of a comdat live and die together.
package globaldce

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// Pass is globaldce.
var Pass = passmgr.ModulePass{
	Name: "globaldce",
	Doc:  "delete unreachable functions, variables, aliases and ifuncs",
	Run:  runPass,
}

func runPass(c *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
	dead := deadGlobals(m, c.Jobs())
	functions := 0
	for _, g := range dead {
		if f, ok := g.(*ir.Function); ok {
			c.Invalidate(f, passmgr.Changed())
			f.DeleteBody()
			functions++
		}
		m.Remove(g)
	}
	c.Count("functions deleted", functions)
	c.Count("variables, aliases and ifuncs deleted", len(dead)-functions)
	return passmgr.ChangedIf(len(dead) > 0), nil
}

func deadGlobals(m *ir.Module, jobs int) []ir.Global {
	globals := slices.Collect(m.Globals())
	index := make(map[ir.Global]int32, len(globals))
	comdats := map[*ir.Comdat][]int32{}
	for i, g := range globals {
		index[g] = int32(i)
		if comdat := ir.ComdatOf(g); comdat != nil {
			comdats[comdat] = append(comdats[comdat], int32(i))
		}
	}
	needs := make([][]int32, len(globals))
	passmgr.ForChunks(jobs, len(globals), 32, func(_, start, end int) {
		var found []int32
		need := func(g ir.Global) {
			if i, ok := index[g]; ok {
				found = append(found, i)
			}
		}
		for i := start; i < end; i++ {
			first := len(found)
			callgraph.References(globals[i], need)
			needs[i] = found[first:]
		}
	})

	live := make([]bool, len(globals))
	var stack []int32
	for i, g := range globals {
		if !g.IsDeclaration() && !g.Props().Linkage.IsDiscardable() {
			stack = append(stack, int32(i))
		}
	}
	for len(stack) > 0 {
		i := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !live[i] {
			comdat := ir.ComdatOf(globals[i])
			live[i], stack = true, append(append(stack, needs[i]...), comdats[comdat]...)
			delete(comdats, comdat)
		}
	}
	return slices.DeleteFunc(globals, func(g ir.Global) bool { return live[index[g]] })
}
