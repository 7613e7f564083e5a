package constprop

import (
	"iter"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
)

// A Trial finds out what would become of some code if certain values were constants. It takes each value to vary
// until it is shown not to, so it may stop at any point, and costs only what it looks at.
//
// Call [Trial.Start] and [Trial.Assume]. Then either go through [Trial.Reached] and call [Trial.Step] on each
// instruction, or let [Trial.Spread] follow the uses. A Trial may be started again, and keeps its buffers.
type Trial struct {
	// Fold simplifies an instruction with other operands, as fold.SimplifyWith does. If it is nil, an instruction
	// is only evaluated once all its operands are constants.
	Fold Folder
	// Cases, if set, makes it quick to decide the large switches of the function that it was made for.
	Cases Cases

	dom      *domtree.Tree // only while spreading
	epoch    uint32        // entries of the tables from other starts are empty
	values   []trialValue
	blocks   []trialBlock
	queue    []*ir.Block
	lost     []domtree.Edge // dead edges whose targets have yet to be looked at
	assumed  []ir.Local
	work     []*ir.Instr
	operands []ir.Value
}

type trialValue struct {
	epoch    uint32
	gone     bool
	constant ir.Constant
}

type trialBlock struct {
	epoch        uint32
	liveEdges    int32 // the edges to it that are left, once it is counted
	counted      bool
	queued, dead bool
	taken        *ir.Block
}

const (
	// maxTrialOperands bounds the instructions that are looked at, since each operand that changes costs a look at all.
	maxTrialOperands = 64
	// maxLostEdges is how many edges Step follows into dead code for one branch, and how many edges such a block
	// may have. It keeps a trial that sees a small part of a function from costing more than that part.
	maxLostEdges = 64
)

// Start forgets everything, and readies the trial for f.
func (t *Trial) Start(f *ir.Function) {
	t.epoch++
	t.values = append(t.values, make([]trialValue, max(0, f.ValueIDLimit()-len(t.values)))...)
	t.blocks = append(t.blocks, make([]trialBlock, max(0, f.BlockIDLimit()-len(t.blocks)))...)
	t.dom, t.queue, t.lost, t.assumed, t.work = nil, t.queue[:0], t.lost[:0], t.assumed[:0], t.work[:0]
}

// Assume takes a parameter or an instruction to be a constant.
func (t *Trial) Assume(v ir.Local, c ir.Constant) {
	t.value(v.ID()).constant = c
	t.assumed = append(t.assumed, v)
}

// Constant returns the constant that v is, or is known to become, or else nil.
func (t *Trial) Constant(v ir.Value) ir.Constant {
	if c, ok := v.(ir.Constant); ok {
		return c
	}
	return t.learned(v)
}

func (t *Trial) learned(v ir.Value) ir.Constant {
	if id := ir.ValueID(v); id >= 0 && t.values[id].epoch == t.epoch {
		return t.values[id].constant
	}
	return nil
}

func (t *Trial) value(id int) *trialValue {
	known := &t.values[id]
	if known.epoch != t.epoch {
		*known = trialValue{epoch: t.epoch}
	}
	return known
}

func (t *Trial) block(b *ir.Block) *trialBlock {
	known := &t.blocks[b.ID()]
	if known.epoch != t.epoch {
		*known = trialBlock{epoch: t.epoch}
	}
	return known
}

// Taken returns the only successor that is left of a block whose branch has been decided, or else nil.
func (t *Trial) Taken(b *ir.Block) *ir.Block { return t.block(b).taken }

// IsDeadEdge reports whether an edge is known never to be taken.
func (t *Trial) IsDeadEdge(from, to *ir.Block) bool {
	known := t.block(from)
	return known.dead || known.taken != nil && known.taken != to
}

// Reached yields the blocks that can run after start, which comes first, breadth first and each once. It goes on
// from a block after the loop's body has run, and so heeds a [Trial.Step] on the terminator.
func (t *Trial) Reached(start *ir.Block) iter.Seq[*ir.Block] {
	return func(yield func(*ir.Block) bool) {
		t.enqueue(start)
		for i := 0; i < len(t.queue) && yield(t.queue[i]); i++ {
			if taken := t.Taken(t.queue[i]); taken != nil {
				t.enqueue(taken)
				continue
			}
			for succ := range t.queue[i].Succs() {
				t.enqueue(succ)
			}
		}
	}
}

func (t *Trial) enqueue(b *ir.Block) {
	if known := t.block(b); !known.queued {
		known.queued = true
		t.queue = append(t.queue, b)
	}
}

// Step returns what an instruction becomes by what is known so far: a constant, which it remembers, or another
// value, or nil if it stays. For a branch that is decided, it is the block taken. A phi looks at its live edges.
func (t *Trial) Step(in *ir.Instr) ir.Value {
	result := t.evaluate(in)
	for budget := maxLostEdges; len(t.lost) > 0 && budget > 0; budget-- {
		t.loseEdge()
	}
	t.lost = t.lost[:0]
	return result
}

func (t *Trial) evaluate(in *ir.Instr) ir.Value {
	known := t.value(in.ID())
	var result ir.Value
	switch {
	case known.constant != nil:
		return known.constant
	case in.Op().IsTerminator():
		return t.branch(in)
	case in.NumOperands() > maxTrialOperands || in.Type().IsVoid():
	case in.Op() == ir.OpPhi:
		result = t.merge(in)
	default:
		result = t.simplify(in)
	}
	if c := t.Constant(result); c != nil {
		known.constant = c
		return c
	}
	return result
}

// simplify folds an instruction, but only if the trial has learnt something of an operand.
func (t *Trial) simplify(in *ir.Instr) ir.Value {
	t.operands = t.operands[:0]
	anyLearned := false
	for i := range in.NumOperands() {
		v := in.Operand(i)
		if c := t.learned(v); c != nil {
			v, anyLearned = c, true
		}
		t.operands = append(t.operands, v)
	}
	if !anyLearned {
		return nil
	}
	return t.Fold.apply(in, t.operands)
}

func (t *Trial) merge(phi *ir.Instr) ir.Value {
	var only ir.Constant
	for v, from := range phi.Incoming() {
		if v == ir.Value(phi) || t.IsDeadEdge(from, phi.Block()) {
			continue
		}
		c := t.Constant(v)
		if c == nil || only != nil && only != c {
			return nil
		}
		only = c
	}
	return only
}

func (t *Trial) branch(term *ir.Instr) ir.Value {
	if term.Cond() == nil {
		return nil
	}
	b := term.Block()
	if t.Taken(b) == nil {
		taken := t.Cases.SuccFor(term, t.Constant(term.Cond()))
		if taken == nil {
			return nil
		}
		t.leaveOnly(b, taken)
	}
	return t.Taken(b)
}

// leaveOnly gives up the edges from b that are still live, but for those to keep. With nil, b is dead.
func (t *Trial) leaveOnly(b, keep *ir.Block) {
	known := t.block(b)
	before := known.taken
	known.taken, known.dead = keep, keep == nil
	if t.dom == nil && b.NumSuccs() > maxLostEdges {
		return
	}
	for succ := range b.Succs() {
		if succ != keep && (before == nil || succ == before) {
			t.lost = append(t.lost, domtree.Edge{From: b, To: succ})
		}
	}
}

// loseEdge takes one of the lost edges from its target, and reports whether that died of it.
func (t *Trial) loseEdge() (to *ir.Block, died bool) {
	edge := pop(&t.lost)
	known := t.block(edge.To)
	if t.isBackEdge(edge.From, edge.To) {
		return edge.To, false
	}
	if !known.counted {
		known.counted = true
		for pred := range edge.To.Preds() {
			if !t.isBackEdge(pred, edge.To) {
				known.liveEdges++
			}
			if t.dom == nil && known.liveEdges > maxLostEdges {
				known.liveEdges = -1 // which never gets to zero
				break
			}
		}
	}
	known.liveEdges--
	if known.liveEdges == 0 {
		t.leaveOnly(edge.To, nil)
	}
	return edge.To, known.liveEdges == 0
}

func (t *Trial) isBackEdge(from, to *ir.Block) bool { return t.dom != nil && t.dom.Dominates(to, from) }

// Spread follows the assumptions through their uses, and touches nothing else. It calls gone once for each
// instruction that goes away: it becomes a constant, is a branch that is decided, or lies in a block that dies.
func (t *Trial) Spread(dom *domtree.Tree, gone func(*ir.Instr)) {
	t.dom = dom
	remove := func(in *ir.Instr) {
		if !t.IsGone(in) {
			t.value(in.ID()).gone = true
			gone(in)
		}
	}
	for _, v := range t.assumed {
		t.pushUsers(v)
	}
	for len(t.lost)+len(t.work) > 0 {
		if len(t.lost) > 0 {
			t.spreadLoss(remove)
			continue
		}
		in := pop(&t.work)
		if t.IsGone(in) || !dom.Reachable(in.Block()) {
			continue
		}
		if result := t.evaluate(in); ir.IsConstant(result) || result != nil && in.Op().IsTerminator() {
			remove(in)
			t.pushUsers(in)
		}
	}
}

func (t *Trial) spreadLoss(remove func(*ir.Instr)) {
	b, died := t.loseEdge()
	if died {
		for in := range b.Instrs() {
			remove(in)
		}
	} else if b.First().NumOperands() <= maxTrialOperands {
		for phi := range b.Phis() {
			t.work = append(t.work, phi)
		}
	}
}

// IsGone reports whether [Trial.Spread] has found that an instruction goes away.
func (t *Trial) IsGone(in *ir.Instr) bool { return t.value(in.ID()).gone }

func (t *Trial) pushUsers(v ir.Local) {
	for u := v.FirstUse(); u != nil; u = u.Next() {
		t.work = append(t.work, u.User())
	}
}
