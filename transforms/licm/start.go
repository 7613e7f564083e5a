package licm

import (
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
)

// A start is the code that a loop's first iteration is sure to run.
type start struct {
	blocks map[*ir.Block]bool
	last   *ir.Instr // if not nil, control may not get past it
}

func (s *start) includes(in *ir.Instr) bool {
	return s.blocks[in.Block()] && (s.last == nil || s.last.Block() != in.Block() || !s.last.Before(in))
}

// A tracer follows all paths of the first iteration at once, in topological order, until one of them may
// end the iteration. A block is sure to run if all paths meet there.
type tracer struct {
	dom       *domtree.Tree
	loop      *loopinfo.Loop
	entry     *ir.Instr
	evolution *scev.Info

	ready   []*ir.Block
	awaited map[*ir.Block]int // blocks that a path has reached, with the edges still to come
	// interacts says that a subloop may do something that entitles it to run for ever.
	interacts bool
}

func traceStart(dom *domtree.Tree, l *loopinfo.Loop, entry *ir.Instr) *start {
	s := &start{blocks: map[*ir.Block]bool{}}
	t := tracer{dom: dom, loop: l, entry: entry, ready: []*ir.Block{l.Header()}, awaited: map[*ir.Block]int{}}
	t.evolution = scev.New(dom, l.Info())
	for len(t.ready) > 0 {
		b := t.ready[len(t.ready)-1]
		if t.ready = t.ready[:len(t.ready)-1]; len(t.ready)+len(t.awaited) == 0 {
			s.blocks[b] = true
		}
		if s.last = t.firstObstacle(b); s.last != nil || !t.leave(b) {
			break
		}
	}
	return s
}

func (t *tracer) firstObstacle(b *ir.Block) *ir.Instr {
	inSubloop := t.loop.Info().LoopOf(b) != t.loop
	for in := b.First(); in != nil; in = in.Next() {
		if !in.TransfersExecution() {
			return in
		}
		t.interacts = t.interacts || inSubloop && in.MakesProgress()
	}
	return nil
}

// leave follows the edges from b, and reports whether the iteration goes on along all of them.
func (t *tracer) leave(b *ir.Block) bool {
	loops := t.loop.Info()
	for next := range b.Succs() {
		inner := loops.LoopOf(next)
		switch {
		case !t.loop.ContainsLoop(inner):
			if next.FirstNonPhi().Op() != ir.OpUnreachable && !t.staysAtFirst(b.Terminator()) {
				return false
			}
		case inner.Header() == next && inner.Contains(b):
			if inner == t.loop || !t.ends(inner) {
				return false
			}
		default:
			t.arrive(next, inner)
		}
	}
	return true
}

func (t *tracer) arrive(b *ir.Block, inner *loopinfo.Loop) {
	edges, seen := t.awaited[b]
	if !seen {
		for p := range b.Preds() {
			if t.dom.Reachable(p) && (inner.Header() != b || !inner.Contains(p)) {
				edges++
			}
		}
	}
	if edges > 1 {
		t.awaited[b] = edges - 1
		return
	}
	delete(t.awaited, b)
	t.ready = append(t.ready, b)
	// A subloop is finished before what follows it.
	if n := len(t.ready); n > 1 && t.loop.Info().Depth(t.ready[n-2]) > inner.Depth() {
		t.ready[n-2], t.ready[n-1] = b, t.ready[n-2]
	}
}

// ends reports whether a subloop cannot repeat for ever.
func (t *tracer) ends(inner *loopinfo.Loop) bool {
	if inner.Func().HasAttr(ir.AttrWillReturn) || inner.MustProgress() && !t.interacts && inner.Latch() != nil {
		return true
	}
	return t.evolution.BackedgeCount(inner).Max != nil
}

// staysAtFirst reports whether a terminator keeps to the loop in the first iteration.
func (t *tracer) staysAtFirst(branch *ir.Instr) bool {
	if branch.Op() != ir.OpCondBr {
		return false
	}
	var value, known bool
	facts := valuefacts.At(t.entry, t.dom)
	if cond := t.initial(branch.Cond()); cond != nil {
		value, known = facts.Decide(cond)
	} else if cmp := ir.AsInstr(branch.Cond(), ir.OpICmp); cmp != nil {
		if x, y := t.initial(cmp.Operand(0)), t.initial(cmp.Operand(1)); x != nil && y != nil {
			value, known = facts.Compare(cmp.Predicate(), x, y)
		}
	}
	taken := branch.Succ(1)
	if value {
		taken = branch.Succ(0)
	}
	return known && t.loop.Contains(taken)
}

// initial returns what v is in the first iteration, if that is a value from before the loop.
func (t *tracer) initial(v ir.Value) ir.Value {
	if phi := ir.AsInstr(v, ir.OpPhi); phi != nil && phi.Block() == t.loop.Header() {
		return phi.IncomingFor(t.entry.Block())
	}
	if t.loop.IsInvariant(v) {
		return v
	}
	return nil
}
