package interp

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// CompareOptions tune Compare. The zero value works.
type CompareOptions struct {
	Seed uint64
	// Trials is how many inputs to compare on; 16 unless set. Those on which the old
	// function is undefined do not count, and a function that is quick to run gets more.
	Trials int
	// OldBody and NewBody give the body to execute for a callee, or nil. Without
	// them, as suits a function pass, all callees are external.
	OldBody, NewBody func(*ir.Function) *ir.Function
}

// Comparison is what Compare found.
type Comparison struct {
	// Agreed counts the inputs on which the new function refined the old one.
	Agreed int
	// Mismatch is the first input on which it did not, or nil.
	Mismatch *Mismatch
	// Obstacle is the most telling reason for which an input did not count, or nil.
	Obstacle *Error
}

// Mismatch is an input on which two functions differ.
type Mismatch struct {
	Input      []string // the arguments, then memory and results of external calls as first needed
	Difference string
}

const (
	defaultTrials     = 16
	stepsPerTrial     = 800 // that quick functions get, in further trials
	setUpSteps        = 30  // what a trial counts as, besides its instructions
	maxReferenceSteps = 20_000
	trialMemory       = 1 << 22
)

// Compare tests whether a changed function refines the old one, a snapshot with
// the same signature in the same module. It compares results, memory and the
// sequence of external calls. Where the old function is undefined anything goes,
// and poison and undef may become any value. The error is that of ctx.
func Compare(ctx context.Context, old, changed *ir.Function, opts CompareOptions) (Comparison, error) {
	c := comparer{world: newWorld(ctx, changed.Module()), old: old, changed: changed, opts: opts, constants: comparedConstants(old)}
	var result Comparison
	if old.Signature() != changed.Signature() {
		result.Obstacle = &Error{Cause: Unsupported, Message: "a changed signature"}
		return result, nil
	}
	want, stuck := cmp.Or(opts.Trials, defaultTrials), 0
	var spent, longest uint64
	patience := min(maxReferenceSteps, 2*stepsPerTrial*uint64(want))
	for n := 0; stuck < want && (n < 4*want && result.Agreed < want || spent < stepsPerTrial*uint64(want)); n++ {
		limit := patience
		if result.Agreed > 0 && stuck > 0 { // long runs are dear, and short ones can be had
			limit = min(limit, 2*max(longest, stepsPerTrial))
		}
		reference := c.newReference(uint64(n), limit)
		mismatch, err := c.try(reference)
		spent += setUpSteps + min(reference.steps, stepsPerTrial/4)
		obstacle, isObstacle := errors.AsType[*Error](err)
		switch {
		case isObstacle:
			if result.Obstacle == nil || obstacle.Cause == Unsupported && result.Obstacle.Cause != Unsupported {
				result.Obstacle = obstacle
			}
			if obstacle.Cause == Unsupported || obstacle.Cause == Limit && limit == patience {
				stuck++
			}
		case err != nil || mismatch != nil:
			result.Mismatch = mismatch
			return result, err
		default:
			result.Agreed, longest = result.Agreed+1, max(longest, reference.steps)
		}
	}
	return result, nil
}

type comparer struct {
	*world
	old, changed *ir.Function
	opts         CompareOptions
	constants    []apint.Int
}

// newReference returns a machine for the old function on input number n.
func (c *comparer) newReference(n, steps uint64) *machine {
	t := &trial{
		random: rand.New(rand.NewPCG(c.opts.Seed, n)), style: styles[(c.opts.Seed+n)%uint64(len(styles))],
		constants: c.constants, pure: map[string]value{},
	}
	c.dropInputs()
	reference := c.newMachine(t, steps)
	reference.isReference, reference.bodies = true, c.opts.OldBody
	return reference
}

// try compares the functions on one input. An error means that the input does not count.
func (c *comparer) try(reference *machine) (*Mismatch, error) {
	if stopped := catch(func() { reference.chooseArgs(c.old) }); stopped != nil {
		return nil, stopped.err
	}
	want, stopped := reference.runFunction(c.old)
	if stopped != nil {
		return nil, stopped.err
	}
	difference, err := c.follow(reference, want, c.changed, c.opts.NewBody, 0)
	if difference == "" {
		return nil, err
	}
	// A function may depend on where its own objects lie, which passes are free to change.
	for _, salt := range []uint64{0x135, 0x2a7, 0x7f01} {
		if own, err := c.follow(reference, want, c.old, c.opts.OldBody, salt); err != nil || own != "" {
			return nil, cmp.Or(err, error(&Error{Cause: Undefined, Message: "the function depends on the addresses of its objects"}))
		}
	}
	return &Mismatch{reference.describeInput(c.old), difference}, nil
}

// follow executes a function on the reference's input, and returns the first difference, if any.
func (c *comparer) follow(reference *machine, want outcome, f *ir.Function, bodies func(*ir.Function) *ir.Function, salt uint64) (string, error) {
	m := c.newMachine(reference.trial, 20*reference.steps+5*maxReferenceSteps)
	m.follows, m.bodies, m.salt, m.maxMemory = reference, bodies, salt, 16*trialMemory
	if salt != 0 { // other slots too, in the opposite order
		for range 8 + salt%8 {
			m.newLocal(onStack, 0, 1, nil)
		}
		slices.Reverse(m.stack)
		m.popStack(0)
	}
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
	m := &machine{world: c.world, trial: t, maxSteps: steps, maxMemory: trialMemory}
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
		end.memory = make(map[*object][]cell, len(m.written))
		for _, o := range m.written {
			if end.memory[o] = o.cells; o.freed {
				end.memory[o] = nil
			}
		}
	}
	return end, nil
}
