package interp

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// promise is what attributes or metadata say about a value.
type promise struct {
	noUndef, nonNull bool
	align            uint64
	bytes            uint64 // dereferenceable, unless null
	notClasses       uint64
	bounds           []apint.Int
}

func (p *promise) addAttrs(set *ir.AttrSet) {
	attrs := set.All()
	for i := range attrs {
		switch attr := &attrs[i]; attr.Kind {
		case ir.AttrNoUndef:
			p.noUndef = true
		case ir.AttrNonNull:
			p.nonNull = true
		case ir.AttrAlign:
			if !set.Has(ir.AttrByVal) { // there it is the copy's
				p.align = max(p.align, attr.Int)
			}
		case ir.AttrDereferenceable:
			p.bytes, p.nonNull, p.noUndef = max(p.bytes, attr.Int), true, true
		case ir.AttrDereferenceableOrNull:
			p.bytes, p.noUndef = max(p.bytes, attr.Int), true
		case ir.AttrNoFPClass:
			p.notClasses |= attr.Int
		case ir.AttrRange:
			p.bounds = attr.Bounds
		}
	}
}

func (p *promise) addMetadata(in *ir.Instr) {
	for kind, node := range in.Attachments() {
		switch kind {
		case "noundef":
			p.noUndef = true
		case "nonnull":
			p.nonNull = true
		case "align":
			p.align, _ = node.Ref(0).Uint()
		case "dereferenceable", "dereferenceable_or_null":
			p.bytes, _ = node.Ref(0).Uint()
			p.nonNull = p.nonNull || kind == "dereferenceable"
			p.noUndef = true
		case "range":
			p.bounds = nil
			for _, ref := range node.Refs() {
				bound, _ := ir.IntValue(ref.Value())
				p.bounds = append(p.bounds, bound)
			}
		}
	}
}

func (p *promise) limitsValues() bool {
	return p.nonNull || p.align > 1 || p.notClasses != 0 || p.bounds != nil
}

func (p *promise) allows(t *ir.Type, v value) bool {
	switch {
	case t.IsPointer():
		return (!p.nonNull || v.bits != 0) && v.bits&(max(p.align, 1)-1) == 0
	case t.Kind() == ir.TypeFloat || t.Kind() == ir.TypeDouble:
		return floatClass(t, v)&p.notClasses == 0
	case t.IsInt():
		for i := 0; i+1 < len(p.bounds); i += 2 {
			if x := v.int(t.Width()); x.Sub(p.bounds[i]).Cmp(p.bounds[i+1].Sub(p.bounds[i])) < 0 {
				return true
			}
		}
	}
	return len(p.bounds) == 0
}

// under returns a value as the program sees it under a promise: poison where it breaks it.
func (m *machine) under(p *promise, t *ir.Type, v value) value {
	if p.limitsValues() {
		v = rebuild(t, v, func(t *ir.Type, v value) value {
			if !v.defined() {
				return m.mayBePoison(v, true)
			} else if !p.allows(t, v) {
				return poison
			}
			return v
		})
	}
	if p.noUndef && !v.defined() {
		m.fail(Undefined, "a noundef value is poison or undef, or breaks its attributes")
	}
	if p.bytes > 0 && v.bits != 0 {
		if o := m.objectAt(v.bits); o == nil || o.freed || !o.holds(v.bits, p.bytes) {
			m.fail(Undefined, "a pointer is not dereferenceable for %d bytes", p.bytes)
		}
	}
	return v
}

func (m *machine) underAttrs(set *ir.AttrSet, t *ir.Type, v value) value {
	if set == nil {
		return v
	}
	p := m.promises[set]
	if p == nil {
		p = new(promise)
		p.addAttrs(set)
		m.promises[set] = p
	}
	return m.under(p, t, v)
}

// metadataPromise returns what an instruction's metadata says about its result, or nil.
func metadataPromise(in *ir.Instr) *promise {
	if !in.HasAttachments() {
		return nil
	}
	p := new(promise)
	if p.addMetadata(in); !p.noUndef && !p.limitsValues() {
		return nil
	}
	return p
}
