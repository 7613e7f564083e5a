package plan

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/schedule"
)

// families lists the marks that the free loops around an innermost one could get. The tilings of a family
// differ in their copies alone, and the first two are typical.
func (k *marker) families(leaf *loop) (families [][]tiling) {
	free := slices.DeleteFunc(slices.Clone(leaf.path), func(l *loop) bool {
		return l.isSettled || isOverTiles(l.Loop) || k.innermostOnly && l != leaf || k.Loop != "" && l.Name != k.Loop
	})
	vectors := [][]mark{{{}}}
	if !slices.ContainsFunc(leaf.path, (*loop).isVector) && (k.allows(schedule.Vectorize) || k.onlyReshapes()) {
		for _, l := range free {
			vectors = append(vectors, k.vectorMarks(l, leaf)...)
		}
	}
	add := func(family []tiling) {
		if len(family) > 0 {
			for i := range family {
				family[i].oddness = k.oddness(&family[i])
			}
			slices.SortStableFunc(family, func(a, b tiling) int { return cmp.Compare(a.oddness, b.oddness) })
			families = append(families, family)
		}
	}
	for _, marks := range vectors {
		vector := marks[0].loop
		if vector != nil {
			add(k.extended([]tiling{{}}, 0, marks))
		}
		for i, l := range free {
			if l == vector || l == leaf || !k.allows(schedule.Jam) {
				continue
			}
			add(k.extended(k.extended([]tiling{{}}, 0, marks), 1, jams(l, 2, 3, 4, 6, 8, 12)))
			if vector == leaf && i == len(free)-3 {
				jammedOnce := k.extended([]tiling{{marks: [3]mark{marks[0]}}}, 1, jams(l, 2, 3, 4, 6))
				add(k.extended(jammedOnce, 2, jams(free[i+1], 2, 3, 4, 6)))
			}
		}
	}
	return families
}

func jams(l *loop, counts ...int) (marks []mark) {
	for _, copies := range counts {
		if float64(copies) <= l.trips {
			marks = append(marks, mark{loop: l, marks: nest.Marks{Width: 1, Jam: copies, Unroll: 1}})
		}
	}
	return marks
}

// extended returns each tiling with each of some marks, as far as the copies could have a register each.
func (k *marker) extended(tilings []tiling, index int, marks []mark) []tiling {
	all := make([]tiling, 0, len(tilings)*len(marks))
	for _, t := range tilings {
		for _, t.marks[index] = range marks {
			if index == 0 || t.copies() <= k.machine.VectorRegisters {
				all = append(all, t)
			}
		}
	}
	return all
}

func (t *tiling) copies() int {
	copies := 1
	for i := range t.marks {
		copies *= max(t.marks[i].marks.Copies(), 1)
	}
	return copies
}

// oddness tells how far a tiling is from filling half of the registers, with few copies of its vector loop.
func (k *marker) oddness(t *tiling) float64 {
	vectors := float64(max(t.marks[0].marks.Copies(), 1))
	return math.Abs(math.Log(float64(2*t.copies())/float64(k.machine.VectorRegisters))) + max(vectors-2, 0)/16
}

// vectorMarks returns a list for each width.
func (k *marker) vectorMarks(l, leaf *loop) (lists [][]mark) {
	isVectorInside := func(inner *loop) bool { return inner.isVector() && slices.Contains(inner.path, l) }
	if slices.ContainsFunc(k.loops, isVectorInside) {
		return nil
	}
	if !l.hasLanes {
		if l == leaf && k.obstacle == nil {
			k.note(k.schedule.Clone().Vectorize(l.Name, 2))
		}
		return nil
	}
	counts := []int{1, 2, 3, 4, 8}
	switch {
	case k.Interleave > 0:
		counts = []int{k.Interleave}
	case l == leaf && k.machine.Arch.IsX86() && k.machine.VectorBits < 256: // code for any processor stays small
		counts = []int{1, 2}
	case l == leaf:
		counts = []int{1, 2, 4}
	}
	reach, isSerial := k.serial[k.keyOf(l)]
	widths, full := k.widths(l, leaf)
	for _, width := range widths {
		var marks []mark
		isUnusual := width < full || width > full && full > 0 && len(k.loops) == 1
		for _, copies := range counts {
			marked := nest.Marks{Width: width, Jam: copies, Unroll: 1}
			if l == leaf {
				marked.Jam, marked.Unroll = 1, copies
			}
			if marked != nest.Plain && (float64(width*copies) <= l.trips || k.Forced) {
				marks = append(marks, mark{loop: l, marks: marked, isUnusual: isUnusual})
			}
		}
		if len(marks) > 0 && (!isSerial || width <= reach) {
			lists = append(lists, marks)
		}
	}
	return lists
}

// widths returns the numbers of lanes that are worth a look, from those that fill a vector with the loop's
// narrowest values downwards. full of them fill one with its widest.
func (k *marker) widths(l, leaf *loop) (widths []int, full int) {
	if k.Width > 0 {
		return []int{k.Width}, 0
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
		return nil, 0
	}
	most := min(1<<(bits.Len(uint(vectorBits/narrowest))-1), 64)
	least := vectorBits / widest
	if l == leaf && len(k.loops) == 1 || l.trips < float64(most) {
		least = 2
	}
	for width := most; width >= max(least, 2); width /= 2 {
		widths = append(widths, width)
	}
	return widths, vectorBits / widest
}
