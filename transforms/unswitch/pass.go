// Package unswitch moves tests that give the same answer on each iteration out of loops.
//
// A trivial unswitch moves a test that leaves the loop before anything has happened, and copies nothing:
//
//	for (...) { if (c) break; body; }    =>    if (!c) for (...) body;
//
// A non-trivial one makes a copy of the loop for each outcome, and simplifies each by what it now knows:
//
//	for (...) { if (c) a; else b; }      =>    if (c) for (...) a; else for (...) b;
//
// All copies that stem from one loop nest share one budget, so growth is never exponential.
package unswitch

import (
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/utils/loopedit"
)

type options struct {
	trivial, nontrivial bool
	onGPUs              bool // copy loops also where threads run in lockstep
	outerLoops          bool
	freeze              bool
	threshold           int // each unswitch must add less than this
	budget              int // what all those of one nest may add
	siblingsPerShare    int // so many top-level loops raise the cost of one by its own size; 0 if they do not count
}

// Pass is simple-loop-unswitch, also named loop-unswitch.
var Pass = looppass.Pass{
	Name:    "simple-loop-unswitch",
	Aliases: []string{"loop-unswitch"},
	Doc:     "move tests on loop-invariant conditions out of loops",
	Setup:   setup,
}

func setup(s *passmgr.Setup) looppass.Func {
	opts := readOptions(s)
	return func(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
		c.KeepsForms()
		return passmgr.ChangedIf(run(c, l, &opts)), nil
	}
}

func readOptions(s *passmgr.Setup) options {
	opts := options{
		nontrivial: s.Params.Bool("nontrivial", false, "copy loops for each outcome of a test"),
		trivial:    s.Params.Bool("trivial", true, "move out tests that leave the loop at once"),
		outerLoops: s.Params.Bool("outer", true, "also copy loops that hold loops"),
		onGPUs:     s.Options.Bool("enable-nontrivial-unswitch", false, "as simple-loop-unswitch<nontrivial>, and for GPU targets too"),
		freeze:     s.Options.Bool("freeze-loop-unswitch-cond", true, "freeze an unswitched condition that may be poison or undef"),
		threshold:  s.Options.Uint("unswitch-threshold", 50, "one unswitch must add less code than this"),
	}
	opts.nontrivial = opts.nontrivial || opts.onGPUs
	shares := s.Options.Uint("unswitch-num-initial-unscaled-candidates", 8, "the growth budget of a loop nest, in multiples of -unswitch-threshold")
	opts.budget = int(min(uint64(opts.threshold)*uint64(max(shares, 1)), maxBudget))
	opts.siblingsPerShare = s.Options.Uint("unswitch-siblings-toplevel-div", 0,
		"multiply the cost of a top-level loop by the number of such loops over this; 0 does not")
	if !s.Options.Bool("enable-unswitch-cost-multiplier", true, "guard against exponential growth; if off, the threshold alone decides") {
		opts.budget, opts.siblingsPerShare = maxBudget, 0
	}
	return opts
}

// Each loop is looked at together with its subloops, so the time for a nest grows with its depth.
const (
	maxDepth = 100
	// maxNesting is the most levels of subloops in a loop that is weighed for copying.
	maxNesting = 16
)

func run(c *looppass.Context, l *loopinfo.Loop, opts *options) bool {
	if l.Depth() > maxDepth {
		c.Missed(l.Site(), "TooDeep", "loop not unswitched: it lies at depth {Depth}, and the limit is {Limit}", l.Depth(), maxDepth)
		return false
	}
	return opts.trivial && unswitchTrivially(c, l, opts) || unswitchCheapest(c, l, opts)
}

// unswitchCheapest copies l for the test that adds the least code, if that is within the limits.
func unswitchCheapest(c *looppass.Context, l *loopinfo.Loop, opts *options) bool {
	if !opts.nontrivial && !c.Wants(passmgr.RemarkMissed) {
		return false
	}
	candidates := findCandidates(l)
	if len(candidates) == 0 {
		return false
	}
	site := l.Site()
	if err := checkWanted(l, opts); err != nil {
		c.Missed(site, "NotUnswitched", "loop not unswitched: {Reason}", err)
		return false
	}
	best, growth := cheapest(c.Dom, l, candidates)
	if growth >= opts.threshold {
		c.Missed(site, "TooCostly", "loop not unswitched: it would grow by {Cost}, and the threshold is {Threshold}", growth, opts.threshold)
		return false
	}
	nests := looppass.State[budgets](c)
	if factor := nests.siblingFactor(l, opts.siblingsPerShare); growth*factor >= opts.threshold {
		c.Missed(site, "TooCostly", "loop not unswitched: it would grow by {Cost}, which its siblings make count {Factor} times, "+
			"and the threshold is {Threshold}", growth, factor, opts.threshold)
		return false
	}
	spent := nests.of(l)
	if *spent+growth > opts.budget {
		c.Missed(site, "OutOfBudget", "loop not unswitched: it would grow by {Cost}, and its nest has {Left} left of a budget of {Budget}",
			growth, opts.budget-*spent, opts.budget)
		return false
	}
	if err := loopedit.CanCopy(l); err != nil {
		c.Missed(site, "NotUnswitched", "loop not unswitched: {Reason}", err)
		return false
	}
	*spent += growth
	c.Passed(site, "Unswitched", "unswitched loop on {Condition} (cost={Cost}, threshold={Threshold}, budget left={Left})",
		best.describe(), growth, opts.threshold, opts.budget-*spent)
	c.Count("non-trivial unswitches", 1)

	copies := unswitchByCopying(loopedit.For(c, l.Func()), l, best, opts)
	nests.charge(copies, spent)
	c.Revisit()
	c.Enqueue(copies...)
	return true
}
