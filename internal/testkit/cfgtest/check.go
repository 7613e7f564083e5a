package cfgtest

import (
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/verify"
)

// Observe runs a [Program] on several inputs. The function that it returns fails the test unless the
// program is then valid, and does the same as far as that was defined.
func Observe(t require.TestingT, f *ir.Function) (check func()) {
	const steps, slowdown = 60, 30
	inputs := [][]int64{{0, 0, 0}, {1, 0, 1}, {2, 1, 0}, {3, 1, 1}, {0, 1, poison}, {1, poison, 0}, {poison, 0, poison}, {poison, 1, 1}}
	var before []Trace
	for _, args := range inputs {
		before = append(before, Run(f, steps, args...))
	}
	return func() {
		require.NoError(t, verify.Function(f))
		for i, want := range before {
			got := Run(f, steps, inputs[i]...)
			if len(got.Calls) < len(want.Calls) || got.Returned != want.Returned {
				got = Run(f, steps*slowdown, inputs[i]...)
			}
			if want.Returned {
				require.True(t, got.Returned && len(got.Calls) == len(want.Calls), "input %v: %v became %v", inputs[i], want, got)
			}
			refines := len(got.Calls) >= len(want.Calls) &&
				slices.EqualFunc(want.Calls, got.Calls[:len(want.Calls)], func(a, b int64) bool { return a == b || a == poison })
			require.True(t, refines, "input %v: %v became %v", inputs[i], want, got)
		}
	}
}
