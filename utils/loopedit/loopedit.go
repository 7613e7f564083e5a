// Package loopedit makes the larger edits of loop transforms: it versions a loop on a condition, guards it,
// splits its range, deletes it, and builds a counted one.
//
// Each edit takes loops in simplified and LCSSA form, as a loop pass finds them, and leaves all loops so. It keeps
// the dominator tree, the frontier, loop info and scalar evolution right, at a cost that follows the loop.
// An edit that returns an error has changed nothing.
package loopedit

import (
	"errors"
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/loopform"
)

// The reasons for a refusal complete a sentence about the loop.
var (
	errNotSimplified = errors.New("it is not in simplified form")
	errSeveralExits  = errors.New("it has no single exit block")
)

// An Editor edits the loops of one function. The smaller edits of [cfgedit.Editor] are at hand too, but do
// not tell Evolution.
type Editor struct {
	cfgedit.Editor
	Evolution *scev.Info
}

// New returns an editor that keeps s right, and the analyses that s reads.
func New(s *scev.Info) Editor {
	return Editor{cfgedit.Editor{Dom: s.Dominators(), Loops: s.Loops()}, s}
}

// For returns an editor for the analyses that the pass manager holds of f.
func For(c passmgr.AnyContext, f *ir.Function) Editor { return New(scev.Analysis.Get(c, f)) }

// Preserved is what a pass returns that made all its changes through an Editor.
func Preserved() passmgr.Preserved {
	return passmgr.Changed(domtree.Analysis, domtree.FrontierAnalysis, loopinfo.Analysis, scev.Analysis)
}

// Rewire makes an edit that this package lacks. change may cut and redirect the edges that leave the blocks of
// l and its preheader, keeps phis right, and returns the blocks that have other successors. Rewire then erases
// what is unreachable and restores the analyses and forms. It returns the loops that are new.
func (e Editor) Rewire(l *loopinfo.Loop, change func() (rewired []*ir.Block)) []*loopinfo.Loop {
	e.Evolution.ForgetLoop(l)
	blocks, around := l.Blocks(), loopsAround(l)
	homes := make([]*loopinfo.Loop, len(blocks))
	for i, b := range blocks {
		homes[i] = e.Loops.LoopOf(b)
	}
	added := e.UpdateAndPrune(change()...)

	// Code that can no longer get back into a loop, be it l or a subloop, has become its exit.
	moved := false
	for i, b := range blocks {
		moved = moved || !b.IsErased() && e.Loops.LoopOf(b) != homes[i]
	}
	blocks = slices.DeleteFunc(blocks, (*ir.Block).IsErased)
	if len(added) > 0 || !stillHolds(around, blocks) {
		e.Evolution.Forget()
		e.restoreForms(slices.Concat(around, added, e.loopsHeadedBy(blocks)))
	} else if moved {
		e.restoreForms(e.loopsHeadedBy(blocks))
	}
	for _, b := range blocks {
		for in := range b.Instrs() {
			e.mendDebugUsers(in)
		}
	}
	return slices.DeleteFunc(added, (*loopinfo.Loop).IsDeleted)
}

// loopsAround returns the loops that hold l, innermost first.
func loopsAround(l *loopinfo.Loop) (around []*loopinfo.Loop) {
	for outer := l.Parent(); outer != nil; outer = outer.Parent() {
		around = append(around, outer)
	}
	return around
}

// stillHolds reports whether a chain of loops, innermost first, is still nested so and holds the blocks.
func stillHolds(around []*loopinfo.Loop, blocks []*ir.Block) bool {
	for i, l := range around {
		if l.Depth() != len(around)-i {
			return false
		}
	}
	return len(around) == 0 || !slices.ContainsFunc(blocks, func(b *ir.Block) bool { return !around[0].Contains(b) })
}

func (e Editor) loopsHeadedBy(blocks []*ir.Block) (loops []*loopinfo.Loop) {
	for _, b := range blocks {
		if e.Loops.IsHeader(b) {
			loops = append(loops, e.Loops.LoopOf(b))
		}
	}
	return loops
}

// restoreForms canonicalizes the loops, each nest once.
func (e Editor) restoreForms(loops []*loopinfo.Loop) {
	done := make(map[*loopinfo.Loop]bool, len(loops))
	for _, l := range loops {
		done[l] = false
	}
	for _, l := range loops {
		if _, isInner := done[l.Parent()]; !isInner && !done[l] && !l.IsDeleted() {
			done[l] = true
			loopform.Canonicalize(e.Dom, l)
		}
	}
}

// splitPreheader gives l a new, empty preheader, and returns the old one, which can then take a test.
func (e Editor) splitPreheader(l *loopinfo.Loop) *ir.Block {
	old := l.Preheader()
	e.SplitBlock(old.Terminator(), cfgedit.Suffixed(l.Header(), ".ph"))
	return old
}

// frozen returns v in a form that a branch just before at may test although the program did not.
func (e Editor) frozen(v ir.Value, at *ir.Instr) ir.Value {
	if valuefacts.At(at, e.Dom).NotPoison(v) {
		return v
	}
	return ir.Before(at).Freeze(v)
}

// replaceTerminator erases the terminator of b, and returns a builder for the new one.
func replaceTerminator(b *ir.Block) *ir.Builder {
	build := ir.AtEnd(b)
	build.Loc = b.Terminator().Loc()
	b.Terminator().Erase()
	return build
}
