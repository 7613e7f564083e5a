package cloning

import (
	"errors"
	"fmt"

	"github.com/loopopt/loopopt/ir"
)

// The reasons of [CanDuplicate] and [CanCloneFunction]. Each completes "cannot be copied because".
var (
	errIndirectBranch = errors.New("it contains an indirect branch")
	errNoDuplicate    = errors.New("it contains a noduplicate call")
	errMarkedSlot     = errors.New("it allocates stack memory whose lifetime is marked elsewhere")
	errEscapingToken  = errors.New("a token defined in it is used outside")
	errTokenPad       = errors.New("it unwinds to a statepoint's landing pad, which only one edge may enter")
	errBlockAddress   = errors.New("the address of one of its blocks is taken")
	errEnclosed       = errors.New("it mentions a local member of a comdat")
	errNoBody         = errors.New("it has no body")
)

// CanDuplicate returns nil if a function may hold a second copy of the blocks, and else the reason
// why not, as in "it contains a noduplicate call". Whether convergent calls may come under a new
// condition is for the transform to judge.
func CanDuplicate(blocks ...*ir.Block) error {
	var region map[*ir.Block]bool // made when it is first needed
	isOutside := func(b *ir.Block) bool {
		if region == nil {
			region = make(map[*ir.Block]bool, len(blocks))
			for _, member := range blocks {
				region[member] = true
			}
		}
		return !region[b]
	}
	for _, b := range blocks {
		for in := b.First(); in != nil; in = in.Next() {
			if !in.CanDuplicate() {
				return whyUncopyable(in)
			}
			if unwindsToToken(in) && isOutside(in.UnwindDest()) {
				return errTokenPad
			}
			if !in.Type().IsTokenLike() {
				continue
			}
			for use := range in.Uses() {
				if user := use.User().Block(); user != b && isOutside(user) {
					return errEscapingToken
				}
			}
		}
	}
	return nil
}

func whyUncopyable(in *ir.Instr) error {
	switch {
	case in.Op() == ir.OpIndirectBr:
		return errIndirectBranch
	case in.Op() == ir.OpAlloca:
		return errMarkedSlot
	case in.HasTrait(ir.Uncopyable):
		return fmt.Errorf("it calls %s", in.Intrinsic())
	}
	return errNoDuplicate
}

// unwindsToToken reports whether in is an invoke whose landing pad stands for the invoke itself.
func unwindsToToken(in *ir.Instr) bool {
	if in.Op() != ir.OpInvoke {
		return false
	}
	pad := in.UnwindDest().FirstNonPhi()
	return pad.Op() == ir.OpLandingPad && pad.Type().IsToken()
}

// CanCloneFunction returns nil if a copy of f, in no comdat, may be called in place of f while f remains, and else
// the reason why not.
func CanCloneFunction(f *ir.Function) error {
	if f.IsDeclaration() {
		return errNoBody
	}
	for b := range f.Blocks() {
		if b.HasAddressTaken() {
			return errBlockAddress
		}
		for in := b.First(); in != nil; in = in.Next() {
			if in.Op().IsCall() && !in.CanDuplicate() {
				return whyUncopyable(in)
			}
			if f.Comdat != nil && in.Enclosure() != nil {
				return errEnclosed
			}
		}
	}
	return nil
}
