package loopedit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/cloning"
	"github.com/loopopt/loopopt/utils/loopform"
)

var (
	errIrreducible  = errors.New("it contains an irreducible cycle")
	errConvergent   = errors.New("it contains a convergent call")
	errAddressTaken = errors.New("the address of one of its blocks is taken")
	errExitPad      = errors.New("it unwinds to a pad that cannot be copied")
)

// CanCopy returns nil if l may get a copy under a new test, and else the reason why not, as in "it contains
// a convergent call".
func CanCopy(l *loopinfo.Loop) error {
	blocks := l.Blocks()
	if err := cloning.CanDuplicate(blocks...); err != nil {
		return fmt.Errorf("it cannot be copied because %w", err)
	}
	for _, b := range blocks {
		if b.HasAddressTaken() {
			return errAddressTaken
		}
		for in := range b.Instrs() {
			if in.IsConvergent() {
				return errConvergent
			}
		}
	}
	for _, exit := range l.ExitBlocks() {
		if first := exit.FirstNonPhi(); first.Op().IsPad() && first.Type().IsTokenLike() {
			return errExitPad
		}
	}
	if !l.IsSimplified() {
		return errNotSimplified
	}
	if l.HasIrreducibleCycle() {
		return errIrreducible
	}
	return nil
}

// A Copy describes one copy of a loop.
type Copy struct {
	// Suffix is added to the names in the copy.
	Suffix string
	// Values may be nil. What it maps beforehand is replaced in the copy, and afterwards it leads from each
	// block and instruction of the original to its copy.
	Values *cloning.Map
}

// A Case is a copy in which some branches are decided.
type Case struct {
	Copy
	// Taken may be nil. It returns the successor that a terminator of the original always takes in this copy, or
	// nil. Blocks that are then never reached are not copied, so that the copy may be no loop at all.
	Taken func(terminator *ir.Instr) *ir.Block
}

// Version makes a copy of l that runs in its place where cond holds, and returns the copy:
//
//	for (...) body    =>    if (cond) for (...) copy; else for (...) body
//
// cond must be available at the end of the preheader, and is frozen if it may be poison. A copy that
// relies on a value having passed the test must get that value frozen, unless the loop was sure to branch on it.
func (e Editor) Version(l *loopinfo.Loop, cond ir.Value, how Copy) (*loopinfo.Loop, error) {
	if err := CanCopy(l); err != nil {
		return nil, err
	}
	cond = e.frozen(cond, l.Preheader().Terminator())
	return e.Versions(l, []Case{{Copy: how}}, branchOn(cond))[0], nil
}

func branchOn(cond ir.Value) Dispatch {
	return func(b *ir.Builder, entries []*ir.Block) { b.CondBr(cond, entries[0], entries[1]) }
}

// Dispatch ends a block with a branch that leads to each of the entries.
type Dispatch func(b *ir.Builder, entries []*ir.Block)

// Versions is [Editor.Version] for any number of copies of a loop that [CanCopy]. dispatch gets the old preheader,
// and the preheaders of the copies and last that of l. Versions returns the loops that are new, but for their subloops.
func (e Editor) Versions(l *loopinfo.Loop, cases []Case, dispatch Dispatch) []*loopinfo.Loop {
	around := loopsAround(l)
	added, blocks := e.fork(l, cases, dispatch)
	if !stillHolds(around, blocks) {
		e.Evolution.Forget()
		e.restoreForms(around)
	}
	e.restoreForms(added)
	e.rejoin(l)
	return slices.DeleteFunc(slices.Clone(added), func(inner *loopinfo.Loop) bool {
		return slices.Contains(added, inner.Parent())
	})
}

// fork is Versions, but leaves the versions with shared exit blocks. It also returns the blocks of the partial copies.
func (e Editor) fork(l *loopinfo.Loop, cases []Case, dispatch Dispatch) (added []*loopinfo.Loop, partial []*ir.Block) {
	e.Evolution.ForgetLoop(l)
	test := e.splitPreheader(l)
	preheader, after := l.Preheader(), test
	var entries []*ir.Block
	for _, c := range cases {
		if c.Values == nil {
			c.Values = new(cloning.Map)
		}
		opts := cloning.Options{Suffix: c.Suffix, After: after}
		last := after.Next()
		if c.Taken != nil {
			partial = append(partial, copyReached(l, c, opts)...)
		} else {
			whole := cloning.CloneLoop(l, c.Values, cloning.LoopOptions{Options: opts, Dom: e.Dom, WithPreheader: true})
			whole.SetID(loopinfo.NewID(l.Func().Module(), l.ID(), ""))
			added = append(added, whole)
		}
		entries, after = append(entries, c.Values.Block(preheader)), last.Prev()
	}
	dispatch(replaceTerminator(test), append(entries, preheader))
	return append(added, e.Update(test)...), partial
}

// copyReached copies the preheader of l and the blocks that a case reaches, and joins them to the exits.
func copyReached(l *loopinfo.Loop, c Case, opts cloning.Options) []*ir.Block {
	reached := []*ir.Block{l.Preheader(), l.Header()}
	taken := map[*ir.Block]*ir.Block{l.Header(): nil}
	for i := 1; i < len(reached); i++ {
		b := reached[i]
		taken[b] = c.Taken(b.Terminator())
		for s := range b.Succs() {
			if _, seen := taken[s]; !seen && l.Contains(s) && (taken[b] == nil || taken[b] == s) {
				reached, taken[s] = append(reached, s), nil
			}
		}
	}
	copies := cloning.CloneBlocks(reached, c.Values, opts)
	for i, b := range copies {
		for phi := range b.Phis() { // an entry that still names an original is from a block left out
			phi.RemoveIncomingIf(func(_ ir.Value, from *ir.Block) bool { return l.Contains(from) })
		}
		if dest := taken[reached[i]]; dest != nil {
			cfgedit.BranchTo(b, c.Values.Block(dest))
		}
	}
	for i, b := range copies[1:] {
		for exit := range b.Succs() {
			if exit.ID() >= copies[0].ID() { // it is one of the copies
				continue
			}
			for phi := range exit.Phis() {
				phi.AddIncoming(c.Values.Value(phi.IncomingFor(reached[i+1])), b)
			}
		}
	}
	return copies
}

// rejoin gives l exit blocks of its own again, once there are other ways past it.
func (e Editor) rejoin(l *loopinfo.Loop) {
	loopform.Simplify(e.Dom, l)
	for b := range l.AllBlocks() {
		for in := range b.Instrs() {
			e.mendDebugUsers(in)
		}
	}
}

// mendDebugUsers serves the debug records that can now be reached around an instruction. They get the phi that
// merges it with its copies, or else poison.
func (e Editor) mendDebugUsers(in *ir.Instr) {
	for record := range in.DebugUsers() {
		if at := record.Block(); at != nil && !e.Dom.Dominates(in.Block(), at) {
			record.ReplaceOperand(in, e.mergeOf(in, at))
		}
	}
}

// mergeOf follows a value through a phi that closes its loop, to a phi behind that which is available in b.
func (e Editor) mergeOf(v *ir.Instr, b *ir.Block) ir.Value {
	for use := range v.Uses() {
		closing := use.User()
		if closing.Op() != ir.OpPhi || match.OnlyInput(closing) != ir.Value(v) || !closing.HasOneUse() {
			continue
		}
		merge := closing.FirstUse().User()
		if merge.Op() == ir.OpPhi && merge.Block() == closing.Block().SingleSucc() && e.Dom.Dominates(merge.Block(), b) {
			return merge
		}
	}
	return ir.Poison(v.Type())
}
