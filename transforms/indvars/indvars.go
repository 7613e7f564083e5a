// Package indvars simplifies a loop by what its counters are known to be:
//
//	for (i = 0, j = 0; i < n; i++, j++) {        for (long i = 0; i != n; i++)
//	  if (j >= n) abort();                  =>     a[i] = i;
//	  a[j] = i % n;                              return n;
//	}
//	return j;
//
// It merges, widens and deletes counters, decides the compares and overflow checks that they settle, computes
// after the loop what the loop hands on, and removes exits that are never taken.
package indvars

import (
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/transforms/widen"
	"github.com/loopopt/loopopt/utils/expand"
	"github.com/loopopt/loopopt/utils/fold"
	"github.com/loopopt/loopopt/utils/loopedit"
)

// Pass is indvars.
var Pass = looppass.Pass{
	Name:  "indvars",
	Doc:   "simplify counters, what they decide, and what loops hand on",
	Setup: setup,
}

type options struct {
	widen, exitTests bool
	exitValues       string
	budget           int // for one formula, in simple instructions
}

func setup(s *passmgr.Setup) looppass.Func {
	opts := options{
		widen:     s.Params.Bool("widen", true, "count in the type that a counter is extended to"),
		exitTests: s.Params.Bool("exit-tests", true, "turn exit tests into equalities and invariants"),
		exitValues: s.Options.Choice("replexitval", "cheap", "which values that a loop hands on indvars computes after it",
			"never", "cheap", "always"),
		budget: s.Options.Uint("scev-cheap-expansion-budget", 4, "instructions that indvars may add for one formula"),
	}
	opts.widen = s.Options.Bool("indvars-widen-indvars", true, "as indvars<widen>") && opts.widen
	opts.exitTests = !s.Options.Bool("disable-lftr", false, "as indvars<no-exit-tests>") && opts.exitTests
	return func(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
		c.KeepsForms()
		return passmgr.ChangedIf(run(c, l, &opts)), nil
	}
}

// maxLevels bounds the subloops of a loop that is simplified, since its exits are looked for in all of them.
const maxLevels = 16

// A simplifier works on one loop.
type simplifier struct {
	*options
	c    *looppass.Context
	edit loopedit.Editor
	s    *scev.Info
	loop *loopinfo.Loop

	// unused are erased, if they are dead, once a step is over: until then formulas may still mention them.
	unused []ir.Value
	stale  bool
}

func run(c *looppass.Context, l *loopinfo.Loop, opts *options) (changed bool) {
	if l.NestsDeeperThan(maxLevels) {
		c.Missed(l.Site(), "TooDeep", "counters not simplified: the loop holds more than {Limit} levels of loops", maxLevels)
		return false
	}
	if !l.IsSimplified() {
		c.Missed(l.Site(), "NotSimplified", "counters not simplified: the loop is not in simplified form")
		return false
	}
	edit := loopedit.For(c, l.Func())
	x := &simplifier{options: opts, c: c, edit: edit, s: edit.Evolution, loop: l}
	// Each step leaves the next more to know. Exits are rewritten last, since that can hide a bound.
	for _, step := range []func(){
		x.countInIntegers, x.mergeCounters, x.simplifyUsers, x.decideExits, x.rewriteExitValues, x.eraseIdleVariables,
		x.narrowTotals, x.widenCounters, x.hoistExitTests, x.testForEquality,
	} {
		step()
		if !x.stale {
			continue
		}
		changed, x.stale = true, false
		fold.EraseDead(x.unused...)
		x.unused = x.unused[:0]
		x.s.ForgetLoop(l)
		if edit.FoldBranches(l) && (l.IsDeleted() || !l.IsSimplified()) {
			break
		}
	}
	return changed
}

// did notes a change, after which the values may be dead.
func (x *simplifier) did(statistic string, unused ...ir.Value) {
	x.c.Count(statistic, 1)
	x.unused, x.stale = append(x.unused, unused...), true
}

// replace has v stand for an instruction.
func (x *simplifier) replace(in *ir.Instr, v ir.Value, statistic string) {
	in.ReplaceAllUses(v)
	x.did(statistic, in)
}

// entry returns the place for code that runs once, ahead of the loop.
func (x *simplifier) entry() *ir.Instr { return x.loop.Preheader().Terminator() }

// expandCheaply returns the values of formulas ahead of the loop, or nil if that costs more than budget.
func (x *simplifier) expandCheaply(budget int, formulas ...*scev.Expr) (values []ir.Value) {
	expander, at := expand.New(x.s), x.entry()
	place := x.s.At(at.Block())
	for i, e := range formulas {
		formulas[i] = place.Simplify(e)
		budget -= expander.Cost(formulas[i], at)
		if budget < 0 || !expander.CanExpand(formulas[i], at) {
			return nil
		}
	}
	for _, e := range formulas {
		values = append(values, expander.Expand(e, at))
	}
	return values
}

func (x *simplifier) widenCounters() {
	if !x.widen {
		return
	}
	if n := widen.Loop(x.loop); n > 0 {
		x.c.Passed(x.loop.Site(), "Widened", "widened {Count} of the loop's counters", n)
		x.c.Count("counters widened", n)
		x.stale = true
	}
}
