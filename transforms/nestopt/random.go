package nestopt

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/plan"
	"github.com/loopopt/loopopt/nest/schedule"
)

// random returns a chooser that takes any legal steps, with small factors so that short loops reach all stages.
func random(seed uint64) func(*walker, *schedule.Schedule, run) plan.Plan {
	return func(w *walker, s *schedule.Schedule, r run) plan.Plan {
		place := fnv.New64a()
		place.Write([]byte(w.f.Name() + w.raiser.Label(r[0]) + strconv.Itoa(len(r))))
		dice := rand.New(rand.NewPCG(seed, place.Sum64()))
		if !r.isInnermost() && dice.IntN(4) == 0 {
			return plan.Plan{}
		}
		reshaping := []schedule.Op{
			schedule.Distribute, schedule.Distribute, schedule.Fuse, schedule.Fuse,
			schedule.Interchange, schedule.Interchange, schedule.Interchange,
			schedule.Tile, schedule.Split, schedule.Reverse, schedule.Skew, schedule.Expand,
		}
		marking := []schedule.Op{schedule.Vectorize, schedule.Vectorize, schedule.Jam, schedule.Unroll}
		for _, phase := range []struct {
			ops   []schedule.Op
			tries int
		}{{reshaping, dice.IntN(3) * dice.IntN(6)}, {marking, 1 + dice.IntN(5)}, {reshaping, dice.IntN(2)}} {
			for range phase.tries {
				_ = s.Apply(randomStep(dice, s.Nest(), pick(dice, phase.ops))) // most are refused
			}
		}
		if len(s.Steps()) == 0 {
			return plan.Plan{}
		}
		return plan.Plan{Schedule: s}
	}
}

func pick[T any](dice *rand.Rand, from []T) T { return from[dice.IntN(len(from))] }

func randomStep(dice *rand.Rand, n *nest.Nest, op schedule.Op) schedule.Step {
	loops := slices.Collect(nest.Loops(n.Body))
	l := pick(dice, loops)
	step := schedule.Step{Op: op, Loop: l.Name}
	switch op {
	case schedule.Fuse, schedule.Skew:
		step.Other, step.Factor = pick(dice, loops).Name, dice.IntN(4)-1
	case schedule.Interchange:
		step.Other = pick(dice, loops).Name
	case schedule.Tile, schedule.Jam, schedule.Unroll:
		step.Factor = 2 + dice.IntN(2)
	case schedule.Vectorize:
		step.Factor = pick(dice, []int{2, 2, 4, 4, 8, 16})
	case schedule.Split:
		names := []string{"0"}
		for _, outer := range n.Survey().Place(l).Loops {
			names = append(names, outer.Name)
		}
		for _, param := range n.Params {
			names = append(names, param.Name)
		}
		step.At = pick(dice, names) + pick(dice, []string{"", " + 1", " + 3", " - 2"})
	}
	return step
}
