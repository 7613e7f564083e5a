package interp

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// newReference returns a machine for the old function on input number n.
func (c *comparer) newReference(n, steps uint64, taken course) *machine {
	t := &trial{
		random: rand.New(rand.NewPCG(c.opts.Seed, n)), style: c.styleOf(n),
		constants: c.constants, pure: map[string]value{}, private: c.opts.Private,
	}
	c.dropInputs()
	reference := c.newMachine(t, steps)
	reference.isReference, reference.bodies, reference.course = true, c.opts.OldBody, taken
	reference.isEndless = isEndless(c.old)
	return reference
}

// isEndless reports whether every block of f leads to another.
func isEndless(f *ir.Function) bool {
	for b := range f.Blocks() {
		if b.NumSuccs() == 0 {
			return false
		}
	}
	return true
}

var (
	errInexact = &Error{Cause: Inexact, Message: "fast-math flags leave a result open"}
	errPlaces  = &Error{Cause: Undefined, Message: "the function depends on the addresses of its objects"}
)

// otherPlaces are ways in which local objects may lie.
var otherPlaces = []course{{reversesOrder: true}, {salt: 0x135}, {salt: 0x2a7}, {salt: 0x7f01}}

// try compares the functions on one input. An error means that the input does not count.
func (c *comparer) try(reference *machine) (*Mismatch, error) {
	if stopped := catch(func() { reference.chooseArgs(c.old) }); stopped != nil {
		return nil, stopped.err
	}
	want, stopped := reference.runFunction(c.old)
	if stopped != nil {
		return nil, stopped.err
	}
	follower := c.newFollower(reference, c.opts.NewBody, reference.course)
	difference, err := follower.repeat(c.changed, want)
	switch {
	case err != nil:
		return nil, err
	case difference == "" && reference.wasInexact, difference != "" && follower.wasInexact && !reference.wasInexact:
		return nil, errInexact
	case difference == "":
		for _, b := range slices.Concat(reference.reached, follower.reached) {
			b.isCovered = true
		}
		return nil, nil
	}
	// A function may depend on where its own objects lie, which passes are free to change.
	for _, moved := range otherPlaces {
		moved.fuses = reference.fuses
		if own, err := c.newFollower(reference, c.opts.OldBody, moved).repeat(c.old, want); err != nil || own != "" {
			return nil, cmp.Or(err, error(errPlaces))
		}
	}
	return &Mismatch{reference.describeInput(c.old), difference}, nil
}

// newFollower returns a machine for the reference's input.
func (c *comparer) newFollower(reference *machine, bodies func(*ir.Function) *ir.Function, taken course) *machine {
	m := c.newMachine(reference.trial, 20*reference.steps+5*quickSteps)
	m.follows, m.bodies, m.course, m.maxMemory = reference, bodies, taken, 16*reference.maxMemory
	if m.salt != 0 { // other slots too, in the opposite order
		for range 8 + m.salt%8 {
			m.newLocal(onStack, 0, 1, nil)
		}
		slices.Reverse(m.stack)
		m.popStack(0)
	}
	return m
}

// repeat executes a function, and returns its first difference from the reference, if any.
func (m *machine) repeat(f *ir.Function, want outcome) (string, error) {
	got, stopped := m.runFunction(f)
	if stopped == nil {
		stopped = catch(func() { m.matchOutcome(f.Signature().Result(), want, got) })
	}
	var fault *Error
	switch {
	case stopped == nil:
		return "", nil
	case !errors.As(stopped.err, &fault):
		return stopped.difference, stopped.err
	case fault.Cause == Undefined:
		return "only the new function has " + fault.Error(), nil
	case m.steps > m.maxSteps:
		return "the old function ends, and the new one does not", nil
	}
	return "", fault
}

// dropInputs frees the slots of the last trial's inputs. Globals keep theirs, since code holds their addresses.
func (w *world) dropInputs() {
	w.freeShared = w.freeShared[:0]
	for slot, o := range slices.Backward(w.shared) {
		if o == nil || o.kind == isInput {
			w.shared[slot], w.freeShared = nil, append(w.freeShared, uint64(slot))
		} else {
			o.initial = nil
		}
	}
}

func (c *comparer) newMachine(t *trial, steps uint64) *machine {
	c.registers = c.registers[:0]
	m := &machine{world: c.world, trial: t, maxSteps: steps, maxMemory: max(trialMemory, memoryPerStep*steps)}
	for _, o := range c.shared {
		if o != nil {
			m.reset(o)
		}
	}
	return m
}

// reset makes a shared object as it is before an execution.
func (m *machine) reset(o *object) {
	o.freed, o.isWritten, o.dirtyTo, o.accesses = false, false, 0, nil
	if v, isVariable := o.source.(*ir.Variable); !isVariable {
		o.cells = nil
	} else if !v.IsConstant || !v.HasDefinitiveInit() || !o.initialised {
		m.resetGlobal(o)
	}
}

// runFunction executes a function on the trial's arguments. It returns what stopped it, unless that was a call that does not return.
func (m *machine) runFunction(f *ir.Function) (outcome, *stop) {
	end := outcome{how: returned}
	stopped := catch(func() { end.result = m.call(&request{callee: f, args: m.trial.args}, f) })
	switch {
	case stopped != nil && !stopped.exited:
		return end, stopped
	case stopped != nil:
		end.how = exited
	case m.thrown != nil:
		end.how = unwound
	}
	if m.isReference {
		m.publish(end.result)
		end.memory = make(map[*object][]cell, len(m.written))
		for _, o := range m.written {
			if end.memory[o] = o.cells; o.freed {
				end.memory[o] = nil
			}
		}
	}
	return end, nil
}
