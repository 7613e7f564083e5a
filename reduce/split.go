package reduce

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cloning"
)

// split returns a module with the definitions of the suspects and one with all others, which link
// to a program that behaves as m does. Aliases and the holders of block addresses follow their functions.
func split(m *ir.Module, suspects []ir.Global) (suspect, safe *ir.Module) {
	d := newDraft(m)
	isSuspect := withInseparables(d.Module, copiesOf(d, suspects))
	divideArrays(d, isSuspect)
	share(d.Module, isSuspect)
	suspect, safe = half(d, isSuspect, true), half(d, isSuspect, false)
	suspect.Asm = ""
	return suspect, safe
}

// half copies the definitions of one side, with the declarations that they use.
func half(whole *draft, isSuspect map[ir.Global]bool, suspectSide bool) *ir.Module {
	d := &draft{}
	d.Module = cloning.CloneModule(whole.Module, &d.values, cloning.ModuleOptions{
		Keep: func(g ir.Global) bool { return isSuspect[g] == suspectSide },
	})
	for _, array := range appendingArrays(d.Module) {
		array.SetName(strings.TrimSuffix(array.Name(), suspectSuffix))
	}
	for _, g := range unusedGlobals(d.Module) {
		d.removeGlobal(g)
	}
	return d.finish()
}

// withInseparables returns the set of the suspects and of what must be defined in the same module.
func withInseparables(m *ir.Module, suspects []ir.Global) map[ir.Global]bool {
	ties := map[ir.Global][]ir.Global{}
	tie := func(a, b ir.Global) { ties[a], ties[b] = append(ties[a], b), append(ties[b], a) }
	users := callgraph.NewUsers(m, 1)
	for g := range m.Globals() {
		f, _ := g.(*ir.Function)
		hasAddresses := f != nil && len(filter(f.Blocks(), (*ir.Block).HasAddressTaken)) > 0
		for _, user := range users.Of(g) {
			_, isData := user.Global.(*ir.Variable)
			isAlias := !isData && !isFunction(user.Global)
			if isAlias || hasAddresses && !user.IsCall() && user.Global.Props().Linkage != ir.LinkageAppending {
				tie(g, user.Global)
			}
		}
	}
	set := map[ir.Global]bool{}
	for queue := slices.Clone(suspects); len(queue) > 0; queue = queue[1:] {
		if !set[queue[0]] {
			set[queue[0]], queue = true, append(queue, ties[queue[0]]...)
		}
	}
	return set
}

// suspectSuffix marks the suspect side's part of an appending array while both parts are in one module.
const suspectSuffix = ".suspect"

// divideArrays gives each side the entries of llvm.global_ctors and the like that name its own globals.
func divideArrays(d *draft, isSuspect map[ir.Global]bool) {
	for _, array := range appendingArrays(d.Module) {
		var safe, suspect []ir.Constant
		elems := elementsOf(array)
		switch array.Name() {
		case "llvm.global_ctors", "llvm.global_dtors":
			elems = rankedStructors(elems)
		case "llvm.used", "llvm.compiler.used":
		default:
			continue
		}
		for _, elem := range elems {
			named := elem
			if entry, ok := elem.(*ir.Const); ok && entry.Kind() == ir.ConstAggregate {
				named = entry.Elem(1)
			}
			if g, _ := named.(ir.Global); isSuspect[g] {
				suspect = append(suspect, elem)
			} else {
				safe = append(safe, elem)
			}
		}
		d.Remove(array)
		d.addArray(array, array.Name(), safe)
		isSuspect[d.addArray(array, array.Name()+suspectSuffix, suspect)] = true
	}
}

// rankedStructors gives constructors or destructors distinct priorities in their present order, so that
// this no longer depends on their place in one list. They lose their comdat keys, as the comdats go.
func rankedStructors(entries []ir.Constant) []ir.Constant {
	const defaultPriority = 65535
	priority := func(entry ir.Constant) int64 {
		bits, _ := ir.IntValue(entry.(*ir.Const).Elem(0))
		return int64(bits.Uint64())
	}
	slices.SortStableFunc(entries, func(a, b ir.Constant) int { return cmp.Compare(priority(a), priority(b)) })
	next := int64(defaultPriority)
	for i, entry := range slices.Backward(entries) {
		t := entry.Type()
		next = max(0, min(next, priority(entry)))
		entries[i] = ir.NewAggregate(t, ir.NewInt(t.At(0), next), entry.(*ir.Const).Elem(1), ir.Zero(t.At(2)))
		next--
	}
	return entries
}

// share makes what one side defines and the other uses visible to both. The rest keeps its linkage,
// which passes may depend on.
func share(m *ir.Module, isSuspect map[ir.Global]bool) {
	users := callgraph.NewUsers(m, 1)
	for g := range m.Globals() {
		props := g.Props()
		props.Comdat = nil // a linker would keep one side's members only
		crosses := slices.ContainsFunc(users.Of(g), func(u callgraph.User) bool { return isSuspect[u.Global] != isSuspect[g] })
		if g.IsDeclaration() || !crosses && g.Name() != "main" {
			continue
		}
		if g.Name() == "" {
			g.SetName("unnamed")
		}
		switch props.Linkage {
		case ir.LinkageLinkOnce:
			props.Linkage = ir.LinkageWeak
		case ir.LinkageLinkOnceODR:
			props.Linkage = ir.LinkageWeakODR
		case ir.LinkageInternal, ir.LinkagePrivate:
			props.Linkage, props.Visibility = ir.LinkageExternal, ir.VisibilityHidden
			if f, ok := g.(*ir.Function); ok {
				f.AddAttrs(ir.Attr{Kind: ir.AttrNoBuiltin}) // it is not the C library's function of that name
			}
		}
	}
}
