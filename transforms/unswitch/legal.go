package unswitch

import (
	"errors"
	"fmt"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/target"
	"github.com/loopopt/loopopt/utils/cloning"
)

var (
	errDisabled      = errors.New("that takes a copy of the loop, and the parameter 'nontrivial' is off")
	errPragma        = errors.New("its metadata forbids it")
	errOptSize       = errors.New("its function is optimised for size")
	errSanitized     = errors.New("MemorySanitizer checks its branches where they stand")
	errDivergence    = errors.New("threads of a GPU may disagree on the condition")
	errNesting       = fmt.Errorf("it holds more than %d levels of loops", maxNesting)
	errNotSimplified = errors.New("it is not in simplified form")
	errIrreducible   = errors.New("it contains an irreducible cycle")
	errConvergent    = errors.New("it contains a convergent call")
	errAddressTaken  = errors.New("the address of one of its blocks is taken")
	errExitPad       = errors.New("it unwinds to a pad that cannot be copied")
)

// checkWanted returns why a copy of l is unwelcome at any cost, or nil.
func checkWanted(l *loopinfo.Loop, opts *options) error {
	switch f := l.Func(); {
	case !opts.nontrivial:
		return errDisabled
	case l.Flag("llvm.loop.unswitch.nontrivial.disable"), l.Flag("llvm.loop.disable_nonforced"):
		return errPragma
	case f.HasAttr(ir.AttrOptSize) || f.HasAttr(ir.AttrMinSize):
		return errOptSize
	case f.HasAttr(ir.AttrSanitizeMemory):
		return errSanitized
	case !opts.onGPUs && target.ArchOf(f.Module().Triple) == target.GPU:
		return errDivergence
	case l.NestsDeeperThan(maxNesting):
		return errNesting
	}
	return nil
}

// checkCopying returns why l must not be copied under a new test, or nil.
func checkCopying(l *loopinfo.Loop) error {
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

// runsOnEntry reports whether in is sure to run once l is entered.
func runsOnEntry(l *loopinfo.Loop, in *ir.Instr) bool {
	if in.Block() != l.Header() {
		return false
	}
	for before := in.Prev(); before != nil; before = before.Prev() {
		if !before.TransfersExecution() {
			return false
		}
	}
	return true
}
