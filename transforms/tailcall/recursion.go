package tailcall

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
)

// A recursion is the endings of a function that become back edges.
type recursion struct {
	fn      *ir.Function
	endings []ending
	// op is how the results of some calls are combined with other values, or OpInvalid. The loop does that on the way down.
	op ir.Opcode
}

// add takes an ending if it calls the function itself, and returns that result as it is or combined with one value.
func (r *recursion) add(e ending) bool {
	call := e.call
	if call.CalledFunc() != r.fn || call.CallConv() != r.fn.CallConv || r.fn.IsInterposable() {
		return false
	}
	if e.result != nil && !call.HasOneUse() {
		return false
	}
	if e.result != nil && e.result != ir.Value(call) {
		sum := call.FirstUse().User()
		isOnlyReturned := e.result == ir.Value(sum) && sum.Block() == call.Block() && sum.HasOneUse()
		if !isOnlyReturned || identity(sum.Op(), sum.Type()) == nil {
			return false
		}
		if r.op != ir.OpInvalid && r.op != sum.Op() {
			return false
		}
		r.op = sum.Op()
	}
	r.endings = append(r.endings, e)
	return true
}

// identity returns the value that an operation leaves others unchanged with, if it may be done in any order.
func identity(op ir.Opcode, t *ir.Type) ir.Value {
	switch op {
	case ir.OpAdd, ir.OpOr, ir.OpXor:
		return ir.Zero(t)
	case ir.OpMul:
		return ir.NewInt(t, 1)
	case ir.OpAnd:
		return ir.NewInt(t, -1)
	}
	return nil
}

func (r *recursion) build() {
	entry := r.fn.Entry()
	header := r.splitEntry()
	carry := func(t *ir.Type, name string) *ir.Instr {
		phi := ir.Before(header.FirstNonPhi()).Phi(t).Named(name)
		phi.SetLoc(nil)
		return phi
	}
	var phis []*ir.Instr
	for _, param := range r.fn.Params() {
		phi := carry(param.Type(), cfgedit.Suffixed(param, ".tr"))
		param.ReplaceAllUses(phi)
		phi.AddIncoming(param, entry)
		phis = append(phis, phi)
	}
	var total *ir.Instr
	if initial := identity(r.op, r.fn.Signature().Result()); initial != nil {
		total = carry(initial.Type(), "accumulator.tr")
		total.AddIncoming(initial, entry)
	}
	for _, e := range r.endings {
		for i, phi := range phis {
			phi.AddIncoming(e.call.Operand(i), e.call.Block())
		}
		loopBack(e, header, total)
	}
	cfgedit.Editor{}.DeleteUnreachable(r.fn)
	for b := range r.fn.Blocks() {
		if ret := b.Terminator(); ret.Op() == ir.OpRet && total != nil {
			ret.SetOperand(0, fold.Before(ret).Binary(r.op, 0, total, ret.Operand(0)))
		}
	}
	fold.Folder{}.Blocks(header)
}

// splitEntry leaves only the stack slots in the entry block, and returns the rest.
func (r *recursion) splitEntry() *ir.Block {
	entry := r.fn.Entry()
	header := cfgedit.Editor{}.SplitBlock(entry.First(), "tailrecurse")
	entry.Terminator().SetLoc(nil)
	for in := range header.Instrs() {
		if in.Op() == ir.OpAlloca {
			in.MoveBefore(entry.Terminator())
		}
	}
	return header
}

// loopBack puts a branch to the header in the place of a call and its return.
func loopBack(e ending, header *ir.Block, total *ir.Instr) {
	b := e.call.Block()
	if result, ok := e.result.(*ir.Instr); ok { // a return block that is about to die may use it
		result.ReplaceAllUses(ir.Poison(result.Type()))
	}
	for in := e.call.Next(); in != b.Terminator(); in = in.Next() {
		in.DropUndefinedFacts() // it now runs even if the call does not return
	}
	cfgedit.MakeUnreachable(b)
	b.Terminator().Erase()
	ir.AtEnd(b).Br(header).SetLoc(e.call.Loc())
	if total != nil {
		var next ir.Value = total
		if e.call.HasUses() {
			sum := e.call.FirstUse().User()
			next = fold.Before(sum).Binary(sum.Op(), 0, total, match.Other(sum, sum.Op(), e.call))
			sum.Erase()
		}
		total.AddIncoming(next, b)
	}
	e.call.Erase()
}
