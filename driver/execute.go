package driver

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/loopopt/loopopt/internal/irfile"
	"github.com/loopopt/loopopt/internal/semantics"
	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/linker"
)

// executeFlags are the flags that use the interpreter.
type executeFlags struct {
	run             bool
	program         interp.Options
	linked          []string
	verifySemantics bool
	needsVerdict    bool
	compare         interp.CompareOptions
}

func (f *executeFlags) define(set *flagSet) {
	set.section("Executing")
	set.toggle(&f.run, "run", "after the passes, interpret main and exit with its status; write no module unless -o is given")
	set.value("run-arg", "pass `ARG` to main; may be repeated", func(v string) error {
		f.program.Args = append(f.program.Args, v)
		return nil
	})
	set.value("run-link", "link the module in `FILE`, which no pass sees, to the program; may be repeated", func(v string) error {
		f.linked = append(f.linked, v)
		return nil
	})
	set.count("run-max-steps", "stop the program after `N` instructions", func(n uint64) { f.program.MaxSteps = n })
	set.count("run-max-memory", "stop the program when it uses more than `BYTES`", func(n uint64) { f.program.MaxMemory = n })
	set.toggle(&f.verifySemantics, "verify-semantics", "after each pass, run the old and new body of each changed function and compare")
	set.count("verify-semantics-seed", "choose the inputs by `SEED`", func(n uint64) { f.compare.Seed = n })
	set.count("verify-semantics-trials", "compare each change on `N` inputs, and on more if they are quick (default 16)",
		func(n uint64) { f.compare.Trials = int(min(n, 1<<24)) })
	set.count("verify-semantics-max-steps", "give up an input when the old body has run `N` instructions (default 1000000)",
		func(n uint64) { f.compare.MaxSteps = n })
	set.toggle(&f.needsVerdict, "verify-semantics-strict", "fail if functions changed and none of them could be compared")
}

var errNoVerdict = errors.New("-verify-semantics compared nothing; raise -verify-semantics-max-steps if that is why, " +
	"or accept it with -verify-semantics-strict=false")

// addChecker makes a run check semantics, if the flags ask for that, and returns the checker or nil.
func (f *executeFlags) addChecker(ctx context.Context, config *passmgr.Config) *semantics.Checker {
	if !f.verifySemantics {
		return nil
	}
	checker := semantics.NewChecker(ctx, f.compare)
	config.Instruments = append(config.Instruments, checker.Instrument())
	return checker
}

// replayWords returns the flags that a reproducer needs.
func (f *executeFlags) replayWords() []string {
	if !f.verifySemantics {
		return nil
	}
	return semantics.Flags(f.compare)
}

// link adds the module in a file to m.
func (s *session) link(m *ir.Module, name string) error {
	data, err := os.ReadFile(s.path(name))
	if err != nil {
		return fmt.Errorf("cannot read a module to link: %w", err)
	}
	source := irfile.Source{Name: name, Data: data, Jobs: s.flags.jobs, Context: m.Context()}
	other, err := source.Parse()
	if err != nil {
		return err
	}
	if err := source.Verify(other); err != nil {
		return err
	}
	return linker.Link(m, other, linker.Options{})
}

// runMain interprets the module's main.
func (s *session) runMain(ctx context.Context, m *ir.Module, opts interp.Options) error {
	for _, name := range s.flags.execute.linked {
		if err := s.link(m, name); err != nil {
			return err
		}
	}
	opts.Stdin, opts.Stdout = s.Stdin, s.Stdout
	opts.Misaligned = func(fault *interp.Error) { s.say("warning: %v", fault) }
	status, err := interp.Run(ctx, m, opts)
	if err == nil && status != 0 {
		return exitError(status)
	}
	return err
}
