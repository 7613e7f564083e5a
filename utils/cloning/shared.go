package cloning

import "github.com/loopopt/loopopt/ir"

// SharedWithCopies is the [MapOptions.ShareMetadata] for code that goes from f to another function of
// its module: scopes, variables and locations are copied, types and compile units are not.
func SharedWithCopies(f *ir.Function) func(*ir.Metadata) bool { return outside(f.Subprogram()) }
