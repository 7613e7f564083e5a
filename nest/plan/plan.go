// Package plan chooses the steps for a nest.
//
// It knows reuse and dependences, and no kernels. From the nest's shape it lists moves, such as putting
// another loop outermost, and takes the best for as long as one gains. Each shape is judged with the best
// vector and jammed loops that it allows. The price comes from a model of the target: its ports, chains of
// latency, registers and caches, at a typical size for each unknown one.
package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/schedule"
)

// Options narrow the choice. The zero value allows all.
type Options struct {
	// Only lists the kinds of step that may be taken, unless it is nil. Vectorize brings Unroll and Assume with it.
	Only []schedule.Op
	// Loop, unless empty, names the only loop that may get marks.
	Loop string
	// Width and Interleave fix the lanes and the copies of a vector loop.
	Width, Interleave int
	// Forced takes the best legal marks even if they gain nothing.
	Forced bool
	// MustFuse drops the plan unless it fuses outermost loops.
	MustFuse bool
}

func (o Options) allows(op schedule.Op) bool { return o.Only == nil || slices.Contains(o.Only, op) }

// onlyReshapes reports whether no marks are allowed. Shapes are then judged as if a later pass vectorised
// their innermost loops.
func (o Options) onlyReshapes() bool { return !o.allows(schedule.Vectorize) && !o.allows(schedule.Jam) }

// A Plan is what the planner has chosen.
type Plan struct {
	// Schedule is nil if the nest is best left as it is, or to the plans for its innermost loops.
	Schedule *schedule.Schedule
	// Gain is how many times as fast as before the nest is expected to run.
	Gain float64
	// Obstacle is the reason for the first refusal of a step that would have gained, or nil.
	Obstacle error
}

const (
	// maxSteps is how many steps the planner may try on a nest with up to usualRefs references.
	maxSteps  = 500
	usualRefs = 16
	// clearGain is what a plan must gain to be worth its guard and its code.
	clearGain = 1.15
	// clearCacheGain is the same for marks alone that give the core more work, as what they save in the caches depends on the sizes.
	clearCacheGain = 1.4
	// noticeable is what a move must gain.
	noticeable = 1.06
	// doubt weighs each step that reshapes a nest, as the simpler plan depends less on the guesses.
	doubt = 1.01
	// maxSize is the most instructions that a plan may be expected to have.
	maxSize = 6000
)

type planner struct {
	Options
	// given counts the steps that the nest came with, and spent those that have been tried.
	given, spent int
	// weight is how many steps one counts for, in a large nest.
	weight   int
	obstacle error
	// first is the model of the nest as it came, and seen holds the text of the shapes that have been looked at.
	first *model
	seen  map[string]bool
	// serial holds how many trips may run together, for the loops whose place in the nest makes no difference to that.
	serial map[loopKey]int
}

// spend counts steps that are tried, and reports whether the budget allows more.
func (p *planner) spend(steps int) bool {
	p.spent += steps * max(p.weight, 1)
	return p.spent < maxSteps
}

func (p *planner) note(refusal error) { p.obstacle = cmp.Or(p.obstacle, refusal) }

// A candidate is a shape of the nest, and the same with its best marks.
type candidate struct {
	shape, marked *schedule.Schedule
	model         *model
	price         price
}

// judge finds the marks for a shape. It returns nil if they cannot bring its price below a limit.
func (p *planner) judge(shape *schedule.Schedule, m *model, limit float64) *candidate {
	m.scale *= math.Pow(doubt, float64(len(shape.Steps())-p.given))
	k := &marker{planner: p, model: m, schedule: shape.Clone(), isHopeful: true, innermostOnly: p.onlyReshapes()}
	c := &candidate{shape, k.schedule, m, k.choose()}
	if limit > 0 && c.price.value() >= limit {
		return nil
	}
	if !k.take(k.hoped...) {
		k.isHopeful = false
		c.price = k.choose()
	}
	if limit > 0 && (c.price.value() >= limit || c.price.size > maxSize) {
		return nil
	}
	return c
}

// Best plans further steps for a schedule, which it does not change.
func Best(start *schedule.Schedule, options Options) Plan {
	m := newModel(start.Finished(), nil)
	p := &planner{Options: options, given: len(start.Steps()), first: m, seen: map[string]bool{}, serial: map[loopKey]int{}}
	isPromising := p.Forced || m.hasProspects()
	if !isPromising && len(m.loops) > 1 && p.Only == nil || p.MustFuse && !m.sharesAcrossLoops() {
		return Plan{}
	}
	p.weight = max(len(m.Refs)/usualRefs, 1)
	before := m.price()
	// The plan for a whole nest competes with those for its innermost loops, which need smaller guards.
	rival := before
	if (len(m.loops) > 1 || p.onlyReshapes()) && !p.Forced {
		rival = (&marker{planner: p, model: m, schedule: start.Clone(), innermostOnly: true}).choose()
	}
	best := p.judge(start, m, 0)
	if !p.Forced && (isPromising || len(m.loops) > 1) {
		best = p.search(best)
	}
	if p.onlyReshapes() {
		before, best.marked = rival, best.shape
	}
	plan := Plan{Obstacle: p.obstacle, Gain: before.cycles / best.price.cycles}
	isNew := len(best.marked.Steps()) > len(start.Steps())
	reorders := slices.ContainsFunc(best.shape.Steps()[p.given:], func(s schedule.Step) bool { return s.Op != schedule.Assume })
	margin := clearGain
	if !reorders && best.price.working > rival.working {
		margin = clearCacheGain
	}
	gains := p.Forced || best.price.value()*margin < rival.value()
	if isNew && gains && (!p.MustFuse || fusesOutermost(best.marked, start.Nest())) {
		plan.Schedule = best.marked
		gainsByCachesAlone := best.price.working*noticeable > rival.working
		if gainsByCachesAlone && reorders && p.allows(schedule.Require) {
			m.spareSmallSizes(plan.Schedule)
		}
	}
	return plan
}

// Inner plans vectors for the innermost loops that are still plain, and nothing else.
func Inner(start *schedule.Schedule) Plan {
	p := &planner{serial: map[loopKey]int{}}
	k := &marker{planner: p, model: newModel(start.Finished(), nil), schedule: start.Clone(), innermostOnly: true}
	before := k.price()
	return Plan{Gain: before.cycles / k.choose().cycles, Schedule: k.schedule, Obstacle: k.obstacle}
}

// search takes the best move for as long as one gains. The first move decides much, so it follows the two best.
func (p *planner) search(start *candidate) *candidate {
	best := start
	for _, c := range p.improve(start, 2) {
		for better := []*candidate{c}; len(better) > 0; better = p.improve(c, 1) {
			c = better[0]
		}
		if best == start || c.price.value()*noticeable < best.price.value() {
			best = c
		}
	}
	return best
}

// improve returns up to so many of the best shapes that one move reaches, and that are better. The best comes first.
func (p *planner) improve(from *candidate, most int) (best []*candidate) {
	limit := from.price.value() / noticeable
	p.seen[from.shape.Nest().String()] = true
	for shape := range p.moves(from, p.MustFuse && from.model == p.first) {
		n := shape.Finished()
		if !p.spend(1) {
			break
		}
		if depthOf(n.Body) >= maxDepth {
			continue
		}
		c := p.judge(shape, newModel(n, p.first), limit)
		if c == nil {
			continue
		}
		best = append(best, c)
		slices.SortStableFunc(best, func(a, b *candidate) int { return cmp.Compare(a.price.value(), b.price.value()) })
		if len(best) >= most {
			best, limit = best[:most], best[most-1].price.value()/1.01
		}
	}
	return best
}

func depthOf(nodes []nest.Node) (depth int) {
	for _, l := range nest.Outermost(nodes) {
		depth = max(depth, 1+depthOf(l.Body))
	}
	return depth
}

// sharesAcrossLoops reports whether the first and the last of the outermost loops have an array in common.
func (m *model) sharesAcrossLoops() bool {
	return shareArray(m.Survey, m.root.inner[0].Loop, m.root.inner[len(m.root.inner)-1].Loop)
}

// fusesOutermost reports whether one outermost loop holds accesses from two of the old ones.
func fusesOutermost(s *schedule.Schedule, old *nest.Nest) bool {
	survey, n := old.Survey(), s.Nest()
	now := n.Survey()
	return slices.ContainsFunc(nest.Outermost(n.Body), func(l *nest.Loop) bool {
		sources := 0
		for _, source := range nest.Outermost(old.Body) {
			if slices.ContainsFunc(survey.In(source), func(a *nest.Ref) bool {
				isSame := func(b *nest.Ref) bool { return b.Cell != nil && b.Cell.Origin == a.Cell.Origin }
				return a.Cell != nil && slices.ContainsFunc(now.In(l), isSame)
			}) {
				sources++
			}
		}
		return sources > 1
	})
}
