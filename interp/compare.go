package interp

import (
	"cmp"
	"context"
	"errors"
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
	// MaxSteps is how many instructions the old function may take on one input; a million unless set.
	MaxSteps uint64
	// OldBody and NewBody give the body to execute for a callee, or nil. Without
	// them, as suits a function pass, all callees are external.
	OldBody, NewBody func(*ir.Function) *ir.Function
	// Private selects the variables that start with their initialisers, and that no external function touches.
	Private func(*ir.Variable) bool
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
	defaultTrials   = 16
	defaultMaxSteps = 1_000_000
	mostSteps       = 1 << 40
	quickSteps      = 20_000 // that an input gets at first
	stepsPerTrial   = 800    // that quick functions get, in further trials
	setUpSteps      = 30     // what a trial counts as, besides its instructions
	trialMemory     = 1 << 22
	memoryPerStep   = 16
)

// Compare tests whether a changed function refines the old one, a snapshot with
// the same signature in the same module. It compares results, memory and the
// sequence of external calls. Where the old function is undefined anything goes,
// and poison and undef may become any value. The error is that of ctx.
func Compare(ctx context.Context, old, changed *ir.Function, opts CompareOptions) (Comparison, error) {
	if old.Signature() != changed.Signature() {
		return Comparison{Obstacle: &Error{Cause: Unsupported, Message: "a changed signature"}}, nil
	}
	opts.Trials = cmp.Or(opts.Trials, defaultTrials)
	opts.MaxSteps = min(cmp.Or(opts.MaxSteps, defaultMaxSteps), mostSteps)
	c := comparer{world: newWorld(ctx, changed.Module()), old: old, changed: changed, opts: opts}
	c.constants = comparedConstants(old)
	slow, err := c.tryQuickInputs()
	if err == nil && c.Mismatch == nil {
		err = c.trySlowInputs(slow)
	}
	return c.Comparison, err
}

type comparer struct {
	*world
	old, changed *ir.Function
	opts         CompareOptions
	constants    []apint.Int
	Comparison
}

// slowInput is an input on which the old function did not end quickly.
type slowInput struct {
	number  uint64
	reached []*blockCode
}

// tryQuickInputs compares on the inputs that take few steps, and returns the others that it met.
func (c *comparer) tryQuickInputs() (slow []slowInput, err error) {
	want, stuck := c.opts.Trials, 0
	var spent, longest uint64
	patience := min(c.opts.MaxSteps, quickSteps, 2*stepsPerTrial*uint64(want))
	for n := 0; stuck < want && (n < 4*want && c.Agreed < want || spent < stepsPerTrial*uint64(want)); n++ {
		limit := patience
		if c.Agreed > 0 && stuck > 0 { // long runs are dear, and short ones can be had
			limit = min(limit, 2*max(longest, stepsPerTrial))
		}
		reference, obstacle, err := c.tryInput(uint64(n), limit)
		spent += setUpSteps + min(reference.steps, stepsPerTrial/4)
		switch {
		case err != nil || c.Mismatch != nil:
			return nil, err
		case obstacle == nil:
			longest = max(longest, reference.steps)
		case obstacle.Cause == Unsupported || obstacle.Cause == Limit && limit == patience:
			stuck++
		}
		if reference.steps > limit && limit < c.opts.MaxSteps {
			slow = append(slow, slowInput{uint64(n), reference.reached})
		}
	}
	return slow, nil
}

// trySlowInputs gives all the steps allowed to the inputs that may run code that the quick ones did not.
// Together they get twice as many.
func (c *comparer) trySlowInputs(slow []slowInput) error {
	isNew := func(b *blockCode) bool { return !b.isCovered }
	slow = slices.DeleteFunc(slow, func(input slowInput) bool {
		isAmple := c.styleOf(input.number).least > 0
		isPromising := slices.ContainsFunc(input.reached, isNew) || isAmple && c.missesLoop(c.changed)
		return !isPromising
	})
	var spent uint64
	for _, input := range slow[:min(len(slow), c.opts.Trials)] {
		reference, _, err := c.tryInput(input.number, c.opts.MaxSteps)
		spent += reference.steps
		if err != nil || c.Mismatch != nil || spent >= 2*c.opts.MaxSteps {
			return err
		}
	}
	return nil
}

// missesLoop reports whether f has a jump back from a block that no execution that counted has run.
func (c *comparer) missesLoop(f *ir.Function) bool {
	isEarlier := make([]bool, f.BlockIDLimit())
	for b := range f.Blocks() {
		isEarlier[b.ID()] = true
		if code := c.code[f]; code != nil && code.blocks[b.ID()] != nil && code.blocks[b.ID()].isCovered {
			continue
		}
		for i := range b.NumSuccs() {
			if isEarlier[b.Succ(i).ID()] {
				return true
			}
		}
	}
	return false
}

func (c *comparer) styleOf(n uint64) style { return styles[(c.opts.Seed+n)%uint64(len(styles))] }

// tryInput compares on input number n, and records the outcome. With an obstacle, the input does not count.
func (c *comparer) tryInput(n, steps uint64) (reference *machine, obstacle *Error, err error) {
	reference = c.newReference(n, steps, course{})
	mismatch, err := c.try(reference)
	if mismatch != nil && reference.mayFuse { // a pass may have chosen the other rounding
		var again *Mismatch
		if again, err = c.try(c.newReference(n, steps, course{fuses: true})); again == nil {
			mismatch = nil
		}
	}
	obstacle, isObstacle := errors.AsType[*Error](err)
	switch {
	case isObstacle:
		if c.Obstacle == nil || telling[obstacle.Cause] > telling[c.Obstacle.Cause] {
			c.Obstacle = obstacle
		}
		return reference, obstacle, nil
	case err == nil && mismatch == nil:
		c.Agreed++
	}
	c.Mismatch = mismatch
	return reference, nil, err
}

// telling ranks the causes by how much they say about a function without a verdict.
var telling = map[Cause]int{Inexact: 1, Unsupported: 2}
