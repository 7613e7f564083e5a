package reduce

import (
	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cloning"
)

func isFunction(g ir.Global) bool {
	_, ok := g.(*ir.Function)
	return ok
}

func functionBodies(m *ir.Module) []ir.Global {
	return filter(m.Globals(), func(g ir.Global) bool { return isFunction(g) && !g.IsDeclaration() })
}

func dataDefinitions(m *ir.Module) []ir.Global {
	return filter(m.Globals(), func(g ir.Global) bool { return !isFunction(g) && !g.IsDeclaration() })
}

func dropDefinitions(m *ir.Module, globals []ir.Global) *ir.Module {
	dropped := setOf(globals)
	return cloning.CloneModule(m, nil, cloning.ModuleOptions{Keep: func(g ir.Global) bool { return !dropped[g] }})
}

// unusedGlobals lists the declarations that nothing mentions.
func unusedGlobals(m *ir.Module) []ir.Global {
	users := callgraph.NewUsers(m, 1)
	return filter(m.Globals(), func(g ir.Global) bool { return g.IsDeclaration() && len(users.Of(g)) == 0 })
}

func variables(m *ir.Module) []ir.Global {
	return filter(m.Globals(), func(g ir.Global) bool { return !isFunction(g) })
}

func dropGlobals(d *draft, globals []ir.Global) {
	for _, g := range globals {
		d.removeGlobal(copyOf(d, g))
	}
}

// arrayEntry is an element of an array such as llvm.global_ctors or llvm.used.
type arrayEntry struct {
	array *ir.Variable
	index int
}

func appendingArrays(m *ir.Module) []*ir.Variable {
	return filter(m.Variables(), func(v *ir.Variable) bool { return v.Linkage == ir.LinkageAppending && v.Init != nil })
}

func elementsOf(array *ir.Variable) []ir.Constant {
	elems := make([]ir.Constant, array.ValueType().Len())
	for i := range elems {
		elems[i] = array.Init.(*ir.Const).Elem(uint64(i))
	}
	return elems
}

// addArray adds an array like another with these elements, unless there are none.
func (d *draft) addArray(like *ir.Variable, name string, elems []ir.Constant) *ir.Variable {
	if len(elems) == 0 {
		return nil
	}
	t := d.Context().Array(uint64(len(elems)), like.ValueType().Elem())
	v := d.NewVariable(name, t, like.Type().AddrSpace())
	v.GlobalProps, v.IsConstant, v.Init = like.GlobalProps, like.IsConstant, ir.NewAggregate(t, elems...)
	d.Add(v)
	return v
}

func arrayEntries(m *ir.Module) (entries []arrayEntry) {
	for _, array := range appendingArrays(m) {
		for i := range elementsOf(array) {
			entries = append(entries, arrayEntry{array, i})
		}
	}
	return entries
}

func dropArrayEntries(d *draft, entries []arrayEntry) {
	for array, run := range runsOf(entries, func(e arrayEntry) *ir.Variable { return copyOf(d, e.array) }) {
		d.removeGlobal(array)
		d.addArray(array, array.Name(), except(elementsOf(array), run[0].index, run[0].index+len(run)))
	}
}
