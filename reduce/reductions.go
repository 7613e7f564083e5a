package reduce

import (
	"iter"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cloning"
)

// reduction is one way to make a module smaller.
type reduction struct {
	name string
	list func(*ir.Module) parts[ir.Module]
}

// reductions lists the coarse ones first, since they make the others cheap.
func reductions() []reduction {
	return []reduction{
		removing("function bodies", functionBodies, dropDefinitions),
		editing("debug information", debugInfo, applyAll),
		editing("entries of appending arrays", arrayEntries, dropArrayEntries),
		removing("initialisers and aliases", dataDefinitions, dropDefinitions),
		editing("unused globals", unusedGlobals, dropGlobals),
		editing("blocks", laterBlocks, dropBlocks),
		editing("instructions", plainInstrs, dropInstrs),
		editing("branches", branches, takeSuccessor(firstSuccessor)),
		editing("branches", branches, takeSuccessor(lastSuccessor)),
		editing("switch cases", switchCases, dropCases),
		editing("jumps", jumps, takeSuccessor(func(*ir.Block) *ir.Block { return nil })),
		editing("jumps", mergeableBlocks, mergeBlocks),
		editing("instructions", forwardable, forward),
		editing("instructions", promotable, promoteToParams),
		editing("global variables", variables, dropGlobals),
		editing("operands", nonZeroOperands, setOperands(filler)),
		editing("operands", integerOperands, setOperands(func(t *ir.Type) *ir.Const { return ir.NewInt(t, 1) })),
		editing("arguments", params, dropParams),
		editing("return values", functionsWithResult, dropResults),
		editing("attributes", attributes, applyAll),
		editing("metadata", attachments, applyAll),
		editing("metadata", namedMetadata, dropNamedMetadata),
		editing("metadata", metadataFields, applyAll),
		editing("flags and linkage", properties, applyAll),
	}
}

// removing makes a reduction from a way to list items, and one to copy a module without some of them.
func removing[T any](name string, items func(*ir.Module) []T, without func(*ir.Module, []T) *ir.Module) reduction {
	return reduction{name, func(m *ir.Module) parts[ir.Module] {
		list := items(m)
		return parts[ir.Module]{len(list), func(lo, hi int) *ir.Module { return without(m, list[lo:hi]) }}
	}}
}

// editing is removing for edits to a whole copy. The items belong to the original.
func editing[T any](name string, items func(*ir.Module) []T, edit func(*draft, []T)) reduction {
	return removing(name, items, func(m *ir.Module, chosen []T) *ir.Module {
		d := newDraft(m)
		edit(d, chosen)
		return d.finish()
	})
}

// draft is a copy of a module that is being edited.
type draft struct {
	*ir.Module
	values  cloning.Map // from the original to the copy
	removed []ir.Global
}

func newDraft(m *ir.Module) *draft {
	d := &draft{}
	d.Module = cloning.CloneModule(m, &d.values, cloning.ModuleOptions{})
	return d
}

// copyOf returns the draft's counterpart of a value of the original.
func copyOf[V ir.Value](d *draft, original V) V { return d.values.Lookup(original).(V) }

func copiesOf[V ir.Value](d *draft, originals []V) []V {
	copies := make([]V, len(originals))
	for i, original := range originals {
		copies[i] = copyOf(d, original)
	}
	return copies
}

// removeGlobal takes a global out of the draft. Whatever mentions it, metadata included, gets null.
func (d *draft) removeGlobal(g ir.Global) {
	d.Remove(g)
	d.removed = append(d.removed, g)
}

// finish returns the edited module. Globals have no use lists, so a last copy replaces those that are gone.
func (d *draft) finish() *ir.Module {
	if len(d.removed) == 0 {
		return d.Module
	}
	var values cloning.Map
	for _, g := range d.removed {
		values.Set(g, ir.Zero(g.Type()))
	}
	return cloning.CloneModule(d.Module, &values, cloning.ModuleOptions{})
}

// edit is an item that knows how to remove itself, whatever else is removed.
type edit func(*draft)

func applyAll(d *draft, edits []edit) {
	for _, apply := range edits {
		apply(d)
	}
}

// filter collects the values that keep accepts.
func filter[T any](values iter.Seq[T], keep func(T) bool) (kept []T) {
	for v := range values {
		if keep(v) {
			kept = append(kept, v)
		}
	}
	return kept
}

func allBlocks(m *ir.Module) iter.Seq[*ir.Block] { return inEachFunction(m, (*ir.Function).Blocks) }

func allInstrs(m *ir.Module) iter.Seq[*ir.Instr] { return inEachFunction(m, (*ir.Function).Instrs) }

func inEachFunction[T any](m *ir.Module, of func(*ir.Function) iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		for f := range m.Functions() {
			for v := range of(f) {
				if !yield(v) {
					return
				}
			}
		}
	}
}
