package bitcode

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// globalWriter writes the records of comdats and globals.
type globalWriter struct {
	*encoder
	names       []byte   // the string table
	comdatNames []uint64 // their offsets in it
}

func (w *globalWriter) write() {
	size := 0
	for _, g := range w.globals {
		size += len(g.Name())
	}
	w.names = make([]byte, 0, size)
	for _, c := range w.comdats.items {
		w.comdatNames = append(w.comdatNames, uint64(len(w.names)))
		w.addName(c.Name())
		w.add(uint64(c.Kind) + 1)
		w.emit(moduleComdat)
	}
	for _, g := range w.globals {
		p := g.Props()
		if p.Comdat != nil && p.Comdat.Name() == g.Name() {
			w.add(w.comdatNames[w.comdats.numbers[p.Comdat]-1], uint64(len(g.Name())))
		} else {
			w.addName(g.Name())
		}
		switch w.addTypeID(g.ValueType()); g := g.(type) {
		case *ir.Variable:
			w.variable(g)
		case *ir.Function:
			w.function(g)
		case *ir.Alias:
			w.addTarget(g, g.Aliasee)
			w.add(uint64(p.DLLStorage), uint64(p.ThreadLocal), uint64(p.UnnamedAddr), packBools(p.DSOLocal))
			w.addName(p.Partition)
			w.emit(moduleAlias)
		case *ir.IFunc:
			w.addTarget(g, g.Resolver)
			w.add(packBools(p.DSOLocal))
			w.addName(p.Partition)
			w.emit(moduleIFunc)
		}
	}
}

func (w *globalWriter) addName(name string) {
	if name == "" {
		w.add(0, 0)
		return
	}
	w.add(uint64(len(w.names)), uint64(len(name)))
	w.names = append(w.names, name...)
}

func (w *globalWriter) addTarget(g ir.Global, target ir.Constant) {
	w.add(uint64(g.Type().AddrSpace()), w.sharedID(target), linkageCodes[g.Props().Linkage], uint64(g.Props().Visibility))
}

// link returns the ID of a constant plus one, and 0 for nil.
func (w *globalWriter) link(c ir.Constant) uint64 {
	if c == nil {
		return 0
	}
	return w.sharedID(c) + 1
}

func (w *globalWriter) variable(v *ir.Variable) {
	const required = 8
	w.add(packBools(v.IsConstant)|varExplicitType|uint64(v.Type().AddrSpace())<<2, w.link(v.Init), linkageCodes[v.Linkage],
		encodeAlign(v.Align), w.sections.numbers[v.Section], uint64(v.Visibility), uint64(v.ThreadLocal), uint64(v.UnnamedAddr),
		packBools(v.ExternallyInitialized), uint64(v.DLLStorage), w.comdats.numbers[v.Comdat],
		w.attrLists.numbers[variableAttrs(v)], packBools(v.DSOLocal))
	w.addName(v.Partition)
	s := v.Sanitizer
	w.add(packBools(s.NoAddress, s.NoHWAddress, s.MemTag, s.AddressDynInit), uint64(max(0, slices.Index(codeModels, v.CodeModel))))
	for len(w.fields) > required && w.fields[len(w.fields)-1] == 0 {
		w.fields = w.fields[:len(w.fields)-1]
	}
	w.emit(moduleVariable)
}

func (w *globalWriter) function(f *ir.Function) {
	w.add(uint64(f.CallConv), packBools(f.IsDeclaration()), linkageCodes[f.Linkage], w.attrLists.numbers[f.Attrs],
		encodeAlign(f.Align), w.sections.numbers[f.Section], uint64(f.Visibility), w.collectors.numbers[f.GC],
		uint64(f.UnnamedAddr), w.link(f.Prologue), uint64(f.DLLStorage), w.comdats.numbers[f.Comdat], w.link(f.Prefix),
		w.link(f.Personality), packBools(f.DSOLocal), uint64(f.Type().AddrSpace()))
	if f.Partition != "" {
		w.addName(f.Partition)
	}
	w.emit(moduleFunction)
}
