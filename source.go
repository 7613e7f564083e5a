// Package loopopt is the root of a framework for loop transformations on LLVM IR.
// Start with the packages ir, passmgr and driver.
package loopopt

import (
	"embed"
	"io/fs"
)

//go:embed source.go go.mod go.sum analysis driver filecheck internal interp ir lit passmgr reduce transforms utils
var source embed.FS

// Source returns the source of this module's libraries. The commands build plugins against it
// when the folder that they were compiled from is gone or unknown.
func Source() fs.FS { return source }
