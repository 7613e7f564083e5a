package nestopt

import (
	"cmp"
	"errors"
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/lower"
	"github.com/loopopt/loopopt/nest/plan"
	"github.com/loopopt/loopopt/nest/schedule"
)

// wishes are what a loop's metadata asks for. A number is 0 where it is left to the planner.
type wishes struct {
	asked                  []schedule.Op
	width, interleave, jam int
	// forbids says that the loop is done, is to stay scalar, or is the unroller's.
	forbids bool
}

func (w wishes) speaks() bool { return w.forbids || len(w.asked) > 0 }

func wishesOf(l *loopinfo.Loop) (w wishes) {
	if !loopinfo.HasProperties(l.ID()) {
		return w
	}
	number := func(name string) int {
		n, _ := l.Uint("llvm.loop." + name)
		return int(min(n, schedule.MaxFactor))
	}
	isOn := func(name string) bool { return l.Flag("llvm.loop." + name) }
	isOff := func(name string) bool { return l.Property("llvm.loop."+name) != nil && !isOn(name) }
	w.width, w.interleave, w.jam = number("vectorize.width"), number("interleave.count"), number("unroll_and_jam.count")
	staysScalar := l.Flag(lower.Done) || isOff("vectorize.enable") || w.width == 1 && w.interleave <= 1
	if isOn("distribute.enable") {
		w.asked = append(w.asked, schedule.Distribute)
	}
	if !isOn("unroll_and_jam.disable") && (isOn("unroll_and_jam.enable") || w.jam > 1) {
		w.asked = append(w.asked, schedule.Jam)
	}
	if !staysScalar && (isOn("vectorize.enable") || w.width > 1 || w.interleave > 1) {
		w.asked = append(w.asked, schedule.Vectorize)
	}
	w.forbids = staysScalar || slices.ContainsFunc([]string{
		"disable_nonforced", "unroll.count", "unroll.full", "unroll.enable", "unroll_and_jam.disable",
	}, isOn) || isOff("distribute.enable")
	return w
}

func (w *walker) granted(l *loopinfo.Loop) []schedule.Op {
	return slices.DeleteFunc(wishesOf(l).asked, func(op schedule.Op) bool { return !slices.Contains(w.pragmas, op) })
}

func (w *walker) hasWishes(l *loopinfo.Loop) bool { return len(w.granted(l)) > 0 }

// grant takes the steps that a loop's pragmas ask for, and warns of those that it cannot.
func (w *walker) grant(l *loopinfo.Loop) error {
	r := run{l}
	warn := func(op schedule.Op, err error) {
		if refusal := new(schedule.Refusal); errors.As(err, &refusal) {
			err = refusal.Reason
		}
		w.c.Warn(l.Site(), "FailedRequest", "cannot {Step} this loop as its pragma asks: {Reason}", string(op), err)
	}
	raised, err := w.raise(r)
	if err != nil {
		w.describe(r, nil, plan.Plan{})
		for _, op := range w.granted(l) {
			warn(op, err)
		}
		return w.siblings(l.SubLoops())
	}
	s, want := raised.Clone(), wishesOf(l)
	for _, op := range w.granted(l) {
		var failure error
		steps := len(s.Steps())
		for _, part := range nest.Outermost(s.Nest().Body) {
			failure = cmp.Or(failure, want.fulfil(s, op, part))
		}
		if len(s.Steps()) == steps {
			warn(op, failure)
		}
	}
	if len(s.Steps()) == 0 {
		w.describe(r, raised, plan.Plan{})
		return w.siblings(l.SubLoops())
	}
	forbids := func(l *loopinfo.Loop) bool { return wishesOf(l).forbids }
	if w.choose != nil && slices.Contains(w.pragmas, schedule.Vectorize) && !r.holds(forbids) {
		s = cmp.Or(plan.Inner(s).Schedule, s)
	}
	return w.apply(r, raised, plan.Plan{Schedule: s})
}

// fulfil takes one kind of step on a loop.
func (w wishes) fulfil(s *schedule.Schedule, op schedule.Op, l *nest.Loop) error {
	const usualJam = 4
	switch {
	case op == schedule.Distribute:
		return s.Distribute(l.Name)
	case op == schedule.Jam && l.IsInnermost():
		return errors.New("it holds no other loop")
	case op == schedule.Jam:
		return s.Jam(l.Name, cmp.Or(w.jam, usualJam))
	}
	p := plan.Best(s, plan.Options{
		Only: []schedule.Op{schedule.Vectorize}, Loop: l.Name, Width: w.width, Interleave: w.interleave, Forced: true,
	})
	if p.Schedule == nil {
		return cmp.Or(p.Obstacle, errors.New("the target has no vectors for it"))
	}
	*s = *p.Schedule
	return nil
}
