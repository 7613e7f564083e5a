package cloning

import (
	"errors"

	"github.com/loopopt/loopopt/ir"
)

// The reasons of [CanDuplicate] and [CanCloneFunction]. Each completes "cannot be copied because".
var (
	errIndirectBranch = errors.New("it contains an indirect branch")
	errNoDuplicate    = errors.New("it contains a noduplicate call")
	errEscapingToken  = errors.New("a token defined in it is used outside")
	errLocalEscape    = errors.New("it calls llvm.localescape")
	errBlockAddress   = errors.New("the address of one of its blocks is taken")
	errNoBody         = errors.New("it has no body")
)

// CanDuplicate returns nil if a function may hold a second copy of the blocks, and else the reason
// why not, as in "it contains a noduplicate call". Whether convergent calls may come under a new
// condition is for the transform to judge.
func CanDuplicate(blocks ...*ir.Block) error {
	var region map[*ir.Block]bool // made when a token leaves its block
	for _, b := range blocks {
		for in := b.First(); in != nil; in = in.Next() {
			switch {
			case in.Op() == ir.OpIndirectBr:
				return errIndirectBranch
			case in.Intrinsic() == "llvm.localescape":
				return errLocalEscape
			case !in.CanDuplicate():
				return errNoDuplicate
			case !in.Type().IsTokenLike():
				continue
			}
			for use := range in.Uses() {
				user := use.User().Block()
				if user == b {
					continue
				}
				if region == nil {
					region = make(map[*ir.Block]bool, len(blocks))
					for _, member := range blocks {
						region[member] = true
					}
				}
				if !region[user] {
					return errEscapingToken
				}
			}
		}
	}
	return nil
}

// CanCloneFunction returns nil if a copy of f may be called in place of f while f remains, and else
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
			switch {
			case !in.Op().IsCall():
			case in.HasFnAttr(ir.AttrNoDuplicate):
				return errNoDuplicate
			case in.Intrinsic() == "llvm.localescape":
				return errLocalEscape
			}
		}
	}
	return nil
}
