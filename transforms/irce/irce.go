// Package irce takes bounds checks out of the trips of a loop that are sure to pass them:
//
//	for (i = 0; i < n; i++) {            for (i = 0; i < min(n, len); i++) a[i] = 0;
//	  if (i >= len) panic(i);      =>    for (; i < n; i++) {
//	  a[i] = 0;                            if (i >= len) panic(i);
//	}                                      a[i] = 0;
//	                                     }
//
// A failing check still fails in the same trip, after the same effects. Where the first trip that is left is sure
// to fail one, as here, the second loop is no loop.
package irce

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/utils/cloning"
	"github.com/loopopt/loopopt/utils/fold"
	"github.com/loopopt/loopopt/utils/loopedit"
)

// Pass is irce.
var Pass = looppass.Pass{
	Name:  "irce",
	Doc:   "split the range of a loop, so that its main part needs no bounds checks",
	Setup: setup,
}

type options struct {
	onlyFatal          bool
	maxSize, minChecks int
}

func setup(s *passmgr.Setup) looppass.Func {
	opts := options{
		onlyFatal: s.Params.Bool("only-fatal", false, "split only for checks that end in a panic, a throw or a trap"),
		maxSize:   s.Params.Uint("max-size", 256, "the most instructions to copy for one loop"),
		minChecks: s.Options.Uint("irce-min-eliminated-checks", 10, "leave loops that are known to save fewer checks in a run"),
	}
	return func(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
		c.KeepsForms()
		return passmgr.ChangedIf(run(c, l, opts)), nil
	}
}

func run(c *looppass.Context, l *loopinfo.Loop, opts options) bool {
	if !l.IsInnermost() || l.Flag(loopinfo.OnlyForced) || !l.IsSimplified() || len(l.ExitingBlocks()) < 2 {
		return false
	}
	e := loopedit.For(c, l.Func())
	checks, saved := findChecks(e, l)
	if saved < 1 || opts.onlyFatal && !slices.ContainsFunc(checks, check.isFatal) {
		return false
	}
	if !pays(c, e, l, saved, opts) {
		return false
	}
	if err := loopedit.CanCopy(l); err != nil {
		c.Missed(l.Site(), "CannotCopy", "bounds checks not removed: {Reason}", err)
		return false
	}
	c.Passed(l.Site(), "Split", "split the loop, whose main part makes {Count} fewer checks in each trip", saved)
	c.Count("checks removed", saved)

	var passed cloning.Map
	for _, check := range checks {
		passed.Set(check.compare, check.compare.Type().Context().Bool(check.passesIf))
	}
	main, err := e.SplitRange(l, safeTrips(e, l, checks), loopedit.Copy{Suffix: ".main", Values: &passed})
	if err != nil {
		panic(err) // CanCopy has agreed
	}
	fold.Folder{Dom: e.Dom, Loops: e.Loops}.Blocks(main.BlocksRPO()...)
	e.Evolution.Forget()
	e.FoldBranches(main)
	c.Enqueue(main)

	restFails := !slices.ContainsFunc(checks, func(check check) bool { return !check.isExact })
	if !restFails || e.RemoveBackEdge(l) != nil {
		l.SetProperty(loopinfo.OnlyForced)
	}
	return true
}

func pays(c *looppass.Context, e loopedit.Editor, l *loopinfo.Loop, saved int, opts options) bool {
	size := 0
	for b := range l.AllBlocks() {
		size += b.Len()
	}
	switch f, trips := l.Func(), e.Evolution.BackedgeCount(l).MaxTrips(); {
	case f.HasAttr(ir.AttrOptSize) || f.HasAttr(ir.AttrMinSize):
		c.Missed(l.Site(), "OptSize", "bounds checks not removed: the function is optimised for size")
	case size > opts.maxSize:
		c.Missed(l.Site(), "TooLarge", "bounds checks not removed: the loop has {Size} instructions, and the limit is {Limit}",
			size, opts.maxSize)
	case trips > 0 && trips*saved < opts.minChecks:
		c.Missed(l.Site(), "TooShort", "bounds checks not removed: the loop makes {Trips} trips at most", trips)
	default:
		return true
	}
	return false
}
