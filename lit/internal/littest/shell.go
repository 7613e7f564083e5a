package littest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// Exit codes. From exitNotRun up they mean that a command is missing or crashed.
const (
	exitFailure = 1
	exitTrouble = 2
	exitNotRun  = 126
	exitCrash   = 134
)

// A runError is a RUN line that failed.
type runError struct {
	path    string
	line    int
	command string
	status  error
	output  string
	stale   *staleChecks // set if FileCheck rejected its input
}

func (e *runError) Error() string {
	return fmt.Sprintf("%s:%d: RUN line failed (%v):\n  %s\n%s", e.path, e.line, e.status, e.command, strings.TrimRight(e.output, "\n"))
}

// A shell runs the RUN lines of one test. The commands of a pipeline use it concurrently.
type shell struct {
	test *testFile

	mu     sync.Mutex
	output []byte
	stale  *staleChecks
}

// maxOutput bounds the output of one RUN line that is kept for the report.
const maxOutput = 1 << 20

func (sh *shell) Write(p []byte) (int, error) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	sh.output = append(sh.output, p[:min(len(p), maxOutput-len(sh.output))]...)
	return len(p), nil
}

// take returns and forgets what the last RUN line left.
func (sh *shell) take() (string, *staleChecks) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	output, stale := string(sh.output), sh.stale
	sh.output, sh.stale = nil, nil
	return output, stale
}

// execute runs the RUN lines in one shell, in the scratch folder, up to the first that fails.
func (f *testFile) execute(ctx context.Context, s *script) error {
	sh := &shell{test: f}
	runner, err := interp.New(interp.Dir(f.scratch), interp.StdIO(nil, sh, sh),
		interp.Params("-o", "pipefail"), interp.ExecHandlers(sh.dispatch))
	if err != nil {
		return err
	}
	for _, run := range s.runs {
		command, err := f.substitute(run.text, s)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", f.path, run.line, err)
		}
		program, err := syntax.NewParser().Parse(strings.NewReader(command), "RUN")
		if err != nil {
			return fmt.Errorf("%s:%d: %w\n  %s", f.path, run.line, err, command)
		}
		status := runner.Run(ctx, program)
		if output, stale := sh.take(); status != nil {
			return &runError{f.path, run.line, command, status, output, stale}
		}
	}
	return nil
}

func (sh *shell) command(name string) Command {
	switch name {
	case "opt":
		return sh.opt
	case "FileCheck":
		return sh.fileCheck
	case "count":
		return count
	case "cat":
		return cat
	case "diff":
		return diff
	case "cmp":
		return compare
	}
	return nil
}

func (sh *shell) opt(ctx context.Context, args []string, dir string, stdin io.Reader, stdout, stderr io.Writer) int {
	return sh.test.config.Opt(ctx, slices.Concat(sh.test.config.OptArgs, args), dir, stdin, stdout, stderr)
}

// dispatch runs our commands in this process and leaves the others to external.
func (sh *shell) dispatch(external interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	var handler interp.ExecHandlerFunc
	handler = func(ctx context.Context, args []string) (err error) {
		if args[0] == "not" {
			return not(ctx, args[1:], handler)
		}
		command := sh.command(args[0])
		if command == nil {
			return sh.external(ctx, args, handler, external)
		}
		env := interp.HandlerCtx(ctx)
		defer func() {
			if cause := recover(); cause != nil {
				fmt.Fprintf(env.Stderr, "%s: panic: %v\n%s", args[0], cause, debug.Stack())
				err = interp.ExitStatus(exitCrash)
			}
		}()
		if env.Stdin == nil {
			env.Stdin = strings.NewReader("")
		}
		if code := command(ctx, args[1:], env.Dir, env.Stdin, env.Stdout, env.Stderr); code != 0 {
			return interp.ExitStatus(code)
		}
		return nil
	}
	return handler
}

// not succeeds if its command fails without crashing or, with --crash, if it crashes.
func not(ctx context.Context, args []string, run interp.ExecHandlerFunc) error {
	env := interp.HandlerCtx(ctx)
	wantCrash := len(args) > 0 && args[0] == "--crash"
	if wantCrash {
		args = args[1:]
	}
	if len(args) == 0 {
		return errors.New("not: expected a command")
	}
	err := run(ctx, args)
	status, exited := errors.AsType[interp.ExitStatus](err)
	if err != nil && !exited {
		return err
	}
	if wantCrash && status > 128 || !wantCrash && 0 < status && status < exitNotRun {
		return nil
	}
	fmt.Fprintf(env.Stderr, "not: %s ended with exit status %d\n", args[0], uint8(status))
	return interp.ExitStatus(exitFailure)
}
