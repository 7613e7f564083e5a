// Package launcher is the loopcc command as a library. A loopcc with passes of your own is
//
//	func main() { launcher.Main(mypass.Plugin) }
//
// It splits each compilation in three: the compiler's front end writes bitcode, our passes run on that
// in a child process, and the compiler goes on from their result. docs/builds.md is the manual.
package launcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/loopopt/loopopt/driver"
	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/passmgr"
)

const usage = `usage: loopcc [--alone] [OPT-FLAG...] [ccache] [distcc] COMPILER ARGUMENT...

Runs clang, clang++ or rustc, and schedules loop nests on the way. Other commands run untouched.

  --alone     replace LLVM's middle end by ours, where no flag needs LLVM's passes
  -report     write OUTPUT.html beside each output
  OPT-FLAG    any flag of opt, as -NAME or -NAME=VALUE; {} in a value stands for the output's path
  --opt ...   be the built-in opt; try loopcc --opt -help
  --version   show the version

LOOPCC_FLAGS holds more flags. LOOPCC_CLANG names the clang that generates code for Rust.
`

// asOpt is the first argument that makes the command an opt.
const asOpt = "--opt"

// Main runs loopcc, with the given plugins, as the whole process, and exits.
func Main(plugins ...passmgr.Plugin) {
	args := os.Args[1:]
	if len(args) > 0 && args[0] == asOpt {
		os.Args = append(os.Args[:1:1], args[1:]...)
		driver.Main(plugins...)
	}
	cli.Main(2*childGrace+time.Second, func(ctx context.Context) int {
		l := &launcher{hasPlugins: len(plugins) > 0}
		defer l.removeScratch()
		return exitStatus(ctx, l.run(ctx, args))
	})
}

// launcher is the state of a running command.
type launcher struct {
	options
	// self is the path of this program.
	self string
	// hasPlugins tells that plugins are compiled in.
	hasPlugins bool
	scratch    string
}

// exitError ends the command with a status. All there is to say has been said.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func exitStatus(ctx context.Context, err error) int {
	status, isStatus := errors.AsType[exitError](err)
	switch {
	case ctx.Err() != nil:
		return cli.Interrupted
	case err == nil:
		return 0
	case isStatus:
		return int(status)
	}
	fmt.Fprintf(os.Stderr, "loopcc: error: %v\n", err)
	return 1
}

func (l *launcher) run(ctx context.Context, args []string) (err error) {
	if l.self, err = os.Executable(); err != nil {
		return err
	}
	if request := takeEnv(rustLinkVariable); request != "" {
		return l.linkRust(ctx, request, args)
	}
	var command []string
	if l.options, command, err = parseOptions(os.Getenv(flagsVariable), args); err != nil {
		return err
	}
	switch {
	case l.has("help", "h"):
		fmt.Print(usage)
		return nil
	case l.has("version"):
		return l.become(ctx, l.self, asOpt, "-version")
	case len(command) == 0:
		fmt.Fprint(os.Stderr, usage)
		return exitError(1)
	}
	if command, err = l.leaveCache(command); err != nil {
		return err
	}
	return l.dispatch(ctx, command)
}

var clangName = regexp.MustCompile(`(^|-)clang(\+\+)?(-[0-9.]+)?$`)

func (l *launcher) dispatch(ctx context.Context, command []string) error {
	path, err := exec.LookPath(command[0])
	if err != nil && len(l.flags) > 0 {
		return fmt.Errorf("cannot run the compiler: %w (a flag of opt takes its value after '=')", err)
	} else if err != nil {
		return fmt.Errorf("cannot run the compiler: %w", err)
	}
	name, target := programName(path), programName(resolved(path))
	switch {
	case target == "ccache":
		return l.throughCcache(ctx, resolved(path), command)
	case name == "distcc":
		return l.throughDistcc(ctx, command)
	case name == "rustc":
		return l.runRustc(ctx, command)
	case clangName.MatchString(name), clangName.MatchString(target) && !strings.HasPrefix(name, "clang-"):
		return l.runClang(ctx, command)
	}
	return l.become(ctx, command...)
}

func programName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".exe") }

// resolved follows symbolic links as far as it can.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// takeEnv reads a variable that is meant for this process alone.
func takeEnv(name string) string {
	value := os.Getenv(name)
	_ = os.Unsetenv(name) // the name is valid
	return value
}

// makeScratch makes the folder that holds all temporary files, the compiler's too.
func (l *launcher) makeScratch() error {
	dir, err := os.MkdirTemp("", "loopcc-")
	if err == nil {
		l.scratch, err = filepath.Abs(dir)
	}
	return err
}

func (l *launcher) scratchFile(name string) string { return filepath.Join(l.scratch, name) }

func (l *launcher) removeScratch() {
	if l.scratch != "" {
		_ = os.RemoveAll(l.scratch) // a leftover is no reason to fail a build
		l.scratch = ""
	}
}
