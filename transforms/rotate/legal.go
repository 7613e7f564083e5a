package rotate

import (
	"errors"
	"fmt"

	"github.com/loopopt/loopopt/analysis/cost"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cloning"
)

// Options limit what [Loop] copies.
type Options struct {
	// MaxHeaderSize is the size of the largest header to copy, as package cost measures it.
	MaxHeaderSize int
	// KeepInlineCandidates refuses a header that calls a function which may still be inlined, as each
	// copy of the call would then grow.
	KeepInlineCandidates bool
}

var (
	errNoExitTest      = errors.New("its header is no exit test ahead of a body")
	errNotSimplified   = errors.New("it is not in simplified form")
	errAddressTaken    = errors.New("the address of its header is taken")
	errConvergent      = errors.New("its header has a convergent call")
	errAlloca          = errors.New("its header allocates stack memory")
	errInlineCandidate = errors.New("its header has a call that may be inlined later")
)

// sides returns the successors of the header's exit test.
func sides(l *loopinfo.Loop) (body, exit *ir.Block) {
	body, exit = l.Header().Succ(0), l.Header().Succ(1)
	if l.Contains(exit) {
		return exit, body
	}
	return body, exit
}

// inShape tests the part of the simplified form that rotation needs, which takes no walk over the nest.
func inShape(l *loopinfo.Loop) bool {
	body, exit := sides(l)
	for p := range exit.Preds() {
		if !l.Contains(p) {
			return false
		}
	}
	return body.SinglePred() != nil && l.Preheader() != nil && l.Latch() != nil
}

// checkHeader returns the size of the header, or why l cannot be rotated.
func checkHeader(l *loopinfo.Loop, opts Options) (size int, err error) {
	header := l.Header()
	if header.Terminator().Op() != ir.OpCondBr || !l.IsExiting(header) || l.IsLatch(header) {
		return 0, errNoExitTest
	}
	if !inShape(l) {
		return 0, errNotSimplified
	}
	if header.HasAddressTaken() {
		return 0, errAddressTaken
	}
	if err := cloning.CanDuplicate(header); err != nil {
		return 0, fmt.Errorf("its header cannot be copied because %w", err)
	}
	for in := range header.Instrs() {
		if in.IsConvergent() {
			return 0, errConvergent
		}
		if in.Op() == ir.OpAlloca { // lifetime markers and swifterror uses must name it, and not a phi
			return 0, errAlloca
		}
		if opts.KeepInlineCandidates && in.CalledFunc() != nil && in.Intrinsic() == "" && !in.HasFnAttr(ir.AttrNoInline) {
			return 0, errInlineCandidate
		}
	}
	if size = cost.Blocks([]*ir.Block{header}).Size; size > opts.MaxHeaderSize {
		return 0, fmt.Errorf("its header has size %d, over the limit of %d", size, opts.MaxHeaderSize)
	}
	return size, nil
}

// exitUsesOldValue reports whether a phi of the header serves only the header's own exit. Rotating such a
// loop pays even if its latch has an exit test, as that value need then not be carried around.
func exitUsesOldValue(l *loopinfo.Loop) bool {
	if l.Header().Terminator().Op() != ir.OpCondBr || !l.IsExiting(l.Header()) {
		return false
	}
	_, exit := sides(l)
	for phi := range l.Header().Phis() {
		only := phi.HasUses()
		for use := phi.FirstUse(); use != nil && only; use = use.Next() {
			only = use.User().Block() == exit
		}
		if only {
			return true
		}
	}
	return false
}
