package interp

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// constant evaluates an operand that is not a local.
func (m *machine) constant(operand ir.Value) value {
	switch c := operand.(type) {
	case *ir.Const:
		return m.evaluate(c)
	case *ir.Alias:
		if m.trial != nil && c.IsInterposable() {
			m.fail(Unsupported, "an interposable alias")
		}
		return m.constant(c.Aliasee)
	case *ir.IFunc:
		m.fail(Unsupported, "the ifunc @%s", c.Name())
	case ir.Global:
		m.width(c.Type())
		if m.trial == nil && c.Props().Linkage == ir.LinkageExternWeak {
			return value{}
		}
		return value{bits: m.globalObject(c).base}
	}
	return value{} // metadata and inline assembly
}

func (m *machine) evaluate(c *ir.Const) value {
	t := c.Type()
	switch c.Kind() {
	case ir.ConstInt, ir.ConstFloat:
		return ofInt(c.Bits())
	case ir.ConstZero:
		return m.zeroOf(t)
	case ir.ConstUndef:
		return m.undefOf(t)
	case ir.ConstPoison:
		return m.poisonOf(t)
	case ir.ConstAggregate, ir.ConstData, ir.ConstSplat:
		elems := make([]value, m.elemCount(t))
		for i := range elems {
			elems[i] = m.constant(c.Elem(uint64(i)))
		}
		return ofElems(elems...)
	case ir.ConstExpr:
		return m.evaluateExpr(t, c.Expr())
	case ir.ConstBlockAddress:
		if m.trial != nil { // a copy of a body has other blocks than the addresses name
			m.fail(Unsupported, "block addresses")
		}
		return value{bits: m.globalObject(c.Block()).base}
	case ir.ConstDSOLocalEquivalent, ir.ConstNoCFI:
		return m.constant(c.Operands()[0])
	}
	m.fail(Unsupported, "signed pointers")
	return value{}
}

func (m *machine) evaluateExpr(t *ir.Type, e ir.Expr) value {
	operands, types := make([]value, len(e.Operands)), make([]*ir.Type, len(e.Operands))
	for i, operand := range e.Operands {
		operands[i], types[i] = m.constant(operand), operand.Type()
	}
	switch {
	case e.Op == ir.OpBitCast:
		return m.bitcast(types[0], t, operands[0])
	case e.Op.IsCast():
		return m.lanes(t, operands, func(x []value) value { return m.cast(e.Op, 0, types[0].Scalar(), t.Scalar(), x[0]) })
	case e.Op.IsBinary():
		return m.lanes(t, operands, func(x []value) value { return m.binary(e.Op, e.Flags, t.Scalar(), x[0], x[1]) })
	case e.Op == ir.OpGEP:
		path := m.pathOf(e.ElemType, len(operands)-1, func(i int) ir.Value { return e.Operands[i+1] })
		return m.lanes(t, operands, func(x []value) value { return m.offsetPointer(path, e.Flags, x) })
	}
	m.fail(Unsupported, "the constant expression %s", e.Op)
	return value{}
}

// step is what one index of a getelementptr adds: the index times scale, or else field.
type step struct {
	scale, field uint64
	width        int
}

func (m *machine) pathOf(t *ir.Type, count int, index func(int) ir.Value) []step {
	if m.layout.IndexWidth(0) != m.pointerWidth {
		m.fail(Unsupported, "an index width other than the pointer width")
	}
	path := make([]step, count)
	for i := range path {
		v := index(i)
		path[i].width = v.Type().Scalar().Width()
		if i > 0 && t.Kind() == ir.TypeStruct {
			c := v.(*ir.Const)
			if c.Type().IsVector() {
				c = c.Elem(0).(*ir.Const)
			}
			field := c.Bits().Uint64()
			path[i].field, t = m.layout.FieldOffset(t, int(field)), t.At(field)
			continue
		}
		if i > 0 {
			t = t.Elem()
		}
		if !m.layout.HasFixedSize(t) {
			m.fail(Unsupported, "scalable vectors")
		}
		path[i].scale = m.layout.AllocSize(t)
	}
	return path
}

// offsetPointer evaluates a scalar getelementptr: operands are the base and the indices.
func (m *machine) offsetPointer(path []step, flags ir.Flags, operands []value) value {
	width := m.pointerWidth
	if result, ok := tainted(width, operands...); ok {
		return m.mayBePoison(result, flags != 0)
	}
	base := operands[0].bits
	address := apint.New(width, base)
	for i, s := range path {
		if s.field == 0 && (s.scale == 0 || operands[i+1] == value{}) {
			continue
		}
		offset, signedWrap, unsignedWrap := s.offset(operands[i+1], width)
		next, carry := address.UAddOverflow(offset)
		if flags&ir.NUSW != 0 && (signedWrap || carry != offset.IsNegative()) || flags&ir.NUW != 0 && (unsignedWrap || carry) {
			return poison
		}
		if address = next; flags&ir.InBounds != 0 && !m.inBounds(base, address.Uint64()) {
			return poison
		}
	}
	return ofInt(address)
}

func (s step) offset(index value, width int) (offset apint.Int, signedWrap, unsignedWrap bool) {
	if s.scale == 0 {
		return apint.New(width, s.field), false, false
	}
	n := index.int(s.width)
	if s.width > width {
		signedWrap, unsignedWrap, n = n.SignificantBits() > width, n.BitLen() > width, n.Trunc(width)
	} else {
		n = n.SExt(width)
	}
	scale := apint.New(width, s.scale)
	offset, overS := n.SMulOverflow(scale)
	_, overU := n.UMulOverflow(scale)
	return offset, signedWrap || overS, unsignedWrap || overU
}

// inBounds reports whether two addresses lie in one object, or may have in one that is gone.
func (m *machine) inBounds(base, address uint64) bool {
	if o := m.objectAt(base); o != nil {
		return o.holds(base, 0) && o.holds(address, 0)
	}
	return base != 0 && !m.isReference
}
