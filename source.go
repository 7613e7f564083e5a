// Package loopopt is the root of a framework for loop transformations on LLVM IR.
//
//   - ir holds the IR; ir/text, ir/bitcode and ir/verify read, write and check it.
//   - passmgr defines passes, analyses and pipelines; passmgr/looppass and passmgr/sccpass add two levels.
//   - analysis/... finds facts, utils/... edits, and transforms/... are the built-in passes.
//   - driver is the opt command as a library, and lit and filecheck test a plugin.
//   - interp executes IR, and reduce shrinks a module that shows a fault.
//
// docs/plugins.md leads from an empty folder to a tested loop pass.
package loopopt

import (
	"embed"
	"io/fs"
)

//go:embed source.go go.mod go.sum analysis driver filecheck internal interp ir launcher lit passmgr reduce target transforms utils
var source embed.FS

// Source returns the source of this module's libraries. The commands build plugins against it
// when the folder that they were compiled from is gone or unknown.
func Source() fs.FS { return source }
