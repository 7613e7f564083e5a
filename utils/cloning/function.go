package cloning

import (
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// CloneFunction returns a copy of f, named by opts.Suffix, with debug information of its own.
// Parameters that are in the map drop out of the signature, and the constants given for them take
// their place. Recursive calls still go to f.
//
// The copy is not yet listed in f's module, so that passes that run in parallel can make one: call
// Module.Add. It has f's linkage and comdat. Its locals keep their names.
func CloneFunction(f *ir.Function, values *Map, opts Options) (*ir.Function, error) {
	values = values.orNew()
	ctx := f.Context()
	var kept []*ir.Param
	var types []*ir.Type
	for _, p := range f.Params() {
		if values.Lookup(p) == nil {
			kept, types = append(kept, p), append(types, p.Type())
		}
	}
	signature := ctx.Func(f.Signature().Result(), types...)
	if f.Signature().IsVariadic() {
		signature = ctx.VariadicFunc(f.Signature().Result(), types...)
	}
	name := f.Name()
	if name != "" {
		name += opts.Suffix
	}
	clone := f.Module().NewFunction(name, signature, f.Type().AddrSpace())
	clone.GlobalProps = f.GlobalProps
	for i, p := range kept {
		clone.Params()[i].SetName(p.Name())
		values.Set(p, clone.Params()[i])
	}
	opts.Suffix, opts.After = "", nil
	if _, err := CloneFunctionInto(clone, f, values, opts); err != nil {
		return nil, err
	}
	return clone, nil
}

// CloneFunctionInto gives dst, which has no body yet, that of src, with src's attributes, calling
// convention, personality and metadata. It returns the new return instructions.
//
// A parameter of src without an entry in the map becomes dst's of the same position. Within a
// module, dst gets its own copy of src's debug scopes. In another module, globals without an entry
// are found by name or declared; one with local linkage, or one named twice in different ways, is
// an error.
func CloneFunctionInto(dst, src *ir.Function, values *Map, opts Options) ([]*ir.Instr, error) {
	if dst.NumInstrs() > 0 {
		return nil, fmt.Errorf("cannot clone @%s into @%s, which has a body already", src.Name(), dst.Name())
	}
	mp, err := functionMapper(dst, src, values.orNew())
	if err != nil {
		return nil, err
	}
	if dst.Module() == src.Module() {
		mp.opts.Changes, mp.opts.ShareMetadata = WithinModule, SharedWithCopies(src)
	}
	mp.copyHeader(dst, src)
	blocks := mp.copyBody(dst, src, opts)
	return returnsOf(blocks), mp.finishFunction(src)
}

// Snapshot returns a copy of f as it is now that no module lists, to compare with or to run later.
// It shares f's metadata and touches nothing but f, so a function pass may take one. values may be nil.
func Snapshot(f *ir.Function, values *Map) *ir.Function {
	clone := f.Module().NewFunction(f.Name(), f.Signature(), f.Type().AddrSpace())
	clone.GlobalProps = f.GlobalProps
	mp := localMapper(f, values.orNew())
	mp.copyDefinition(clone, f)
	return clone
}

// functionMapper maps the parameters, and returns a mapper for a copy of src's body in dst.
func functionMapper(dst, src *ir.Function, values *Map) (Mapper, error) {
	mp := Mapper{values: values, module: dst.Module()}
	if dst == src {
		return mp, fmt.Errorf("cannot clone @%s into itself", src.Name())
	}
	if dst.Context() != src.Context() {
		return mp, fmt.Errorf("cannot clone @%s into a module of another context", src.Name())
	}
	for i, p := range src.Params() {
		to := values.Lookup(p)
		if to == nil && i < len(dst.Params()) {
			to = dst.Params()[i]
			values.Set(p, to)
			if dst.Params()[i].Name() == "" {
				dst.Params()[i].SetName(p.Name())
			}
		}
		if local, ok := to.(ir.Local); to == nil || to.Type() != p.Type() || ok && local.Func() != dst {
			return mp, fmt.Errorf("parameter %d of @%s needs a value of type %s that @%s can use", i, src.Name(), p.Type(), dst.Name())
		}
	}
	if dst.Module() != src.Module() {
		mp.opts = MapOptions{Changes: AcrossModules, Materialize: func(v ir.Value) ir.Value { return importGlobal(dst.Module(), v) }}
	}
	return mp, nil
}

// importGlobal finds or declares another module's global by its name.
func importGlobal(into *ir.Module, v ir.Value) ir.Value {
	g, ok := v.(ir.Global)
	if !ok || g.Module() == into || g.Props().Linkage.IsLocal() || g.Name() == "" {
		return nil
	}
	if own := into.Lookup(g.Name()); own != nil {
		if own.Props().Linkage.IsLocal() || own.Type() != g.Type() {
			return nil
		}
		return own
	}
	declaration := NewMapper(into, nil, MapOptions{}).Declaration(g)
	into.Add(declaration)
	return declaration
}

// finishFunction lists the compile units that a copy brought into its module.
func (mp *Mapper) finishFunction(src *ir.Function) error {
	if mp.opts.Changes != AcrossModules {
		return mp.Flush()
	}
	const unitList, versionFlag = "llvm.dbg.cu", "Debug Info Version"
	for _, unit := range src.Module().NamedNodes(unitList) {
		if to, ok := mp.values.LookupMetadata(unit); ok && !slices.Contains(mp.module.NamedNodes(unitList), to) {
			mp.module.AddNamedNodes(unitList, to)
		}
	}
	if len(mp.module.NamedNodes(unitList)) > 0 && mp.module.Flag(versionFlag) == nil {
		for _, flag := range src.Module().NamedNodes("llvm.module.flags") {
			if flag.Ref(1).Text() == versionFlag {
				mp.module.AddNamedNodes("llvm.module.flags", mp.Metadata(flag))
			}
		}
	}
	return mp.Flush()
}

// copyDefinition copies all of src into dst, which has the same parameters.
func (mp *Mapper) copyDefinition(dst, src *ir.Function) {
	for i, p := range src.Params() {
		dst.Params()[i].SetName(p.Name())
		mp.values.Set(p, dst.Params()[i])
	}
	mp.copyHeader(dst, src)
	mp.copyBody(dst, src, Options{})
}

// copyHeader copies what a definition has besides its symbol and its blocks.
func (mp *Mapper) copyHeader(dst, src *ir.Function) {
	dst.CallConv, dst.GC = src.CallConv, src.GC
	dst.Personality, dst.Prefix, dst.Prologue = mp.Constant(src.Personality), mp.Constant(src.Prefix), mp.Constant(src.Prologue)
	mp.copyAttachments(dst, src)

	fn, moved := src.Attrs.Fn(), false
	params := make([]*ir.AttrSet, len(dst.Params()))
	for i, p := range src.Params() {
		to, ok := mp.values.Lookup(p).(*ir.Param)
		if ok {
			params[to.Index()] = p.Attrs()
		}
		moved = moved || !ok || to.Index() != i
	}
	if moved { // it names parameters by their position
		fn = fn.Without(ir.AttrAllocSize)
	}
	dst.Attrs = mp.attrs(dst.Context().AttrList(fn, src.Attrs.Ret(), params...))
}

func (mp *Mapper) copyBody(dst, src *ir.Function, opts Options) []*ir.Block {
	blocks, operands := make([]*ir.Block, 0, src.NumBlocks()), 0
	for b := range src.Blocks() {
		blocks = append(blocks, b)
		for in := b.First(); in != nil; in = in.Next() {
			operands += in.NumOperands()
		}
	}
	dst.Reserve(len(blocks), src.NumInstrs(), operands)
	opts.After = nil
	c := copier{Mapper: mp, Options: opts, into: dst}
	return c.copyBlocks(blocks)
}

func returnsOf(blocks []*ir.Block) []*ir.Instr {
	var returns []*ir.Instr
	for _, b := range blocks {
		if term := b.Terminator(); term != nil && term.Op() == ir.OpRet {
			returns = append(returns, term)
		}
	}
	return returns
}
