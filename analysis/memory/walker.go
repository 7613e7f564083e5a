package memory

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/ir"
)

// One walk may take maxSteps steps. To pass an instruction takes one.
const (
	maxSteps      = 2048
	stepsPerEdge  = 8
	stepsPerQuery = 16
)

// Each time that so many walks in a function have run out of steps, the later ones get half as many, down to
// leastSteps. A function that is crowded with accesses then costs little more than any other.
const (
	failuresPerCut = 512
	leastSteps     = 256
)

// A Walker follows the control flow of one function. It keeps nothing of the IR between walks but what its
// Aliases remembers, so the function may be edited. The zero value needs a [Walker.Reset].
type Walker struct {
	// Aliases answers for single pairs.
	Aliases *alias.Info

	layout   *ir.DataLayout
	steps    int // left for this walk
	failures int // walks that have run out of them

	marks []mark // by block ID
	walk  uint32 // the number of this walk
	work  []*ir.Block

	trace Trace
	ahead []pending
}

// A mark is what one walk notes of a block.
type mark struct {
	walk uint32
	note uint64
}

// NewWalker returns a walker for a function.
func NewWalker(f *ir.Function) *Walker {
	w := new(Walker)
	w.Reset(f)
	return w
}

// Reset turns to another function, and keeps the buffers.
func (w *Walker) Reset(f *ir.Function) {
	w.Aliases, w.layout = alias.New(f), f.Module().DataLayout()
	w.steps, w.failures = maxSteps, 0
}

func (w *Walker) begin() {
	w.walk++
	if w.walk == 0 {
		clear(w.marks)
		w.walk++
	}
	if w.steps <= 0 {
		w.failures++
	}
	w.steps, w.work = max(maxSteps>>(w.failures/failuresPerCut), leastSteps), w.work[:0]
}

// noteOf returns what this walk has noted of a block, which starts as 0.
func (w *Walker) noteOf(b *ir.Block) *uint64 {
	if b.ID() >= len(w.marks) {
		w.marks = append(w.marks, make([]mark, b.Func().BlockIDLimit()-len(w.marks))...)
	}
	m := &w.marks[b.ID()]
	if m.walk != w.walk {
		*m = mark{walk: w.walk}
	}
	return &m.note
}

func (w *Walker) spend(steps int) bool {
	w.steps -= steps
	return w.steps > 0
}

// Between returns an instruction that may write memory, that inTheWay accepts, and that may run after the latest
// run of from and before to. from must dominate to.
func (w *Walker) Between(from, to *ir.Instr, inTheWay func(*ir.Instr) bool) Obstacle {
	w.begin()
	for b, last := to.Block(), to.Prev(); ; last = b.Last() {
		in := last
		for ; in != nil && in != from; in = in.Prev() {
			if !w.spend(1) {
				return Obstacle{GaveUp: true}
			}
			if in.MayWriteMemory() && w.spend(stepsPerQuery) && inTheWay(in) {
				return Obstacle{By: in}
			}
		}
		if in == nil {
			w.queuePreds(b)
		}
		if w.steps <= 0 || len(w.work) == 0 {
			return Obstacle{GaveUp: w.steps <= 0}
		}
		b, w.work = w.work[len(w.work)-1], w.work[:len(w.work)-1]
	}
}

func (w *Walker) queuePreds(b *ir.Block) {
	for pred := range b.Preds() {
		if !w.spend(stepsPerEdge) {
			return
		}
		if seen := w.noteOf(pred); *seen == 0 {
			*seen, w.work = 1, append(w.work, pred)
		}
	}
}

// WriterBetween finds something that may write a location [Walker.Between] two instructions. The location's
// address must be known at from, or lie a constant away from one that is.
func (w *Walker) WriterBetween(from, to *ir.Instr, loc alias.Location) Obstacle {
	renews := false
	o := w.Between(from, to, func(in *ir.Instr) bool {
		renews = renewsScopes(in, loc)
		return renews || w.Aliases.ModRef(in, loc)&ir.Writes != 0
	})
	if renews {
		loc.Scope, loc.NoAlias = nil, nil
		return w.WriterBetween(from, to, loc)
	}
	return o
}

// renewsScopes reports whether an instruction begins a scope that a location names. What that scope says does
// not hold of accesses on the other side.
func renewsScopes(in *ir.Instr, loc alias.Location) bool {
	if loc.Scope == nil && loc.NoAlias == nil || !declaresScope(in) {
		return false
	}
	list, _ := in.Operand(0).(ir.MetadataOperand)
	return slices.ContainsFunc(list.Metadata().Refs(), func(scope *ir.Metadata) bool {
		return slices.Contains(loc.Scope.Refs(), scope) || slices.Contains(loc.NoAlias.Refs(), scope)
	})
}
