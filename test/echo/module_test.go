package echo

import (
	"github.com/loopopt/loopopt/ir"
)

// echo holds the copy of everything that has been rebuilt so far.
type echo struct {
	ctx    *ir.Context
	module *ir.Module
	types  map[*ir.Type]*ir.Type
	values map[ir.Value]ir.Value
	nodes  map[*ir.Metadata]*ir.Metadata
	draft  *ir.MetadataDraft
	// undefined holds the nodes whose copies are still empty.
	undefined []*ir.Metadata
}

func rebuild(src *ir.Module) (*ir.Module, error) {
	layout, err := ir.ParseDataLayout(src.DataLayout().String())
	if err != nil {
		return nil, err
	}
	ctx := ir.NewContext()
	m := ir.NewModule(ctx, src.Name)
	m.SourceFilename, m.Triple, m.Asm = src.SourceFilename, src.Triple, src.Asm
	m.SetDataLayout(layout)
	e := &echo{
		ctx: ctx, module: m, draft: m.NewMetadataDraft(),
		types: map[*ir.Type]*ir.Type{}, values: map[ir.Value]ir.Value{}, nodes: map[*ir.Metadata]*ir.Metadata{},
	}
	for g := range src.Globals() {
		e.declare(g)
	}
	for g := range src.Globals() {
		e.define(g)
	}
	for _, named := range src.Named {
		m.AddNamedNodes(named.Name, each(named.Nodes, e.metadata)...)
	}
	e.defineNodes()
	return m, nil
}

func each[T any](items []T, rebuild func(T) T) []T {
	copies := make([]T, len(items))
	for i, item := range items {
		copies[i] = rebuild(item)
	}
	return copies
}

func (e *echo) declare(src ir.Global) {
	var g ir.Global
	name, t, space := src.Name(), e.typ(src.ValueType()), src.Type().AddrSpace()
	switch src := src.(type) {
	case *ir.Variable:
		g = e.module.NewVariable(name, t, space)
	case *ir.Alias:
		g = e.module.NewAlias(name, t, space)
	case *ir.IFunc:
		g = e.module.NewIFunc(name, t, space)
	case *ir.Function:
		f := e.module.NewFunction(name, t, space)
		for i, param := range src.Params() {
			f.Params()[i].SetName(param.Name())
			e.values[param] = f.Params()[i]
		}
		for b := range src.Blocks() {
			e.values[b] = f.AddBlock(b.Name())
		}
		g = f
	}
	*g.Props() = *src.Props()
	if comdat := src.Props().Comdat; comdat != nil {
		g.Props().Comdat = e.module.Comdat(comdat.Name())
		g.Props().Comdat.Kind = comdat.Kind
	}
	e.module.Add(g)
	e.values[src] = g
}

func (e *echo) define(src ir.Global) {
	g := e.values[src].(ir.Global)
	for kind, node := range src.Attachments() {
		g.AddMetadata(kind, e.metadata(node))
	}
	switch src := src.(type) {
	case *ir.Variable:
		v := g.(*ir.Variable)
		v.Init, v.Attrs = e.constant(src.Init), e.attrSet(src.Attrs)
		v.IsConstant, v.ExternallyInitialized = src.IsConstant, src.ExternallyInitialized
		v.CodeModel, v.Sanitizer = src.CodeModel, src.Sanitizer
	case *ir.Alias:
		g.(*ir.Alias).Aliasee = e.constant(src.Aliasee)
	case *ir.IFunc:
		g.(*ir.IFunc).Resolver = e.constant(src.Resolver)
	case *ir.Function:
		f := g.(*ir.Function)
		f.CallConv, f.GC, f.Attrs = src.CallConv, src.GC, e.attrList(src.Attrs)
		f.Personality, f.Prefix, f.Prologue = e.constant(src.Personality), e.constant(src.Prefix), e.constant(src.Prologue)
		e.body(src)
	}
}

func (e *echo) typ(src *ir.Type) *ir.Type {
	if src != nil && e.types[src] == nil {
		e.types[src] = e.newType(src)
	}
	return e.types[src]
}

func (e *echo) newType(src *ir.Type) *ir.Type {
	switch kind := src.Kind(); {
	case kind == ir.TypeInt:
		return e.ctx.Int(src.Width())
	case kind == ir.TypePointer:
		return e.ctx.PtrIn(src.AddrSpace())
	case kind == ir.TypeArray:
		return e.ctx.Array(src.Len(), e.typ(src.Elem()))
	case src.IsScalable():
		return e.ctx.ScalableVector(src.Len(), e.typ(src.Elem()))
	case kind == ir.TypeVector:
		return e.ctx.Vector(src.Len(), e.typ(src.Elem()))
	case src.IsIdentified():
		t := e.ctx.NewStruct(src.Name())
		if !src.IsOpaque() {
			t.SetBody(src.IsPacked(), each(src.Fields(), e.typ)...)
		}
		return t
	case src.IsPacked():
		return e.ctx.PackedStruct(each(src.Fields(), e.typ)...)
	case kind == ir.TypeStruct:
		return e.ctx.Struct(each(src.Fields(), e.typ)...)
	case src.IsVariadic():
		return e.ctx.VariadicFunc(e.typ(src.Result()), each(src.Params(), e.typ)...)
	case kind == ir.TypeFunc:
		return e.ctx.Func(e.typ(src.Result()), each(src.Params(), e.typ)...)
	case kind == ir.TypeTarget:
		return e.ctx.Target(src.Name(), each(src.Params(), e.typ), src.IntParams())
	}
	return e.ctx.Simple(src.Kind())
}

func (e *echo) attrSet(src *ir.AttrSet) *ir.AttrSet {
	return e.ctx.AttrSet(each(src.All(), func(a ir.Attr) ir.Attr {
		a.Type = e.typ(a.Type)
		return a
	})...)
}

func (e *echo) attrList(src *ir.AttrList) *ir.AttrList {
	return e.ctx.AttrList(e.attrSet(src.Fn()), e.attrSet(src.Ret()), each(src.Params(), e.attrSet)...)
}

func (e *echo) constant(src ir.Constant) ir.Constant {
	if c, ok := src.(*ir.Const); ok && e.values[c] == nil {
		e.values[c] = e.newConstant(c)
	}
	c, _ := e.values[src].(ir.Constant)
	return c
}

func (e *echo) newConstant(src *ir.Const) *ir.Const {
	switch t, operands := e.typ(src.Type()), each(src.Operands(), e.constant); src.Kind() {
	case ir.ConstInt, ir.ConstFloat:
		return ir.NewBits(t, src.Bits())
	case ir.ConstZero:
		return ir.Zero(t)
	case ir.ConstUndef:
		return ir.Undef(t)
	case ir.ConstPoison:
		return ir.Poison(t)
	case ir.ConstAggregate:
		return ir.NewAggregate(t, operands...)
	case ir.ConstData:
		return ir.NewData(t, src.Data())
	case ir.ConstSplat:
		return ir.NewSplat(t, operands[0])
	case ir.ConstExpr:
		expr := src.Expr()
		expr.Operands, expr.ElemType = operands, e.typ(expr.ElemType)
		return ir.NewExpr(t, expr)
	case ir.ConstBlockAddress:
		return ir.BlockAddress(e.block(src.Block()))
	default:
		return ir.NewWrapper(src.Kind(), operands...)
	}
}

func (e *echo) metadata(src *ir.Metadata) *ir.Metadata {
	switch {
	case src == nil:
		return nil
	case src.Is(ir.MetadataString):
		return e.module.MetadataString(src.Text())
	case src.Is(ir.MetadataValue):
		return e.module.MetadataValue(e.constant(src.Value()))
	case e.nodes[src] == nil:
		e.nodes[src], e.undefined = e.draft.New(), append(e.undefined, src)
	}
	return e.nodes[src]
}

// defineNodes fills the nodes. The originals are unique, so none of the copies is merged with another.
func (e *echo) defineNodes() {
	for i := 0; i < len(e.undefined); i++ {
		src := e.undefined[i]
		e.draft.Define(e.nodes[src], src.Kind(), src.IsDistinct(), each(src.Refs(), e.metadata), src.Nums())
	}
	e.module.CommitMetadata(1, e.draft)
}
