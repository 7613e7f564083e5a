package unroll

import (
	"errors"
	"fmt"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/utils/cloning"
	"github.com/loopopt/loopopt/utils/loopform"
)

// maxNesting is the most levels of subloops in a loop that the passes look at.
const maxNesting = 32

var errTooDeep = fmt.Errorf("it holds more than %d levels of loops", maxNesting)

// FullPass is loop-unroll-full. It replaces loops of a small constant trip count with copies of
// their body, and peels where that simplifies a loop.
var FullPass = looppass.Pass{
	Name:       "loop-unroll-full",
	Doc:        "unroll loops of a small constant trip count completely",
	RemarkName: "loop-unroll",
	Setup:      setupFull,
}

func setupFull(s *passmgr.Setup) looppass.Func {
	full := readSettings(s, true)
	return func(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
		c.KeepsForms()
		result, changed := full.visit(c.Context, scev.Analysis.Get(c.Context, l.Func()), l)
		if result.Complete {
			c.Enqueue(result.NewLoops...) // their trip counts may be constant now
		}
		return passmgr.ChangedIf(changed, scev.Analysis), nil
	}
}

// Pass is loop-unroll. It unrolls completely, by a factor or with a run-time trip count, or peels.
var Pass = passmgr.FunctionPass{
	Name:  "loop-unroll",
	Doc:   "unroll loops completely, by a factor or with a run-time trip count, and peel them",
	Setup: setup,
}

func setup(s *passmgr.Setup) passmgr.FunctionFunc {
	return readSettings(s, false).visitFunction
}

func (s *settings) visitFunction(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
	if !loopinfo.MayHaveLoops(f) || !looppass.HoldsSelected(f) {
		return passmgr.Unchanged(), nil
	}
	changed := false
	for _, form := range [...]passmgr.FunctionFunc{loopform.SimplifyPass.Run, loopform.LCSSAPass.Run} {
		kept, err := form(c, f)
		if err != nil {
			return kept, err
		}
		c.Invalidate(f, kept)
		changed = changed || !kept.IsUnchanged()
	}
	dom, loops := domtree.Analysis.Get(c, f), loopinfo.Analysis.Get(c, f)
	evolution := scev.New(dom, loops)
	for _, l := range loops.Postorder() {
		if err := c.Err(); err != nil {
			return passmgr.Changed(), err
		}
		if l.IsDeleted() || !looppass.Selected(l) {
			continue
		}
		_, did := s.visit(c, evolution, l)
		changed = changed || did
	}
	return passmgr.ChangedIf(changed, domtree.Analysis, domtree.FrontierAnalysis, loopinfo.Analysis), nil
}

// visit decides about one loop, acts, and reports both.
func (s *settings) visit(c *passmgr.Context, evolution *scev.Info, l *loopinfo.Loop) (result Result, changed bool) {
	a := advisor{settings: s, pragmas: readPragmas(l), context: c, site: l.Site()}
	if a.pragmas.disable {
		a.missed("Disabled", "not unrolled: its metadata forbids that")
		return result, false
	}
	var p plan
	var err error
	if l.NestsDeeperThan(maxNesting) {
		err = errTooDeep
	} else if a.body, err = newBody(evolution, l); err == nil {
		a.scratch = passmgr.Scratch[cloning.Map](c)
		if p = a.decide(); s.onlyFull && p.unroll.Count != 0 && (a.maxTrips == 0 || p.unroll.Count < a.maxTrips) {
			a.missed("NotComplete", "not unrolled: a factor of {UnrollCount} is left to loop-unroll", p.unroll.Count)
			return result, false
		}
		result, err = a.carryOut(p)
	}
	if err != nil {
		a.missed("CannotUnroll", "not unrolled: {Reason}", err)
	}
	a.warnUnlessHonoured(p, result, err)
	return result, result.Complete || result.Count > 1 || result.Count == 1 && p.unroll.Count == 0
}

func (a *advisor) carryOut(p plan) (result Result, err error) {
	switch {
	case p.peelLast != nil:
		result, err = a.peelLast(*p.peelLast)
	case p.peel > 0:
		if result, err = a.peel(p.peel); err == nil && p.profiled && !result.Complete {
			a.loop.SetID(a.heritage().unrolledID(1))
		}
	case p.unroll.Count > 0:
		result, err = a.unroll(p.unroll)
	}
	c := a.context
	switch {
	case result.Count == 0:
	case p.unroll.Count == 0:
		c.Count("loops peeled", 1)
		c.Passed(a.site, "Peeled", " peeled loop by {PeelCount} iterations", result.Count)
	case result.Complete && !result.Runtime:
		c.Count("loops unrolled completely", 1)
		c.Passed(a.site, "FullyUnrolled", "completely unrolled loop with {UnrollCount} iterations", result.Count)
	case result.Runtime:
		c.Count("loops unrolled with a run-time trip count", 1)
		c.Passed(a.site, "PartialUnrolled", "unrolled loop by a factor of {UnrollCount} with run-time trip count", result.Count)
	case result.Count > 1:
		c.Count("loops unrolled by a factor", 1)
		c.Passed(a.site, "PartialUnrolled", "unrolled loop by a factor of {UnrollCount}", result.Count)
	}
	return result, err
}

// warnUnlessHonoured tells the user about a pragma that was not followed, or a count beyond the limit.
// loop-unroll-full leaves pragmas to a later loop-unroll.
func (a *advisor) warnUnlessHonoured(p plan, result Result, err error) {
	const name = "FailedRequestedUnrolling"
	if err == nil && a.count > 0 && !result.Complete && result.Count != a.count {
		err = a.checkGrowth(a.count)
	}
	switch wish := a.pragmas; {
	case errors.Is(err, ErrLimit) && (a.count > 0 || a.peelCount > 0 || a.forcedPeelCount > 0):
		a.context.Warn(a.site, name, "loop not unrolled as the command line asks: {Reason}", err)
	case a.onlyFull || !wish.asks() || result.Complete || a.count > 0 && result.Count > 0 || a.peelCount > 0:
	case err != nil:
		a.context.Warn(a.site, name, "loop not unrolled as its pragma asks: {Reason}", err)
	case wish.full:
		a.context.Warn(a.site, name, "loop not unrolled completely as its pragma asks: the trip count is not constant")
	case wish.count > 0 && result.Count != wish.count:
		a.context.Warn(a.site, name, "loop not unrolled by {UnrollCount} as its pragma asks: that does not divide the trip count, and it can have no remainder", wish.count)
	case p.isEmpty():
		a.context.Warn(a.site, name, "loop not unrolled as its pragma asks; -pass-remarks-missed=loop-unroll says why")
	}
}
