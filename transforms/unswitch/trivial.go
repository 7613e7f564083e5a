package unswitch

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/loopedit"
)

// A hoister moves exit tests from the start of a loop's first iteration to ahead of the loop. It leaves
// the analyses alone until all have moved.
type hoister struct {
	*looppass.Context
	opts      *options
	loop      *loopinfo.Loop
	preheader *ir.Block
	known     facts
	guards    []*ir.Block // the blocks that the tests went to
	rewired   []*ir.Block
}

// No more tests than this move out of one loop, as each may take a walk over the loop.
const maxHoisted = 256

// hoistCounts tells how many tests have moved out of each loop.
type hoistCounts map[*loopinfo.Loop]int

// unswitchTrivially follows the one path from the header on which nothing has happened yet, and moves out
// the invariant exits on it. It reports whether there were any.
func unswitchTrivially(c *looppass.Context, l *loopinfo.Loop, opts *options) bool {
	h := hoister{Context: c, opts: opts, loop: l, preheader: l.Preheader()}
	if h.preheader == nil {
		return false
	}
	// The path may run into a cycle. A marker that moves up at each power of two is then met again.
	var marker *ir.Block
	for b, steps := l.Header(), 1; b != marker && isInert(b); steps++ {
		if steps&(steps-1) == 0 {
			marker = b
		}
		test := b.Terminator()
		if test.Op() != ir.OpBr && h.known.taken(test) == nil {
			if test.Op() == ir.OpCondBr {
				h.hoistBranch(test)
			} else {
				h.hoistCases(test)
			}
		}
		next := h.known.taken(b.Terminator())
		if b.Terminator().Op() == ir.OpBr {
			next = b.Succ(0)
		}
		if next == nil || next == l.Header() || !l.Contains(next) {
			break
		}
		b = next
	}
	if h.guards == nil {
		return false
	}
	counts := looppass.State[hoistCounts](c)
	if *counts == nil {
		*counts = hoistCounts{}
	}
	(*counts)[l] += len(h.guards)
	h.finish()
	c.Revisit()
	return true
}

// isInert reports whether skipping b cannot be noticed. Other threads would notice a convergent call,
// and an exit may use a token without a phi.
func isInert(b *ir.Block) bool {
	for in := b.First(); in != nil; in = in.Next() {
		if in.HasSideEffects() || in.IsConvergent() || in.Type().IsTokenLike() {
			return false
		}
	}
	op := b.Terminator().Op()
	return op == ir.OpBr || op == ir.OpCondBr || op == ir.OpSwitch
}

// onEntry returns what v is on the first iteration, if that is available ahead of the loop, or else nil.
func (h *hoister) onEntry(v ir.Value) ir.Value {
	if h.loop.IsInvariant(v) {
		return v
	}
	if phi := ir.AsInstr(v, ir.OpPhi); phi != nil && phi.Block() == h.loop.Header() {
		return phi.IncomingFor(h.preheader)
	}
	return nil
}

// canBypass reports whether the edge from a block of the loop leads out of it, and could start ahead of it.
func (h *hoister) canBypass(from, to *ir.Block) bool {
	if h.loop.Contains(to) {
		return false
	}
	for phi := range to.Phis() {
		if h.onEntry(phi.IncomingFor(from)) == nil {
			return false
		}
	}
	return true
}

// mayMove checks, once a test is found, what would be too costly to check for each loop.
func (h *hoister) mayMove(test *ir.Instr) bool {
	if (*looppass.State[hoistCounts](h.Context))[h.loop]+len(h.guards) >= maxHoisted {
		h.Missed(passmgr.At(test), "TooManyTests", "exit test not moved: {Limit} have left this loop already", maxHoisted)
		return false
	}
	if h.guards != nil {
		return true
	}
	h.known = facts{}
	return h.loop.HasDedicatedExits()
}

// newGuard puts a new preheader behind the old one, and returns the old one, which is to get a test.
func (h *hoister) newGuard() *ir.Block {
	guard, name := h.preheader, h.preheader.Name()
	if h.guards == nil {
		name = cfgedit.Suffixed(guard, ".split")
	}
	h.preheader = cfgedit.Editor{}.SplitBlock(guard.Terminator(), name)
	h.guards = append(h.guards, guard)
	h.Count("trivial unswitches", 1)
	return guard
}

// bypass prepares phis for edges from guard that stand for those from a block of the loop to an exit, and
// returns the block for them to lead to. The old edges are to go, unless they stay.
func (h *hoister) bypass(guard, from, exit *ir.Block, stay bool) *ir.Block {
	h.rewired = append(h.rewired, from, exit)
	if !stay && exit.UniquePred() == from {
		for phi := range exit.Phis() {
			for i, v := range phi.Operands() {
				phi.SetOperand(i, h.onEntry(v))
				phi.SetIncomingBlock(i, guard)
			}
		}
		return exit
	}
	join := splitExit(exit)
	for merge := range join.Phis() {
		phi := merge.Operand(0).(*ir.Instr)
		phi.RemoveIncomingIf(func(v ir.Value, pred *ir.Block) bool {
			if pred == from {
				merge.AddIncoming(h.onEntry(v), guard)
			}
			return pred == from && !stay
		})
	}
	return join
}

func (h *hoister) hoistBranch(test *ir.Instr) {
	b, cond := test.Block(), test.Cond()
	leavesIf := !h.loop.Contains(test.Succ(0))
	exit, whole := sideOf(test, leavesIf), isUnknownInvariant(h.loop, cond)
	terms := []ir.Value{cond}
	if !whole {
		var decided bool
		if terms, decided = invariantTerms(h.loop, cond); decided != leavesIf || h.loop.IsInvariant(cond) {
			return
		}
		terms = slices.DeleteFunc(terms, func(v ir.Value) bool { return h.known.value(v) != v })
	}
	if len(terms) == 0 || !h.canBypass(b, exit) || !h.mayMove(test) {
		return
	}

	guard := h.newGuard()
	if !whole {
		cond = joinTerms(terms, leavesIf, guard.Terminator(), h.opts)
	}
	target := h.bypass(guard, b, exit, !whole)
	var hoisted *ir.Instr
	if build := replacing(guard.Terminator(), test); leavesIf {
		hoisted = build.CondBr(cond, target, h.preheader)
	} else {
		hoisted = build.CondBr(cond, h.preheader, target)
	}
	for _, term := range terms {
		h.known.setBool(term, !leavesIf)
	}
	if !whole {
		h.Passed(passmgr.At(test), "TrivialTerms", "moved {Count} invariant terms of an exit test out of the loop", len(terms))
		return
	}
	h.Passed(passmgr.At(test), "TrivialBranch", "moved an invariant exit test out of the loop")
	copyBranchHints(hoisted, test)
	cfgedit.BranchTo(b, sideOf(test, !leavesIf))
}

// hoistCases moves the cases of a switch that leave the loop to a switch ahead of it.
func (h *hoister) hoistCases(test *ir.Instr) {
	if !isUnknownInvariant(h.loop, test.Cond()) {
		return
	}
	b := test.Block()
	var exits []*ir.Block
	for _, dest := range distinctSuccs(test) {
		// An unreachable exit says more in the loop, where it rules out values.
		if h.canBypass(b, dest) && dest.FirstNonPhi().Op() != ir.OpUnreachable {
			exits = append(exits, dest)
		}
	}
	if exits == nil || !h.mayMove(test) {
		return
	}
	h.Passed(passmgr.At(test), "TrivialSwitch", "moved {Count} exits of an invariant switch out of the loop", len(exits))
	guard, targets := h.newGuard(), make(map[*ir.Block]*ir.Block, len(exits))
	for _, exit := range exits {
		targets[exit] = h.bypass(guard, b, exit, false)
	}
	h.known.setSwitch(test, func(dest *ir.Block) bool { return targets[dest] == nil })

	var outer, inner []switchEdge
	entering := switchEdge{dest: h.preheader}
	for _, e := range edgesOf(test) {
		if target := targets[e.dest]; target != nil {
			outer = append(outer, switchEdge{e.value, target, e.weight})
			continue
		}
		inner, entering.weight = append(inner, e), entering.weight+e.weight
		if targets[test.Succ(0)] != nil {
			outer = append(outer, switchEdge{e.value, h.preheader, e.weight})
		}
	}
	if targets[test.Succ(0)] == nil {
		outer = slices.Insert(outer, 0, entering)
	}
	cond, id := test.Cond(), test.Metadata(ir.LoopIDKind)
	buildSwitch(replacing(guard.Terminator(), test), cond, outer)
	// If the default has gone, no value is left for it, and the first case may take its place.
	rest := buildSwitch(replacing(test, test), cond, inner)
	rest.SetMetadata(ir.LoopIDKind, id)
	if only := cfgedit.KnownSucc(rest); only != nil {
		cfgedit.BranchTo(b, only)
	}
}

func (h *hoister) finish() {
	clean := cleanup{Editor: loopedit.For(h.Context, h.loop.Func())}
	blocks, outer := h.loop.Blocks(), h.loop.Parent()
	clean.Rewire(h.loop, func() []*ir.Block { return append(h.rewired, h.guards[0]) })
	for _, guard := range h.guards {
		for _, target := range distinctSuccs(guard.Terminator()) {
			leavesOuter := outer != nil && outer.Contains(guard) && !outer.Contains(target)
			if leavesOuter && target.UniquePred() == nil { // it needs an exit block of its own
				h.SplitEdge(guard, target)
			}
		}
	}
	clean.simplify(blocks, h.known)
}
