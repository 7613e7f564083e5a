package indvars

import (
	"math/bits"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/fold"
)

// A total is a variable of which only low bits are ever read. Narrower, it fits more lanes into a vector.
type total struct {
	// steps are the phi and what is computed from it, in ways that carry nothing from high bits to low ones.
	steps []*ir.Instr
	// readers truncate or mask a step.
	readers []*ir.Instr
	width   int
}

// narrowTotals computes each total of the loop in the narrowest type that serves its readers.
func (x *simplifier) narrowTotals() {
	if !x.widen {
		return
	}
	for _, phi := range slices.Collect(x.loop.Header().Phis()) {
		if phi.Block() == nil || !phi.Type().IsInt() {
			continue
		}
		t, ok := totalOf(phi)
		if ok && x.loop.Func().Module().DataLayout().IsLegalInt(t.width) && x.s.RecurrenceOf(phi, x.loop) == nil {
			x.c.Passed(x.loop.Site(), "Narrowed", "{Value} is kept in {Bits} bits, as no others are read", phi, t.width)
			t.narrow()
			x.s.Forget() // steps may lie in other loops
			x.did("totals narrowed")
		}
	}
}

func totalOf(phi *ir.Instr) (t total, ok bool) {
	const maxUses = 32
	var few [8]*ir.Instr
	steps, uses := append(few[:0], phi), 0
	for i := 0; i < len(steps); i++ {
		for use := range steps[i].Uses() {
			user := use.User()
			switch read := bitsRead(user); {
			case uses == maxUses:
				return t, false
			case read <= phi.Type().Width()/2:
				t.readers, t.width = append(t.readers, user), max(t.width, read, 8)
			case !keepsLowBits(user):
				return t, false
			case !slices.Contains(steps, user):
				steps = append(steps, user)
			}
			uses++
		}
	}
	if t.readers == nil || !slices.ContainsFunc(steps, func(in *ir.Instr) bool { return in.Op() != ir.OpPhi }) {
		return t, false
	}
	t.steps, t.width = slices.Clone(steps), 1<<bits.Len(uint(t.width-1))
	return t, t.width < phi.Type().Width()
}

// bitsRead returns at most how many low bits of its integer operands an instruction looks at.
func bitsRead(in *ir.Instr) int {
	if in.Op() == ir.OpTrunc {
		return in.Type().Width()
	}
	if in.Op() == ir.OpAnd {
		if mask, ok := ir.IntValue(in.Operand(1)); ok {
			return mask.BitLen()
		}
	}
	return ir.MaxIntWidth
}

// keepsLowBits reports whether the low bits of a result follow from those of the operands, which can be truncated.
func keepsLowBits(in *ir.Instr) bool {
	switch in.Op() {
	case ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpXor:
		return true
	case ir.OpSelect:
		return in.Type().IsInt()
	case ir.OpPhi:
		for v, from := range in.Incoming() {
			if end := from.Terminator(); v == ir.Value(end) || end.Op().IsPad() {
				return false
			}
		}
		return true
	}
	return false
}

func (t total) narrow() {
	f := t.steps[0].Func()
	typ, narrow := f.Context().Int(t.width), map[ir.Value]*ir.Instr{}
	for _, step := range t.steps {
		twin := f.CloneInstr(step, nil).Named(step.Name())
		twin.SetType(typ)
		twin.SetFlags(0)
		twin.MoveAfter(step)
		narrow[step] = twin
	}
	for _, step := range t.steps {
		twin := narrow[step]
		for i, v := range step.Operands() {
			switch {
			case narrow[v] != nil:
				twin.SetOperand(i, narrow[v])
			case step.Op() == ir.OpSelect && i == 0:
			case step.Op() != ir.OpPhi:
				twin.SetOperand(i, fold.Before(twin).Cast(ir.OpTrunc, 0, v, typ))
			case step.IncomingIndex(step.IncomingBlock(i)) < i:
				twin.SetOperand(i, twin.IncomingFor(step.IncomingBlock(i)))
			default:
				twin.SetOperand(i, fold.Before(step.IncomingBlock(i).Terminator()).Cast(ir.OpTrunc, 0, v, typ))
			}
		}
	}
	for _, reader := range t.readers {
		low := fold.Before(reader).Resize(ir.OpZExt, narrow[reader.Operand(0)], reader.Type())
		if reader.Op() == ir.OpTrunc {
			reader.ReplaceWith(low)
		} else {
			reader.SetOperand(0, low)
		}
	}
	for _, step := range t.steps {
		step.ReplaceWith(ir.Poison(step.Type()))
	}
}
