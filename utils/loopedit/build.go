package loopedit

import (
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/fold"
)

// A Range describes the loop "for i := From; i While To; i += Step". The values are integers of one type.
type Range struct {
	From, To, Step ir.Value
	While          ir.Predicate
	// Flags go on the increment: ir.NUW and ir.NSW, where they hold.
	Flags ir.Flags
}

// Counted is a loop that [Editor.Build] has made.
type Counted struct {
	*loopinfo.Loop
	// Counter is the phi that runs through the range.
	Counter *ir.Instr
	// End is the instruction ahead of which the body goes. An inner loop can be built there too.
	End *ir.Instr

	guard, exit, after *ir.Block
}

// Build puts an empty loop ahead of an instruction, which is no phi or pad. The loop is rotated, and has a guard
// that skips it if the range is empty. Its blocks and its counter are named after name.
func (e Editor) Build(at *ir.Instr, name string, r Range) *Counted {
	if around := e.Loops.LoopOf(at.Block()); around != nil {
		e.Evolution.ForgetLoop(around)
	}
	guard := at.Block()
	after := e.SplitBlock(at, name+".after")
	block := func(suffix string) *ir.Builder {
		b := guard.Func().AddBlock(name + suffix)
		b.MoveBefore(after)
		build := ir.AtEnd(b)
		build.Loc = at.Loc()
		return build
	}
	enter, body, leave := block(".ph"), block(".loop"), block(".exit")

	counter := body.Phi(r.From.Type()).Named(name)
	header, exit := counter.Block(), leave.Br(after).Block()
	preheader := enter.Br(header).Block()
	next := body.Add(counter, r.Step).With(r.Flags).Named(name + ".next")
	body.CondBr(body.Cmp(r.While, next, r.To), header, exit)
	counter.AddIncoming(r.From, preheader)
	counter.AddIncoming(next, header)

	some := fold.Before(guard.Terminator()).Cmp(r.While, r.From, r.To)
	replaceTerminator(guard).CondBr(some, preheader, after)
	e.Update(guard)
	return &Counted{e.Loops.LoopOf(header), counter, next, guard, exit, after}
}

// Carry adds a variable that starts as initial, and returns what it is after the loop. update gets its value at
// the start of a trip, adds code ahead of c.End, and returns its value at the end of the trip.
func (c *Counted) Carry(initial ir.Value, update func(current ir.Value) ir.Value) ir.Value {
	t := initial.Type()
	current := ir.Before(c.Header().FirstNonPhi()).Phi(t)
	current.AddIncoming(initial, c.Preheader())
	current.AddIncoming(current, c.Latch())
	next := update(current)
	current.SetOperand(1, next)

	last := ir.Before(c.exit.FirstNonPhi()).Phi(t)
	last.AddIncoming(next, c.Latch())
	final := ir.Before(c.after.FirstNonPhi()).Phi(t)
	final.AddIncoming(initial, c.guard)
	final.AddIncoming(last, c.exit)
	return final
}
