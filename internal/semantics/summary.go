package semantics

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir"
)

// Summary counts the changed functions. One is checked only if every change to
// it was compared on at least one input.
type Summary struct {
	Changes, Inputs int
	obstacles       map[*ir.Function]*interp.Error // nil for a function that is checked
}

func (s *Summary) add(f *ir.Function, result interp.Comparison) {
	if s.obstacles == nil {
		s.obstacles = map[*ir.Function]*interp.Error{}
	}
	s.Changes++
	s.Inputs += result.Agreed
	if result.Agreed > 0 {
		result.Obstacle = nil
	}
	s.obstacles[f] = cmp.Or(s.obstacles[f], result.Obstacle)
}

// Counts returns the functions with a verdict, those without one for want of a
// usable input, and those that the interpreter does not support.
func (s *Summary) Counts() (checked, inconclusive, skipped int) {
	for _, obstacle := range s.obstacles {
		switch {
		case obstacle == nil:
			checked++
		case obstacle.Cause == interp.Unsupported:
			skipped++
		default:
			inconclusive++
		}
	}
	return checked, inconclusive, skipped
}

func reason(obstacle *interp.Error) string {
	switch obstacle.Cause {
	case interp.Unsupported:
		return "skipped: not supported: " + obstacle.Message
	case interp.Limit:
		return "inconclusive: the old body ran into a limit"
	case interp.Inexact:
		return "inconclusive: fast-math flags leave a result open on every input"
	}
	return "inconclusive: no input was found on which the old body is defined"
}

// String returns the counts, and a line for each reason with a few of its functions.
func (s *Summary) String() string {
	const maxNames, maxNameLength = 3, 40
	checked, inconclusive, skipped := s.Counts()
	var b strings.Builder
	fmt.Fprintf(&b, "%d functions changed: %d checked, %d inconclusive, %d skipped (%d changes, %d inputs)",
		len(s.obstacles), checked, inconclusive, skipped, s.Changes, s.Inputs)
	names := map[string][]string{}
	for f, obstacle := range s.obstacles {
		if obstacle != nil {
			names[reason(obstacle)] = append(names[reason(obstacle)], fmt.Sprintf("@%.*s", maxNameLength, f.Name()))
		}
	}
	for _, why := range slices.Sorted(maps.Keys(names)) {
		list := slices.Sorted(slices.Values(names[why]))
		if len(list) > maxNames {
			list = append(list[:maxNames], "...")
		}
		fmt.Fprintf(&b, "\n  %d %s (%s)", len(names[why]), why, strings.Join(list, ", "))
	}
	return b.String()
}
