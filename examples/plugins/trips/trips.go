// Package trips is a plugin that makes a program count the trips of its loops. When it exits, it
// prints how often each loop was entered, and how often its header ran:
//
//	sum sum.c:4:3: 2 entries, 300 trips
package trips

import (
	"errors"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// Plugin offers the analysis, the pass, and a pipeline that first gives every loop a preheader.
var Plugin = passmgr.Plugin{
	Name:     "trips",
	Analyses: []passmgr.AnyAnalysis{Sites},
	Passes: []passmgr.Pass{
		passmgr.ModulePass{Name: "insert-trip-counters", Doc: "count the trips of each loop that has a preheader", Run: instrument},
	},
	Pipelines: []passmgr.NamedPipeline{
		{Name: "count-trips", Doc: "count the trips of each loop", Passes: "loop-simplify,insert-trip-counters"},
	},
}

// instrument is a module pass, because it adds globals.
func instrument(c *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
	var sites []Site
	for f := range m.Functions() {
		if !f.IsDeclaration() {
			sites = append(sites, Sites.Get(c, f)...)
		}
	}
	if len(sites) == 0 {
		return passmgr.Unchanged(), nil
	}
	types := m.Context()
	i64, printfType := types.Int(64), types.VariadicFunc(types.Int(32), types.Ptr())
	printf := m.Declare("printf", printfType, nil)
	if printf == nil {
		return passmgr.Unchanged(), errors.New("the module's printf is not a function")
	}
	private := func(name string, init ir.Constant) *ir.Variable {
		v := m.AddVariable(name, init)
		v.Linkage = ir.LinkagePrivate
		return v
	}
	counter := func(name string, at *ir.Instr) *ir.Variable {
		v := private(name, ir.NewInt(i64, 0))
		ir.Before(at).AtomicRMW(ir.RMWAdd, v, ir.NewInt(i64, 1), ir.Monotonic)
		return v
	}

	report := m.AddFunction("trips.report", types.Func(types.Void()))
	report.Linkage = ir.LinkageInternal
	b := ir.AtEnd(report.AddBlock("entry"))
	format := private("trips.format", types.CString("%s: %llu entries, %llu trips\n"))
	for _, s := range sites {
		entries := counter("trips.entries", s.Loop.Preheader().Terminator())
		trips := counter("trips.count", s.Loop.Header().InsertionPoint())
		label := private("trips.label", types.CString(s.Label))
		b.CallIndirect(printfType, printf, format, label, b.Load(i64, entries), b.Load(i64, trips))
	}
	b.Ret(nil)
	runAtExit(report)
	forgetPurity(m)
	c.Count("loops counted", len(sites))
	return passmgr.Changed(passmgr.CFG), nil
}

// runAtExit appends f to the module's destructors.
func runAtExit(f *ir.Function) {
	const name, lowestPriority = "llvm.global_dtors", 65535
	m, types := f.Module(), f.Context()
	var entries []ir.Constant
	if old, ok := m.Lookup(name).(*ir.Variable); ok {
		if list, ok := old.Init.(*ir.Const); ok {
			entries = slices.Clone(list.Operands())
		}
		m.Remove(old)
	}
	entry := types.Struct(types.Int(32), types.Ptr(), types.Ptr())
	entries = append(entries, ir.NewAggregate(entry, ir.NewInt(types.Int(32), lowestPriority), f, ir.Zero(types.Ptr())))
	m.AddVariable(name, ir.NewAggregate(types.Array(uint64(len(entries)), entry), entries...)).Linkage = ir.LinkageAppending
}

// forgetPurity drops the promises about memory that counting, here or in a callee, may now break.
func forgetPurity(m *ir.Module) {
	for f := range m.Functions() {
		if !f.IsDeclaration() {
			f.RemoveAttrs(ir.AttrMemory, ir.AttrSpeculatable)
		}
	}
}
