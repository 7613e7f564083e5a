// Package sccp puts into the IR what package constprop finds: constants replace values, edges that are never taken
// go, and operations become cheaper where the ranges of their operands allow.
//
//	  %small = icmp ult i32 %x, 10                  %small = icmp ult i32 %x, 10
//	  br i1 %small, label %then, label %else        br i1 %small, label %then, label %else
//	then:                                         then:
//	  %half = sdiv i32 %x, 2                        %half = udiv i32 %x, 2
//	  %fits = icmp slt i32 %half, 5                 br label %yes
//	  br i1 %fits, label %yes, label %no
//
// Its three passes differ in how far they look.
package sccp

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/analysis/constprop"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// Pass is sccp.
var Pass = passmgr.FunctionPass{
	Name: "sccp",
	Doc:  "propagate constants and ranges through the branches that can be taken",
	Run: func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		return runOnFunction(c, f, nil), nil
	},
}

// CorrelatedPass is correlated-propagation.
var CorrelatedPass = passmgr.FunctionPass{
	Name: "correlated-propagation",
	Doc:  "as sccp, and narrow each value by the tests that lead to its use",
	Run: func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		return runOnFunction(c, f, domtree.Analysis.Get(c, f)), nil
	},
}

// ModulePass is ipsccp.
var ModulePass = passmgr.ModulePass{
	Name: "ipsccp",
	Doc:  "as correlated-propagation, and through arguments, results and internal variables",
	Run:  runOnModule,
}

func runOnFunction(c *passmgr.Context, f *ir.Function, dom *domtree.Tree) passmgr.Preserved {
	facts := passmgr.Scratch[constprop.Facts](c)
	facts.Solve(f, dom)
	r := rewriter{fn: f, facts: facts, dom: dom}
	r.rewrite()
	return r.report(c)
}

func runOnModule(c *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
	users := callgraph.UsersAnalysis.Get(c, m)
	facts := constprop.SolveModule(m, users, c.Jobs())
	var rewriters []rewriter
	for f := range m.Functions() {
		if !f.IsDeclaration() && !f.HasAttr(ir.AttrOptNone) && facts.Of(f).IsLive(f.Entry()) {
			allowDirectAccess(f, facts.Of(f), users.Of(f))
			rewriters = append(rewriters, rewriter{fn: f, facts: facts.Of(f), module: facts})
		}
	}
	changed := false
	for v := range m.Variables() {
		if held := facts.Stored(v); held != nil && held != v.Init { // it started undefined, and its stores will go
			v.Init, changed = held, true
		}
	}
	passmgr.ForEach(c.Jobs(), len(rewriters), func(_, i int) { rewriters[i].rewrite() })
	for i := range rewriters {
		preserved := rewriters[i].report(c)
		c.Invalidate(rewriters[i].fn, preserved)
		changed = changed || !preserved.IsUnchanged()
	}
	return passmgr.ChangedIf(changed), nil
}

// allowDirectAccess mends the memory attributes of a function, and of its calls, if a global is about to replace a
// pointer parameter: what went through the argument then goes to other memory.
func allowDirectAccess(f *ir.Function, facts *constprop.Facts, calls []callgraph.User) {
	becomesAddress := func(p *ir.Param) bool {
		c := facts.Constant(p)
		return c != nil && p.HasUses() && p.Type().Scalar().IsPointer() && !ir.IsUndefined(c)
	}
	if !slices.ContainsFunc(f.Params(), becomesAddress) {
		return
	}
	widen := func(attrs *ir.AttrList) *ir.AttrList {
		old := attrs.Fn().MemoryEffects()
		direct := ir.MemoryEffects(0).With(ir.OtherMemory, old.On(ir.ArgMemory)).With(ir.ErrnoMemory, old.On(ir.ArgMemory))
		if old|direct == old {
			return attrs
		}
		return attrs.WithFn(f.Context(), attrs.Fn().With(f.Context(), ir.Attr{Kind: ir.AttrMemory, Int: uint64(old | direct)}))
	}
	f.Attrs = widen(f.Attrs)
	for _, call := range calls {
		call.Instr.SetAttrs(widen(call.Instr.Attrs()))
	}
}
