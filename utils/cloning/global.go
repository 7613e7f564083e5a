package cloning

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// Outline returns a global like src for the mapper's module, not yet listed there: the same kind,
// name, type and properties, without body, initialiser, target or metadata. See [Mapper.Defer].
func (mp *Mapper) Outline(src ir.Global) ir.Global {
	name, t, space := src.Name(), mp.Type(src.ValueType()), src.Type().AddrSpace()
	var g ir.Global
	switch src := src.(type) {
	case *ir.Function:
		g = mp.outlineFunction(src)
	case *ir.Variable:
		g = mp.outlineVariable(src)
	case *ir.Alias:
		g = mp.module.NewAlias(name, t, space)
	case *ir.IFunc:
		g = mp.module.NewIFunc(name, t, space)
	}
	*g.Props() = *src.Props()
	if comdat := src.Props().Comdat; comdat != nil && src.Module() != mp.module {
		g.Props().Comdat = mp.module.Comdat(comdat.Name())
		g.Props().Comdat.Kind = comdat.Kind
	}
	return g
}

func (mp *Mapper) outlineFunction(src *ir.Function) *ir.Function {
	f := mp.module.NewFunction(src.Name(), mp.Type(src.Signature()), src.Type().AddrSpace())
	f.CallConv, f.GC, f.Attrs = src.CallConv, src.GC, mp.attrs(src.Attrs)
	return f
}

func (mp *Mapper) outlineVariable(src *ir.Variable) *ir.Variable {
	v := mp.module.NewVariable(src.Name(), mp.Type(src.ValueType()), src.Type().AddrSpace())
	v.IsConstant, v.ExternallyInitialized = src.IsConstant, src.ExternallyInitialized
	v.CodeModel, v.Sanitizer, v.Attrs = src.CodeModel, src.Sanitizer, src.Attrs
	return v
}

// Declaration returns an external declaration of src for the mapper's module, not yet listed
// there. That of an alias or ifunc is a function or a variable, by its type.
func (mp *Mapper) Declaration(src ir.Global) ir.Global {
	var g ir.Global
	switch src := src.(type) {
	case *ir.Function:
		g = mp.outlineFunction(src)
	case *ir.Variable:
		g = mp.outlineVariable(src)
	default:
		if t := mp.Type(src.ValueType()); t.Kind() == ir.TypeFunc {
			g = mp.module.NewFunction(src.Name(), t, src.Type().AddrSpace())
		} else {
			g = mp.module.NewVariable(src.Name(), t, src.Type().AddrSpace())
		}
	}
	props := g.Props()
	*props = *src.Props()
	if props.Comdat = nil; props.Linkage != ir.LinkageExternWeak {
		props.Linkage = ir.LinkageExternal
	}
	if props.DLLStorage == ir.DLLExport {
		props.DLLStorage = ir.DLLDefault
	}
	return g
}

// Defer has [Mapper.Flush] give dst the metadata of src, and its body, initialiser, aliasee or
// resolver. The two are of one kind. Putting that off lets globals refer to each other in cycles,
// and lets Materialize ask for more without recursion.
func (mp *Mapper) Defer(dst, src ir.Global) {
	mp.deferred = append(mp.deferred, func() {
		switch src := src.(type) {
		case *ir.Function:
			mp.copyDefinition(dst.(*ir.Function), src)
			return
		case *ir.Variable:
			dst.(*ir.Variable).Init = mp.Constant(src.Init)
		case *ir.Alias:
			dst.(*ir.Alias).Aliasee = mp.Constant(src.Aliasee)
		case *ir.IFunc:
			dst.(*ir.IFunc).Resolver = mp.Constant(src.Resolver)
		}
		mp.copyAttachments(dst, src)
	})
}

// DeferAppend has [Mapper.Flush] initialise the array dst with the elements of own as they are,
// followed by those of foreign, mapped. The type of dst has room for exactly these.
func (mp *Mapper) DeferAppend(dst *ir.Variable, own, foreign []ir.Constant) {
	mp.deferred = append(mp.deferred, func() {
		elems := slices.Clone(own)
		for _, c := range foreign {
			elems = append(elems, mp.Constant(c))
		}
		if t := dst.ValueType(); t.Kind() != ir.TypeArray || t.Len() != uint64(len(elems)) {
			mp.fail("@%s is of type %s, but is given %d elements", dst.Name(), t, len(elems))
			return
		}
		dst.Init = ir.NewAggregate(dst.ValueType(), elems...)
	})
}

// Flush does the deferred work, in order and with all that it leads to, and returns the mapper's
// first error. The address of a block whose function got no body becomes that of a deleted block.
func (mp *Mapper) Flush() error {
	for i := 0; i < len(mp.deferred); i++ {
		mp.deferred[i]()
	}
	for _, b := range mp.promised {
		if b.Len() == 0 {
			b.Erase()
		}
	}
	mp.deferred, mp.promised = nil, nil
	return mp.err
}

// copyAttachments replaces the attachments of dst that are of a kind that src has.
func (mp *Mapper) copyAttachments(dst, src ir.Global) {
	for kind := range src.Attachments() {
		dst.SetMetadata(kind, nil)
	}
	for kind, node := range src.Attachments() {
		if to := mp.Metadata(node); to != nil {
			dst.AddMetadata(kind, to)
		}
	}
}
