package semantics

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/driver"
	"github.com/loopopt/loopopt/internal/parallel"
	checker "github.com/loopopt/loopopt/internal/semantics"
	"github.com/loopopt/loopopt/internal/testkit/irgen"
	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/passmgr"
)

var (
	programs  = flag.Int("programs", 300, "generated programs for the random pipelines; each transform gets a tenth")
	firstSeed = flag.Uint64("first-seed", 0, "seed of the first generated program")
	keep      = flag.String("keep", "", "folder for the generated programs that fail")
)

// transforms returns what the registry has of passes that may change the IR, and the strongest pipeline.
var transforms = sync.OnceValue(func() []passmgr.Entry {
	passes, _ := registry() // its users check the error
	// restore-functions needs its partner, and the others only look.
	leftOut := regexp.MustCompile(`^(print|verify|dot-|no-op-|invalidate|require|(save|restore)-functions)`)
	return slices.DeleteFunc(passes.Entries(), func(e passmgr.Entry) bool {
		return e.Name != "default<O3>" && (e.Kind != "pass" || leftOut.MatchString(e.Name))
	})
})

// withParams names a pass, and half the time gives it some of its switches and choices.
func withParams(random *rand.Rand, pass passmgr.Entry) string {
	var words []string
	for _, param := range pass.Params {
		switch {
		case random.IntN(2) == 0:
		case param.Type == "bool":
			words = append(words, []string{"", "", "no-"}[random.IntN(3)]+param.Name)
		case param.Type == "choice":
			words = append(words, param.Choices[random.IntN(len(param.Choices))])
		}
	}
	if words == nil || random.IntN(2) == 0 {
		return pass.Name
	}
	return pass.Name + "<" + strings.Join(words, ";") + ">"
}

// optionValues are settings that make the transforms fire more often, and in other ways.
var optionValues = map[string][]string{
	"unroll-count":                        {"2", "3", "4", "5"},
	"unroll-threshold":                    {"50", "1000"},
	"unroll-runtime":                      {"true"},
	"unroll-runtime-epilog":               {"true", "false"},
	"unroll-runtime-multi-exit":           {"true"},
	"unroll-allow-partial":                {"true"},
	"unroll-peel-count":                   {"1", "2"},
	"enable-nontrivial-unswitch":          {"true"},
	"unswitch-threshold":                  {"200"},
	"inline-threshold":                    {"20", "1000"},
	"skip-partial-inlining-cost-analysis": {"true"},
	"force-specialization":                {"true"},
}

var registry = sync.OnceValues(func() (*passmgr.Registry, error) { return passmgr.NewRegistry(driver.Builtins()) })

func parse(source string) (*ir.Module, error) {
	m, err := text.Parse("test.ll", []byte(source), text.ParseOptions{Jobs: 1})
	if err != nil {
		return nil, err
	}
	return m, verify.Module(m, verify.Options{Jobs: 1})
}

// runChecked runs a pipeline as -verify-each -verify-semantics does.
func runChecked(t *testing.T, m *ir.Module, pipeline *passmgr.Pipeline, opts interp.CompareOptions) (*checker.Summary, error) {
	c := checker.NewChecker(t.Context(), opts)
	return c.Summary(), pipeline.Run(t.Context(), m, passmgr.Config{Jobs: 1, VerifyEach: true, Instruments: []passmgr.Instrument{c.Instrument()}})
}

func randomOptions(random *rand.Rand) (options passmgr.Options, flags string) {
	options = passmgr.Options{}
	for _, name := range slices.Sorted(maps.Keys(optionValues)) {
		excluded := name == "unroll-peel-count" && options["unroll-count"] != ""
		if values := optionValues[name]; random.IntN(4) == 0 && !excluded {
			options[name] = values[random.IntN(len(values))]
			flags += " -" + name + "=" + options[name]
		}
	}
	return options, flags
}

// checkPrograms runs generated programs through the passes that choose returns for each.
func checkPrograms(t *testing.T, count int, choose func(*rand.Rand) []string) {
	const trials, maxSteps, maxFailures = 2, 3200, 10
	passes, err := registry()
	require.NoError(t, err)
	var mu sync.Mutex
	var failures, checked, unchecked, inputs int
	one := func(seed uint64) (summary *checker.Summary, err error) {
		random, source := rand.New(rand.NewPCG(seed, 1)), irgen.Program(seed)
		list := strings.Join(choose(random), ",")
		options, flags := randomOptions(random)
		defer func() {
			if err == nil {
				return
			}
			file := fmt.Sprintf("seed%d.ll", seed)
			if *keep != "" {
				file = filepath.Join(*keep, file)
				require.NoError(t, os.WriteFile(file, []byte(source), 0o644))
			}
			err = fmt.Errorf("opt -verify-each -verify-semantics -verify-semantics-seed=%d -passes='%s'%s %s\n%w", seed, list, flags, file, err)
		}()
		m, err := parse(source)
		if err != nil {
			return nil, err
		}
		pipeline, err := passes.Parse(list, options)
		if err != nil {
			return nil, err
		}
		summary, err = runChecked(t, m, pipeline, interp.CompareOptions{Seed: seed, Trials: trials, MaxSteps: maxSteps})
		if err != nil {
			return nil, err
		}
		return summary, requireSameWithReuse(t, source, pipeline, m)
	}
	parallel.For(0, count, func(_, i int) {
		summary, err := one(*firstSeed + uint64(i))
		mu.Lock()
		defer mu.Unlock()
		if err != nil {
			if failures++; failures <= maxFailures {
				t.Error(err)
			}
			return
		}
		yes, inconclusive, skipped := summary.Counts()
		checked, unchecked, inputs = checked+yes, unchecked+inconclusive+skipped, inputs+summary.Inputs
	})
	t.Logf("%d programs, %d failed; %d changed functions checked on %d inputs, %d without a verdict", count, failures, checked, inputs, unchecked)
	require.Greater(t, checked, 2*unchecked, "too few verdicts to mean anything")
}

func TestEachTransformKeepsTheMeaning(t *testing.T) {
	for _, transform := range transforms() {
		t.Run(transform.Name, func(t *testing.T) {
			checkPrograms(t, max(*programs/10, 20), func(random *rand.Rand) []string {
				start := []string{"mem2reg", "mem2reg,instsimplify,simplifycfg,loop-rotate"}[random.IntN(2)]
				return []string{start, withParams(random, transform)}
			})
		})
	}
}

func randomPipeline(random *rand.Rand) []string {
	list := make([]string, 2+random.IntN(5))
	for i := range list {
		list[i] = withParams(random, transforms()[random.IntN(len(transforms()))])
	}
	if random.IntN(10) > 0 {
		list[0] = []string{"mem2reg", "mem2reg", "sroa"}[random.IntN(3)]
	}
	return list
}

func TestRandomPipelinesKeepTheMeaning(t *testing.T) { checkPrograms(t, *programs, randomPipeline) }
