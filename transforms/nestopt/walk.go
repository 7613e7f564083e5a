package nestopt

import (
	"errors"
	"slices"
	"strconv"

	"github.com/loopopt/loopopt/analysis/blockfreq"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest/lower"
	"github.com/loopopt/loopopt/nest/plan"
	"github.com/loopopt/loopopt/nest/raise"
	"github.com/loopopt/loopopt/nest/schedule"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/transforms/tentative"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/loopform"
)

// A run is sibling loops that follow one another, and are raised together.
type run []*loopinfo.Loop

func (r run) isInnermost() bool { return len(r) == 1 && r[0].IsInnermost() }

// holds reports whether a loop in or below the run passes a test.
func (r run) holds(test func(*loopinfo.Loop) bool) bool {
	return slices.ContainsFunc(r, func(l *loopinfo.Loop) bool { return slices.ContainsFunc(l.Preorder(), test) })
}

// A walker applies a policy to one function.
type walker struct {
	policy
	c      *passmgr.Context
	f      *ir.Function
	dom    *domtree.Tree
	loops  *loopinfo.Info
	raiser *raise.Function
	// screened holds what the quick look at each loop has found, and cold the loops that hardly ever run.
	screened map[*loopinfo.Loop]error
	cold     map[*loopinfo.Loop]bool
	// sections holds the schedule file's steps, by each outermost loop of their nest.
	sections map[*loopinfo.Loop]scripted
	// taken holds the loops that a run has dealt with.
	taken   map[*loopinfo.Loop]bool
	changed bool
	// isFallback says that the loops at hand run only where a guard fails.
	isFallback bool
}

func (w *walker) preserved() passmgr.Preserved {
	return passmgr.ChangedIf(w.changed, domtree.Analysis, loopinfo.Analysis)
}

func (w *walker) function() error {
	sections := w.script.take(w.f)
	if len(sections) == 0 && !loopinfo.MayHaveLoops(w.f) {
		return nil
	}
	w.dom, w.loops = domtree.Analysis.Get(w.c, w.f), loopinfo.Analysis.Get(w.c, w.f)
	if w.isPlanner && (w.f.HasAttr(ir.AttrOptSize) || w.f.HasAttr(ir.AttrMinSize) || w.f.HasAttr(ir.AttrCold)) {
		w.choose = nil
	}
	if len(sections) == 0 && w.choose == nil && !w.prints && !slices.ContainsFunc(w.loops.Preorder(), w.hasWishes) {
		return nil
	}
	w.prepare()
	if w.prints {
		w.print(w.loops.TopLevel())
	}
	if err := w.resolve(sections); err != nil {
		return err
	}
	return w.siblings(w.loops.TopLevel())
}

// prepare gives the canonical form to the loops that may be raised, and then names all.
func (w *walker) prepare() {
	w.screened, w.taken = map[*loopinfo.Loop]error{}, map[*loopinfo.Loop]bool{}
	var shape func(loops []*loopinfo.Loop)
	shape = func(loops []*loopinfo.Loop) {
		for _, l := range slices.Clone(loops) {
			if w.screened[l] = raise.Screen(l); w.screened[l] != nil {
				shape(l.SubLoops())
			} else if (run{l}).holds(looppass.Selected) && loopform.Canonicalize(w.dom, l) {
				w.changed = true
			}
		}
	}
	shape(w.loops.TopLevel())
	w.raiser = raise.In(w.dom, w.loops)
}

// isCold reports whether a loop runs so seldom that its speed does not matter.
func (w *walker) isCold(l *loopinfo.Loop) bool {
	if w.cold == nil {
		w.cold = map[*loopinfo.Loop]bool{}
		frequencies := blockfreq.New(w.f)
		for _, l := range w.loops.Preorder() {
			w.cold[l] = frequencies.Of(l.Header()) < 0.02
		}
	}
	return w.cold[l]
}

func (w *walker) siblings(loops []*loopinfo.Loop) error {
	for _, l := range slices.Clone(loops) {
		if err := w.c.Err(); err != nil {
			return err
		}
		if l.IsDeleted() || w.taken[l] || w.raiser.Name(l) == "" {
			continue
		}
		if err := w.loop(l); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) loop(l *loopinfo.Loop) error {
	if section, ok := w.sections[l]; ok {
		return w.follow(section)
	}
	switch {
	case l.NestsDeeperThan(2*raise.MaxDepth) && !w.hasWishes(l):
		return w.siblings(l.SubLoops())
	case !(run{l}).holds(looppass.Selected):
		return nil
	case w.hasWishes(l):
		return w.grant(l)
	}
	runs := w.runs(l)
	if len(runs) == 0 {
		w.passOver(l)
	}
	for _, r := range runs {
		s, err := w.raise(r)
		if err != nil {
			if len(r) == 1 {
				w.refuse(r, err)
			}
			continue
		}
		p := w.choose(w, s.Clone(), r)
		if p.Schedule != nil {
			return w.apply(r, s, p)
		}
		if len(r) == 1 {
			w.decline(r, s, p)
		}
		if len(r) == 1 && w.coversInnerNests(s) {
			return w.innermost(r)
		}
	}
	if w.replaysWhole(run{l}) {
		return w.innermost(run{l})
	}
	return w.siblings(l.SubLoops())
}

// coversInnerNests reports whether the planner, in looking at a nest, has seen all that it would in the nests inside.
func (w *walker) coversInnerNests(s *schedule.Schedule) bool {
	return w.isPlanner && len(s.Nest().Entangled) == 0
}

// runs returns the runs that start with a loop and that the policy may choose steps for, the longest first.
func (w *walker) runs(l *loopinfo.Loop) (runs []run) {
	isSpokenFor := func(l *loopinfo.Loop) bool {
		return w.isScripted(l) || w.isPlanner && wishesOf(l).speaks()
	}
	for r := (run{l}); w.choose != nil && len(r) <= max(w.longestRun, 1); r = append(slices.Clip(r), l) {
		isOutOfScope := w.innermostOnly && !l.IsInnermost() || w.nestsOnly && l.IsInnermost()
		if isOutOfScope || r.holds(isSpokenFor) || w.isPlanner && w.screened[l] == nil && w.isCold(l) {
			break
		}
		runs = slices.Insert(runs, 0, r)
		if w.screened[l] != nil || len(r) == w.longestRun {
			break
		}
		l = w.raiser.Follower(l)
		mayBeRaised := l != nil && w.screened[l] == nil && run{l}.holds(looppass.Selected)
		if !mayBeRaised || w.isPlanner && !mayShareArray(r[0], l) {
			break
		}
	}
	return runs
}

// innermost goes on with the innermost loops of a nest that has been planned as a whole.
func (w *walker) innermost(r run) error {
	var loops []*loopinfo.Loop
	for _, outer := range r {
		for _, l := range outer.Preorder() {
			if w.isScripted(l) || l.IsInnermost() {
				loops = append(loops, l)
			}
		}
	}
	loops = slices.DeleteFunc(loops, func(l *loopinfo.Loop) bool { return slices.Contains(r, l) })
	return w.siblings(loops)
}

func (w *walker) raise(r run) (*schedule.Schedule, error) {
	for _, l := range r {
		if err := w.screened[l]; err != nil {
			return nil, err
		}
	}
	n, err := w.raiser.Nest(r[0], r[len(r)-1])
	if err != nil {
		return nil, err
	}
	w.c.Count("nests raised", 1)
	return schedule.New(n), nil
}

func (w *walker) refuse(r run, obstacle error) {
	w.describe(r, nil, plan.Plan{})
	if !w.isFallback {
		w.c.Missed(r[0].Site(), "NotRaised", "loop {Loop} is left as it is: {Reason}", w.raiser.Name(r[0]), obstacle)
	}
}

func (w *walker) decline(r run, s *schedule.Schedule, p plan.Plan) {
	w.describe(r, s, p)
	site, name := r[0].Site(), w.raiser.Name(r[0])
	switch refusal := new(schedule.Refusal); {
	case w.isFallback:
	case errors.As(p.Obstacle, &refusal):
		step := refusal.Step
		w.c.Missed(site, "Refused", "cannot {Step} loop {Loop}: {Reason}", string(step.Op), step.Loop, refusal.Reason)
	case p.Obstacle != nil:
		w.c.Missed(site, "Refused", "loop {Loop} is left as it is: {Reason}", name, p.Obstacle)
	case w.isPlanner && r.isInnermost():
		w.c.Missed(site, "NoGain", "no step is expected to make loop {Loop} clearly faster", name)
	case w.isPlanner:
		w.c.Note(site, "NoGain", "the loops around the innermost ones of nest {Loop} are best left as they are", name)
	}
}

// apply puts a scheduled nest in front of the old loops, and goes on with those where they may still run.
func (w *walker) apply(r run, raised *schedule.Schedule, p plan.Plan) error {
	w.describe(r, raised, p)
	w.announce(r, p)
	n := p.Schedule.Finished()
	outcome := lower.Nest(n, cfgedit.Editor{Dom: w.dom, Loops: w.loops})
	w.changed = true
	w.c.Count("nests scheduled", 1)
	w.c.Later(func(*ir.Module) { w.markFunction(outcome.VectorBits) })
	r = slices.DeleteFunc(slices.Clone(r), (*loopinfo.Loop).IsDeleted)
	for _, l := range r {
		loopform.Canonicalize(w.dom, l)
		w.taken[l] = true
		// The old loop is the fallback, and no longer what a pragma speaks of.
		if !outcome.Resumes && len(wishesOf(l).asked) > 0 {
			l.SetID(lower.MarkedDone(w.f.Module(), l.ID()))
		}
	}
	if outcome.Resumes && len(r) > 0 {
		r[0].SetID(lower.RemainderID(w.f.Module(), r[0].ID()))
		return nil
	}
	if w.isPlanner && !w.isFallback || r.holds(func(l *loopinfo.Loop) bool { return w.isScripted(l) && !w.taken[l] }) {
		w.isFallback = true
		defer func() { w.isFallback = false }()
		return w.innermost(r)
	}
	return nil
}

func (w *walker) announce(r run, p plan.Plan) {
	site, name := r[0].Site(), w.raiser.Name(r[0])
	switch {
	case len(p.Schedule.Steps()) == 0:
		w.c.Passed(site, "Versioned", "loop {Loop} has a copy for arrays that do not overlap", name)
		return
	case w.isFallback:
		w.c.Note(site, "Fallback", "where the guard fails, loop {Loop}: {Steps}", name, p.Schedule)
	case p.Gain > 0:
		gain := strconv.FormatFloat(p.Gain, 'f', 1, 64)
		w.c.Passed(site, "Scheduled", "nest {Loop}: {Steps}; expected to run {Gain} times as fast", name, p.Schedule, gain)
	default:
		w.c.Passed(site, "Scheduled", "nest {Loop}: {Steps}", name, p.Schedule)
	}
	w.script.record(w.c, &schedule.Section{
		Function: w.f.Name(), First: name, Last: w.raiser.Name(r[len(r)-1]), Steps: p.Schedule.Steps(),
	})
}

// markFunction keeps the function in its new form, and its vectors whole.
func (w *walker) markFunction(vectorBits int) {
	if w.isAhead {
		tentative.Keep(w.f)
	}
	const key = "min-legal-vector-width"
	if text, isLimited := w.f.Attrs.Fn().Lookup(key); isLimited {
		if limit, _ := strconv.Atoi(text); limit < vectorBits {
			w.f.AddAttrs(ir.StringAttr(key, strconv.Itoa(vectorBits)))
		}
	}
}
