package induction

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

// A Reduction gathers values by one associative operation, and is used for nothing else in its loop. A trip may
// add several values, or none.
type Reduction struct {
	Variable
	// Op is OpAdd, OpMul, OpAnd, OpOr, OpXor, OpFAdd or OpFMul. A sum may also subtract, and a floating-point one
	// may use fused multiply-adds. For a minimum or a maximum, Op is OpCall.
	Op ir.Opcode
	// Intrinsic names a minimum or maximum, such as "llvm.smax". One of integers may be written as a select.
	Intrinsic string
	// Steps are the instructions that do the operation. Merges are the phis and selects that pick among the results.
	Steps, Merges []*ir.Instr
	// InOrder says that another order of the values may give another result, as with floating-point
	// numbers that lack the flag reassoc. To reorder integers, drop the flags of the Steps.
	InOrder bool
}

// operation is a kind of reduction.
type operation struct {
	op        ir.Opcode
	intrinsic string
}

func asReduction(l *loopinfo.Loop, v Variable) (Reduction, bool) {
	chain, ok := chainOf(l, v.Phi)
	if !ok || !slices.ContainsFunc(chain[1:], func(in *ir.Instr) bool { return v.Next == ir.Value(in) }) {
		return Reduction{}, false
	}
	onChain := func(v ir.Value) bool {
		in, ok := v.(*ir.Instr)
		return ok && slices.Contains(chain, in)
	}
	r := Reduction{Variable: v}
	for _, in := range chain[1:] {
		if isMerge(l, in, onChain) {
			r.Merges = append(r.Merges, in)
			continue
		}
		if in.Op() == ir.OpICmp && in.HasOneUse() && selectedExtreme(in.FirstUse().User()) != "" {
			continue
		}
		kind, ok := stepOf(in, onChain)
		if !ok || len(r.Steps) > 0 && kind != (operation{r.Op, r.Intrinsic}) {
			return Reduction{}, false
		}
		r.Op, r.Intrinsic, r.Steps = kind.op, kind.intrinsic, append(r.Steps, in)
		r.InOrder = r.InOrder || (r.Op == ir.OpFAdd || r.Op == ir.OpFMul) && !in.Has(ir.Reassoc)
	}
	return r, len(r.Steps) > 0
}

// chainOf returns a header phi and all that is computed from it in l, unless that is much, or a part that is
// neither the phi nor its next value is used after the loop.
func chainOf(l *loopinfo.Loop, phi *ir.Instr) ([]*ir.Instr, bool) {
	chain, next := []*ir.Instr{phi}, phi.IncomingFor(l.Latch())
	for i := 0; i < len(chain); i++ {
		for use := range chain[i].Uses() {
			switch user := use.User(); {
			case !l.Contains(user.Block()):
				if i > 0 && next != ir.Value(chain[i]) {
					return nil, false
				}
			case len(chain) == maxFollowed:
				return nil, false
			case !slices.Contains(chain, user):
				chain = append(chain, user)
			}
		}
	}
	return chain, true
}

// isMerge reports whether an instruction only picks one of several values of the chain.
func isMerge(l *loopinfo.Loop, in *ir.Instr, onChain func(ir.Value) bool) bool {
	switch in.Op() {
	case ir.OpSelect:
		return !onChain(in.Cond()) && onChain(in.Operand(1)) && onChain(in.Operand(2))
	case ir.OpPhi:
		for _, v := range in.Operands() {
			if !onChain(v) {
				return false
			}
		}
		return in.Block() != l.Header()
	}
	return false
}

// stepOf returns the operation by which an instruction joins one value of the chain with one from elsewhere.
func stepOf(in *ir.Instr, onChain func(ir.Value) bool) (operation, bool) {
	either := func(i, j int) bool { return onChain(in.Operand(i)) != onChain(in.Operand(j)) }
	switch op := in.Op(); op {
	case ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpFAdd, ir.OpFMul:
		return operation{op: op}, either(0, 1)
	case ir.OpSub:
		return operation{op: ir.OpAdd}, !onChain(in.Operand(1))
	case ir.OpFSub:
		return operation{op: ir.OpFAdd}, !onChain(in.Operand(1))
	case ir.OpSelect:
		name := selectedExtreme(in)
		return operation{ir.OpCall, name}, name != "" && either(1, 2)
	case ir.OpCall:
		if name := in.Intrinsic(); name == ir.IntrinsicFMulAdd || name == ir.IntrinsicFMA {
			return operation{op: ir.OpFAdd}, !onChain(in.Operand(0)) && !onChain(in.Operand(1))
		}
		isExtreme := in.HasTrait(ir.Minimum|ir.Maximum) && !in.HasTrait(ir.Reduction)
		return operation{ir.OpCall, in.Intrinsic()}, isExtreme && either(0, 1)
	}
	return operation{}, false
}

// selectedExtreme returns the intrinsic for the minimum or maximum of integers that a select computes, or "".
func selectedExtreme(in *ir.Instr) string {
	cond, ifTrue, ifFalse, _ := match.Select(in)
	p, x, y, ok := match.ICmp(cond)
	switch {
	case !ok || p.IsEquality() || !in.Type().Scalar().IsInt():
	case ifTrue == x && ifFalse == y:
		return match.MinMaxName(p)
	case ifTrue == y && ifFalse == x:
		return match.MinMaxName(p.Swapped())
	}
	return ""
}
