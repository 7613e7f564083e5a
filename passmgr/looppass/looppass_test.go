package looppass_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

func run(f *ir.Function, first passmgr.Pass, rest ...passmgr.Pass) error {
	return runWith(passmgr.Config{VerifyEach: true}, f, first, rest...)
}

func runWith(config passmgr.Config, f *ir.Function, first passmgr.Pass, rest ...passmgr.Pass) error {
	pipeline, err := passmgr.NewPipeline(nil, passmgr.Group(first, rest...))
	if err != nil {
		return err
	}
	return pipeline.Run(context.Background(), f.Module(), config)
}

// A complete pass: it turns a loop whose latch never branches back into straight code.
func ExamplePass() {
	runsOnce := looppass.Pass{
		Name: "runs-once",
		Doc:  "remove back edges that are never taken",
		Run: func(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
			latch, site := l.Latch(), l.Site()
			if latch == nil || !c.FoldTerminator(latch) {
				return passmgr.Unchanged(), nil
			}
			if l.IsDeleted() {
				c.Passed(site, "RunsOnce", "the loop runs once")
			}
			return passmgr.Changed(), nil
		},
	}
	f, b := cfgtest.Parse("entry -> loop; loop -> loop exit; exit ->")
	b["loop"].Terminator().SetOperand(0, f.Context().Bool(false))
	fmt.Println(run(f, runsOnce))
	fmt.Print(cfgtest.Describe(f))
	// Output:
	// <nil>
	// entry -> loop
	// loop -> exit
	// exit ->
}

const nests = "entry -> a; a -> a1; a1 -> a1 mid; mid -> a2; a2 -> a2 back; back -> a next; next -> b; b -> b exit; exit ->"

// visits runs edit and then a pass that lists the loops, which must be in form.
func visits(t *testing.T, edit func(*looppass.Context, *loopinfo.Loop, map[string]*ir.Block) bool) (headers []string) {
	f, blocks := cfgtest.Parse(nests)
	first := looppass.Pass{Name: "edit", Run: func(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
		return passmgr.ChangedIf(edit(c, l, blocks)), nil
	}}
	list := looppass.Pass{Name: "list", Run: func(_ *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
		if headers = append(headers, l.Header().Name()); !l.IsSimplified() {
			return passmgr.Unchanged(), fmt.Errorf("%s is not simplified", l)
		}
		return passmgr.Unchanged(), nil
	}}
	require.NoError(t, run(f, first, list))
	return headers
}

func TestInnerLoopsComeFirst(t *testing.T) {
	none := func(*looppass.Context, *loopinfo.Loop, map[string]*ir.Block) bool { return false }
	require.Equal(t, []string{"a1", "a2", "a", "b"}, visits(t, none))
}

func TestDeletedLoopsDropOut(t *testing.T) {
	require.Equal(t, []string{"a", "b"}, visits(t, func(c *looppass.Context, l *loopinfo.Loop, b map[string]*ir.Block) bool {
		if l.Header() != b["a1"] {
			return false
		}
		cfgedit.BranchTo(b["a1"], b["mid"])
		cfgedit.BranchTo(b["a2"], b["back"])
		c.Update(b["a1"], b["a2"])
		return true
	}))
}

func TestNewSubloopIsFormedAndVisitedFirst(t *testing.T) {
	require.Equal(t, []string{"a1", "a2", "mid", "a", "b"}, visits(t, func(c *looppass.Context, l *loopinfo.Loop, b map[string]*ir.Block) bool {
		if done := looppass.State[bool](c); l.Header() == b["a"] && !*done {
			*done = true
			cfgtest.SetSuccs(b["mid"], b["mid"], b["a2"])
			c.Enqueue(c.Update(b["mid"])...)
			return true
		}
		return false
	}))
}

func TestVerificationCatchesAMissedUpdate(t *testing.T) {
	f, b := cfgtest.Parse(nests)
	err := run(f, looppass.Pass{Name: "careless", Run: func(*looppass.Context, *loopinfo.Loop) (passmgr.Preserved, error) {
		cfgedit.BranchTo(b["a1"], b["mid"])
		return passmgr.Changed(), nil
	}})
	require.ErrorContains(t, err, "%a1 is recorded in loop %a1, but is in loop %a")
}

func TestKeepsFormsSkipsTheRepair(t *testing.T) {
	for _, promise := range []bool{false, true} {
		f, b := cfgtest.Parse("entry -> loop; loop -> loop exit; exit ->")
		spoil := looppass.Pass{Name: "spoil", Run: func(c *looppass.Context, _ *loopinfo.Loop) (passmgr.Preserved, error) {
			if promise {
				c.KeepsForms()
			}
			cfgtest.SetSuccs(b["entry"], b["loop"], b["exit"])
			c.Update(b["entry"])
			return passmgr.Changed(), nil
		}}
		repaired := promise
		look := looppass.Pass{Name: "look", Run: func(_ *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
			repaired = l.IsSimplified()
			return passmgr.Unchanged(), nil
		}}
		require.NoError(t, runWith(passmgr.Config{}, f, spoil, look))
		require.Equal(t, !promise, repaired)
	}
}
