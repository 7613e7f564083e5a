package raise

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
)

// unsupported returns why no nest can hold an instruction, or "".
func unsupported(in *ir.Instr) string {
	switch op := in.Op(); {
	case in.Type().IsScalable() || in.Type().IsTokenLike():
		return fmt.Sprintf("a value has the type %s", in.Type())
	case op == ir.OpPhi, op == ir.OpBr, op == ir.OpCondBr, op == ir.OpSwitch:
		return ""
	case op == ir.OpLoad, op == ir.OpStore:
		if !in.IsPlainAccess() {
			return fmt.Sprintf("a %s is volatile or atomic", op)
		}
		layout, t := in.Func().Module().DataLayout(), in.AccessType()
		isCell := layout.HasFixedSize(t) && layout.StoreSize(t) > 0 && layout.StoreSize(t) <= 1<<16
		if !isCell || isSwiftError(in.Address()) {
			return fmt.Sprintf("a %s has the type %s", op, t)
		}
		return ""
	case op == ir.OpGEP:
		_, _, ok := valuefacts.SplitGEP(in.Func().Module().DataLayout(), in, func(ir.Value, int64) {})
		if !ok {
			return "an address is a vector, or has no fixed size"
		}
		return ""
	case isDropped(in), errnoSetter(in) != "":
		return ""
	case in.IsPure() && in.CanDuplicate() && (op != ir.OpCall || in.CalledFunc() != nil && hasPlainArgs(in)):
		return ""
	case op.IsCall() && in.CalledFunc() != nil:
		return fmt.Sprintf("a call of %s may have effects", in.CalledFunc().Name())
	case op.IsCall():
		return "a call may have effects"
	}
	return fmt.Sprintf("the nest holds a %s instruction", in.Op())
}

func isSwiftError(address ir.Value) bool {
	if param, ok := address.(*ir.Param); ok {
		return param.Attrs().Has(ir.AttrSwiftError)
	}
	slot := ir.AsInstr(address, ir.OpAlloca)
	return slot != nil && slot.Has(ir.SwiftError)
}

func hasPlainArgs(call *ir.Instr) bool {
	for _, arg := range call.Args() {
		if arg.Type().Kind() == ir.TypeMetadata {
			return false
		}
	}
	return true
}

// isDropped reports whether an instruction is a hint that the new nest can do without.
func isDropped(in *ir.Instr) bool {
	switch in.Intrinsic() {
	case ir.IntrinsicAssume, ir.IntrinsicScopeDeclaration, ir.IntrinsicSideEffect, ir.IntrinsicPseudoProbe,
		ir.IntrinsicDoNothing:
		return true
	}
	if !in.HasTrait(ir.Lifetime) {
		return false
	}
	slot := ir.AsInstr(in.Operand(0), ir.OpAlloca)
	if slot == nil {
		return false
	}
	for use := range slot.Uses() {
		if !use.User().HasTrait(ir.Lifetime) {
			return false
		}
	}
	return true
}

// A load is what must be known to make it in the guard.
type load struct {
	in      *ir.Instr
	address *nest.Expr
	path    *path
	exits   []*nest.Expr
	stores  []*ir.Instr
}

func (r *raiser) value(v ir.Value) *nest.Expr {
	e := r.values[v]
	if e == nil {
		if in, ok := v.(*ir.Instr); ok && r.inside[in.Block()] {
			fail(in, "a value comes from a path that the nest does not follow")
		}
		e = nest.ValueOf(v)
		r.values[v] = e
	}
	return e
}

// instr reads an instruction that is no phi or terminator. What cannot run anywhere gets a statement.
func (r *raiser) instr(in *ir.Instr, at *path) {
	if reason := unsupported(in); reason != "" {
		fail(in, "%s", reason)
	}
	if r.size++; r.size > 2*MaxInstrs {
		fail(nil, "the nest has more than %d instructions", MaxInstrs)
	}
	switch {
	case in.Op() == ir.OpLoad:
		cell := r.rawAccess(in)
		r.values[in] = r.pin(in, nest.LoadOf(cell), at)
		l := &load{in, cell.Address, at, slices.Clone(r.exits), r.stores}
		r.loads[r.values[in].Scalar], r.firstLoads[in.Address()] = l, cmp.Or(r.firstLoads[in.Address()], l)
	case in.Op() == ir.OpStore:
		at.add(&nest.Stmt{Cell: r.rawAccess(in), Value: r.value(in.Operand(0))})
		r.stores = append(r.stores, in)
	case isDropped(in):
		r.n.DeclaresScopes = r.n.DeclaresScopes || in.Intrinsic() == ir.IntrinsicScopeDeclaration
	case errnoSetter(in) != "":
		r.mathCall(in, at)
	default:
		r.values[in] = r.operation(in, r.value)
		if !in.CanRunEarly() || in.Op() == ir.OpFreeze {
			r.values[in] = r.pin(in, r.values[in], at)
		}
	}
}

func (r *raiser) pin(in *ir.Instr, value *nest.Expr, at *path) *nest.Expr {
	scalar := r.newScalar(in)
	at.add(&nest.Stmt{Scalar: scalar, Value: value})
	return nest.ReadOf(scalar)
}

// rawAccess returns an access that has only its address so far.
func (r *raiser) rawAccess(in *ir.Instr) *nest.Access {
	t := in.AccessType()
	return &nest.Access{
		Address: r.value(in.Address()), Type: t, Size: int64(r.layout.StoreSize(t)), Align: int64(in.Align()), Origin: in,
	}
}

// operation returns the expression for a pure instruction, given those of its operands.
func (r *raiser) operation(in *ir.Instr, operand func(ir.Value) *nest.Expr) *nest.Expr {
	e := &nest.Expr{Kind: nest.Apply, Op: in.Op(), Type: in.Type(), Flags: in.Flags(), Origin: in}
	switch in.Op() {
	case ir.OpGEP:
		return r.address(in, operand)
	case ir.OpCall:
		e.Value, e.Intrinsic = in.Callee(), in.Intrinsic()
		for _, arg := range in.Args() {
			e.Args = append(e.Args, operand(arg))
		}
		return e
	case ir.OpICmp, ir.OpFCmp:
		e.Pred = in.Predicate()
	case ir.OpExtractValue:
		if checked := operand(in.Operand(0)); isChecked(checked) && in.Indices()[0] == 0 {
			return nest.Operation(checked.Origin.Traits().Op(), in.Type(), checked.Args...)
		}
	}
	for _, v := range in.Operands() {
		e.Args = append(e.Args, operand(v))
	}
	return e
}

// isChecked reports whether e is arithmetic that also tells whether it overflows.
func isChecked(e *nest.Expr) bool {
	return e.Is(ir.OpCall) && e.Origin != nil && e.Origin.HasTrait(ir.Checked)
}

// address returns a getelementptr as its base plus bytes, or nil if v is none.
func (r *raiser) address(v ir.Value, operand func(ir.Value) *nest.Expr) *nest.Expr {
	if !v.Type().IsPointer() {
		return nil
	}
	t := r.layout.IndexType(v.Type())
	var terms []*nest.Expr
	base, offset, ok := valuefacts.SplitGEP(r.layout, v, func(index ir.Value, scale int64) {
		term := resize(operand(index), t)
		if scale != 1 {
			term = nest.Operation(ir.OpMul, t, term, nest.Number(t, scale))
		}
		terms = append(terms, term)
	})
	if !ok {
		return nil
	}
	if offset != 0 {
		terms = append(terms, nest.Number(t, offset))
	}
	address := operand(base)
	for _, term := range terms {
		address = nest.Operation(ir.OpGEP, v.Type(), address, term)
	}
	return address
}

// resize truncates an integer, or extends its sign.
func resize(x *nest.Expr, to *ir.Type) *nest.Expr {
	switch {
	case x.Type.Width() < to.Width():
		return nest.Operation(ir.OpSExt, to, x)
	case x.Type.Width() > to.Width():
		return nest.Operation(ir.OpTrunc, to, x)
	}
	return x
}
