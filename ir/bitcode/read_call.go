package bitcode

import "github.com/loopopt/loopopt/ir"

func (d *decoder) readBundle() {
	bundle := ir.Bundle{Tag: lookup(&d.record, d.bundleTags, d.next(), "bundle tag")}
	for d.more() {
		if d.fields[0] != bundleMetadata {
			bundle.Operands = append(bundle.Operands, d.typedOperand())
			continue
		}
		d.next()
		bundle.Operands = append(bundle.Operands, d.ctx.MetadataOperand(d.sharedEntry(d.absolute(d.next())).md))
	}
	d.bundles = append(d.bundles, bundle)
}

// callSite is what call, invoke and callbr have ahead of their callee.
type callSite struct {
	op        ir.Opcode
	attrs, cc uint64
	dests     []ir.Value
}

func (d *decoder) call() *ir.Instr {
	attrs, word := d.next(), d.next()
	var fastMath uint64
	if word&callHasFastMath != 0 {
		fastMath = d.next()
	}
	in := d.finishCall(callSite{op: ir.OpCall, attrs: attrs, cc: word >> 1})
	if in == nil {
		return nil
	}
	tail := tailBits.decode(word)
	if tail&(tail-1) != 0 { // musttail comes with tail
		tail &^= ir.Tail
	}
	if tail == ir.MustTail|ir.NoTail {
		d.fail("a call is both musttail and notail")
	}
	return d.flagged(in.With(tail), fastMath)
}

func (d *decoder) invoke() *ir.Instr {
	return d.finishCall(callSite{ir.OpInvoke, d.next(), d.next(), []ir.Value{d.block(), d.block()}})
}

func (d *decoder) callBr() *ir.Instr {
	site := callSite{ir.OpCallBr, d.next(), d.next() >> 1, []ir.Value{d.block()}}
	for range d.next() {
		site.dests = append(site.dests, d.block())
	}
	in := d.finishCall(site)
	upgradeAsmGoto(in)
	return in
}

// finishCall reads the signature, the callee and the arguments.
func (d *decoder) finishCall(site callSite) *ir.Instr {
	signatureID := d.fields
	signature, callee := d.signature(), d.address()
	switch callee := callee.(type) {
	case *ir.Function:
		if site.op == ir.OpCall && isDebugCall(callee, signature) {
			d.readDebugCall(callee)
			return nil
		}
	case *ir.InlineAsm:
		if callee.Asm().Signature != signature {
			d.fail("inline assembly is called with another signature than its own")
		}
	}
	d.operands = d.operands[:0]
	for _, t := range signature.Params() {
		d.operands = append(d.operands, d.argument(t))
	}
	for signature.IsVariadic() && d.more() {
		d.operands = append(d.operands, d.typedOperand())
	}
	attrs := d.attrs(site.attrs, len(d.operands))
	d.operands = append(append(d.operands, site.dests...), callee)
	in := d.fn.NewInstr(site.op, signature.Result(), d.operands...)
	in.SetSignature(signature)
	in.SetCallConv(ir.CallConv(site.cc & maxCallConv))
	in.SetAttrs(attrs)
	if d.bundles != nil {
		in.SetBundles(d.bundles...)
		d.bundles, d.unresolved = nil, append(d.unresolved, in)
	}
	if in.HasFnAttr(ir.AttrStrictFP) {
		upgradeStrictCall(in)
	}
	if len(d.pointees) > 0 {
		upgradeExclusiveAccess(in, d.pointees[signatureID[0]])
	}
	return in
}

func (d *decoder) argument(t *ir.Type) ir.Value {
	switch t.Kind() {
	case ir.TypeLabel:
		return d.block()
	case ir.TypeMetadata:
		v := d.unwrapped(d.absolute(d.next()))
		if c, constant := v.(ir.Constant); constant {
			return d.ctx.MetadataOperand(d.module.MetadataValue(c))
		}
		return v
	}
	return d.operand(t)
}
