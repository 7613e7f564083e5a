package valuefacts

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

// NotPoison reports whether no part of a value can be poison or undef.
func (q Query) NotPoison(v ir.Value) bool { return q.notPoison(v, 0) }

func (q Query) notPoison(v ir.Value, depth int) bool {
	switch v := v.(type) {
	case *ir.Const:
		return definedConstant(v, depth)
	case *ir.Param, *ir.Instr:
	default:
		return true
	}
	if hasValueAttr(v, ir.AttrNoUndef) || stated(v, ir.AttrDereferenceable) > 0 {
		return true
	}
	if in, ok := v.(*ir.Instr); ok && q.definedResult(in, depth) {
		return true
	}
	// A branch on poison or undef is undefined, so one that was taken vouches for its condition.
	for u, n := q.firstUse(v), 0; u != nil && n < maxUses>>depth; u, n = u.Next(), n+1 {
		if user := u.User(); (user.Op() == ir.OpCondBr || user.Op() == ir.OpSwitch) && q.follows(user) {
			return true
		}
	}
	return false
}

func definedConstant(c *ir.Const, depth int) bool {
	if c.IsUndefined() || depth > maxDepth {
		return false
	}
	if c.Kind() == ir.ConstExpr && c.Expr().Flags&ir.PoisonFlags != 0 || c.Op() >= ir.OpExtractElement {
		return false
	}
	for _, operand := range c.Operands() {
		if part, ok := operand.(*ir.Const); ok && !definedConstant(part, depth+1) {
			return false
		}
	}
	return true
}

func (q Query) definedResult(in *ir.Instr, depth int) bool {
	switch {
	case in.Op() == ir.OpFreeze || in.Op() == ir.OpAlloca:
		return true
	case in.Op() == ir.OpLoad:
		return in.Metadata("noundef") != nil
	case depth >= maxDepth || mayCreatePoison(in):
		return false
	case in.Op() == ir.OpPhi:
		if !q.entersPhi(in, depth) {
			return false
		}
		for v, from := range in.Incoming() {
			if v != ir.Value(in) && !q.from(from).notPoison(v, maxDepth-2) {
				return false
			}
		}
		return true
	}
	for _, v := range in.Operands() {
		if !q.notPoison(v, depth+1) {
			return false
		}
	}
	return true
}

// mayCreatePoison reports whether the result can be poison or undef although no operand is.
func mayCreatePoison(in *ir.Instr) bool {
	if in.Flags()&ir.PoisonFlags != 0 {
		return true
	}
	switch op := in.Op(); op {
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		amount, ok := match.Int(in.Operand(1))
		return !ok || amount.Limited(ir.MaxIntWidth) >= uint64(amount.Width())
	case ir.OpFPToUI, ir.OpFPToSI, ir.OpAddrSpaceCast:
		return true
	case ir.OpFNeg, ir.OpGEP, ir.OpICmp, ir.OpFCmp, ir.OpPhi, ir.OpSelect, ir.OpExtractValue, ir.OpInsertValue:
		return false
	case ir.OpCall:
		return !in.HasFnAttr(ir.AttrNoCreateUndefOrPoison) || in.Attrs() != nil || in.HasAttachments()
	default:
		return !op.IsBinary() && !op.IsCast()
	}
}

// Speculatable reports whether an instruction has no effect and cannot trap, so that it may run at the
// query's place although the program might not have run it. Its operands must be available there. It
// says nothing about what a load would read. Call [ir.Instr.DropUndefinedFacts] on what is moved.
func (q Query) Speculatable(in *ir.Instr) bool {
	if in.Op() == ir.OpLoad {
		return q.SafeToLoad(in, in.Address()) && !q.movesAlong(in)
	}
	return in.CanRunEarly()
}

// movesAlong reports whether the pointer that a load starts from would have to run early too. What it promises
// holds only where it stands.
func (q Query) movesAlong(load *ir.Instr) bool {
	base, _ := ConstantOffset(q.layout(), load.Address())
	def, ok := base.(*ir.Instr)
	switch {
	case !ok || def.Op() == ir.OpAlloca:
		return false
	case q.at == nil || q.at.Block() == nil:
		return true
	case q.dom != nil:
		return !q.dom.DominatesInstr(def, q.at)
	case def.Block() == q.at.Block():
		return !def.Before(q.at)
	}
	// Without a tree, it is known to come first if the query's place is the only way into the load's block.
	leadsToLoad := load.Block() == q.at.Block() || load.Block().UniquePred() == q.at.Block()
	return def.Block() == load.Block() || !leadsToLoad && !q.follows(def)
}

// SafeToLoad is [Query.Speculatable] for a load as it would be with another address.
func (q Query) SafeToLoad(load *ir.Instr, address ir.Value) bool {
	return load.CanMove() && !q.fn.ChecksAccesses() && q.layout().HasFixedSize(load.Type()) &&
		q.Dereferenceable(address, q.layout().StoreSize(load.Type()), load.Align())
}
