package reduce

import "github.com/loopopt/loopopt/ir"

// attributes lists each attribute of the functions, calls and variables. An intrinsic's are fixed.
func attributes(m *ir.Module) (edits []edit) {
	for v := range m.Variables() {
		for _, a := range v.Attrs.All() {
			edits = append(edits, func(d *draft) { copyOf(d, v).Attrs = withoutAttr(copyOf(d, v).Attrs, a) })
		}
	}
	for f := range m.Functions() {
		if ir.IsKnownIntrinsic(f.Name()) {
			continue
		}
		for _, remove := range attrRemovals(m.Context(), f.Attrs) {
			edits = append(edits, func(d *draft) { copyOf(d, f).Attrs = remove(copyOf(d, f).Attrs) })
		}
	}
	for _, call := range filter(allInstrs(m), func(in *ir.Instr) bool { return in.Op().IsCall() }) {
		for _, remove := range attrRemovals(m.Context(), call.Attrs()) {
			edits = append(edits, func(d *draft) { copyOf(d, call).SetAttrs(remove(copyOf(d, call).Attrs())) })
		}
		if call.NumBundles() > 0 {
			edits = append(edits, func(d *draft) { copyOf(d, call).SetBundles() })
		}
	}
	return edits
}

func withoutAttr(set *ir.AttrSet, gone ir.Attr) *ir.AttrSet {
	return set.Filter(func(a ir.Attr) bool { return a.Kind != gone.Kind || a.Key != gone.Key })
}

// attrRemovals returns, for each attribute in a list, a function that takes it out.
func attrRemovals(ctx *ir.Context, list *ir.AttrList) (removals []func(*ir.AttrList) *ir.AttrList) {
	for _, a := range list.Fn().All() {
		removals = append(removals, func(l *ir.AttrList) *ir.AttrList { return l.WithFn(ctx, withoutAttr(l.Fn(), a)) })
	}
	for _, a := range list.Ret().All() {
		removals = append(removals, func(l *ir.AttrList) *ir.AttrList { return l.WithRet(ctx, withoutAttr(l.Ret(), a)) })
	}
	for i, set := range list.Params() {
		for _, a := range set.All() {
			removals = append(removals, func(l *ir.AttrList) *ir.AttrList { return l.WithParam(ctx, i, withoutAttr(l.Param(i), a)) })
		}
	}
	return removals
}

// optionalFlags are those that an instruction can lose and still be read.
const optionalFlags = ir.PoisonFlags | ir.FastMath | ir.Weak | ir.Volatile | ir.Tail | ir.MustTail | ir.NoTail

// properties lists the lines of the module's header, the keywords of its globals and the flags of its instructions.
func properties(m *ir.Module) (edits []edit) {
	edits = appendReset(edits, m, func(d *draft) *ir.Module { return d.Module },
		field(func(m *ir.Module) *string { return &m.SourceFilename }),
		field(func(m *ir.Module) *string { return &m.Triple }),
		field(func(m *ir.Module) *string { return &m.Asm }))
	if m.DataLayout().String() != "" {
		edits = append(edits, func(d *draft) { d.SetDataLayout(ir.NewModule(d.Context(), "").DataLayout()) })
	}
	for g := range m.Globals() {
		edits = appendReset(edits, g.Props(), func(d *draft) *ir.GlobalProps { return copyOf(d, g).Props() }, globalFields...)
		if f, ok := g.(*ir.Function); ok {
			edits = appendReset(edits, f, func(d *draft) *ir.Function { return copyOf(d, f) }, functionFields...)
		}
	}
	for in := range allInstrs(m) {
		for flags := in.Flags() & optionalFlags; flags != 0; flags &= flags - 1 {
			edits = append(edits, func(d *draft) { copyOf(d, in).SetFlags(copyOf(d, in).Flags() &^ (flags & -flags)) })
		}
	}
	return edits
}

// resettable is a field of an owner whose zero value is not written.
type resettable[O any] struct {
	isSet func(O) bool
	reset func(O)
}

func field[O any, T comparable](of func(O) *T) resettable[O] {
	var zero T
	return resettable[O]{func(o O) bool { return *of(o) != zero }, func(o O) { *of(o) = zero }}
}

// appendReset adds an edit for each field that is set.
func appendReset[O any](edits []edit, original O, inDraft func(*draft) O, fields ...resettable[O]) []edit {
	for _, f := range fields {
		if f.isSet(original) {
			edits = append(edits, func(d *draft) { f.reset(inDraft(d)) })
		}
	}
	return edits
}

var globalFields = []resettable[*ir.GlobalProps]{
	field(func(p *ir.GlobalProps) *ir.Linkage { return &p.Linkage }),
	field(func(p *ir.GlobalProps) *ir.Visibility { return &p.Visibility }),
	field(func(p *ir.GlobalProps) *ir.DLLStorage { return &p.DLLStorage }),
	field(func(p *ir.GlobalProps) *ir.TLSModel { return &p.ThreadLocal }),
	field(func(p *ir.GlobalProps) *ir.UnnamedAddr { return &p.UnnamedAddr }),
	field(func(p *ir.GlobalProps) *bool { return &p.DSOLocal }),
	field(func(p *ir.GlobalProps) *uint64 { return &p.Align }),
	field(func(p *ir.GlobalProps) *string { return &p.Section }),
	field(func(p *ir.GlobalProps) *string { return &p.Partition }),
	field(func(p *ir.GlobalProps) **ir.Comdat { return &p.Comdat }),
}

var functionFields = []resettable[*ir.Function]{
	field(func(f *ir.Function) *string { return &f.GC }),
	field(func(f *ir.Function) *ir.Constant { return &f.Personality }),
	field(func(f *ir.Function) *ir.Constant { return &f.Prefix }),
	field(func(f *ir.Function) *ir.Constant { return &f.Prologue }),
}
