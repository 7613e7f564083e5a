package bitcode

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/internal/constexpr"
)

// computed is a constant expression that LLVM no longer has, or something made of one. It is an operand
// until its function has been read, and then becomes instructions.
type computed struct {
	ir.Value            // poison of its type
	op        ir.Opcode // OpInvalid for an aggregate
	flags     ir.Flags
	predicate ir.Predicate
	elemType  *ir.Type
	operands  []ir.Value
}

func (d *decoder) compute(t *ir.Type, c *computed) *computed {
	c.Value, d.sawComputed = ir.Poison(t), true
	return c
}

// cause returns the operation that keeps c from being a constant.
func (c *computed) cause() ir.Opcode {
	for _, operand := range c.operands {
		if inner, ok := operand.(*computed); ok {
			return inner.cause()
		}
	}
	return c.op
}

// expression reads a constant expression whose type should be t.
func (d *decoder) expression(t *ir.Type) ir.Value {
	var (
		e       computed
		inRange []apint.Int
	)
	switch d.code {
	case constCast:
		code := d.next()
		e.operands = []ir.Value{d.typedPart()}
		e.op = d.castOp(code, e.operands[0].Type(), t)
	case constBinary:
		code := d.next()
		e.operands = []ir.Value{d.part(), d.part()}
		d.checkType(e.operands[0], t)
		d.checkType(e.operands[1], t)
		e.op = d.binaryOp(code, t)
		e.flags = optionalFlagBits[e.op].decode(d.optional())
	case constOldUnary:
		e.op, e.operands = d.unaryOp(d.next(), t), []ir.Value{d.part()}
		d.checkType(e.operands[0], t)
	case constOldCmp:
		e.operands = []ir.Value{d.typedPart(), d.part()}
		d.checkType(e.operands[1], e.operands[0].Type())
		e.op, e.predicate, t = d.comparison(e.operands[0].Type())
	case constGEP, constInRangeGEP, constOldGEP, constOldInBoundsGEP, constOldInRangeGEP:
		t, inRange = d.gepExpression(&e)
	default:
		t = d.vectorExpression(&e)
	}
	if operands := asConstants(e.operands); operands != nil && isConstantOp(e.op) {
		return constexpr.New(t, ir.Expr{Op: e.op, Flags: e.flags, Operands: operands, ElemType: e.elemType, InRange: inRange})
	}
	old := e
	return d.compute(t, &old)
}

func isConstantOp(op ir.Opcode) bool {
	switch op {
	case ir.OpTrunc, ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr, ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpGEP,
		ir.OpAdd, ir.OpSub, ir.OpXor, ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		return true
	}
	return false
}

func (d *decoder) gepExpression(e *computed) (t *ir.Type, inRange []apint.Int) {
	e.op, e.elemType = ir.OpGEP, d.typ()
	switch d.code {
	case constOldInBoundsGEP:
		e.flags = ir.InBounds
	case constOldInRangeGEP: // the other bits name an index, which LLVM drops too
		e.flags = optionalFlagBits[ir.OpGEP].decode(d.next() & 1)
	case constGEP, constInRangeGEP:
		e.flags = optionalFlagBits[ir.OpGEP].decode(d.next())
	}
	if d.code == constInRangeGEP {
		inRange = d.bounds(d.intWidth(d.next()))
	}
	for d.more() {
		e.operands = append(e.operands, d.typedPart())
	}
	t = d.gepResult(e.elemType, e.operands)
	for i, bound := range inRange { // as in text, where they have no width of their own
		inRange[i] = apint.FromBig(d.module.DataLayout().IndexWidth(t.AddrSpace()), bound.SignedBig())
	}
	return t, inRange
}

func (d *decoder) vectorExpression(e *computed) *ir.Type {
	switch d.code {
	case constOldSelect:
		e.op, e.operands = ir.OpSelect, []ir.Value{d.part(), d.part(), d.part()}
	case constExtractElement:
		e.op, e.operands = ir.OpExtractElement, []ir.Value{d.typedPart(), d.typedPart()}
	case constInsertElement:
		e.op, e.operands = ir.OpInsertElement, []ir.Value{d.part(), d.part(), d.typedPart()}
	case constShuffle:
		e.op, e.operands = ir.OpShuffleVector, []ir.Value{d.part(), d.part(), d.part()}
	case constShuffleResized:
		e.op, e.operands = ir.OpShuffleVector, []ir.Value{d.typedPart(), d.part(), d.part()}
	default:
		d.unknown("constant record", d.code)
	}
	return d.vectorResult(e.op, e.operands)
}

// expandComputed replaces the computed operands in a function by instructions ahead of their users.
// Those for a phi go to the end of the incoming block.
func expandComputed(f *ir.Function) {
	for b := range f.Blocks() {
		for phi := range b.Phis() {
			for i := phi.NumOperands() - 1; i >= 0; i = min(i, phi.NumOperands()) - 1 {
				if _, old := phi.Operand(i).(*computed); old {
					isolateEdge(phi.IncomingBlock(i), b)
				}
			}
		}
	}
	made := expansions{}
	for in := range f.Instrs() {
		for i, operand := range in.Operands() {
			if _, old := operand.(*computed); !old {
				continue
			}
			pos := in
			if in.Op() == ir.OpPhi {
				pos = in.IncomingBlock(i).Terminator()
			}
			in.SetOperand(i, made.expand(operand, pos))
		}
	}
}

// isolateEdge puts a block on the edges from a conditional branch or a switch, so that a division for
// one path does not run on the others.
func isolateEdge(from, to *ir.Block) {
	branch := from.Terminator()
	if branch.Cond() == nil {
		return
	}
	edge := to.Func().AddBlock("phi.constexpr")
	edge.MoveBefore(to)
	branch.ReplaceSucc(to, edge)
	edge.Append(to.Func().NewInstr(ir.OpBr, branch.Type(), to))
	to.ReplacePhiPred(from, edge)
	for phi := range to.Phis() {
		seen := false
		phi.RemoveIncomingIf(func(_ ir.Value, b *ir.Block) bool {
			repeated := seen && b == edge
			seen = seen || b == edge
			return repeated
		})
	}
}

type expansions map[expansion]ir.Value

type expansion struct {
	what   *computed
	before *ir.Instr
}

func (made expansions) expand(v ir.Value, pos *ir.Instr) ir.Value {
	c, old := v.(*computed)
	if !old {
		return v
	}
	if known := made[expansion{c, pos}]; known != nil {
		return known
	}
	operands := make([]ir.Value, len(c.operands))
	for i, operand := range c.operands {
		operands[i] = made.expand(operand, pos)
	}
	emit := func(op ir.Opcode, name string, operands ...ir.Value) *ir.Instr {
		in := pos.Func().NewInstr(op, c.Type(), operands...).Named(name)
		in.MoveBefore(pos)
		return in
	}
	if v = c.Value; c.op != ir.OpInvalid {
		in := emit(c.op, "constexpr", operands...).With(c.flags)
		in.SetPredicate(c.predicate)
		in.SetElemType(c.elemType)
		v, operands = in, nil
	}
	for i, member := range operands {
		if c.Type().IsVector() {
			v = emit(ir.OpInsertElement, "constexpr.ins", v, member, ir.NewInt(c.Type().Context().Int(32), int64(i)))
			continue
		}
		in := emit(ir.OpInsertValue, "constexpr.ins", v, member)
		in.SetIndices(uint32(i))
		v = in
	}
	made[expansion{c, pos}] = v
	return v
}
