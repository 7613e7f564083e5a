// Package driver is the opt command as a library. An opt with passes of your own is
//
//	func main() { driver.Main(mypass.Plugin) }
//
// [Command] runs it inside a process, and [Builtins] offers its passes to a pipeline of your own.
package driver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/loopopt/loopopt/internal/cli"
	"github.com/loopopt/loopopt/internal/irfile"
	"github.com/loopopt/loopopt/passmgr"
)

// Main runs opt, with the given plugins, as the whole process, and exits.
// Unlike [Command.Run] it handles Ctrl-C and tunes the garbage collector.
func Main(plugins ...passmgr.Plugin) {
	cli.Main(500*time.Millisecond, func(ctx context.Context) int {
		s := newSession(Command{Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Plugins: plugins})
		s.ownsProcess = true
		return s.exitStatus(ctx)
	})
}

// Command is one run of opt. Any number may run at once.
type Command struct {
	// Args are the arguments, without the program's name.
	Args []string
	// A nil Stdin is empty, and a nil Stdout or Stderr discards.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Dir is where relative paths start. If it is empty, that is the process's working directory.
	Dir string
	// Plugins come on top of the built-in passes.
	Plugins []passmgr.Plugin
}

// Run returns the exit status: 0 for success, 130 if ctx was cancelled, and 1 for any other failure.
func (c Command) Run(ctx context.Context) int { return newSession(c).exitStatus(ctx) }

// session is the state of a running command.
type session struct {
	Command
	ownsProcess bool
	flags       flags
	registry    *passmgr.Registry
	options     passmgr.Options
}

func newSession(c Command) *session {
	if c.Stdin == nil {
		c.Stdin = strings.NewReader("")
	}
	if c.Stdout == nil {
		c.Stdout = io.Discard
	}
	if c.Stderr == nil {
		c.Stderr = io.Discard
	}
	return &session{Command: c, options: passmgr.Options{}}
}

// exitError ends the command with a status. All there is to say has been said.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func (s *session) exitStatus(ctx context.Context) int {
	err := s.run(ctx)
	if status, ok := errors.AsType[exitError](err); ok {
		return int(status)
	}
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		s.say("interrupted")
		return cli.Interrupted
	case irfile.NamesPlace(err):
		s.say("%v", err)
	default:
		s.say("error: %v", err)
	}
	return 1
}

// say writes one message to standard error.
func (s *session) say(format string, args ...any) {
	_, _ = fmt.Fprintf(s.Stderr, "opt: "+format+"\n", args...) // there is nowhere left to report a failure
}

// path resolves a path that the user gave.
func (s *session) path(name string) string { return within(s.Dir, name) }

// within returns a path that starts in dir unless it is absolute.
func within(dir, name string) string {
	if dir == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

func (s *session) run(ctx context.Context) (err error) {
	if handled, err := s.runWithPlugins(ctx); handled {
		return err
	}
	if s.registry, err = passmgr.NewRegistry(append([]passmgr.Plugin{builtins(s.Dir, &s.flags.schedule.script)}, s.Plugins...)...); err != nil {
		return err
	}
	set, err := s.parseFlags()
	if err != nil {
		return err
	}
	switch f := &s.flags; {
	case f.help:
		return s.print(s.help(set))
	case f.version:
		return s.print(version())
	case f.printPasses:
		return s.print(s.passList())
	case f.newPlugin != "":
		return s.newPlugin()
	}
	if s.flags.passes == "" && s.flags.schedule.input != "" {
		s.flags.passes = "default<O3>"
	}
	pipeline, err := s.registry.Parse(s.flags.passes, s.options)
	if err != nil {
		return err
	}
	if s.flags.printPipeline {
		return s.print(pipeline.String() + "\n")
	}
	return s.optimise(ctx, pipeline)
}

func (s *session) print(text string) error {
	_, err := io.WriteString(s.Stdout, text)
	return err
}
