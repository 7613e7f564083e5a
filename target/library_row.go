package target

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// A libraryFunc is a row of the table of library functions.
type libraryFunc struct {
	result operand
	params []operand
	behaviour
	variadic bool
	// An allocator's family, its allockind, and the parameters whose product is the size that it allocates.
	family string
	kind   ir.AllocKind
	size   []uint64
}

// behaviour is what a function does besides computing its result.
type behaviour struct {
	memory ir.MemoryEffects
	attrs  []ir.AttrKind
}

// An operand is a parameter or result: its C type, and what the function does with it.
type operand struct {
	typ      cType
	captures ir.Captures
	attrs    []ir.AttrKind
}

type cType uint8

const (
	cVoid cType = iota
	cInt
	cLong
	cLongLong
	cSize
	cPointer
	cFloat
	cDouble
	cLongDouble
)

// in returns the type that stands for t in a module, and nil where the module does not tell.
func (t cType) in(m *ir.Module) *ir.Type {
	ctx := m.Context()
	switch t {
	case cVoid:
		return ctx.Void()
	case cInt:
		if tripleStarts(m, "avr", "msp430") {
			return ctx.Int(16)
		}
		return ctx.Int(32)
	case cLongLong:
		return ctx.Int(64)
	case cSize:
		return m.DataLayout().IndexType(ctx.Ptr())
	case cPointer:
		return ctx.Ptr()
	case cFloat:
		return ctx.Simple(ir.TypeFloat)
	case cDouble:
		return ctx.Simple(ir.TypeDouble)
	}
	return nil
}

func (t cType) accepts(m *ir.Module, actual *ir.Type) bool {
	switch t {
	case cLong:
		return actual.IsInt() && (actual.Width() == 32 || actual.Width() == 64)
	case cLongDouble:
		return actual.IsFloat() && actual.Width() >= 64
	}
	return actual == t.in(m)
}

func (row *libraryFunc) matches(f *ir.Function) bool {
	m, signature := f.Module(), f.Signature()
	accepts := func(o operand, t *ir.Type) bool { return o.typ.accepts(m, t) }
	return signature.IsVariadic() == row.variadic && accepts(row.result, signature.Result()) &&
		slices.EqualFunc(row.params, signature.Params(), accepts)
}

// signature returns the function's type in a module, or nil if that is not known.
func (row *libraryFunc) signature(m *ir.Module) *ir.Type {
	types := []*ir.Type{row.result.typ.in(m)}
	for _, param := range row.params {
		types = append(types, param.typ.in(m))
	}
	switch {
	case slices.Contains(types, nil):
		return nil
	case row.variadic:
		return m.Context().VariadicFunc(types[0], types[1:]...)
	}
	return m.Context().Func(types[0], types[1:]...)
}

// extensions returns the attributes of the calling conventions that pass an int in a whole register.
func (row *libraryFunc) extensions(m *ir.Module) *ir.AttrList {
	if !tripleStarts(m, "riscv64", "loongarch64", "mips", "powerpc64", "ppc64", "s390x", "systemz", "sparcv9", "sparc64") {
		return nil
	}
	ctx := m.Context()
	extension := func(o operand) *ir.AttrSet {
		if o.typ != cInt {
			return nil
		}
		return ctx.AttrSet(ir.Attr{Kind: ir.AttrSignExt})
	}
	params := make([]*ir.AttrSet, len(row.params))
	for i, param := range row.params {
		params[i] = extension(param)
	}
	return ctx.AttrList(nil, extension(row.result), params...)
}

// addAttrs returns a declaration's attributes with the row's added. Where both say something, the stronger counts.
func (row *libraryFunc) addAttrs(ctx *ir.Context, old *ir.AttrList) *ir.AttrList {
	params := make([]*ir.AttrSet, len(row.params))
	for i, param := range row.params {
		params[i] = param.addAttrs(ctx, old.Param(i))
	}
	fn := withKinds(ctx, old.Fn(), row.attrs)
	if memory := row.memory & fn.MemoryEffects(); memory != fn.MemoryEffects() {
		fn = fn.With(ctx, ir.Attr{Kind: ir.AttrMemory, Int: uint64(memory)})
	}
	if row.family != "" && !fn.Has(ir.AttrAllocKind) {
		fn = fn.With(ctx, ir.StringAttr("alloc-family", row.family), ir.Attr{Kind: ir.AttrAllocKind, Int: uint64(row.kind)})
	}
	if len(row.size) > 0 && !fn.Has(ir.AttrAllocSize) {
		fn = fn.With(ctx, allocSize(row.size))
	}
	return ctx.AttrList(fn, withKinds(ctx, old.Ret(), row.result.attrs), params...)
}

func allocSize(params []uint64) ir.Attr {
	const absent = 1<<32 - 1
	if len(params) == 1 {
		return ir.Attr{Kind: ir.AttrAllocSize, Int: params[0]<<32 | absent}
	}
	return ir.Attr{Kind: ir.AttrAllocSize, Int: params[0]<<32 | params[1]}
}

func (o operand) addAttrs(ctx *ir.Context, old *ir.AttrSet) *ir.AttrSet {
	set := withKinds(ctx, old, o.attrs)
	if o.typ == cPointer && o.captures != ir.CapturesAll && !old.Has(ir.AttrCaptures) {
		set = set.With(ctx, ir.Attr{Kind: ir.AttrCaptures, Int: uint64(o.captures)})
	}
	return set
}

// exclusive lists the groups of attributes of which a set may hold only one.
var exclusive = [][]ir.AttrKind{{ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWriteOnly}, {ir.AttrCold, ir.AttrHot},
	{ir.AttrWillReturn, ir.AttrNoReturn}, {ir.AttrWritable, ir.AttrReadOnly}}

func withKinds(ctx *ir.Context, set *ir.AttrSet, kinds []ir.AttrKind) *ir.AttrSet {
	var added []ir.Attr
	for _, kind := range kinds {
		conflicts := func(group []ir.AttrKind) bool {
			return slices.Contains(group, kind) && slices.ContainsFunc(group, set.Has)
		}
		if !slices.ContainsFunc(exclusive, conflicts) {
			added = append(added, ir.Attr{Kind: kind})
		}
	}
	return set.With(ctx, added...)
}
