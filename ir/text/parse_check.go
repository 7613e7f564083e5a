package text

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/typing"
)

// The checks here are those without which an instruction or a constant expression has no type or
// cannot be folded. The rest is left to the verifier.

func typeName(t *ir.Type) string { return clip(t.String()) }

func (p *parser) checkSized(t *ir.Type, pos int, what string) {
	if !p.module.DataLayout().IsSized(t) {
		p.failAt(pos, "%s needs a sized type, not '%s'", what, typeName(t))
	}
}

func (p *parser) checkArithmetic(op ir.Opcode, t *ir.Type, pos int) {
	if !typing.CanCompute(op, t) {
		p.failAt(pos, "invalid operand type '%s' for %s", typeName(t), op)
	}
}

func (p *parser) checkFastMath(t *ir.Type, pos int) {
	if !typing.TakesFastMath(t) {
		p.failAt(pos, "fast-math flags need a floating-point result")
	}
}

func (p *parser) checkCast(op ir.Opcode, from, to *ir.Type, pos int) {
	if !op.CanCast(from, to) {
		p.failAt(pos, "invalid cast opcode for cast from '%s' to '%s'", typeName(from), typeName(to))
	}
}

// vectorResult checks the operands of a select or a vector operation, and returns the result's type.
func vectorResult[V ir.Value](p *parser, op ir.Opcode, operands []V, pos int) *ir.Type {
	t := typing.VectorResult(op, operands)
	if t == nil {
		p.failAt(pos, "invalid %s operands", op)
	}
	return t
}

// gepResult checks the operands of a getelementptr and returns the result's type.
func gepResult[V ir.Value](p *parser, source *ir.Type, operands []V, pos int) *ir.Type {
	if len(operands) > 1 {
		p.checkSized(source, pos, "getelementptr")
	}
	t, err := typing.GEPResult(source, operands)
	if err != nil {
		p.failAt(pos, "%v", err)
	}
	return t
}
