// Package bugpoint is the bugpoint command as a library. A bugpoint with passes of your own is
//
//	func main() { bugpoint.Main(mypass.Plugin) }
package bugpoint

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/loopopt/loopopt/driver"
	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/instrument"
	"github.com/loopopt/loopopt/internal/irfile"
	"github.com/loopopt/loopopt/internal/pluginhost"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/reduce"
)

const (
	// cleanUpTime is how long the command has, after Ctrl-C, to stop its children and remove its files.
	cleanUpTime = 10 * time.Second
	statusDelay = 500 * time.Millisecond
)

// Main runs bugpoint, with the given plugins, as the whole process, and exits: with status 0 for
// a finished reduction, 130 after Ctrl-C, and else 1. It starts its own executable again to run
// passes that may hang, so the program should do nothing before calling it.
func Main(plugins ...passmgr.Plugin) {
	cli.Main(cleanUpTime, func(ctx context.Context) int {
		c := &command{plugins: plugins, stderr: os.Stderr}
		status, err := c.dispatch(ctx, os.Args[1:])
		switch {
		case err == nil:
			return status
		case ctx.Err() != nil:
			c.say("interrupted")
			return cli.Interrupted
		case irfile.NamesPlace(err):
			c.say("%v", err)
		default:
			c.say("error: %v", err)
		}
		return 1
	})
}

// command is the state of the running command.
type command struct {
	flags
	plugins  []passmgr.Plugin
	registry *passmgr.Registry
	stderr   io.Writer
}

// say writes one message to standard error.
func (c *command) say(format string, args ...any) {
	fmt.Fprintf(c.stderr, "bugpoint: "+format+"\n", args...)
}

// dispatch hands the command line to a bugpoint that has the plugins of -load-pass-plugin, or serves it.
func (c *command) dispatch(ctx context.Context, args []string) (status int, err error) {
	plugins, rest, err := pluginhost.Extract(args)
	switch {
	case err != nil:
		return 1, err
	case len(plugins) == 0:
		return 0, c.run(ctx, args)
	case len(c.plugins) > 0:
		return 1, errors.New("this bugpoint has plugins compiled in and cannot load more")
	}
	return pluginhost.Run(ctx, pluginhost.Command{
		Name: "bugpoint", Package: "reduce/bugpoint", Plugins: plugins, Args: rest,
		Caller: "opt", // which, with the same plugins, is what reproduces a fault
		Stdin:  os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	})
}

func (c *command) run(ctx context.Context, args []string) (err error) {
	if c.registry, err = passmgr.NewRegistry(append([]passmgr.Plugin{driver.Builtins()}, c.plugins...)...); err != nil {
		return err
	}
	if done, err := c.parse(args, c.registry.Options()); done || err != nil {
		return err
	}
	m, format, err := c.read()
	if err != nil {
		return err
	}
	if c.worker {
		return c.work(ctx, m)
	}
	out, err := c.outputs(format)
	if err != nil {
		return err
	}
	result, err := c.reduceAndSave(ctx, m, format, out)
	if result == nil || errors.Is(err, errCannotSave) {
		return err
	}
	if err == nil && result.Safe != nil && !c.interpret {
		c.warnOfUndefinedBehaviour(ctx, m)
	}
	return errors.Join(err, c.report(result, out, err == nil))
}

// read returns the verified input.
func (c *command) read() (*ir.Module, irfile.Format, error) {
	source := irfile.Source{Name: c.input, Jobs: c.Jobs, Warn: func(message string) { c.say("warning: %s", message) }}
	var err error
	if c.input == "-" {
		source.Name = "<stdin>"
		source.Data, err = io.ReadAll(os.Stdin)
	} else {
		source.Data, err = os.ReadFile(c.input)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("cannot read the input: %w", err)
	}
	m, err := source.Parse()
	if err != nil {
		return nil, 0, err
	}
	return m, irfile.FormatOf(source.Data), source.Verify(m)
}

var errCannotSave = errors.New("cannot save the result")

// reduceAndSave shows progress, and writes each improvement out so that it survives whatever follows.
func (c *command) reduceAndSave(ctx context.Context, m *ir.Module, format irfile.Format, out outputs) (*reduce.Result, error) {
	var status *instrument.Progress
	if columns := cli.Columns(os.Stderr); columns > 0 {
		status = instrument.NewProgress("bugpoint", os.Stderr, columns, statusDelay)
		c.stderr = status
		defer status.Stop()
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	c.Progress = func(p reduce.Progress) {
		status.Phase(fmt.Sprintf("trial %d, %s", p.Trials, p.Step))
		if p.Improved == nil {
			return
		}
		if !c.quiet {
			c.say("trial %d, %s: %s", p.Trials, p.Step, describe(p.Improved))
		}
		if err := out.save(context.WithoutCancel(ctx), p.Improved); err != nil {
			stop(fmt.Errorf("%w: %w", errCannotSave, err))
		}
	}
	result, err := c.reduce(ctx, m, format)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return result, err
}

func (c *command) reduce(ctx context.Context, m *ir.Module, format irfile.Format) (*reduce.Result, error) {
	switch {
	case c.test != "":
		script := reduce.Script{Command: append([]string{inWorkingDirectory(c.test)}, c.testArgs...), Bitcode: format == irfile.Bitcode}
		return reduce.Module(ctx, m, script.Test, c.Options)
	case c.toolchain.Suspect != nil:
		return reduce.CodeGenerator(ctx, m, c.toolchain, c.program, c.Options)
	}
	return c.reducePipeline(ctx, m)
}

func (c *command) reducePipeline(ctx context.Context, m *ir.Module) (*reduce.Result, error) {
	optimizer, err := c.optimizer()
	if err != nil {
		return nil, err
	}
	with := func(runner reduce.Runner) (*reduce.Result, error) {
		return reduce.Pipeline(ctx, m, c.passes, optimizer, runner, c.Options)
	}
	if c.runCommand != nil {
		return with(reduce.RunCommand(c.runCommand, c.program))
	}
	if _, err := exec.LookPath("lli"); err == nil && !c.interpret {
		// Without the flag, the program's name would be that of a new temporary file at each run.
		result, err := with(reduce.RunCommand([]string{"lli", "-fake-argv0=program"}, c.program))
		if !errors.Is(err, reduce.ErrCannotRun) {
			c.runCommand = []string{"lli"}
			return result, err
		}
		c.say("note: going on with the interpreter, since the lli on PATH %s", firstLine(err.Error()))
	}
	c.interpret = true
	return with(reduce.Interpreter(c.program))
}
