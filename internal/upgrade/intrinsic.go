package upgrade

import "github.com/loopopt/loopopt/ir"

// DeclareIntrinsic adds an intrinsic that is called without a declaration to its module.
func DeclareIntrinsic(f *ir.Function) bool { f.Module().Add(f); return true }
