// Package loopextract moves loops into functions of their own:
//
//	define void @f(i32 %n) {                  define void @f(i32 %n) {
//	  call void @setup()                        call void @setup()
//	  br i1 %skip, label %done, label %loop     br i1 %skip, label %done, label %codeRepl
//	loop:                                 =>  codeRepl:
//	  ...                                       call void @f.loop(i32 %n)
//	  br i1 %more, label %loop, label %done     br label %done
//
// That narrows a fault or a profile to one loop. Package extract does the work.
package loopextract

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/extract"
)

// Pass is loop-extract.
var Pass = passmgr.ModulePass{
	Name: "loop-extract",
	Doc:  "move each outermost loop into a function of its own",
	Setup: func(s *passmgr.Setup) passmgr.ModuleFunc {
		single := s.Params.Bool("single", false, "stop after the first loop of the module")
		return func(c *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) { return run(c, m, single) }
	},
}

// outcome is what became of one loop.
type outcome struct {
	site    passmgr.Site
	fn      *ir.Function
	refusal error
}

func run(c *passmgr.Context, m *ir.Module, single bool) (passmgr.Preserved, error) {
	functions := slices.Collect(m.Functions())
	outcomes := make([][]outcome, len(functions))
	if single {
		for i, f := range functions {
			if outcomes[i] = extractLoops(f, true); slices.ContainsFunc(outcomes[i], outcome.succeeded) {
				break
			}
		}
	} else {
		passmgr.ForEach(c.Jobs(), len(functions), func(_, i int) { outcomes[i] = extractLoops(functions[i], false) })
	}

	count := 0
	for _, o := range slices.Concat(outcomes...) {
		if !o.succeeded() {
			c.Missed(o.site, "NotExtracted", "loop not extracted because {Reason}", o.refusal)
			continue
		}
		m.Add(o.fn)
		c.Passed(o.site, "Extracted", "loop extracted into {Callee}", o.fn)
		count++
	}
	c.Count("loops extracted", count)
	return passmgr.ChangedIf(count > 0), nil
}

func (o outcome) succeeded() bool { return o.refusal == nil }

// maxRefusals is how many levels of a nest are tried. Each try costs the size of the loop.
const maxRefusals = 8

func extractLoops(f *ir.Function, single bool) (outcomes []outcome) {
	if f.IsDeclaration() || f.HasAttr(ir.AttrOptNone) || !loopinfo.MayHaveLoops(f) {
		return nil
	}
	loops := outermostWanted(loopinfo.New(domtree.New(f)))
	extractor := extract.New(f, extract.Options{})
	var chosen []*loopinfo.Loop
	for i := 0; i < len(loops) && (!single || len(chosen) == 0); i++ {
		l := loops[i]
		err := extractor.CanExtract(l.Blocks()...)
		if err == nil {
			chosen = append(chosen, l)
			continue
		}
		outcomes = append(outcomes, outcome{site: l.Site(), refusal: err})
		if l.Depth() < maxRefusals && !looppass.HasSelection(f.Module()) {
			loops = append(loops, l.SubLoops()...)
		}
	}
	if separateExits(chosen) {
		extractor = extract.New(f, extract.Options{})
	}
	for _, l := range chosen {
		site := l.Site()
		result, err := extractor.Extract(l.Blocks()...)
		outcomes = append(outcomes, outcome{site, result.Func, err})
	}
	return outcomes
}

// outermostWanted returns the loops to try first. None holds another.
func outermostWanted(info *loopinfo.Info) (loops []*loopinfo.Loop) {
	if !looppass.HasSelection(info.Func().Module()) {
		loops = info.TopLevel()
		if len(loops) == 1 && isWholeFunction(loops[0]) {
			return loops[0].SubLoops()
		}
		return loops
	}
	for _, l := range info.Preorder() {
		isHeld := len(loops) > 0 && loops[len(loops)-1].ContainsLoop(l)
		if looppass.Selected(l) && !isHeld {
			loops = append(loops, l)
		}
	}
	return loops
}

// maxSharing is how many loops may lead to one block with phis. Each extraction searches those phis.
const maxSharing = 16

// separateExits gives each loop a block of its own on the way to an exit that too many share, and
// reports whether there was such an exit.
func separateExits(loops []*loopinfo.Loop) (changed bool) {
	type sharing struct {
		last    *loopinfo.Loop
		exiting [][]*ir.Block // of each loop
	}
	var exits []*ir.Block
	shared := map[*ir.Block]*sharing{}
	for _, l := range loops {
		for _, b := range l.Blocks() {
			for succ := range b.Succs() {
				if l.Contains(succ) || succ.First().Op() != ir.OpPhi {
					continue
				}
				s := shared[succ]
				if s == nil {
					s = new(sharing)
					shared[succ], exits = s, append(exits, succ)
				}
				if s.last != l {
					s.last, s.exiting = l, append(s.exiting, nil)
				}
				s.exiting[len(s.exiting)-1] = append(s.exiting[len(s.exiting)-1], b)
			}
		}
	}
	for _, exit := range exits {
		if groups := shared[exit].exiting; len(groups) > maxSharing {
			cfgedit.Editor{}.SplitPredGroups(exit, groups, ".loopexit")
			changed = true
		}
	}
	return changed
}

// isWholeFunction reports whether a function is a mere shell around a loop, as an extracted one is.
func isWholeFunction(l *loopinfo.Loop) bool {
	return l.Func().Entry().SingleSucc() == l.Header() &&
		!slices.ContainsFunc(l.ExitBlocks(), func(b *ir.Block) bool { return b.Last().Op() != ir.OpRet })
}
