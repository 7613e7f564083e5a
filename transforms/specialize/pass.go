// Package specialize copies a function for the constants that its callers pass:
//
//	define i32 @apply(ptr %f, i32 %x) {           define internal i32 @apply.specialized.1(i32 %x) {
//	  %r = call i32 %f(i32 %x)                      %r = call i32 @inc(i32 %x)
//	  ret i32 %r                            =>      ret i32 %r
//	}                                             }
//	  call i32 @apply(ptr @inc, i32 %a)             call i32 @apply.specialized.1(i32 %a)
//
// Calls that agree in the arguments that matter share a copy. The original stays for the others.
package specialize

import (
	"cmp"
	"slices"

	"github.com/loopopt/loopopt/analysis/constprop"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// Pass is partial-specialization, which ipsccp<func-spec> selects too.
var Pass = passmgr.ModulePass{
	Name:    "partial-specialization",
	Aliases: []string{"ipsccp<func-spec>"},
	Doc:     "copy functions for constant arguments, function pointers above all",
	Setup: func(s *passmgr.Setup) passmgr.ModuleFunc {
		config := readConfig(s.Options)
		config.maxShared = s.Params.Uint("max-shared-size", 0, "the most instructions of a function to copy that is not local; 0 for any number")
		return config.run
	},
}

type config struct {
	force, onAddress, onLiteral                         bool
	maxClones, maxRounds, maxGrowth, minSize, maxShared int
	minSizeSavings, minTimeSavings, minInlineReward     int
}

func readConfig(o *passmgr.Settings) *config {
	return &config{
		force:           o.Bool("force-specialization", false, "specialise for any constant argument, whatever that saves"),
		onAddress:       o.Bool("funcspec-on-address", false, "also specialise for the addresses of mutable globals"),
		onLiteral:       o.Bool("funcspec-for-literal-constant", true, "also specialise for numbers and other constants that are no pointers"),
		maxClones:       o.Uint("funcspec-max-clones", 3, "the most copies of one function"),
		maxRounds:       o.Uint("funcspec-max-iters", 10, "how many levels of calls a constant is followed through"),
		maxGrowth:       o.Uint("funcspec-max-codesize-growth", 3, "the most that a function's copies may weigh together, in multiples of its size"),
		minSize:         o.Uint("funcspec-min-function-size", 500, "the fewest instructions of a function that is copied for folding alone, unless it is noinline"),
		minSizeSavings:  o.Uint("funcspec-min-codesize-savings", 20, "the least share of a function's size that must fold away, in percent"),
		minTimeSavings:  o.Uint("funcspec-min-latency-savings", 20, "the least share of a function's run time that must fold away, in percent"),
		minInlineReward: o.Uint("funcspec-min-inlining-bonus", 300, "the least bonus for calls that become direct, in percent of the function's size"),
	}
}

// maxEstimates is how many sets of arguments are weighed for one function. Each may cost its size.
const maxEstimates = 64

// specializer is the state of one run.
type specializer struct {
	*config
	c       *passmgr.Context
	callees map[*ir.Function]*callee
	ids     map[ir.Constant]int // for the keys of variants
	copies  int
}

func (config *config) run(c *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
	s := specializer{config: config, c: c, callees: map[*ir.Function]*callee{}, ids: map[ir.Constant]int{}}
	// The last copies are searched too, so that their recursive calls find them.
	callers := slices.Collect(m.Functions())
	trials := make([]constprop.Trial, c.Jobs())
	for round := 0; len(callers) > 0; round++ {
		wanted := s.collect(callers)
		errs := make([]error, len(wanted))
		if round < config.maxRounds {
			passmgr.ForEach(c.Jobs(), len(wanted), func(worker, i int) { errs[i] = config.choose(wanted[i], &trials[worker]) })
		}
		if err := cmp.Or(cmp.Or(errs...), c.Err()); err != nil {
			return passmgr.Changed(), err
		}
		callers = s.commit(wanted)
	}
	c.Count("functions specialised", s.copies)
	return passmgr.ChangedIf(s.copies > 0), nil
}

// choose weighs the new variants of a function, and makes copies for the best that its budget allows.
func (config *config) choose(c *callee, trial *constprop.Trial) error {
	fresh := slices.DeleteFunc(slices.Clone(c.pending), func(v *variant) bool { return v.judged })
	slices.SortStableFunc(fresh, func(a, b *variant) int { return len(b.calls) - len(a.calls) })
	var paying []*variant
	for _, v := range fresh {
		v.judged = true
		if c.estimates++; c.estimates > maxEstimates {
			v.refusal = errTooManyVariants
			continue
		}
		v.gain = c.model().estimate(trial, v.args)
		if v.refusal = config.objection(c, v.gain); v.refusal == nil {
			paying = append(paying, v)
		}
	}
	slices.SortStableFunc(paying, func(a, b *variant) int { return cmp.Compare(b.score(), a.score()) })
	for _, v := range paying {
		size := c.model().size - v.gain.size
		switch {
		case c.copies >= config.maxClones:
			v.refusal = errTooManyCopies
		case c.growth+size > config.maxGrowth*c.model().size && !config.force:
			v.refusal = errGrowth
		default:
			c.copies, c.growth = c.copies+1, c.growth+size
			var err error
			if v.copy, err = copyFor(c.fn, v.args); err != nil {
				return err
			}
		}
	}
	return nil
}

// commit lists the new copies, which it returns, and sends the waiting calls to theirs.
func (s *specializer) commit(wanted []*callee) (added []*ir.Function) {
	for _, c := range wanted {
		for _, v := range c.pending {
			if v.copy != nil && !v.copy.InModule() {
				s.copies++
				c.listed++
				nameCopy(v.copy, c.fn, c.listed)
				s.c.Module().Add(v.copy)
				s.calleeOf(v.copy).obstacle = errIsCopy // so that copies cannot multiply
				added = append(added, v.copy)
			}
			for _, call := range v.calls {
				s.settle(call, c, v)
			}
			v.calls = nil
		}
		c.pending = nil
	}
	return added
}

func (s *specializer) settle(call *ir.Instr, c *callee, v *variant) {
	if v.copy == nil {
		s.c.Missed(passmgr.At(call), "NotSpecialized", "{Callee} not specialised for {Caller} because {Reason}",
			c.fn, call.Func(), cmp.Or(v.refusal, errTooDeep))
		return
	}
	redirect(call, v)
	s.c.Count("calls redirected", 1)
	s.c.Passed(passmgr.At(call), "Specialized", "{Callee} specialised as {Clone} for {Caller} (size={Size}, savings={Savings}, bonus={Bonus})",
		c.fn, v.copy, call.Func(), c.model().size, v.gain.size, int(v.gain.bonus))
}
