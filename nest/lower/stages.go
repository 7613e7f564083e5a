package lower

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/target"
)

// A Stage runs a loop's trips for as long as it can fill its marks.
type Stage struct {
	nest.Marks
	// Masked says that it runs once, for all trips that are left.
	Masked bool
}

// Stages returns how a loop is written, the widest stage first. Where that ends with a vector stage
// that is not masked, the old loop runs what is left.
func Stages(s *nest.Survey, l *nest.Loop) []Stage {
	stages := []Stage{{Marks: l.Marks}}
	then := func(width int, masked bool) {
		stages = append(stages, Stage{nest.Marks{Width: width, Jam: 1, Unroll: 1}, masked})
	}
	isResumed := l == Resumed(s.Nest)
	// Each further stage leaves a quarter, until under eight trips are left.
	narrowFrom := func(width int) {
		for ; width >= 16; width /= 4 {
			then(width/4, false)
		}
	}
	if isResumed && l.Copies() > 1 && l.Width >= 16 {
		then(l.Width/2, false)
		narrowFrom(l.Width / 2)
		return stages
	}
	if l.Copies() > 1 {
		then(l.Width, false)
	}
	switch {
	case l.Width == 1:
		return stages
	case !isResumed && canMask(s, l):
		then(l.Width, true)
		return stages
	case l.Width >= 16:
		narrowFrom(l.Width)
	case l.Width == 8 && !l.IsInnermost():
		then(2, false)
	}
	if !isResumed {
		then(1, false)
	}
	return stages
}

// canMask reports whether the last trips of a vector loop are best run under a mask.
func canMask(s *nest.Survey, l *nest.Loop) bool {
	if len(s.Outliving(l)) > 0 {
		return false
	}
	machine, v := target.Of(s.Nest.Func), s.Variation(l)
	for _, r := range s.In(l) {
		if r.Cell == nil {
			continue
		}
		pattern, _ := v.Pattern(r.Cell)
		if pattern != nest.Uniform && (pattern > nest.Backward || !machine.HasMaskedAccess(r.Cell.Type)) {
			return false
		}
	}
	return !anyPart(l.Body, func(e *nest.Expr) bool { return e.Is(ir.OpCall) && e.MayTrap() && v.Varies(e) })
}

func anyPart(nodes []nest.Node, test func(*nest.Expr) bool) bool {
	for node := range nest.All(nodes...) {
		if slices.ContainsFunc(nest.Roots(node), func(root *nest.Expr) bool { return root.Contains(test) }) {
			return true
		}
	}
	return false
}

// NeedsLane reports whether nodes under a mask are skipped, by a branch, when no lane is set: some of
// them would act even so, or cost much.
func NeedsLane(v *nest.Variation, machine *target.Machine, nodes []nest.Node) bool {
	acts := func(cell *nest.Access, isStore bool) bool {
		pattern, _ := v.Pattern(cell)
		isCheap := machine.HasMaskedAccess(cell.Type) && (!isStore || machine.Has("avx512f"))
		return pattern != nest.Forward && pattern != nest.Backward || !isCheap
	}
	for node := range nest.All(nodes...) {
		switch node := node.(type) {
		case *nest.Loop:
			return true
		case *nest.If:
			if !v.Varies(node.Cond) {
				return true
			}
		case *nest.Stmt:
			if node.Cell == nil && node.Scalar == nil || node.Cell != nil && acts(node.Cell, true) {
				return true
			}
		}
	}
	return anyPart(nodes, func(e *nest.Expr) bool {
		return e.Kind == nest.Load && acts(e.Cell, false) || e.MayTrap() && !v.Varies(e)
	})
}

// Gathers reports whether one instruction, rather than a load for each lane, reads a vector through addresses from data.
func Gathers(machine *target.Machine, elem *ir.Type, lanes int) bool {
	return machine.HasGather(elem) && machine.IntrinsicCost(ir.IntrinsicGather, elem, lanes).Throughput <= float64(lanes)
}
