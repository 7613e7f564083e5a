package verify

import "github.com/loopopt/loopopt/ir"

func (v *verifier) constant(c ir.Constant) {
	switch c := c.(type) {
	case *ir.Const:
		if len(c.Operands()) > 0 && !v.goodConsts[c] {
			v.compound(c)
			remember(&v.goodConsts, c, true)
		}
	case ir.Global:
		v.globalRef(c)
		if f, ok := c.(*ir.Function); ok && f.Intrinsic() != "" {
			v.failf("the address of the intrinsic %s cannot be taken", f)
		}
	}
}

func (v *verifier) globalRef(g ir.Global) {
	if g.Module() != v.module {
		v.failf("%s belongs to another module", g)
	}
	if v.whole != nil && !g.InModule() {
		v.failf("%s is used, but is not in the module", g)
	}
}

func (v *verifier) compound(c *ir.Const) {
	t, operands := c.Type(), c.Operands()
	switch c.Kind() {
	case ir.ConstBlockAddress:
		v.blockAddress(c.Block())
		return
	case ir.ConstAggregate:
		v.require(uint64(len(operands)) == t.Len(), "an aggregate constant has the wrong number of members")
		for i, member := range operands {
			v.requireType(member.Type(), t.At(uint64(i)), "a member of an aggregate constant")
		}
	case ir.ConstSplat:
		v.require(t.IsVector() && operands[0].Type() == t.Elem(), "a splat must be a vector of its element")
	case ir.ConstExpr:
		v.expression(t, c.Expr())
	case ir.ConstPtrAuth:
		v.require(t.IsPointer(), "ptrauth must sign a pointer")
	}
	for _, operand := range operands {
		v.constant(operand)
	}
}

func (v *verifier) blockAddress(b *ir.Block) {
	f := b.Func()
	if f.Module() != v.module {
		v.failf("a blockaddress refers to %s of another module", f)
	}
	if v.whole != nil || f == v.fn {
		v.require(!b.IsEntry(), "the address of an entry block cannot be taken")
	}
}

func (v *verifier) expression(t *ir.Type, e ir.Expr) {
	switch first := e.Operands[0].Type(); {
	case e.Op.IsCast():
		v.cast(e.Op, first, t)
	case e.Op == ir.OpGEP:
		v.addressComputation(e.ElemType, t, len(e.Operands), func(i int) ir.Value { return e.Operands[i] })
	case e.Op == ir.OpAdd, e.Op == ir.OpSub, e.Op == ir.OpXor:
		v.require(len(e.Operands) == 2 && t.Scalar().IsInt() && first == t && e.Operands[1].Type() == t,
			"constant arithmetic needs two integers of its own type")
	case e.Op != ir.OpExtractElement && e.Op != ir.OpInsertElement && e.Op != ir.OpShuffleVector:
		v.failf("%s cannot be a constant expression", e.Op)
	}
}
