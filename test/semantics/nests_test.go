package semantics

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/driver"
	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/internal/testkit/irgen"
	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
)

var nests = flag.Int("nests", 400, "generated nests that get random schedules; the planner gets a quarter as many")

// preparations leave loops as they are in the source, rotated, and with cells in registers.
var preparations = []string{
	"mem2reg,instsimplify,simplifycfg",
	"mem2reg,early-cse,instcombine,simplifycfg,loop-rotate,instcombine",
	"mem2reg,early-cse,instcombine,simplifycfg,loop-mssa(loop-rotate,licm,simple-loop-unswitch),gvn,instcombine,simplifycfg,indvars,licm",
}

func mustParse(t *testing.T, list string, options passmgr.Options) *passmgr.Pipeline {
	passes, err := registry()
	require.NoError(t, err)
	pipeline, err := passes.Parse(list, options)
	require.NoError(t, err)
	return pipeline
}

// preparedNest returns a generated nest as the nest optimiser would meet it.
func preparedNest(t *testing.T, seed uint64) *ir.Module {
	m, err := parse(irgen.Nest(seed))
	require.NoError(t, err, "seed %d", seed)
	require.NoError(t, mustParse(t, preparations[seed%3], nil).Run(t.Context(), m, passmgr.Config{Jobs: 1}), "seed %d", seed)
	return m
}

// checkNests runs nest-opt on generated nests, as -verify-each -verify-semantics would.
func checkNests(t *testing.T, count int, optionsFor func(seed uint64) passmgr.Options) {
	const maxFailures = 10
	var failures, scheduled, unchecked atomic.Int64
	parallel.For(0, count, func(_, i int) {
		seed := *firstSeed + uint64(i)
		m, options := preparedNest(t, seed), optionsFor(seed)
		before := text.String(m)
		summary, err := runChecked(t, m, mustParse(t, "nest-opt", options), interp.CompareOptions{Seed: seed, Trials: 8, MaxSteps: 200_000})
		if err != nil && failures.Add(1) <= maxFailures {
			file := filepath.Join(*keep, fmt.Sprintf("nest%d.ll", seed))
			if *keep != "" {
				require.NoError(t, os.WriteFile(file, []byte(before), 0o644))
			}
			t.Errorf("opt -passes=nest-opt -verify-each -verify-semantics -verify-semantics-seed=%d %s, with %v\n%v", seed, file, options, err)
		}
		if err == nil && strings.Contains(text.String(m), "\nnest.") {
			scheduled.Add(1)
			_, inconclusive, skipped := summary.Counts()
			unchecked.Add(int64(inconclusive + skipped))
		}
	})
	t.Logf("%d nests, %d failed, %d scheduled, %d of those without a verdict", count, failures.Load(), scheduled.Load(), unchecked.Load())
	require.Greater(t, scheduled.Load()-unchecked.Load(), int64(count/10), "too few verdicts to mean anything")
}

func TestRandomSchedulesKeepTheMeaning(t *testing.T) {
	checkNests(t, *nests, func(seed uint64) passmgr.Options {
		return passmgr.Options{"random-schedules": strconv.FormatUint(seed, 10)}
	})
}

func TestPlannedSchedulesKeepTheMeaning(t *testing.T) {
	checkNests(t, *nests/4, func(seed uint64) passmgr.Options {
		if seed%4 == 0 {
			return passmgr.Options{"force-vector-width": "4", "force-vector-interleave": "2"}
		}
		return nil
	})
}

func TestPrintedSchedulesReplayToTheSameBytes(t *testing.T) {
	dir, printed := t.TempDir(), 0
	opt := func(args ...string) string {
		var out strings.Builder
		command := driver.Command{Args: append(args, "-O3", "-S", "nest.ll"), Dir: dir, Stdout: &out, Stderr: t.Output()}
		require.Zero(t, command.Run(t.Context()), args)
		return out.String()
	}
	for seed := range uint64(*nests / 5) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "nest.ll"), []byte(irgen.Nest(seed)), 0o644))
		planned := opt("-print-schedule=steps")
		require.True(t, planned == opt("-schedule=steps"), "seed %d", seed)
		printed += strings.Count(planned, "\nnest.L1:")
	}
	require.Positive(t, printed)
}
