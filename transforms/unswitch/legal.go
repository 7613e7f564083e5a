package unswitch

import (
	"errors"
	"fmt"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/target"
)

var (
	errDisabled   = errors.New("that takes a copy of the loop, and the parameter 'nontrivial' is off")
	errPragma     = errors.New("its metadata forbids it")
	errOptSize    = errors.New("its function is optimised for size")
	errSanitized  = errors.New("MemorySanitizer checks its branches where they stand")
	errDivergence = errors.New("threads of a GPU may disagree on the condition")
	errNesting    = fmt.Errorf("it holds more than %d levels of loops", maxNesting)
)

// checkWanted returns why a copy of l is unwelcome at any cost, or nil.
func checkWanted(l *loopinfo.Loop, opts *options) error {
	switch f := l.Func(); {
	case !opts.nontrivial, !opts.outerLoops && !l.IsInnermost():
		return errDisabled
	case l.Flag("llvm.loop.unswitch.nontrivial.disable"), l.Flag(loopinfo.OnlyForced):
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
