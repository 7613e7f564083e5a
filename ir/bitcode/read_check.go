package bitcode

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/typing"
)

// Instructions and constant expressions share what is here.

func (d *decoder) checkType(v ir.Value, want *ir.Type) {
	if got := v.Type(); got != want {
		d.fail("a value has the type %s where %s is expected", describe(got), describe(want))
	}
}

func (d *decoder) checkSized(t *ir.Type, op ir.Opcode) {
	if !d.module.DataLayout().IsSized(t) {
		d.fail("%s needs a sized type, not %s", op, describe(t))
	}
}

func (d *decoder) checkOperator(op ir.Opcode, t *ir.Type) ir.Opcode {
	if !typing.CanCompute(op, t) {
		d.fail("invalid operand type %s for %s", describe(t), op)
	}
	return op
}

func (d *decoder) operator(ops []ir.Opcode, code uint64) ir.Opcode {
	if code >= uint64(len(ops)) || ops[code] == ir.OpInvalid {
		d.unknown("operator", code)
	}
	return ops[code]
}

func (d *decoder) unaryOp(code uint64, t *ir.Type) ir.Opcode {
	return d.checkOperator(d.operator([]ir.Opcode{ir.OpFNeg}, code), t)
}

func (d *decoder) binaryOp(code uint64, t *ir.Type) ir.Opcode {
	if t.Scalar().IsFloat() {
		return d.operator(floatOps, code)
	}
	return d.checkOperator(d.operator(intOps, code), t)
}

func (d *decoder) castOp(code uint64, from, to *ir.Type) ir.Opcode {
	op := d.operator(castOps, code)
	if !op.CanCast(from, to) {
		d.fail("%s cannot convert %s to %s", op, describe(from), describe(to))
	}
	return op
}

// comparison reads the predicate for operands of a type.
func (d *decoder) comparison(t *ir.Type) (op ir.Opcode, predicate ir.Predicate, result *ir.Type) {
	code := d.next()
	if op, predicate = ir.OpICmp, upTo(&d.record, code, ir.SLE, "predicate"); predicate <= ir.FloatTrue {
		op = ir.OpFCmp
	} else if predicate < ir.EQ {
		d.unknown("predicate", code)
	}
	return d.checkOperator(op, t), predicate, t.WithScalar(d.ctx.Int(1))
}

func (d *decoder) gepResult(source *ir.Type, operands []ir.Value) *ir.Type {
	if len(operands) > 1 || source.IsVoid() {
		d.checkSized(source, ir.OpGEP)
	}
	t, err := typing.GEPResult(source, operands)
	if err != nil {
		d.fail("%v", err)
	}
	return t
}

func (d *decoder) vectorResult(op ir.Opcode, operands []ir.Value) *ir.Type {
	t := typing.VectorResult(op, operands)
	if t == nil {
		d.fail("invalid operands for %s", op)
	}
	return t
}
