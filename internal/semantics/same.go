package semantics

import "github.com/loopopt/loopopt/ir"

// sameBody reports whether two functions differ at most in names and debug information.
func sameBody(a, b *ir.Function) bool {
	if a.Attrs != b.Attrs || a.NumBlocks() != b.NumBlocks() || a.NumInstrs() != b.NumInstrs() {
		return false
	}
	blocks, values := make([]ir.Value, a.BlockIDLimit()), make([]ir.Value, a.ValueIDLimit())
	for i, p := range a.Params() {
		values[p.ID()] = b.Params()[i]
	}
	for x, y := a.Entry(), b.Entry(); x != nil; x, y = x.Next(), y.Next() {
		blocks[x.ID()] = y
		if x.Len() != y.Len() {
			return false
		}
		for p, q := x.First(), y.First(); p != nil; p, q = p.Next(), q.Next() {
			values[p.ID()] = q
		}
	}
	counterpart := func(v ir.Value) ir.Value {
		switch v := v.(type) {
		case *ir.Block:
			return blocks[v.ID()]
		case ir.Local:
			return values[v.ID()]
		}
		return v
	}
	for p := range a.Instrs() {
		if !sameInstr(p, values[p.ID()].(*ir.Instr), counterpart) {
			return false
		}
	}
	return true
}

func sameInstr(p, q *ir.Instr, counterpart func(ir.Value) ir.Value) bool {
	if !p.SameOperation(q) || p.Flags() != q.Flags() {
		return false
	}
	for i, operand := range p.Operands() {
		if counterpart(operand) != q.Operand(i) {
			return false
		}
		if p.Op() == ir.OpPhi && counterpart(p.IncomingBlock(i)) != ir.Value(q.IncomingBlock(i)) {
			return false
		}
	}
	return !p.HasAttachments() && !q.HasAttachments() || sameAttachments(p, q)
}

func sameAttachments(p, q *ir.Instr) bool {
	count := 0
	for kind, node := range p.Attachments() {
		count++
		if q.Metadata(kind) != node {
			return false
		}
	}
	for range q.Attachments() {
		count--
	}
	return count == 0
}
