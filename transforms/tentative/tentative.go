// Package tentative makes a stretch of a pipeline count only for the functions that gained from it.
//
//	save-functions, inline, sroa, ..., nest-opt<ahead>, restore-functions
//
// A pass in between calls [Keep] on a function; all others come out as they went in. That is how the
// presets ahead<O2> and ahead<O3> hand LLVM everything but the scheduled nests as its front end wrote it.
//
// Old and new bodies then call each other, so the passes in between may change bodies and delete what is
// unused, but no function's interface and no variable: no propagation or inference across functions.
package tentative

import (
	"errors"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/cloning"
)

const (
	// KeptRemark names the analysis remark that [RestorePass] makes for each function that stays changed.
	KeptRemark = "Kept"
	// KeepAllOption names the option that makes both passes do nothing.
	KeepAllOption = "keep-all-functions"

	keepAttr = "loopopt-keep"
)

// Keep marks a function as worth keeping in its new form. [RestorePass] removes the mark.
func Keep(f *ir.Function) { f.AddAttrs(ir.StringAttr(keepAttr, "")) }

// SavePass is save-functions.
var SavePass = passmgr.ModulePass{
	Name:     "save-functions",
	Doc:      "remember every function for restore-functions",
	Required: true,
	Setup:    unlessKeepingAll(save),
}

// RestorePass is restore-functions.
var RestorePass = passmgr.ModulePass{
	Name:     "restore-functions",
	Doc:      "undo all changes since save-functions, but for functions with a scheduled nest",
	Required: true,
	Setup:    unlessKeepingAll(restore),
}

func unlessKeepingAll(run passmgr.ModuleFunc) func(*passmgr.Setup) passmgr.ModuleFunc {
	return func(s *passmgr.Setup) passmgr.ModuleFunc {
		if !s.Options.Bool(KeepAllOption, false, "let restore-functions undo nothing") {
			return run
		}
		return func(_ *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
			return passmgr.ChangedIf(len(takeMarks(m)) > 0), nil
		}
	}
}

// memory is the module as save-functions found it. Both passes run on the worker that owns the module,
// so it lies in that worker's scratch space.
type memory struct {
	module    *ir.Module
	globals   []ir.Global
	functions []saved
}

// saved is one definition.
type saved struct {
	function *ir.Function
	// body is a snapshot, or nil if the function is frozen instead.
	body    *ir.Function
	attrs   *ir.AttrList
	linkage ir.Linkage
}

func save(c *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
	mem := passmgr.Scratch[memory](c)
	if mem.module != nil {
		return passmgr.Unchanged(), errors.New("restore-functions must come before the next save-functions")
	}
	mem.module, mem.globals = m, slices.Collect(m.Globals())
	var values cloning.Map
	frozen := false
	for f := range m.Functions() {
		if f.IsDeclaration() {
			continue
		}
		s := saved{function: f, attrs: f.Attrs, linkage: f.Linkage}
		if slices.ContainsFunc(slices.Collect(f.Blocks()), (*ir.Block).HasAddressTaken) {
			freeze(f)
			frozen = true
		} else {
			values.Reset()
			s.body = cloning.Snapshot(f, &values)
		}
		mem.functions = append(mem.functions, s)
	}
	return passmgr.ChangedIf(frozen), nil
}

// freeze keeps passes from changing, inlining or deleting a function. Constants refer to the blocks of
// one with computed gotos, so no copy could take its place.
func freeze(f *ir.Function) {
	f.RemoveAttrs(ir.AttrAlwaysInline, ir.AttrOptSize, ir.AttrMinSize, ir.AttrOptDebug)
	f.AddAttrs(ir.Attr{Kind: ir.AttrOptNone}, ir.Attr{Kind: ir.AttrNoInline})
	f.Linkage = ir.LinkageExternal
}

func restore(c *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
	slot := passmgr.Scratch[memory](c)
	mem := *slot
	*slot = memory{}
	if mem.module != m {
		return passmgr.Unchanged(), errors.New("save-functions must come first")
	}
	kept := takeMarks(m)
	mem.keepInliners(kept)
	mem.relistGlobals(len(kept) > 0)
	for _, s := range mem.functions {
		if kept[s.function] {
			c.Note(passmgr.In(s.function), KeptRemark, "{Function} stays as we changed it", s.function.Name())
			c.Count("functions kept", 1)
			continue
		}
		s.putBack()
	}
	return passmgr.Changed(), nil
}

// takeMarks returns the functions that [Keep] has marked, and unmarks them.
func takeMarks(m *ir.Module) map[*ir.Function]bool {
	marked := map[*ir.Function]bool{}
	for f := range m.Functions() {
		if _, ok := f.Attrs.Fn().Lookup(keepAttr); ok {
			marked[f] = true
			f.Attrs = f.Attrs.WithFn(m.Context(), f.Attrs.Fn().Filter(func(a ir.Attr) bool { return a.Key != keepAttr }))
		}
	}
	return marked
}

// keepInliners adds the functions that have inlined a kept one. Scheduling makes a function too large
// for LLVM to inline, and a caller with small constant sizes would lose by calling it.
func (mem *memory) keepInliners(kept map[*ir.Function]bool) {
	type caller struct {
		function *ir.Function
		inlined  bool
	}
	callers := map[*ir.Function][]caller{}
	var work []*ir.Function
	for _, s := range mem.functions {
		if kept[s.function] {
			work = append(work, s.function)
		}
		if s.body == nil || len(kept) == 0 {
			continue
		}
		now := countCalls(s.function)
		for callee, before := range countCalls(s.body) {
			callers[callee] = append(callers[callee], caller{s.function, now[callee] < before})
		}
	}
	seen := map[*ir.Function]bool{}
	for ; len(work) > 0; work = work[1:] {
		for _, by := range callers[work[0]] {
			if !by.inlined || seen[by.function] {
				continue
			}
			seen[by.function] = true
			work = append(work, by.function)
			// A caller that was deleted has been inlined in its turn.
			if by.function.InModule() && !by.function.IsDeclaration() {
				kept[by.function] = true
			}
		}
	}
}

func countCalls(f *ir.Function) map[*ir.Function]int {
	calls := map[*ir.Function]int{}
	for in := range f.Instrs() {
		if in.Op() != ir.OpCall && in.Op() != ir.OpInvoke {
			continue
		}
		if callee := in.CalledFunc(); callee != nil {
			calls[callee]++
		}
	}
	return calls
}

// relistGlobals brings back the deleted globals, in their old order. New ones follow if they may be in use.
func (mem *memory) relistGlobals(keepNew bool) {
	m := mem.module
	current := slices.Collect(m.Globals())
	for _, g := range current {
		m.Remove(g)
	}
	for _, g := range mem.globals {
		m.Add(g)
	}
	for _, g := range current {
		if g.InModule() || !keepNew {
			continue
		}
		// A pass has declared anew what another had deleted.
		if old, ok := m.Lookup(g.Name()).(*ir.Function); ok && g.IsDeclaration() {
			redirect(m, g, old)
			continue
		}
		m.Add(g)
	}
}

func redirect(m *ir.Module, from, to ir.Global) {
	for f := range m.Functions() {
		for in := range f.Instrs() {
			for i := range in.NumOperands() {
				if in.Operand(i) == ir.Value(from) {
					in.SetOperand(i, to)
				}
			}
		}
	}
}

func (s saved) putBack() {
	f := s.function
	f.Attrs, f.Linkage = s.attrs, s.linkage
	if s.body == nil {
		return
	}
	f.DeleteBody()
	f.GlobalProps, f.Personality, f.GC = s.body.GlobalProps, s.body.Personality, s.body.GC
	for kind, node := range s.body.Attachments() {
		if f.Metadata(kind) == nil {
			f.SetMetadata(kind, node)
		}
	}
	f.AdoptBlocks(slices.Collect(s.body.Blocks()), func(v ir.Value) ir.Value {
		return f.Params()[v.(*ir.Param).Index()]
	})
}
