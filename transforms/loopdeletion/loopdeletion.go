// Package loopdeletion deletes loops that do nothing, and the back edges of those that never repeat:
//
//	for (i = 0; i < n; i++) sum += a[i];    =>    return 0;
//	return 0;
//
// A loop that may run for ever does something, unless the language promises that it makes progress.
package loopdeletion

import (
	"errors"
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/loopedit"
)

// Pass is loop-deletion.
var Pass = looppass.Pass{
	Name: "loop-deletion",
	Doc:  "delete loops that do nothing, and back edges that are never taken",
	Run:  run,
}

// maxLevels bounds the subloops of a loop that is looked at, since each look takes in all of them.
const maxLevels = 16

var errMayNotEnd = errors.New("it may run for ever")

func run(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
	c.KeepsForms()
	if l.NestsDeeperThan(maxLevels) || !l.IsSimplified() {
		return passmgr.Unchanged(), nil
	}
	e, site := loopedit.For(c, l.Func()), l.Site()
	switch {
	case isNeverEntered(l) && e.Delete(l, anything) == nil:
		c.Passed(site, "NeverExecutes", "deleted a loop that is never entered")
	case !loopedit.HasEffects(l) && deleteIdle(c, e, l):
		c.Passed(site, "Invariant", "deleted a loop that has no effect")
	case neverRepeats(e.Evolution, l) && e.RemoveBackEdge(l) == nil:
		c.Passed(site, "NeverRepeats", "removed the back edge of a loop that never repeats")
	default:
		return passmgr.Unchanged(), nil
	}
	c.Count("loops deleted", 1)
	return loopedit.Preserved(), nil
}

func anything(phi *ir.Instr) ir.Value { return ir.Poison(phi.Type()) }

// isNeverEntered reports whether all branches to the preheader are on constants that lead elsewhere.
func isNeverEntered(l *loopinfo.Loop) bool {
	preheader := l.Preheader()
	for p := range preheader.Preds() {
		if dest := cfgedit.KnownSucc(p.Terminator()); dest == nil || dest == preheader {
			return false
		}
	}
	return !preheader.IsEntry()
}

// deleteIdle deletes a loop without effects, if it ends and hands on nothing that needs it.
func deleteIdle(c *looppass.Context, e loopedit.Editor, l *loopinfo.Loop) bool {
	exits := l.ExitBlocks()
	if len(exits) != 1 {
		return false
	}
	h := hoister{loop: l}
	for phi := range exits[0].Phis() {
		for _, v := range phi.Operands() {
			if phi.HasUses() && (v != phi.Operand(0) || !h.add(v)) {
				return false
			}
		}
	}
	err := errMayNotEnd
	if ends(e, l) {
		err = e.Delete(l, func(phi *ir.Instr) ir.Value {
			if !phi.HasUses() {
				return anything(phi)
			}
			h.hoist()
			return phi.Operand(0)
		})
	}
	if err != nil {
		c.Missed(l.Site(), "NotDeleted", "a loop that has no effect is not deleted: {Reason}", err)
	}
	return err == nil
}

// ends reports whether a loop without effects may be taken to end.
func ends(e loopedit.Editor, l *loopinfo.Loop) bool {
	if l.MustProgress() || l.Func().HasAttr(ir.AttrWillReturn) {
		return true
	}
	if e.Evolution.BackedgeCount(l).SymbolicMax == nil || l.HasIrreducibleCycle() {
		return false
	}
	return !slices.ContainsFunc(l.SubLoops(), func(inner *loopinfo.Loop) bool { return !ends(e, inner) })
}

// A hoister gathers instructions that stand in a loop but do not depend on it.
type hoister struct {
	loop    *loopinfo.Loop
	instrs  []*ir.Instr // operands first
	visited int
}

// add reports whether v can be had ahead of the loop.
func (h *hoister) add(v ir.Value) bool {
	const maxHoisted = 32
	in, ok := v.(*ir.Instr)
	if !ok || h.loop.IsInvariant(v) || slices.Contains(h.instrs, in) {
		return true
	}
	h.visited++
	if h.visited > maxHoisted || !in.CanRunEarly() || in.MayReadMemory() {
		return false
	}
	for _, operand := range in.Operands() {
		if !h.add(operand) {
			return false
		}
	}
	h.instrs = append(h.instrs, in)
	return true
}

func (h *hoister) hoist() {
	for _, in := range h.instrs {
		in.MoveBefore(h.loop.Preheader().Terminator())
		in.DropUndefinedFacts()
	}
	h.instrs = nil
}
