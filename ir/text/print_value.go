package text

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

const (
	nullOperand  = "<null operand!>"
	badReference = "<badref>"
)

func (p *printer) typedValue(v ir.Value) {
	if in, ok := v.(*ir.Instr); ok && in != nil {
		p.typ(in.Type())
		p.char(' ')
		p.local(in, in.Func())
		return
	}
	if !isMissing(v) {
		p.typ(v.Type())
		p.char(' ')
	}
	p.value(v)
}

// isMissing reports whether v is nil, or holds a nil pointer as a faulty pass may leave one.
func isMissing(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Const:
		return v == nil
	case *ir.Block:
		return v == nil
	case *ir.Instr:
		return v == nil
	case *ir.Function:
		return v == nil
	}
	return v == nil
}

func (p *printer) value(v ir.Value) {
	if isMissing(v) {
		p.str(nullOperand)
		return
	}
	switch v := v.(type) {
	case *ir.Function:
		p.globalName(v)
	case *ir.Instr:
		p.local(v, v.Func())
	case *ir.Const:
		p.constant(v)
	case *ir.Block:
		p.local(v, v.Func())
	case *ir.Param:
		p.local(v, v.Func())
	case ir.MetadataOperand:
		p.metadata(v.Metadata())
	case *ir.InlineAsm:
		p.inlineAsm(v.Asm())
	case ir.Global:
		p.globalName(v)
	}
}

func (p *printer) local(v ir.Local, owner *ir.Function) {
	if owner != p.fn {
		p.str(badReference)
		return
	}
	p.buf = p.locals.Append(p.buf, v)
}

func (p *printer) globalName(g ir.Global) {
	if name := g.Name(); name != "" {
		p.char('@')
		p.name(name)
	} else if number, ok := p.globalNumber(g); ok {
		p.char('@')
		p.uint(uint64(number))
	} else {
		p.str(badReference)
	}
}

func (p *printer) inlineAsm(asm ir.Asm) {
	p.str("asm ")
	p.strIf(asm.SideEffect, "sideeffect ")
	p.strIf(asm.AlignStack, "alignstack ")
	p.strIf(asm.IntelDialect, "inteldialect ")
	p.strIf(asm.Unwind, "unwind ")
	p.quoted(asm.Text)
	p.str(", ")
	p.quoted(asm.Constraints)
}

func (p *printer) bool(value bool) {
	if value {
		p.str("true")
	} else {
		p.str("false")
	}
}

func (p *printer) signed(value apint.Int) {
	if value.Width() <= 64 {
		p.int(value.Int64())
	} else {
		p.buf = value.Append(p.buf, true)
	}
}

func (p *printer) constant(c *ir.Const) {
	switch t := c.Type(); c.Kind() {
	case ir.ConstInt:
		if t.IsBool() {
			p.bool(!c.IsZero())
		} else {
			p.signed(c.Bits())
		}
	case ir.ConstFloat:
		p.float(t.Kind(), c.Bits())
	case ir.ConstZero:
		p.str(zeroKeyword(t))
	case ir.ConstUndef:
		p.str("undef")
	case ir.ConstPoison:
		p.str("poison")
	case ir.ConstAggregate:
		p.aggregate(t, c.Operands())
	case ir.ConstData:
		p.data(t.Elem(), c.Data())
	case ir.ConstSplat:
		p.splat(t, c.Operands()[0])
	case ir.ConstExpr:
		p.expression(t, c.Expr())
	case ir.ConstBlockAddress:
		p.blockAddress(c)
	case ir.ConstDSOLocalEquivalent:
		p.str("dso_local_equivalent ")
		p.value(c.Operands()[0])
	case ir.ConstNoCFI:
		p.str("no_cfi ")
		p.value(c.Operands()[0])
	case ir.ConstPtrAuth:
		p.signedPointer(c.Operands())
	}
}

func zeroKeyword(t *ir.Type) string {
	switch t.Kind() {
	case ir.TypePointer:
		return "null"
	case ir.TypeToken:
		return "none"
	}
	return "zeroinitializer"
}

func (p *printer) constantList(elems []ir.Constant) {
	for i, elem := range elems {
		p.comma(i)
		p.typedValue(elem)
		p.spill()
	}
}

func (p *printer) aggregate(t *ir.Type, elems []ir.Constant) {
	switch t.Kind() {
	case ir.TypeArray:
		p.char('[')
		p.constantList(elems)
		p.char(']')
	case ir.TypeVector:
		p.char('<')
		p.constantList(elems)
		p.char('>')
	default:
		p.openStruct(t)
		p.constantList(elems)
		p.closeStruct(t)
	}
}

func (p *printer) data(elem *ir.Type, data string) {
	width := elem.Width()
	if width == 8 {
		p.char('c')
		p.quoted(data)
		return
	}
	p.char('[')
	for at := 0; at < len(data); at += width / 8 {
		var bits uint64
		for k := range width / 8 {
			bits |= uint64(data[at+k]) << (8 * k)
		}
		p.comma(at)
		p.typ(elem)
		p.char(' ')
		if elem.IsInt() {
			p.signed(apint.New(width, bits))
		} else {
			p.float(elem.Kind(), apint.New(width, bits))
		}
		p.spill()
	}
	p.char(']')
}

// splat uses the short form for numbers only, as LLVM does.
func (p *printer) splat(t *ir.Type, elem ir.Constant) {
	const maxListedLanes = 1 << 16 // LLVM lists any number, but reads the short form too
	switch c, ok := elem.(*ir.Const); {
	case ok && c.Kind() <= ir.ConstFloat, !t.IsScalable() && t.Len() > maxListedLanes:
		p.str("splat (")
		p.typedValue(elem)
		p.char(')')
	case t.IsScalable():
		vector := t.String()
		p.str("shufflevector (" + vector + " insertelement (" + vector + " poison, ")
		p.typedValue(elem)
		p.str(", i64 0), " + vector + " poison, ")
		p.maskType(t)
		p.str("zeroinitializer)")
	default:
		p.char('<')
		for i := range int(t.Len()) {
			p.comma(i)
			p.typedValue(elem)
		}
		p.char('>')
	}
}

func (p *printer) expression(t *ir.Type, e ir.Expr) {
	p.str(e.Op.String())
	p.buf = e.Flags.Append(p.buf)
	if len(e.InRange) == 2 {
		p.str(" inrange")
		p.bounds(e.InRange)
	}
	p.str(" (")
	switch {
	case e.Op == ir.OpGEP:
		p.typ(e.ElemType)
		p.str(", ")
		p.constantList(e.Operands)
	case e.Op == ir.OpShuffleVector && len(e.Operands) == 3:
		p.constantList(e.Operands[:2])
		p.str(", ")
		p.shuffleMask(e.Operands[2])
	default:
		p.constantList(e.Operands)
	}
	if e.Op.IsCast() {
		p.str(" to ")
		p.typ(t)
	}
	p.char(')')
}

// bounds prints "(low, high)".
func (p *printer) bounds(pair []apint.Int) {
	p.char('(')
	p.signed(pair[0])
	p.str(", ")
	p.signed(pair[1])
	p.char(')')
}

func (p *printer) maskType(like *ir.Type) {
	p.char('<')
	p.strIf(like.IsScalable(), "vscale x ")
	p.uint(like.Len())
	p.str(" x i32> ")
}

// shuffleMask never uses the splat form, and spells undef as poison.
func (p *printer) shuffleMask(v ir.Value) {
	mask, ok := v.(*ir.Const)
	if !ok || mask == nil || mask.Kind() == ir.ConstZero || mask.Kind() == ir.ConstExpr || !mask.Type().IsVector() {
		p.typedValue(v)
		return
	}
	lane := func(i uint64) (apint.Int, bool) { return ir.IntValue(mask.Elem(i)) }
	defined := false
	for i := uint64(0); i < mask.Type().Len() && !defined && !mask.IsUndefined(); i++ {
		_, defined = lane(i)
	}
	if p.maskType(mask.Type()); !defined {
		p.str("poison")
		return
	}
	p.char('<')
	for i := range mask.Type().Len() {
		p.comma(int(i))
		p.str("i32 ")
		if index, ok := lane(i); ok {
			p.signed(index)
		} else {
			p.str("poison")
		}
	}
	p.char('>')
}

func (p *printer) blockAddress(c *ir.Const) {
	b := c.Block()
	f := b.Func()
	unreadable := f != p.fn && p.excerpt != nil && p.fn != nil // another goroutine may be changing it
	if !unreadable && (b.IsErased() || f != p.fn && !f.InModule()) {
		p.str("inttoptr (i32 1 to ")
		p.typ(c.Type())
		p.char(')')
		return
	}
	p.str("blockaddress(")
	p.globalName(f)
	p.str(", ")
	switch {
	case unreadable:
		p.str("<block>")
	case f == p.fn:
		p.local(b, f)
	default:
		if p.otherNames == nil {
			p.otherNames = map[*ir.Function]*ir.LocalNames{}
		}
		if p.otherNames[f] == nil {
			p.otherNames[f] = ir.NewLocalNames(f)
		}
		p.buf = p.otherNames[f].Append(p.buf, b)
	}
	p.char(')')
}

// signedPointer leaves out the trailing operands that hold their defaults.
func (p *printer) signedPointer(operands []ir.Constant) {
	for len(operands) > 2 {
		if last, ok := operands[len(operands)-1].(*ir.Const); !ok || !last.IsZero() {
			break
		}
		operands = operands[:len(operands)-1]
	}
	p.str("ptrauth (")
	p.constantList(operands)
	p.char(')')
}
