// Package rotate moves the exit test of a loop from its top to its bottom.
//
//	while (test) body;    =>    if (test) do body; while (test);
//
// The body then runs on each iteration, so code can be hoisted from it, and an iteration takes one branch
// instead of two.
package rotate

import (
	"errors"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
)

// Pass is loop-rotate.
var Pass = looppass.Pass{
	Name:  "loop-rotate",
	Doc:   "move the exit test of each loop from its top to its bottom",
	Setup: setup,
}

func setup(s *passmgr.Setup) looppass.Func {
	duplicate := s.Params.Bool("header-duplication", true, "copy headers that are not free")
	opts := Options{
		KeepInlineCandidates: s.Params.Bool("prepare-for-lto", false, "leave headers that call a function which may be inlined later"),
		MaxHeaderSize:        s.Options.Uint("rotation-max-header-size", 16, "largest loop header that rotation copies"),
	}
	if s.Options.Bool("rotation-prepare-for-lto", false, "as loop-rotate<prepare-for-lto>") {
		opts.KeepInlineCandidates = true
	}
	return func(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
		c.KeepsForms()
		opts := opts
		// A vectoriser needs the loop rotated, so a pragma for it outweighs size.
		if (!duplicate || l.Func().HasAttr(ir.AttrMinSize)) && !l.Flag(loopinfo.VectorizeEnable) {
			opts.MaxHeaderSize = 0
		}
		return passmgr.ChangedIf(run(c, l, opts)), nil
	}
}

// maxLevels keeps deep nests linear: a rotation costs the path through the subloops in the dominator tree.
const maxLevels = 32

func run(c *looppass.Context, l *loopinfo.Loop, opts Options) (changed bool) {
	site := l.Site()
	if l.NestsDeeperThan(maxLevels) {
		c.Missed(site, "NotRotated", "loop not rotated: it holds more than {Levels} levels of loops", maxLevels)
		return false
	}
	if changed = foldLatch(c.Editor, l); changed {
		c.Passed(site, "LatchFolded", "merged the loop's latch into its last exit test")
	} else if l.IsRotated() && !exitUsesOldValue(l) {
		return false
	}
	size, err := checkHeader(l, opts)
	if err != nil {
		if !l.IsRotated() || !errors.Is(err, errNoExitTest) {
			c.Missed(site, "NotRotated", "loop not rotated: {Reason}", err)
		}
		return changed
	}
	rotate(c.Editor, l)
	c.Passed(site, "Rotated", "rotated loop, copying a header of size {Size}", size)
	c.Count("loops rotated", 1)
	return true
}
