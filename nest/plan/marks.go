package plan

import (
	"cmp"
	"errors"
	"math/bits"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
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
}

// A mark gives a loop its marks.
type mark struct {
	loop  *loop
	marks nest.Marks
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
	value float64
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

func busyness(l *loop) float64 {
	runs := float64(len(l.ops))
	for _, outer := range l.path {
		runs *= outer.trips * outer.share
	}
	return runs
}

func (k *marker) chooseFor(leaf *loop) {
	tilings := k.tilings(leaf)
	for i := range tilings {
		tilings[i].set(true)
		tilings[i].value = k.price().value()
		tilings[i].set(false)
	}
	if !k.Forced {
		plain := k.price().value()
		tilings = slices.DeleteFunc(tilings, func(t tiling) bool { return t.value > 0.97*plain })
	}
	slices.SortStableFunc(tilings, func(a, b tiling) int { return cmp.Compare(a.value, b.value) })
	for len(tilings) > 0 && k.spend(0) {
		best := tilings[0]
		if k.isHopeful || k.take(best) {
			best.set(true)
			return
		}
		isHopeless := k.blame(best)
		tilings = slices.DeleteFunc(tilings[1:], func(t tiling) bool { return slices.ContainsFunc(t.marks[:], isHopeless) })
	}
}

func (k *marker) take(t tiling) bool {
	var steps []schedule.Step
	for _, mark := range t.marks {
		if mark.loop != nil {
			steps = append(steps, mark.steps()...)
		}
	}
	k.spend(len(steps))
	return k.schedule.ApplyAll(steps...) == nil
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
			// Fewer trips than the distance of the dependence may still run together.
			reach, conflict := 1, schedule.Conflict{}
			if errors.As(err, &conflict) {
				loops := conflict.Loops()
				if i := slices.IndexFunc(loops, func(l *nest.Loop) bool { return l.Name == step.Loop }); i >= 0 {
					reach = int(max(conflict.Along(loops[i]).Min, 1))
				}
			}
			return func(other mark) bool {
				if step.Op == schedule.Vectorize {
					return other.loop == suspect.loop && other.marks.Width > min(reach, step.Factor/2)
				}
				return other.loop == suspect.loop && other.marks.Copies() > 1 && other.marks.Width*other.marks.Copies() > reach
			}
		}
	}
	return func(other mark) bool { return other.loop != nil && other.loop == t.marks[1].loop }
}

// tilings lists the marks that the free loops around an innermost one could get.
func (k *marker) tilings(leaf *loop) (all []tiling) {
	free := slices.DeleteFunc(slices.Clone(leaf.path), func(l *loop) bool {
		return l.isSettled || k.innermostOnly && l != leaf || k.Loop != "" && l.Name != k.Loop
	})
	vectors := []mark{{}}
	if !slices.ContainsFunc(leaf.path, func(l *loop) bool { return l.marks.Width > 1 }) && (k.allows(schedule.Vectorize) || k.onlyReshapes()) {
		for _, l := range free {
			vectors = append(vectors, k.vectorMarks(l, leaf)...)
		}
	}
	for _, vector := range vectors {
		if vector.loop != nil {
			all = append(all, tiling{marks: [3]mark{vector}})
		}
		for _, l := range free {
			if l == vector.loop || l == leaf || !k.allows(schedule.Jam) {
				continue
			}
			for _, copies := range []int{2, 3, 4, 6, 8, 12} {
				if float64(copies) <= l.trips && (vector.loop == nil || copies*vector.marks.Copies() <= k.machine.VectorRegisters) {
					all = append(all, tiling{marks: [3]mark{vector, jammed(l, copies)}})
				}
			}
		}
		if vector.loop == leaf && vector.marks.Copies() == 1 && len(free) > 2 && k.allows(schedule.Jam) {
			all = append(all, k.squares(vector, free[len(free)-3], free[len(free)-2])...)
		}
	}
	return all
}

func jammed(l *loop, copies int) mark { return mark{l, nest.Marks{Width: 1, Jam: copies, Unroll: 1}} }

// squares jams both loops around a vector loop.
func (k *marker) squares(vector mark, outer, inner *loop) (all []tiling) {
	for _, rows := range []int{2, 3, 4, 6} {
		for _, columns := range []int{2, 3, 4, 6} {
			if rows*columns < k.machine.VectorRegisters && float64(rows) <= outer.trips && float64(columns) <= inner.trips {
				all = append(all, tiling{marks: [3]mark{vector, jammed(outer, rows), jammed(inner, columns)}})
			}
		}
	}
	return all
}

func (k *marker) vectorMarks(l, leaf *loop) (marks []mark) {
	holdsVectors := slices.ContainsFunc(k.loops, func(inner *loop) bool { return inner.marks.Width > 1 && slices.Contains(inner.path, l) })
	if holdsVectors {
		return nil
	}
	if !l.hasLanes {
		if l == leaf && !k.isHopeful && k.obstacle == nil {
			k.note(k.schedule.Clone().Vectorize(l.Name, 2))
		}
		return nil
	}
	counts := []int{1, 2, 3, 4, 8}
	switch {
	case k.Interleave > 0:
		counts = []int{k.Interleave}
	case l == leaf:
		counts = []int{1, 2, 4}
	}
	for _, width := range k.widths(l, leaf) {
		for _, copies := range counts {
			marked := nest.Marks{Width: width, Jam: copies, Unroll: 1}
			if l == leaf {
				marked.Jam, marked.Unroll = 1, copies
			}
			if marked != nest.Plain && (float64(width*copies) <= l.trips || k.Forced) {
				marks = append(marks, mark{l, marked})
			}
		}
	}
	return marks
}

// widths returns the numbers of lanes that are worth a look: from those that fill a vector with the
// loop's narrowest values down to half of those for its widest.
func (k *marker) widths(l, leaf *loop) (widths []int) {
	if k.Width > 0 {
		return []int{k.Width}
	}
	vectorBits := k.machine.VectorBits
	// Arithmetic in a tile of registers gains from the widest vectors even where the clock then drops.
	if _, isChosen := k.Nest.Func.Attrs.Fn().Lookup("prefer-vector-width"); l != leaf && !isChosen {
		vectorBits = k.machine.MaxVectorBits
	}
	narrowest, widest := 64, 8
	note := func(t *ir.Type) {
		if size := k.bitsOf(t); size >= 8 {
			narrowest, widest = min(narrowest, size), max(widest, size)
		}
	}
	for _, r := range k.In(leaf.Loop) {
		if r.Cell != nil && l.variation.CellVaries(r.Cell) {
			note(r.Cell.Type)
		} else if r.Scalar != nil && r.Write && l.variation.ScalarVaries(r.Scalar) {
			note(r.Scalar.Type)
		}
	}
	if vectorBits < narrowest || narrowest > widest {
		return nil
	}
	most := min(1<<(bits.Len(uint(vectorBits/narrowest))-1), 64)
	least := vectorBits / widest
	if l == leaf || l.trips < float64(most) {
		least = 2
	}
	for width := most; width >= max(least, 2); width /= 2 {
		widths = append(widths, width)
	}
	return widths
}
