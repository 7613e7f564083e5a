// Package schedule changes a nest by small steps, each of which checks that it is legal: no two
// instances that touch the same memory change their order, and no floating-point sum does.
//
// A refused step leaves the schedule as it was, so no sequence of calls can give wrong code. Steps name
// loops, and have a text form: see [ParseStep] and [ParseFile].
package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/internal/suggest"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/depend"
)

// A Schedule is a nest with the steps that have been applied to it.
type Schedule struct {
	// Both are replaced by a step, and never changed, so that copies can share them.
	nest  *nest.Nest
	steps []Step
}

// New starts a schedule without steps. The caller must not change the nest afterwards.
func New(n *nest.Nest) *Schedule { return &Schedule{nest: n} }

// Clone returns a schedule that can go on separately.
func (s *Schedule) Clone() *Schedule { return &Schedule{s.nest, s.steps} }

// Nest returns a copy of the nest as the steps have left it.
func (s *Schedule) Nest() *nest.Nest { return s.nest.Clone() }

// Steps returns the steps so far.
func (s *Schedule) Steps() []Step { return slices.Clone(s.steps) }

// String lists the steps, with semicolons between them.
func (s *Schedule) String() string {
	texts := make([]string, len(s.steps))
	for i, step := range s.steps {
		texts[i] = step.String()
	}
	return strings.Join(texts, "; ")
}

// Bands returns the names of the loops in each longest run of perfectly nested ones, outermost first.
func (s *Schedule) Bands() [][]string {
	var bands [][]string
	inner := map[*nest.Loop]bool{}
	for l := range nest.Loops(s.nest.Body) {
		if inner[l] {
			continue
		}
		var band []string
		for ; l != nil; l = l.Inner() {
			band, inner[l] = append(band, l.Name), true
		}
		bands = append(bands, band)
	}
	return bands
}

// Dependences returns those that a loop carries from one trip to a later one.
func (s *Schedule) Dependences(loop string) ([]*depend.Dependence, error) {
	e := &editor{n: s.Nest()}
	l, err := e.loop(loop)
	if err != nil {
		return nil, err
	}
	return depend.New(e.n).Carried(l), nil
}

// A Conflict is the error for a step that would reverse a dependence.
type Conflict struct{ *depend.Dependence }

func (c Conflict) Error() string { return c.String() }

// The limits of a schedule.
const (
	// maxNodes is the most loops and statements of a nest, and maxCopies the most copies of one statement.
	maxNodes  = 2000
	maxCopies = 256
	// MaxFactor is the greatest size of a tile, and the greatest lag or skew.
	MaxFactor = 1 << 20
	// MaxLanes is the greatest width of a vector loop, and the most copies of a jammed or unrolled one.
	MaxLanes = 64
)

// Apply takes a step, or returns why it cannot.
func (s *Schedule) Apply(step Step) error { return s.ApplyAll(step) }

// ApplyAll takes all the steps, or none.
func (s *Schedule) ApplyAll(steps ...Step) error {
	e := &editor{n: s.nest.Clone()}
	for i, step := range steps {
		err := e.apply(step)
		// What is legal with more marks is legal with fewer.
		if err == nil && (i == len(steps)-1 || !step.Op.isMark() || !steps[i+1].Op.isMark()) {
			err = e.checkMarks()
		}
		if err != nil {
			return &Refusal{step, err}
		}
	}
	s.nest, s.steps = e.n, slices.Concat(s.steps, steps)
	return nil
}

// A Refusal is the error for a step that cannot be taken.
type Refusal struct {
	Step   Step
	Reason error
}

func (r *Refusal) Error() string { return fmt.Sprintf("cannot %s: %v", r.Step, r.Reason) }

// Unwrap returns the reason, which may be a [Conflict].
func (r *Refusal) Unwrap() error { return r.Reason }

// An editor takes steps on a nest of its own.
type editor struct{ n *nest.Nest }

func (e *editor) apply(step Step) error {
	form := formOf(step.Op)
	if form == nil {
		return errors.New("there is no such step")
	}
	if step.Factor < form.least || step.Factor > form.most {
		return fmt.Errorf("the number must be from %d to %d", form.least, form.most)
	}
	isSearch := e.n.IsSearch()
	if form.reorders {
		if isSearch {
			return errors.New("the loop may be left early")
		}
		e.n.Resumable, e.n.Resume = false, nil
	}
	if err := form.apply(e, step); err != nil {
		return err
	}
	if form.reorders || step.Op == Assume || step.Op == Require {
		e.n.Simplify()
	}
	switch {
	case isSearch && !e.n.IsSearch():
		return errors.New("the search would never succeed")
	case !nest.HasLoop(e.n.Body...):
		return errors.New("the nest would do nothing")
	}
	return e.n.Verify()
}

// loop finds a loop by its name or its label, which may have the suffixes that steps add.
func (e *editor) loop(name string) (*nest.Loop, error) {
	var names []string
	for l := range nest.Loops(e.n.Body) {
		if l.Name == name || l.Label == name {
			return l, nil
		}
		names = append(names, l.Name)
	}
	return nil, fmt.Errorf("the nest has the loops %s, but no loop %s%s",
		strings.Join(names, ", "), name, suggest.Hint(name, names))
}

func (e *editor) loops(step Step) (l, other *nest.Loop, err error) {
	if l, err = e.loop(step.Loop); err == nil {
		other, err = e.loop(step.Other)
	}
	if err == nil && l == other {
		err = errors.New("it takes two different loops")
	}
	return l, other, err
}

// rename gives a new loop the name of an old one, with the first suffix .2, .3, ... that is free.
func (e *editor) rename(l *nest.Loop, taken map[string]bool) {
	stem := func(name string) string {
		if dot := strings.LastIndexByte(name, '.'); dot >= 0 && strings.Trim(name[dot+1:], "0123456789") == "" {
			return name[:dot]
		}
		return name
	}
	for i := 2; ; i++ {
		suffix := "." + strconv.Itoa(i)
		if name := stem(l.Name) + suffix; !taken[name] {
			l.Name, l.Label, taken[name] = name, stem(l.Label)+suffix, true
			return
		}
	}
}

func (e *editor) names() map[string]bool {
	taken := map[string]bool{}
	for l := range nest.Loops(e.n.Body) {
		taken[l.Name] = true
	}
	return taken
}

// Distribute gives each group of a loop's statements that depend on one another a loop of its own. The
// first keeps the name; the others get .2, .3, ...
func (s *Schedule) Distribute(loop string) error { return s.Apply(Step{Op: Distribute, Loop: loop}) }

// Fuse makes one loop of two neighbours. The second's body runs lag trips late.
func (s *Schedule) Fuse(first, second string, lag int) error {
	return s.Apply(Step{Op: Fuse, Loop: first, Other: second, Factor: lag})
}

// Interchange swaps two loops of a band.
func (s *Schedule) Interchange(a, b string) error {
	return s.Apply(Step{Op: Interchange, Loop: a, Other: b})
}

// Tile cuts a loop into strips, and puts a loop NAME.tile over the strips around it.
func (s *Schedule) Tile(loop string, size int) error {
	return s.Apply(Step{Op: Tile, Loop: loop, Factor: size})
}

// Split makes two loops of one. The second, NAME.2, starts at a point such as "n - 1" or "first(i)".
func (s *Schedule) Split(loop, at string) error { return s.Apply(Step{Op: Split, Loop: loop, At: at}) }

// Reverse runs a loop's trips from the last to the first.
func (s *Schedule) Reverse(loop string) error { return s.Apply(Step{Op: Reverse, Loop: loop}) }

// Skew shifts a loop's range by a multiple of an outer loop's counter.
func (s *Schedule) Skew(loop, outer string, factor int) error {
	return s.Apply(Step{Op: Skew, Loop: loop, Other: outer, Factor: factor})
}

// Expand moves the scalars that tie a loop's statements together to memory, so that each trip has its own:
// to the cell that a scalar ends up in, or else to a stack buffer, for which the loop must be short.
func (s *Schedule) Expand(loop string) error { return s.Apply(Step{Op: Expand, Loop: loop}) }

// Jam runs so many trips of a loop together, in one copy of its inner loops.
func (s *Schedule) Jam(loop string, trips int) error {
	return s.Apply(Step{Op: Jam, Loop: loop, Factor: trips})
}

// Unroll writes so many trips of a loop one after another.
func (s *Schedule) Unroll(loop string, trips int) error {
	return s.Apply(Step{Op: Unroll, Loop: loop, Factor: trips})
}

// Vectorize runs so many trips of a loop, at any depth, in the lanes of vectors.
func (s *Schedule) Vectorize(loop string, lanes int) error {
	return s.Apply(Step{Op: Vectorize, Loop: loop, Factor: lanes})
}

// Assume has the guard check that a parameter, such as a stride, has a value.
func (s *Schedule) Assume(param string, value int) error {
	return s.Apply(Step{Op: Assume, At: param, Factor: value})
}

// Require has the guard check that a sum of parameters, such as "n + m", is at least a number. The old nest then
// serves the smaller sizes.
func (s *Schedule) Require(sum string, least int) error {
	return s.Apply(Step{Op: Require, At: sum, Factor: least})
}
