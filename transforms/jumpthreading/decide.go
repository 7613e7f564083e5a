package jumpthreading

import (
	"github.com/loopopt/loopopt/analysis/constprop"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/fold"
)

// maxDepth is how many instructions of a block are followed from its condition.
const maxDepth = 4

// An entry is a block as it is entered from one predecessor.
type entry struct {
	block, pred *ir.Block
	facts       valuefacts.Query // at the end of pred
}

// edgeTaken returns the edge by which control leaves b if it came from pred, or -1.
func (t *threader) edgeTaken(b, pred *ir.Block) int {
	switch before := pred.Terminator(); {
	case before.Op() == ir.OpCondBr && before.Succ(0) == before.Succ(1):
		return -1
	case before.Op() != ir.OpBr && before.Op() != ir.OpCondBr && before.Op() != ir.OpSwitch:
		return -1
	}
	term := b.Terminator()
	e := entry{b, pred, valuefacts.At(pred.Terminator(), t.dom)}
	if k, ok := e.evaluate(term.Cond(), 0).(*ir.Const); ok && k.Kind() == ir.ConstInt {
		return term.EdgeFor(k)
	}
	return -1
}

// evaluate returns a value from ahead of the block that equals v, a constant if it can, or else nil.
func (e entry) evaluate(v ir.Value, depth int) ir.Value {
	in, ok := v.(*ir.Instr)
	switch {
	case !ok || in.Block() != e.block:
		return e.refine(v)
	case in.Op() == ir.OpPhi:
		return e.refine(in.IncomingFor(e.pred))
	case depth == maxDepth || in.NumOperands() > 3 || !in.IsPure():
		return nil
	}
	var few [3]ir.Value
	operands := few[:in.NumOperands()]
	for i := range operands {
		operands[i] = e.evaluate(in.Operand(i), depth+1)
		if operands[i] == nil {
			// What is unknown may still not matter, as in "false && x".
			operands[i] = in.Operand(i)
		}
	}
	if in.Op() == ir.OpICmp && in.Type().IsBool() {
		return e.compare(in, operands[0], operands[1])
	}
	result := fold.SimplifyWith(in, operands)
	if def, ok := result.(*ir.Instr); ok && def.Block() == e.block || !constprop.IsSure(in, result) {
		return nil
	}
	return result
}

// refine returns the constant that a truth value from ahead of the block is known to be, or else the value.
func (e entry) refine(v ir.Value) ir.Value {
	if !v.Type().IsBool() || ir.IsConstant(v) {
		return v
	}
	value, ok := e.implied(v)
	if !ok {
		value, ok = e.facts.Decide(v)
	}
	if ok {
		return v.Type().Context().Bool(value)
	}
	return v
}

// implied returns the value of a condition, if the branch into the block tells it.
func (e entry) implied(cond ir.Value) (value, ok bool) {
	br := e.pred.Terminator()
	if br.Op() != ir.OpCondBr {
		return false, false
	}
	return valuefacts.Implies(br.Cond(), br.Succ(0) == e.block, cond)
}

// compare returns the constant that an icmp gives for other operands, or nil.
func (e entry) compare(cmp *ir.Instr, x, y ir.Value) ir.Value {
	for _, v := range [...]ir.Value{x, y} {
		if def, ok := v.(*ir.Instr); ok && def.Block() == e.block {
			return nil
		}
	}
	value, ok := e.facts.Compare(cmp.Predicate(), x, y)
	switch {
	case ok || e.pred.Terminator().Op() != ir.OpCondBr:
	case x == cmp.Operand(0) && y == cmp.Operand(1):
		value, ok = e.implied(cmp)
	default:
		asked := cmp.Func().NewInstr(ir.OpICmp, cmp.Type(), x, y)
		asked.SetPredicate(cmp.Predicate())
		value, ok = e.implied(asked)
		asked.Erase()
	}
	if !ok {
		return nil
	}
	return cmp.Type().Context().Bool(value)
}
