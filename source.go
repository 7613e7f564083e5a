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

// A pattern cannot exclude, so these spell out what is left without tests. Each line is one depth of folders.
// A top folder is any but cmd, examples and test, and a name ends in anything but "test.go". A pattern must
// match something; TestSourceHoldsTheLibrariesAlone says when one has to be added.
//
//go:embed source.go go.mod go.sum
//go:embed [^.cet]*/*[^t].go [^.cet]*/*[^s]t.go [^.cet]*/*[^e]st.go [^.cet]*/*[^t]est.go
//go:embed [^.cet]*/*/*[^t].go [^.cet]*/*/*[^s]t.go [^.cet]*/*/*[^e]st.go [^.cet]*/*/*[^t]est.go
//go:embed [^.cet]*/[^t]*/*/*[^t].go [^.cet]*/[^t]*/*/*[^s]t.go
//go:embed t[^e]*/*[^t].go t[^e]*/*[^e]st.go
//go:embed t[^e]*/*/*[^t].go t[^e]*/*/*[^s]t.go t[^e]*/*/*[^e]st.go
//go:embed driver/internal/report/page.* internal/pluginhost/template internal/testkit/llvmtools/llvmtools.go
var source embed.FS

// Source returns the source of this module's libraries. The commands build plugins against it
// when the folder that they were compiled from is gone or unknown.
func Source() fs.FS { return source }
