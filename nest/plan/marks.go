package plan

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/depend"
	"github.com/loopopt/loopopt/nest/schedule"
)

// A marker chooses the marks for one shape of a nest.
type marker struct {
	*planner
	*model
	schedule *schedule.Schedule
	// innermostOnly keeps outer loops plain.
	innermostOnly bool
	// isHopeful takes all marks for legal, which gives a floor for the price without a call of the solver.
	isHopeful bool
	hoped     []mark
}

// A mark gives a loop its marks.
type mark struct {
	loop  *loop
	marks nest.Marks
	// isUnusual says that the widest values do not fill just one register.
	isUnusual bool
}

func (k mark) steps() (steps []schedule.Step) {
	factors := []int{k.marks.Width, k.marks.Jam, k.marks.Unroll}
	for i, op := range []schedule.Op{schedule.Vectorize, schedule.Jam, schedule.Unroll} {
		if factors[i] > 1 {
			steps = append(steps, schedule.Step{Op: op, Loop: k.loop.Name, Factor: factors[i]})
		}
	}
	return steps
}

// A tiling marks a vector loop and up to two jammed ones. The loop of any may be nil.
type tiling struct {
	marks [3]mark
	// value is that of its price, or 0 until that is asked for.
	value, oddness float64
}

func (t *tiling) set(isOn bool) {
	for _, k := range t.marks {
		if k.loop != nil && isOn {
			k.loop.marks = k.marks
		} else if k.loop != nil {
			k.loop.marks = nest.Plain
		}
	}
}

// choose marks the loops around each innermost one, the busiest first.
func (k *marker) choose() price {
	leaves := slices.DeleteFunc(slices.Clone(k.loops), func(l *loop) bool { return !l.isLeaf() })
	slices.SortStableFunc(leaves, func(a, b *loop) int { return cmp.Compare(busyness(b), busyness(a)) })
	for _, leaf := range leaves {
		k.chooseFor(leaf)
		for _, l := range leaf.path {
			l.isSettled = true
		}
	}
	p := k.price()
	for _, l := range k.loops {
		l.marks, l.isSettled = l.Marks, l.Marks != nest.Plain
	}
	return p
}

func busyness(l *loop) float64 { return float64(len(l.ops)) * l.runs() }

func (k *marker) chooseFor(leaf *loop) {
	limit := math.Inf(1)
	if !k.Forced {
		limit = 0.97 * k.price().value()
	}
	families := k.families(leaf)
	for len(families) > 0 && k.spend(0) {
		best := k.cheapest(families)
		if best.value > limit {
			return
		}
		if k.isHopeful {
			k.hoped = append(k.hoped, best.marks[:]...)
		}
		if k.isHopeful || k.take(best.marks[:]...) {
			best.set(true)
			return
		}
		isToBlame := k.blame(*best)
		isHopeless := func(t tiling) bool { return slices.ContainsFunc(t.marks[:], isToBlame) }
		for i := range families {
			families[i] = slices.DeleteFunc(families[i], isHopeless)
		}
		families = slices.DeleteFunc(families, func(f []tiling) bool { return len(f) == 0 })
	}
}

// cheapest prices two tilings of each family, and all of the families that come close to the best.
func (k *marker) cheapest(families [][]tiling) (best *tiling) {
	valueOf := func(t *tiling) float64 {
		if t.value == 0 {
			t.set(true)
			t.value = k.price().value()
			t.set(false)
			// Narrower vectors need more loads in flight, and the back end takes wider ones apart at a cost.
			if t.marks[0].isUnusual {
				t.value *= 1.1
			}
		}
		if best == nil || t.value < best.value {
			best = t
		}
		return t.value
	}
	samples := make([]float64, len(families))
	for i, family := range families {
		samples[i] = min(valueOf(&family[0]), valueOf(&family[min(1, len(family)-1)]))
	}
	near := 1.25 * best.value
	for i, family := range families {
		for j := 0; j < len(family) && samples[i] <= near; j++ {
			valueOf(&family[j])
		}
	}
	return best
}

func (k *marker) take(marks ...mark) bool {
	var steps []schedule.Step
	for _, mark := range marks {
		if mark.loop != nil {
			steps = append(steps, mark.steps()...)
		}
	}
	k.spend(len(steps))
	return k.schedule.ApplyAll(steps...) == nil
}

// A loopKey tells a loop from the parts that distributing and splitting make of it.
type loopKey struct {
	name          string
	stmts, splits int
}

func (k *marker) keyOf(l *loop) loopKey {
	splits := slices.DeleteFunc(k.schedule.Steps(), func(s schedule.Step) bool { return s.Op != schedule.Split })
	return loopKey{l.Name, len(slices.Collect(nest.Stmts(l.Body))), len(splits)}
}

// reachOf returns how many trips of a loop may still run together after a refusal: as many as the distance of its
// dependence. It notes that for other shapes, if the loop's place in the nest makes no difference.
func (k *marker) reachOf(l *loop, step schedule.Step, refusal error) int {
	var conflict schedule.Conflict
	if !errors.As(refusal, &conflict) {
		return 1
	}
	loops := conflict.Loops()
	i := slices.IndexFunc(loops, func(l *nest.Loop) bool { return l.Name == step.Loop })
	if i < 0 {
		return 1
	}
	reach := int(max(conflict.Along(loops[i]).Min, 1))
	others := slices.Delete(slices.Clone(loops), i, i+1)
	if step.Op == schedule.Vectorize && reach < step.Factor && conflict.Where(depend.Same(others)...) != nil {
		k.serial[k.keyOf(l)] = reach
	}
	return reach
}

// blame finds why a tiling is refused, and returns a test for the marks that would be refused too.
func (k *marker) blame(t tiling) func(mark) bool {
	for _, suspect := range t.marks {
		if suspect.loop == nil {
			continue
		}
		trial := k.schedule.Clone()
		for _, step := range suspect.steps() {
			k.spend(1)
			err := trial.Apply(step)
			if err == nil {
				continue
			}
			k.note(err)
			reach := k.reachOf(suspect.loop, step, err)
			return func(other mark) bool {
				if step.Op == schedule.Vectorize {
					return other.loop == suspect.loop && other.marks.Width > min(reach, step.Factor/2)
				}
				return other.loop == suspect.loop && other.marks.Copies() > 1 && other.marks.Trips() > reach
			}
		}
	}
	// The marks are legal alone, and not together.
	last := t.marks[0]
	for _, mark := range t.marks {
		if mark.loop != nil {
			last = mark
		}
	}
	return func(other mark) bool { return other.loop == last.loop && other.marks.Width == last.marks.Width }
}
