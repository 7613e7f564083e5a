// Package lit runs folders of .ll tests, written as for LLVM's lit, as Go subtests.
//
// A test's RUN lines are interpreted in this process, where opt, FileCheck, not, count, cat, diff
// and cmp are built in, so only Go need be installed. A plugin tests its passes with one line:
//
//	func TestLit(t *testing.T) {
//		lit.Run(t, "testdata", lit.Options{Plugins: []passmgr.Plugin{Plugin}})
//	}
//
// With LOOPOPT_UPDATE_CHECKS=1 in the environment, the CHECK lines of failing tests are rewritten
// from the actual output. docs/testing.md describes the test format.
package lit

import (
	"context"
	"io"
	"testing"

	"github.com/loopopt/loopopt/driver"
	"github.com/loopopt/loopopt/lit/internal/littest"
	"github.com/loopopt/loopopt/passmgr"
)

// Options adjusts a run. With the zero value, opt has the built-in passes only.
type Options struct {
	// Plugins are registered with opt beside the built-in passes.
	Plugins []passmgr.Plugin
	// OptArgs, such as "-verify-each", go before the arguments of every opt command.
	OptArgs []string
	// VerifySemantics adds -verify-semantics to every opt command, so that a test fails
	// when a pass changes what a function does. It also fails if functions changed and none could be
	// compared, unless the command has -verify-semantics-strict=false.
	VerifySemantics bool
	// Features hold in REQUIRES, UNSUPPORTED and XFAIL lines, besides the built-in ones.
	Features []string
}

// Run runs each .ll file under dir as a parallel subtest named by its relative path.
// Folders named Inputs hold no tests. A dir without tests is an error.
func Run(t *testing.T, dir string, opts Options) {
	t.Helper()
	opt := func(ctx context.Context, args []string, dir string, stdin io.Reader, stdout, stderr io.Writer) int {
		return driver.Command{Args: args, Dir: dir, Stdin: stdin, Stdout: stdout, Stderr: stderr, Plugins: opts.Plugins}.Run(ctx)
	}
	if opts.VerifySemantics {
		opts.OptArgs = append([]string{"-verify-semantics", "-verify-semantics-strict"}, opts.OptArgs...)
	}
	littest.Run(t, dir, littest.Config{Opt: opt, OptArgs: opts.OptArgs, Features: opts.Features})
}
