package cloning

import (
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// Changes says how far a [Mapper] reaches beyond local values.
type Changes uint8

const (
	// NoModuleChanges leaves metadata and globals alone, but for those in the map.
	NoModuleChanges Changes = iota
	// WithinModule copies distinct nodes, and rebuilds uniqued ones when an operand changes.
	// Globals without an entry stand for themselves.
	WithinModule
	// AcrossModules rebuilds all metadata in the destination. A global without an entry is an
	// error, or becomes null where only metadata mentions it.
	AcrossModules
)

// MapOptions configure a [Mapper].
type MapOptions struct {
	Changes Changes
	// IgnoreMissingLocals lets an instruction, block or parameter without an entry stand for
	// itself. Otherwise it is an error.
	IgnoreMissingLocals bool
	// RemapType gives the type that stands for another. It is asked about whole types, and must
	// see to their parts itself.
	RemapType func(*ir.Type) *ir.Type
	// Materialize is asked about each global and local without an entry. Unless it returns nil,
	// its answer enters the map. It may call Defer, but must not map anything itself.
	Materialize func(ir.Value) ir.Value
	// ShareMetadata selects nodes that stand for themselves under WithinModule.
	ShareMetadata func(*ir.Metadata) bool
}

// Mapper translates values, constants, metadata and debug records through a [Map], and adds what
// it works out to that map. Errors are kept for [Mapper.Flush].
type Mapper struct {
	values *Map
	module *ir.Module
	opts   MapOptions
	err    error

	deferred []func()
	promised []*ir.Block // made for a blockaddress ahead of their function's body
	graph    *graphScratch
}

// NewMapper returns a mapper whose results belong to the module into.
func NewMapper(into *ir.Module, values *Map, opts MapOptions) *Mapper {
	return &Mapper{values: values.orNew(), module: into, opts: opts}
}

// localMapper is the mapper for copies within one function.
func localMapper(f *ir.Function, values *Map) Mapper {
	return Mapper{values: values, module: f.Module(), opts: MapOptions{IgnoreMissingLocals: true}}
}

// RemapInstruction makes an instruction and its debug records refer to the copies in the map.
// What has no entry stays.
func RemapInstruction(in *ir.Instr, values *Map) {
	mp := localMapper(in.Func(), values)
	mp.RemapInstruction(in)
}

func (mp *Mapper) fail(format string, args ...any) {
	if mp.err == nil {
		mp.err = fmt.Errorf(format, args...)
	}
}

// Type returns the type that stands for t.
func (mp *Mapper) Type(t *ir.Type) *ir.Type {
	if mp.opts.RemapType == nil || t == nil {
		return t
	}
	return mp.opts.RemapType(t)
}

// Value returns what stands for v. After an error that is v itself.
func (mp *Mapper) Value(v ir.Value) ir.Value {
	if to := mp.find(v); to != nil || v == nil {
		return to
	}
	switch v := v.(type) {
	case ir.Local:
		if !mp.opts.IgnoreMissingLocals {
			mp.fail("%s of @%s is not in the map", ir.NewLocalNames(v.Func()).Of(v), v.Func().Name())
		}
	case ir.Constant:
		mp.fail("@%s has no counterpart in the module '%s'", mp.missingGlobal(v).Name(), mp.module.Name)
	}
	return v
}

// Constant returns the constant that stands for c, which may be nil.
func (mp *Mapper) Constant(c ir.Constant) ir.Constant {
	if c == nil {
		return nil
	}
	to, ok := mp.Value(c).(ir.Constant)
	if !ok {
		mp.fail("a constant is needed, but the map holds a local value")
		return c
	}
	return to
}

// find returns nil where a local or a global is missing.
func (mp *Mapper) find(v ir.Value) ir.Value {
	if to := mp.values.Lookup(v); to != nil {
		return to
	}
	switch v := v.(type) {
	case nil:
		return nil
	case *ir.Const:
		return mp.compound(v)
	case *ir.Instr, *ir.Block, *ir.Param:
		return mp.materialize(v)
	case ir.MetadataOperand:
		md := mp.Metadata(v.Metadata())
		if md == nil {
			md = mp.module.Tuple()
		}
		return mp.module.Context().MetadataOperand(md)
	case *ir.InlineAsm:
		asm := v.Asm()
		if asm.Signature = mp.Type(asm.Signature); asm != v.Asm() {
			return ir.NewInlineAsm(asm)
		}
		return v
	}
	if to := mp.materialize(v); to != nil {
		return to
	}
	if mp.opts.Changes == AcrossModules && v.(ir.Global).Module() != mp.module {
		return nil
	}
	return v
}

func (mp *Mapper) materialize(v ir.Value) ir.Value {
	if mp.opts.Materialize == nil {
		return nil
	}
	to := mp.opts.Materialize(v)
	if to != nil {
		mp.values.Set(v, to)
	}
	return to
}

// missingGlobal returns the global that keeps c from being mapped.
func (mp *Mapper) missingGlobal(c ir.Constant) ir.Global {
	for {
		compound, ok := c.(*ir.Const)
		if !ok {
			return c.(ir.Global)
		}
		operands := compound.Operands()
		c = operands[max(0, slices.IndexFunc(operands, func(op ir.Constant) bool { return !ir.IsConstant(mp.find(op)) }))]
	}
}

// touchesGlobals reports whether the address of any global or block can change.
func (mp *Mapper) touchesGlobals() bool {
	return len(mp.values.shared) > 0 || mp.values.hasAddresses || mp.opts.Materialize != nil || mp.opts.Changes == AcrossModules
}

// compound rebuilds a constant whose type or globals change.
func (mp *Mapper) compound(c *ir.Const) ir.Value {
	switch {
	case c.Kind() == ir.ConstBlockAddress:
		return mp.blockAddress(c)
	case mp.opts.RemapType != nil:
	case !c.MentionsGlobal(), !mp.touchesGlobals():
		return c
	}
	t := mp.Type(c.Type())
	switch c.Kind() {
	case ir.ConstInt, ir.ConstFloat, ir.ConstData:
		return c
	case ir.ConstZero:
		return ir.Zero(t)
	case ir.ConstUndef:
		return ir.Undef(t)
	case ir.ConstPoison:
		return ir.Poison(t)
	}
	operands := make([]ir.Constant, len(c.Operands()))
	for i, op := range c.Operands() {
		if operands[i], _ = mp.find(op).(ir.Constant); operands[i] == nil {
			return nil
		}
	}
	var to *ir.Const
	if c.Kind() == ir.ConstExpr {
		e := c.Expr()
		e.Operands, e.ElemType = operands, mp.Type(e.ElemType)
		to = ir.NewExpr(t, e)
	} else {
		to = c.WithOperands(t, operands...)
	}
	mp.values.Set(c, to)
	return to
}

// blockAddress follows a block into another function. A copy within the function does not take
// over the address.
func (mp *Mapper) blockAddress(c *ir.Const) ir.Value {
	block := c.Block()
	if to := mp.values.Block(block); to.Func() != block.Func() {
		return ir.BlockAddress(to)
	}
	owner := mp.find(block.Func())
	if owner == nil {
		return nil
	}
	f, ok := owner.(*ir.Function)
	if !ok || f == block.Func() {
		return c
	}
	return ir.BlockAddress(mp.promise(block, f, block.Name()))
}

// promise makes the block that b will be copied to, so that its address can be used beforehand.
func (mp *Mapper) promise(b *ir.Block, into *ir.Function, name string) *ir.Block {
	block := into.AddBlock(name)
	mp.values.Set(b, block)
	mp.promised = append(mp.promised, block)
	return block
}

// attrs returns the attributes with their types remapped.
func (mp *Mapper) attrs(list *ir.AttrList) *ir.AttrList {
	if mp.opts.RemapType == nil || list == nil {
		return list
	}
	ctx := mp.module.Context()
	remap := func(set *ir.AttrSet) *ir.AttrSet {
		for _, attr := range set.All() {
			if t := mp.Type(attr.Type); t != attr.Type {
				attr.Type = t
				set = set.With(ctx, attr)
			}
		}
		return set
	}
	params := make([]*ir.AttrSet, len(list.Params()))
	for i, set := range list.Params() {
		params[i] = remap(set)
	}
	return ctx.AttrList(remap(list.Fn()), remap(list.Ret()), params...)
}

// RemapInstruction translates an instruction in place: operands, incoming blocks, types,
// metadata and debug records.
func (mp *Mapper) RemapInstruction(in *ir.Instr) {
	for i, v := range in.Operands() {
		if to := mp.Value(v); to != v {
			in.SetOperand(i, to)
		}
		if in.Op() == ir.OpPhi {
			in.SetIncomingBlock(i, mp.Value(in.IncomingBlock(i)).(*ir.Block))
		}
	}
	mp.remapDetails(in)
	for record := range in.DebugRecords() {
		mp.RemapDebugRecord(record)
	}
}

// touchesMetadata reports whether any metadata can change.
func (mp *Mapper) touchesMetadata() bool {
	return mp.opts.Changes != NoModuleChanges || len(mp.values.metadata.entries) > 0
}

// remapDetails translates an instruction's types and metadata.
func (mp *Mapper) remapDetails(in *ir.Instr) {
	if mp.opts.RemapType != nil {
		in.SetType(mp.Type(in.Type()))
		in.SetElemType(mp.Type(in.ElemType()))
		in.SetAttrs(mp.attrs(in.Attrs()))
	}
	if !mp.touchesMetadata() {
		return
	}
	in.SetLoc(mp.Metadata(in.Loc()))
	for kind, node := range in.Attachments() {
		if to := mp.Metadata(node); to != node {
			in.SetMetadata(kind, to)
		}
	}
}

// RemapDebugRecord translates a record in place. A value that is missing becomes poison: the
// variable is then shown as optimised out.
func (mp *Mapper) RemapDebugRecord(r *ir.DebugRecord) {
	for i := range r.NumOperands() {
		if to := mp.debugOperand(r.Operand(i)); to != r.Operand(i) {
			r.SetOperand(i, to)
		}
	}
	mp.remapRecordDetails(r)
}

func (mp *Mapper) debugOperand(v ir.Value) ir.Value {
	if to := mp.find(v); to != nil {
		return to
	}
	if mp.opts.IgnoreMissingLocals && !ir.IsConstant(v) {
		return v
	}
	return ir.Poison(mp.Type(v.Type()))
}

func (mp *Mapper) remapRecordDetails(r *ir.DebugRecord) {
	if mp.touchesMetadata() {
		r.Variable, r.Expr, r.Loc = mp.Metadata(r.Variable), mp.Metadata(r.Expr), mp.Metadata(r.Loc)
		r.AssignID, r.AddressExpr = mp.Metadata(r.AssignID), mp.Metadata(r.AddressExpr)
	}
}
